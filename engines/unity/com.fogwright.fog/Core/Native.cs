using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Fogwright
{
    /// <summary>
    /// The functions of fogwright.h that <see cref="NativeFog"/> uses. C's bool is a byte here. A plane goes by its first
    /// byte, since Mono copies an array that is written to.
    /// </summary>
    static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "fogwright_c";
#endif
        const CallingConvention C = CallingConvention.Cdecl;
        public const uint AbiVersion = 2;

        [StructLayout(LayoutKind.Sequential)]
        public struct Info
        {
            public int Columns, Rows, FogColumns, FogRows, FogScale, Teams, Doors, Revealers, Hiders, Samples;
            public double CellSize, HeightStep;
            [MarshalAs(UnmanagedType.ByValArray, SizeConst = 16)] public double[] WorldToUv;
        }

        public sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                fogwright_close(handle);
                return true;
            }
        }

        public static void Check(byte succeeded)
        {
            if (succeeded != 0) return;
            IntPtr text = fogwright_error();
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            throw new FogException(Encoding.UTF8.GetString(bytes));
        }

        [DllImport(Library, CallingConvention = C)] static extern IntPtr fogwright_error();
        [DllImport(Library, CallingConvention = C)] static extern void fogwright_close(IntPtr fog);
        [DllImport(Library, CallingConvention = C)] public static extern uint fogwright_abi_version();
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_open(byte[] json, UIntPtr length, int budget, out Handle fog);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_info(Handle fog, out Info info);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_tick(Handle fog);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_set_door_closed(Handle fog, int door, byte closed);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_add_revealer(Handle fog, int team, ref Revealer revealer, byte detector, out ulong id);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_set_revealer(Handle fog, ulong id, ref Revealer revealer);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_remove_revealer(Handle fog, ulong id);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_add_hider(Handle fog, ref Hider hider, out ulong id);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_set_hider(Handle fog, ulong id, ref Hider hider);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_remove_hider(Handle fog, ulong id);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_hider_is_known(Handle fog, ulong id, int team, out byte known);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_add_obstacle(Handle fog, int[] cells, UIntPtr count, byte material, out ulong id);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_remove_obstacle(Handle fog, ulong id);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_copy_bits(Handle fog, int team, FogPlane plane, ref byte buffer, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_update_bits(Handle fog, int team, ref byte visible, ref byte explored, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_state_hash(Handle fog, out ulong hash);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_save_explored(Handle fog, int team, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr length);
        [DllImport(Library, CallingConvention = C)] public static extern byte fogwright_restore_explored(Handle fog, int team, byte[] saved, UIntPtr length);
    }
}
