using System;
using static Fogwright.Native;

namespace Fogwright
{
    /// <summary>Full dynamic sight, computed by the C library.</summary>
    public sealed class NativeFog : IFog
    {
        readonly Handle fog;
        readonly Info info;
        /// <summary>By team, from when they are first asked for.</summary>
        readonly BitGrid[] visible, explored;
        readonly bool[] isCurrent;
        BitGrid solid;
        bool solidIsCurrent;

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
            visible = new BitGrid[info.Teams];
            explored = new BitGrid[info.Teams];
            isCurrent = new bool[info.Teams];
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
            solidIsCurrent = false;
        }

        /// <summary>Lays one of the export's materials over cells, given as column, row, column, row and so on.</summary>
        public ulong AddObstacle(int[] cells, byte material)
        {
            ulong id;
            Check(fogwright_add_obstacle(fog, cells, (UIntPtr)(cells.Length / 2), material, out id));
            solidIsCurrent = false;
            return id;
        }

        public void RemoveObstacle(ulong id)
        {
            Check(fogwright_remove_obstacle(fog, id));
            solidIsCurrent = false;
        }

        public void Tick()
        {
            Check(fogwright_tick(fog));
            Array.Clear(isCurrent, 0, isCurrent.Length);
        }

        public BitGrid Plane(int team, FogPlane plane)
        {
            if (plane == FogPlane.Solid) return Solid();
            if (!isCurrent[team])
            {
                visible[team] = visible[team] ?? NewGrid();
                explored[team] = explored[team] ?? NewGrid();
                Check(fogwright_update_bits(fog, team, ref visible[team].Bytes[0], ref explored[team].Bytes[0], (UIntPtr)visible[team].Bytes.Length));
                isCurrent[team] = true;
            }
            return plane == FogPlane.Visible ? visible[team] : explored[team];
        }

        BitGrid Solid()
        {
            solid = solid ?? NewGrid();
            if (!solidIsCurrent) Check(fogwright_copy_bits(fog, 0, FogPlane.Solid, ref solid.Bytes[0], (UIntPtr)solid.Bytes.Length));
            solidIsCurrent = true;
            return solid;
        }

        BitGrid NewGrid() => new BitGrid(info.FogColumns, info.FogRows);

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
            isCurrent[team] = false;
        }

        public void Dispose() => fog.Dispose();
    }
}
