using System;
using System.Runtime.InteropServices;

namespace Fogwright
{
    /// <summary>A revealer in the sight rule's integers, laid out as the C library's FogwrightRevealer.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Revealer : IEquatable<Revealer>
    {
        public int Column, Row;
        public uint RadiusSquared, NearSquared, BlockedBy;
        public ushort Eye, Target;
        /// <summary>The cone's edges, times 16384. All zero for the full circle.</summary>
        public short LeftSin, LeftCos, RightSin, RightCos;
        [MarshalAs(UnmanagedType.I1)] public bool ConeIsWide;

        public bool Equals(Revealer other) =>
            Column == other.Column && Row == other.Row && RadiusSquared == other.RadiusSquared
            && NearSquared == other.NearSquared && BlockedBy == other.BlockedBy && Eye == other.Eye
            && Target == other.Target && LeftSin == other.LeftSin && LeftCos == other.LeftCos
            && RightSin == other.RightSin && RightCos == other.RightCos && ConeIsWide == other.ConeIsWide;

        public override bool Equals(object other) => other is Revealer && Equals((Revealer)other);

        public override int GetHashCode() => unchecked((Column * 8209 + Row) * 31 + (int)RadiusSquared);
    }

    /// <summary>A thing that shows only while it is seen, in world units, laid out as FogwrightHider.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Hider
    {
        public double X, Z, Height, Width;
        public int Team;
        [MarshalAs(UnmanagedType.I1)] public bool Stealthy;
        [MarshalAs(UnmanagedType.I1)] public bool Remembered;
    }
}
