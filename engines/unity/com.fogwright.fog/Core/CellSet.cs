using System;

namespace Fogwright
{
    /// <summary>Some cells of the map, as those 64-bit words of a map-wide <see cref="BitGrid"/> that hold any.</summary>
    sealed class CellSet
    {
        /// <summary>The first <see cref="Count"/> are in use. An index may be there more than once.</summary>
        public int[] Indices = new int[8];
        public ulong[] Words = new ulong[8];
        public int Count;
        readonly int columns, stride;

        public CellSet(FogMap map)
        {
            columns = map.Columns;
            stride = BitGrid.StrideOf(0, columns);
        }

        /// <summary>Row, first column and length, again and again.</summary>
        public static CellSet OfRuns(FogMap map, int[] runs)
        {
            var cells = new CellSet(map);
            byte[] full = { 0xff };
            for (int run = 0; run < runs.Length; run += 3)
                cells.AddSpan(runs[run], runs[run + 1], runs[run + 1] + runs[run + 2] - 1, full, 0, 0);
            return cells;
        }

        /// <summary>Adds the columns from first to last of a row, whose byte n is source[origin + n * step].</summary>
        public void AddSpan(int row, int first, int last, byte[] source, int origin, int step)
        {
            if (first < 0) first = 0;
            if (last >= columns) last = columns - 1;
            if (first > last) return;
            int within = 0xff << (first & 7), lastByte = last >> 3;
            for (int index = first >> 3; index <= lastByte; index++, within = 0xff)
            {
                if (index == lastByte) within &= 0xff >> (7 - (last & 7));
                ulong bits = (ulong)(source[origin + index * step] & within);
                if (bits == 0) continue;
                int at = row * stride + index;
                if (Count == 0 || Indices[Count - 1] != at >> 3) Append(at >> 3);
                Words[Count - 1] |= bits << 8 * (at & 7);
            }
        }

        void Append(int index)
        {
            if (Count == Indices.Length)
            {
                Array.Resize(ref Indices, 2 * Count);
                Array.Resize(ref Words, 2 * Count);
            }
            Indices[Count] = index;
            Words[Count++] = 0;
        }

        public void AddTo(BitGrid grid)
        {
            for (int at = 0; at < Count; at++) grid.AddWord(Indices[at], Words[at]);
        }
    }
}
