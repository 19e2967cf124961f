using System;
using static Fogwright.Native;

namespace Fogwright
{
    /// <summary>Full dynamic sight, computed by the C library.</summary>
    public sealed class NativeFog : IFog
    {
        readonly Handle fog;
        readonly Info info;
        readonly BitGrid[,] planes;
        readonly bool[,] isCurrent;

        public FogMap Map { get; }
        public int Scale => info.FogScale;

        /// <param name="json">The text that <paramref name="map"/> was read from, in UTF-8.</param>
        /// <param name="budget">The index of one of the export's budgets, or -1 for the one that it has chosen.</param>
        public NativeFog(FogMap map, byte[] json, int budget = -1)
        {
            Map = map;
            try { FogException.Unless(fogwright_abi_version() == AbiVersion, "the library fogwright_c is of another version than this package"); }
            catch (DllNotFoundException) { throw new FogException("dynamic sight needs the library fogwright_c among the plug-ins"); }
            Check(fogwright_open(json, (UIntPtr)json.Length, budget, out fog));
            Check(fogwright_info(fog, out info));
            planes = new BitGrid[info.Teams, 3];
            isCurrent = new bool[info.Teams, 3];
        }

        public ulong AddRevealer(int team, Revealer revealer, bool detector)
        {
            ulong id;
            Check(fogwright_add_revealer(fog, team, ref revealer, Convert.ToByte(detector), out id));
            return id;
        }

        public void SetRevealer(ulong id, Revealer revealer) => Check(fogwright_set_revealer(fog, id, ref revealer));

        public void RemoveRevealer(ulong id) => Check(fogwright_remove_revealer(fog, id));

        public ulong AddHider(Hider hider)
        {
            ulong id;
            Check(fogwright_add_hider(fog, ref hider, out id));
            return id;
        }

        public void SetHider(ulong id, Hider hider) => Check(fogwright_set_hider(fog, id, ref hider));

        public void RemoveHider(ulong id) => Check(fogwright_remove_hider(fog, id));

        public bool IsKnown(ulong hider, int team)
        {
            byte known;
            Check(fogwright_hider_is_known(fog, hider, team, out known));
            return known != 0;
        }

        public void SetDoorClosed(int door, bool closed)
        {
            Check(fogwright_set_door_closed(fog, door, Convert.ToByte(closed)));
            Forget(FogPlane.Solid);
        }

        /// <summary>Lays one of the export's materials over cells, given as column, row, column, row and so on.</summary>
        public ulong AddObstacle(int[] cells, byte material)
        {
            ulong id;
            Check(fogwright_add_obstacle(fog, cells, (UIntPtr)(cells.Length / 2), material, out id));
            Forget(FogPlane.Solid);
            return id;
        }

        public void RemoveObstacle(ulong id)
        {
            Check(fogwright_remove_obstacle(fog, id));
            Forget(FogPlane.Solid);
        }

        public void Tick()
        {
            Check(fogwright_tick(fog));
            Forget(FogPlane.Visible);
            Forget(FogPlane.Explored);
        }

        public BitGrid Plane(int team, FogPlane plane)
        {
            BitGrid grid = planes[team, (int)plane] ?? (planes[team, (int)plane] = new BitGrid(info.FogColumns, info.FogRows));
            if (!isCurrent[team, (int)plane]) Check(fogwright_copy_bits(fog, team, plane, grid.Bytes, (UIntPtr)grid.Bytes.Length));
            isCurrent[team, (int)plane] = true;
            return grid;
        }

        /// <summary>The same on every machine, for finding a desync in lockstep play.</summary>
        public ulong StateHash()
        {
            ulong hash;
            Check(fogwright_state_hash(fog, out hash));
            return hash;
        }

        public byte[] SaveExplored(int team)
        {
            UIntPtr length;
            Check(fogwright_save_explored(fog, team, null, UIntPtr.Zero, out length));
            var saved = new byte[(int)length];
            Check(fogwright_save_explored(fog, team, saved, length, out length));
            return saved;
        }

        public void RestoreExplored(int team, byte[] saved)
        {
            Check(fogwright_restore_explored(fog, team, saved, (UIntPtr)saved.Length));
            Forget(FogPlane.Explored);
        }

        void Forget(FogPlane plane)
        {
            for (int team = 0; team < info.Teams; team++) isCurrent[team, (int)plane] = false;
        }

        public void Dispose() => fog.Dispose();
    }
}
