using System;
using System.Collections.Generic;
using System.Linq;
using Fogwright.Json;

namespace Fogwright
{
    /// <summary>Fog from an export's tables and cached sight, in C# alone, at the map's full resolution.</summary>
    public sealed class TableFog : IFog
    {
        readonly VisibilityTable table;
        readonly Dictionary<Revealer, StoredMask> cached = new Dictionary<Revealer, StoredMask>();
        readonly Dictionary<ulong, RevealerEntry> revealers = new Dictionary<ulong, RevealerEntry>();
        readonly Dictionary<ulong, HiderEntry> hiders = new Dictionary<ulong, HiderEntry>();
        readonly TeamState[] teams;
        BitGrid solid;
        ulong lastId;

        public FogMap Map { get; }
        public int Scale => 1;

        public TableFog(FogMap map)
        {
            Map = map;
            table = new VisibilityTable(map);
            teams = map.File.teams.Select((_, index) => new TeamState(map, index)).ToArray();
            foreach (PlacedRevealer placed in map.File.revealers.Where(placed => !string.IsNullOrEmpty(placed.cached_sight.bits)))
                cached[map.RevealerOf(placed)] = new StoredMask(map, placed.cached_sight);
        }

        public ulong AddRevealer(int team, Revealer revealer, bool detector)
        {
            teams[team].IsStale = true;
            revealers[++lastId] = new RevealerEntry { Team = teams[team], Revealer = revealer, IsDetector = detector };
            return lastId;
        }

        public void SetRevealer(ulong id, Revealer revealer)
        {
            RevealerEntry entry;
            if (!revealers.TryGetValue(id, out entry) || entry.Revealer.Equals(revealer)) return;
            entry.Revealer = revealer;
            entry.Team.IsStale = true;
        }

        public void RemoveRevealer(ulong id)
        {
            if (revealers.ContainsKey(id)) revealers[id].Team.IsStale = true;
            revealers.Remove(id);
        }

        public ulong AddHider(Hider hider)
        {
            hiders[++lastId] = new HiderEntry { Hider = hider };
            return lastId;
        }

        public void SetHider(ulong id, Hider hider)
        {
            if (hiders.ContainsKey(id)) hiders[id].Hider = hider;
        }

        public void RemoveHider(ulong id) => hiders.Remove(id);

        public bool IsKnown(ulong hider, int team) => hiders.ContainsKey(hider) && (hiders[hider].KnownTo >> team & 1) != 0;

        public void SetDoorClosed(int door, bool closed)
        {
            if (table.IsDoorClosed(door) == closed) return;
            table.SetDoorClosed(door, closed);
            solid = null;
            foreach (TeamState team in teams) team.IsStale = true;
        }

        public void Tick()
        {
            FogException problem = null;
            foreach (TeamState team in teams)
                if (team.IsStale) team.Reset();
            foreach (RevealerEntry entry in revealers.Values)
            {
                if (!entry.Team.IsStale) continue;
                try { Reveal(entry.Revealer, entry.IsDetector ? entry.Team.Detected : entry.Team.Own); }
                catch (FogException cause) { problem = problem ?? cause; }
            }
            foreach (TeamState team in teams) team.Gather(teams);
            foreach (TeamState team in teams) team.IsStale = false;
            foreach (HiderEntry entry in hiders.Values) Follow(entry);
            if (problem != null) throw problem;
        }

        void Reveal(Revealer revealer, BitGrid grid)
        {
            StoredMask mask;
            if (!cached.TryGetValue(revealer, out mask))
            {
                table.Reveal(revealer, grid);
                return;
            }
            table.CheckDoors(revealer);
            mask.AddTo(grid);
        }

        // A table knows one target height, so a hider is seen where its cells are, whatever its own height.
        void Follow(HiderEntry entry)
        {
            Hider hider = entry.Hider;
            if (!hider.Remembered) entry.KnownTo = 0;
            for (int viewer = 0; viewer < teams.Length; viewer++)
            {
                foreach (int source in teams[viewer].Sources)
                {
                    bool spots = source == hider.Team || Touches(hider, teams[source].Detected)
                        || (!hider.Stealthy && Touches(hider, teams[source].Own));
                    if (spots) entry.KnownTo |= 1UL << viewer;
                }
            }
        }

        bool Touches(Hider hider, BitGrid grid)
        {
            int column = Map.ColumnAt(hider.X), row = Map.RowAt(hider.Z);
            int reach = (int)Math.Max(0, Math.Min(hider.Width / Map.CellSize, FogMap.MaxSideCells) / 2);
            for (int y = row - reach; y <= row + reach; y++)
                for (int x = column - reach; x <= column + reach; x++)
                    if (grid.Get(x, y)) return true;
            return false;
        }

        public BitGrid Plane(int team, FogPlane plane)
        {
            if (plane == FogPlane.Solid) return solid ?? (solid = Solids());
            return plane == FogPlane.Visible ? teams[team].Visible : teams[team].Explored;
        }

        BitGrid Solids()
        {
            var isSolid = new bool[256];
            foreach (Material material in Map.File.occlusion.materials) isSolid[(byte)material.id] = material.kind == "solid";
            var grid = new BitGrid(Map.Columns, Map.Rows);
            for (int row = 0; row < Map.Rows; row++)
                for (int column = 0; column < Map.Columns; column++)
                    if (isSolid[Map.MaterialAt(column, row)]) grid.Set(column, row);
            foreach (Door door in Map.File.doors.Where((door, index) => table.IsDoorClosed(index) && isSolid[(byte)door.material]))
                grid.AddRuns(door.cells);
            return grid;
        }

        public void Dispose() { }

        sealed class RevealerEntry
        {
            public TeamState Team;
            public Revealer Revealer;
            public bool IsDetector;
        }

        sealed class HiderEntry
        {
            public Hider Hider;
            public ulong KnownTo;
        }

        sealed class TeamState
        {
            /// <summary>What the team's detectors reveal, and what its other revealers and its areas do.</summary>
            public readonly BitGrid Detected, Own;
            public readonly BitGrid Visible, Explored;
            /// <summary>The teams whose sight this one has, itself included.</summary>
            public readonly int[] Sources;
            public bool IsStale = true;
            readonly Area[] areas;

            public TeamState(FogMap map, int index)
            {
                Func<BitGrid> grid = () => new BitGrid(map.Columns, map.Rows);
                Detected = grid();
                Own = grid();
                Visible = grid();
                Explored = grid();
                Team[] all = map.File.teams;
                Sources = Enumerable.Range(0, all.Length)
                    .Where(other => other == index || all[other].shares_vision_with.Contains(all[index].name)).ToArray();
                areas = map.File.areas.Where(area => area.timing.Covers(0) && map.TeamIndex(area.team) == index).ToArray();
            }

            public void Reset()
            {
                Detected.Clear();
                Own.Clear();
                foreach (Area area in areas) Own.AddRuns(area.cells);
            }

            public void Gather(TeamState[] teams)
            {
                bool hasChanged = false;
                foreach (int source in Sources) hasChanged |= teams[source].IsStale;
                if (!hasChanged) return;
                Visible.Clear();
                foreach (int source in Sources)
                {
                    Visible.Add(teams[source].Own);
                    Visible.Add(teams[source].Detected);
                }
                Explored.Add(Visible);
            }
        }
    }
}
