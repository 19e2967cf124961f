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
        readonly List<RevealerEntry> stale = new List<RevealerEntry>();
        readonly TeamState[] teams;
        BitGrid paintedSolid, solid;
        ulong lastId;

        public FogMap Map { get; }
        public int Scale => 1;

        /// <summary>The memory for the table's inflated blocks.</summary>
        public long CacheBytes
        {
            get { return table.CacheBytes; }
            set { table.CacheBytes = value; }
        }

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
            Coverage coverage = detector ? teams[team].Detected : teams[team].Own;
            MarkStale(revealers[++lastId] = new RevealerEntry { Coverage = coverage, Revealer = revealer, LookedUp = new CellSet(Map) });
            return lastId;
        }

        public void SetRevealer(ulong id, Revealer revealer)
        {
            RevealerEntry entry;
            if (!revealers.TryGetValue(id, out entry) || entry.Revealer.Equals(revealer)) return;
            entry.Revealer = revealer;
            MarkStale(entry);
        }

        public void RemoveRevealer(ulong id)
        {
            RevealerEntry entry;
            if (!revealers.TryGetValue(id, out entry)) return;
            revealers.Remove(id);
            entry.IsRemoved = true;
            MarkStale(entry);
        }

        void MarkStale(RevealerEntry entry)
        {
            if (!entry.IsStale) stale.Add(entry);
            entry.IsStale = true;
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
            foreach (RevealerEntry entry in revealers.Values)
                if (table.DoorAffects(door, entry.Revealer)) MarkStale(entry);
        }

        public void Tick()
        {
            FogException problem = null;
            // Those in one block of a table follow each other, so that it is inflated once even if the cache is full.
            foreach (RevealerEntry entry in stale) entry.Block = table.BlockOrder(entry.Revealer);
            stale.Sort((one, other) => one.Block.CompareTo(other.Block));
            foreach (RevealerEntry entry in stale)
            {
                try { Recount(entry); }
                catch (FogException cause) { problem = problem ?? cause; }
            }
            stale.Clear();
            foreach (TeamState team in teams) team.Gather(teams);
            foreach (TeamState team in teams) team.ForgetChanges();
            foreach (HiderEntry entry in hiders.Values) Follow(entry);
            if (problem != null) throw problem;
        }

        void Recount(RevealerEntry entry)
        {
            if (entry.Counted != null) entry.Coverage.Remove(entry.Counted);
            entry.Counted = null;
            entry.IsStale = false;
            if (entry.IsRemoved) return;
            StoredMask mask;
            if (cached.TryGetValue(entry.Revealer, out mask)) table.CheckDoors(entry.Revealer);
            else table.LookUp(entry.Revealer, entry.LookedUp);
            entry.Coverage.Add(entry.Counted = mask?.Cells ?? entry.LookedUp);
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

        bool Touches(Hider hider, Coverage coverage)
        {
            int column = Map.ColumnAt(hider.X), row = Map.RowAt(hider.Z);
            int reach = (int)Math.Max(0, Math.Min(hider.Width / Map.CellSize, FogMap.MaxSideCells) / 2);
            for (int y = row - reach; y <= row + reach; y++)
                for (int x = column - reach; x <= column + reach; x++)
                    if (coverage.Covers(x, y)) return true;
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
            if (paintedSolid == null)
            {
                paintedSolid = new BitGrid(Map.Columns, Map.Rows);
                for (int row = 0; row < Map.Rows; row++)
                    for (int column = 0; column < Map.Columns; column++)
                        if (isSolid[Map.MaterialAt(column, row)]) paintedSolid.Set(column, row);
            }
            var grid = new BitGrid(Map.Columns, Map.Rows);
            paintedSolid.Bytes.CopyTo(grid.Bytes, 0);
            foreach (Door door in Map.File.doors.Where((door, index) => table.IsDoorClosed(index) && isSolid[(byte)door.material]))
                CellSet.OfRuns(Map, door.cells).AddTo(grid);
            return grid;
        }

        public void Dispose() { }

        sealed class RevealerEntry
        {
            public Revealer Revealer;
            public Coverage Coverage;
            /// <summary>What its coverage holds of it, if anything; and its own set for lookups.</summary>
            public CellSet Counted, LookedUp;
            public bool IsStale, IsRemoved;
            public long Block;
        }

        sealed class HiderEntry
        {
            public Hider Hider;
            public ulong KnownTo;
        }

        sealed class TeamState
        {
            /// <summary>What the team's detectors reveal, and what its other revealers and its areas do.</summary>
            public readonly Coverage Detected, Own;
            public readonly BitGrid Visible, Explored;
            /// <summary>The teams whose sight this one has, itself included.</summary>
            public readonly int[] Sources;

            public TeamState(FogMap map, int index)
            {
                Detected = new Coverage(map);
                Own = new Coverage(map);
                Visible = new BitGrid(map.Columns, map.Rows);
                Explored = new BitGrid(map.Columns, map.Rows);
                Team[] all = map.File.teams;
                Sources = Enumerable.Range(0, all.Length)
                    .Where(other => other == index || all[other].shares_vision_with.Contains(all[index].name)).ToArray();
                foreach (Area area in map.File.areas.Where(area => area.timing.Covers(0) && map.TeamIndex(area.team) == index))
                    Own.Add(CellSet.OfRuns(map, area.cells));
            }

            public void Gather(TeamState[] teams)
            {
                foreach (int source in Sources)
                {
                    foreach (int index in teams[source].Own.Changed) GatherWord(teams, index);
                    foreach (int index in teams[source].Detected.Changed) GatherWord(teams, index);
                }
            }

            void GatherWord(TeamState[] teams, int index)
            {
                ulong seen = 0;
                foreach (int source in Sources) seen |= teams[source].Own.Word(index) | teams[source].Detected.Word(index);
                Visible.SetWord(index, seen);
                Explored.AddWord(index, seen);
            }

            public void ForgetChanges()
            {
                Own.ForgetChanges();
                Detected.ForgetChanges();
            }
        }
    }
}
