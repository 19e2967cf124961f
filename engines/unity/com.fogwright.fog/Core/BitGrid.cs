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

        /// <summary>Replaces the eight bytes from 8 * index on, or as many as there are.</summary>
        internal void SetWord(int index, ulong bits)
        {
            int end = Math.Min(8 * index + 8, Bytes.Length);
            for (int at = 8 * index; at < end; at++, bits >>= 8) Bytes[at] = (byte)bits;
        }

        /// <summary>Adds to the bytes from 8 * index on. The bits are all on the grid.</summary>
        internal void AddWord(int index, ulong bits)
        {
            for (int at = 8 * index; bits != 0; at++, bits >>= 8) Bytes[at] |= (byte)bits;
        }
    }
}
