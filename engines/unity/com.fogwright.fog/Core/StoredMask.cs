namespace Fogwright
{
    /// <summary>A cached sight, or the answer to a sample query.</summary>
    public sealed class StoredMask
    {
        internal readonly CellSet Cells;

        public StoredMask(FogMap map, Json.PackedMask packed)
        {
            FogException.Unless(map.Contains(packed), "a stored mask is not all on the map");
            int stride = BitGrid.StrideOf(packed.column, packed.columns), last = packed.column + packed.columns - 1;
            byte[] bytes = Packed.Inflate("a stored mask", packed.bits, stride * packed.rows);
            Cells = new CellSet(map);
            for (int row = 0; row < packed.rows; row++)
                Cells.AddSpan(packed.row + row, packed.column, last, bytes, row * stride - packed.column / 8, 1);
        }

        /// <summary>Adds it to a map-wide grid.</summary>
        public void AddTo(BitGrid grid) => Cells.AddTo(grid);
    }
}
