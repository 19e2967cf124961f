using System;

namespace Fogwright
{
    /// <summary>One bit for each cell, in rows from the north. Column x is bit x % 8 of its row's byte x / 8.</summary>
    public sealed class BitGrid
    {
        public readonly int Columns, Rows, Stride;
        public readonly byte[] Bytes;

        public BitGrid(int columns, int rows)
        {
            Columns = columns;
            Rows = rows;
            Stride = StrideOf(0, columns);
            Bytes = new byte[Stride * rows];
        }

        /// <summary>The bytes that hold some columns of a row.</summary>
        internal static int StrideOf(int column, int columns) => (column + columns + 7) / 8 - column / 8;

        public bool Contains(int column, int row) => column >= 0 && column < Columns && row >= 0 && row < Rows;

        /// <summary>False off the grid.</summary>
        public bool Get(int column, int row) =>
            Contains(column, row) && (Bytes[row * Stride + column / 8] >> (column % 8) & 1) != 0;

        public void Set(int column, int row) => Bytes[row * Stride + column / 8] |= (byte)(1 << (column % 8));

        public void Clear() => Array.Clear(Bytes, 0, Bytes.Length);

        public void Add(BitGrid other)
        {
            for (int index = 0; index < Bytes.Length; index++) Bytes[index] |= other.Bytes[index];
        }

        internal void AddRuns(int[] runs)
        {
            for (int run = 0; run < runs.Length; run += 3)
                for (int step = 0; step < runs[run + 2]; step++) Set(runs[run + 1] + step, runs[run]);
        }

        /// <summary>Adds the columns from first to last of a row, whose byte n is source[origin + n * step].</summary>
        internal void AddSpan(int row, int first, int last, byte[] source, int origin, int step)
        {
            first = Math.Max(first, 0);
            last = Math.Min(last, Columns - 1);
            if (first > last) return;
            for (int index = first / 8; index <= last / 8; index++)
            {
                int within = (0xff << Math.Max(first - 8 * index, 0)) & (0xff >> Math.Max(8 * index + 7 - last, 0));
                Bytes[row * Stride + index] |= (byte)(source[origin + index * step] & within);
            }
        }
    }

    /// <summary>A cached sight, or the answer to a sample query.</summary>
    public sealed class StoredMask
    {
        readonly Json.Window window;
        readonly int stride;
        readonly byte[] bytes;

        public StoredMask(FogMap map, Json.PackedMask packed)
        {
            FogException.Unless(map.Contains(packed), "a stored mask is not all on the map");
            window = packed;
            stride = BitGrid.StrideOf(window.column, window.columns);
            bytes = Packed.Inflate("a stored mask", packed.bits, stride * window.rows);
        }

        public void AddTo(BitGrid grid)
        {
            int last = window.column + window.columns - 1;
            for (int row = 0; row < window.rows; row++)
                grid.AddSpan(window.row + row, window.column, last, bytes, row * stride - window.column / 8, 1);
        }
    }
}
