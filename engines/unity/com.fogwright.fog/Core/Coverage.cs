using System;
using System.Collections.Generic;

namespace Fogwright
{
    /// <summary>How many sets cover each cell, so that one can be taken away without a look at the others.</summary>
    sealed class Coverage
    {
        /// <summary>The words in which a cell may have come or gone since <see cref="ForgetChanges"/>.</summary>
        public readonly List<int> Changed = new List<int>();

        readonly FogMap map;
        readonly int stride;
        /// <summary>Plane n holds bit n of each count, so one operation on a word counts 64 cells.</summary>
        ulong[][] planes = { };
        readonly bool[] isChanged;

        public Coverage(FogMap map)
        {
            this.map = map;
            stride = BitGrid.StrideOf(0, map.Columns);
            isChanged = new bool[(stride * map.Rows + 7) / 8];
        }

        public void Add(CellSet cells) => Count(cells, 0);

        public void Remove(CellSet cells) => Count(cells, ulong.MaxValue);

        // Counting up carries past a one, and counting down borrows past a zero.
        void Count(CellSet cells, ulong down)
        {
            for (int at = 0; at < cells.Count; at++)
            {
                int index = cells.Indices[at];
                ulong carry = cells.Words[at];
                for (int bit = 0; carry != 0; bit++)
                {
                    if (bit == planes.Length) AddPlane();
                    ulong before = planes[bit][index];
                    planes[bit][index] = before ^ carry;
                    carry &= before ^ down;
                }
                if (!isChanged[index]) Changed.Add(index);
                isChanged[index] = true;
            }
        }

        void AddPlane()
        {
            Array.Resize(ref planes, planes.Length + 1);
            planes[planes.Length - 1] = new ulong[isChanged.Length];
        }

        /// <summary>The covered cells of one word.</summary>
        public ulong Word(int index)
        {
            ulong covered = 0;
            foreach (ulong[] plane in planes) covered |= plane[index];
            return covered;
        }

        public bool Covers(int column, int row)
        {
            if (!map.Contains(column, row)) return false;
            int bit = 8 * stride * row + column;
            return (Word(bit / 64) >> (bit % 64) & 1) != 0;
        }

        public void ForgetChanges()
        {
            foreach (int index in Changed) isChanged[index] = false;
            Changed.Clear();
        }
    }
}
