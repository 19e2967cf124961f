using System;
using System.Collections.Generic;
using System.Linq;
using Fogwright.Json;

namespace Fogwright
{
    /// <summary>Looks sight up in an export's tables, inflating only the blocks that revealers stand in.</summary>
    public sealed class VisibilityTable
    {
        const int MaxBlockBytes = 4 << 20, MaxBlockSide = 16;

        /// <summary>The memory for inflated blocks. Past it the oldest go.</summary>
        public long CacheBytes = 64 << 20;

        readonly FogMap map;
        readonly HashSet<int> switchedDoors = new HashSet<int>();
        readonly Dictionary<long, Block> inflated = new Dictionary<long, Block>();
        readonly Queue<long> oldestFirst = new Queue<long>();
        readonly CellSet revealed;
        long inflatedBytes;
        ulong[] spareWords = { };

        public VisibilityTable(FogMap map)
        {
            this.map = map;
            revealed = new CellSet(map);
            foreach (Table table in map.File.tables)
            {
                int side = table.block_side;
                long window = side + 2L * Root(table.radius_squared);
                FogException.Unless(
                    side >= 1 && side <= MaxBlockSide && side * side * (window / 8 + 2) * window <= MaxBlockBytes,
                    $"a table's block_side {side} does not suit its radius");
                int needed = BlocksAlong(map.Columns, table) * BlocksAlong(map.Rows, table);
                FogException.Unless(table.blocks.Length == needed, $"a table has {table.blocks.Length} blocks, where the map's size needs {needed}");
            }
        }

        public bool IsDoorClosed(int door) => map.File.doors[door].baked_closed != switchedDoors.Contains(door);

        /// <summary>While a door is not as it was baked, lookups in range of it fail.</summary>
        public void SetDoorClosed(int door, bool closed)
        {
            if (closed == map.File.doors[door].baked_closed) switchedDoors.Remove(door);
            else switchedDoors.Add(door);
        }

        /// <summary>Adds what a revealer reveals to a map-wide grid.</summary>
        /// <exception cref="FogException">The tables cannot answer. The grid is then as it was.</exception>
        public void Reveal(Revealer revealer, BitGrid grid)
        {
            LookUp(revealer, revealed);
            revealed.AddTo(grid);
        }

        /// <summary>Replaces the cells with those that a revealer reveals.</summary>
        internal void LookUp(Revealer revealer, CellSet cells)
        {
            cells.Count = 0;
            int table = TableFor(revealer), column = revealer.Column, row = revealer.Row;
            if (!map.Contains(column, row)) return;
            CheckDoors(revealer);
            Block block = BlockAt(table, column, row);
            int origin = block.OriginOfRecord(column, row);
            if ((block.Records[origin + row + column / 8 * block.StripBytes] >> (column % 8) & 1) == 0)
                throw new FogException($"cell {column}, {row} is solid, and a table holds only open cells");

            int reach = Root(revealer.RadiusSquared);
            for (int y = Math.Max(row - reach, 0); y <= Math.Min(row + reach, map.Rows - 1); y++)
            {
                int dy = y - row;
                int half = Root(revealer.RadiusSquared - dy * dy);
                if (revealer.LeftSin == 0 && revealer.LeftCos == 0)
                {
                    cells.AddSpan(y, column - half, column + half, block.Records, origin + y, block.StripBytes);
                    continue;
                }
                int near = Math.Min(Root(revealer.NearSquared - dy * dy), half);
                Span left = Inside(revealer.LeftCos, revealer.LeftSin * dy, half);
                Span right = Inside(-revealer.RightCos, -revealer.RightSin * dy, half);
                if (revealer.ConeIsWide) cells.AddSpan(y, column + right.First, column + right.Last, block.Records, origin + y, block.StripBytes);
                else left = new Span(Math.Max(left.First, right.First), Math.Min(left.Last, right.Last));
                cells.AddSpan(y, column + left.First, column + left.Last, block.Records, origin + y, block.StripBytes);
                cells.AddSpan(y, column - near, column + near, block.Records, origin + y, block.StripBytes);
            }
        }

        /// <summary>Fails if a door that is not as it was baked may change what the revealer reveals.</summary>
        internal void CheckDoors(Revealer revealer)
        {
            foreach (int door in switchedDoors)
            {
                if (DoorAffects(door, revealer))
                    throw new FogException($"door \"{map.File.doors[door].name}\" is in range, and is not as it was baked");
            }
        }

        internal bool DoorAffects(int door, Revealer revealer)
        {
            Window around = map.File.doors[door].influence;
            long dx = Math.Max(0, Math.Max(around.column - revealer.Column, revealer.Column - (around.column + around.columns - 1)));
            long dy = Math.Max(0, Math.Max(around.row - revealer.Row, revealer.Row - (around.row + around.rows - 1)));
            return around.columns > 0 && revealer.BlockedBy != 0 && dx * dx + dy * dy <= revealer.RadiusSquared;
        }

        /// <summary>Sorted by this, revealers that stand in one block are close together.</summary>
        internal long BlockOrder(Revealer revealer) => ((long)(revealer.Row / MaxBlockSide) << 32) + revealer.Column / MaxBlockSide;

        int TableFor(Revealer revealer)
        {
            Table[] tables = map.File.tables;
            for (int index = 0; index < tables.Length; index++)
            {
                Table table = tables[index];
                if (table.eye == revealer.Eye && table.target == revealer.Target && table.blocked_by == revealer.BlockedBy
                    && table.radius_squared >= revealer.RadiusSquared) return index;
            }
            FogException.Unless(tables.Length > 0, "the export has no visibility table");
            var baked = tables.Select(table => Describe(table.radius_squared, table.eye, table.target, table.blocked_by));
            string wanted = Describe(revealer.RadiusSquared, revealer.Eye, revealer.Target, revealer.BlockedBy);
            throw new FogException($"no table serves {wanted}; the export's are for {string.Join(", and for ", baked)}");
        }

        string Describe(uint radiusSquared, int eye, int target, uint blockedBy)
        {
            double step = map.File.occlusion.height_step;
            return $"radius {Math.Sqrt(radiusSquared) * map.CellSize:0.##}, eye_height {eye * step:0.###}, "
                + $"target_height {target * step:0.###} and blocked_by {blockedBy}";
        }

        Block BlockAt(int tableIndex, int column, int row)
        {
            Table table = map.File.tables[tableIndex];
            int index = row / table.block_side * BlocksAlong(map.Columns, table) + column / table.block_side;
            long key = (long)tableIndex << 32 | (uint)index;
            Block block;
            if (inflated.TryGetValue(key, out block)) return block;

            block = new Block(map, table, column, row, $"block {index} of table {tableIndex}", table.blocks[index]);
            UndoXor(block.Records, block.RecordBytes);
            inflatedBytes += block.Records.Length;
            while (inflatedBytes > CacheBytes && oldestFirst.Count > 0)
            {
                long oldest = oldestFirst.Dequeue();
                inflatedBytes -= inflated[oldest].Records.Length;
                inflated.Remove(oldest);
            }
            oldestFirst.Enqueue(key);
            return inflated[key] = block;
        }

        void UndoXor(byte[] records, int recordBytes)
        {
            int length = records.Length / 8, step = recordBytes / 8;
            ulong[] words = spareWords.Length < length ? spareWords = new ulong[length] : spareWords;
            Buffer.BlockCopy(records, 0, words, 0, records.Length);
            for (int index = step; index < length; index++) words[index] ^= words[index - step];
            Buffer.BlockCopy(words, 0, records, 0, records.Length);
        }

        static int BlocksAlong(int cells, Table table) => (cells + table.block_side - 1) / table.block_side;

        /// <summary>The square root, rounded down; -1 of a negative number.</summary>
        static int Root(long square) => square < 0 ? -1 : (int)Math.Sqrt(square);

        /// <summary>The offsets dx, at most half from 0, for which perColumn * dx + atZero is not negative.</summary>
        static Span Inside(int perColumn, int atZero, int half)
        {
            if (perColumn == 0) return atZero >= 0 ? new Span(-half, half) : new Span(0, -1);
            int slack = (int)Math.Floor((double)atZero / Math.Abs(perColumn));
            return perColumn > 0 ? new Span(Math.Max(-slack, -half), half) : new Span(-half, Math.Min(slack, half));
        }

        struct Span
        {
            public readonly int First, Last;

            public Span(int first, int last)
            {
                First = first;
                Last = last;
            }
        }

        /// <summary>The records of a block's cells.</summary>
        sealed class Block
        {
            public readonly byte[] Records;
            /// <summary>A record is strips of eight columns, each running south.</summary>
            public readonly int StripBytes, RecordBytes;
            readonly int firstColumn, firstRow, columns, windowStart;

            public Block(FogMap map, Table table, int column, int row, string name, string text)
            {
                int side = table.block_side, reach = Root(table.radius_squared);
                firstColumn = column / side * side;
                firstRow = row / side * side;
                columns = Math.Min(side, map.Columns - firstColumn);
                int rows = Math.Min(side, map.Rows - firstRow);
                int west = Math.Max(firstColumn - reach, 0), east = Math.Min(firstColumn + columns + reach, map.Columns);
                int north = Math.Max(firstRow - reach, 0), south = Math.Min(firstRow + rows + reach, map.Rows);
                StripBytes = (south - north + 7) / 8 * 8;
                windowStart = north + west / 8 * StripBytes;
                RecordBytes = BitGrid.StrideOf(west, east - west) * StripBytes;
                Records = Packed.Inflate(name, text, RecordBytes * columns * rows);
            }

            /// <summary>Where cell 0, 0 of the map would be in a cell's record. Odd rows run from east to west.</summary>
            public int OriginOfRecord(int column, int row)
            {
                int x = column - firstColumn, y = row - firstRow;
                return (y * columns + (y % 2 == 0 ? x : columns - 1 - x)) * RecordBytes - windowStart;
            }
        }
    }
}
