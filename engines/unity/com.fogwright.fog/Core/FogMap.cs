using System;
using System.Linq;
using Fogwright.Json;

namespace Fogwright
{
    /// <summary>An export that has been checked, with its grids inflated.</summary>
    public sealed class FogMap
    {
        public const int MaxSideCells = 8192, MaxRadiusCells = 2048, MaxTeams = 64;
        const int Version = 1;

        public readonly ExportFile File;
        readonly byte[] ground, obstacles;

        public int Columns => File.bounds.columns;
        public int Rows => File.bounds.rows;
        public double CellSize => File.bounds.cell_size;
        public bool NorthIsPlusZ => File.bounds.axes == "unity";

        /// <param name="parse">In Unity, <c>JsonUtility.FromJson&lt;ExportFile&gt;</c>.</param>
        public FogMap(string json, Func<string, ExportFile> parse)
        {
            try { File = parse(json); }
            catch (Exception cause) when (!(cause is OutOfMemoryException))
            {
                throw new FogException($"it is cut off, or is not valid JSON: {cause.Message}");
            }
            CheckFrame();
            CheckObjects();
            ground = Packed.Inflate("ground", File.occlusion.ground, 2 * Columns * Rows);
            obstacles = Packed.Inflate("obstacles", File.occlusion.obstacles, Columns * Rows);
        }

        void CheckFrame()
        {
            FogException.Unless(File?.format == "fogwright-export", $"its format is \"{File?.format}\", not \"fogwright-export\"");
            FogException.Unless(File.version >= 1, "its version is missing");
            FogException.Unless(File.version <= Version, $"it is version {File.version}, from a newer Fogwright; this reader knows version {Version}");
            FogException.Unless(string.IsNullOrEmpty(File.only), $"it holds only the {File.only} of an export");
            FogException.Unless(File.bounds?.min?.Length == 3 && Columns > 0 && Rows > 0, "its bounds are missing or incomplete");
            FogException.Unless(Math.Max(Columns, Rows) <= MaxSideCells, $"{Columns} x {Rows} cells is past the limit of {MaxSideCells} x {MaxSideCells}");
            FogException.Unless(NorthIsPlusZ || File.bounds.axes == "godot", $"its axes are \"{File.bounds.axes}\", not unity or godot");
            FogException.Unless(CellSize > 0, "its cell_size must be above 0");
            FogException.Unless(File.occlusion?.height_step > 0, "its occlusion is missing, or has no height_step");
            object[] lists = { File.teams, File.revealer_types, File.revealers, File.hiders, File.doors, File.areas, File.presets?.looks, File.tables };
            FogException.Unless(!lists.Contains(null), "it lacks lists that the editor writes; export it again");
            FogException.Unless(File.teams.Length <= MaxTeams, $"{File.teams.Length} teams is past the limit of {MaxTeams}");
            if (File.teams.Length == 0) File.teams = new[] { new Team { name = "Blue" } };
        }

        void CheckObjects()
        {
            var positions = File.revealers.Select(placed => placed.position).Concat(File.hiders.Select(placed => placed.position));
            FogException.Unless(positions.All(position => position?.Length == 3), "a unit's position is not three numbers");
            foreach (Area area in File.areas.Concat(File.doors))
            {
                int[] runs = area.cells;
                FogException.Unless(runs.Length % 3 == 0, $"\"{area.name}\": its cells are not runs of three numbers");
                for (int run = 0; run < runs.Length; run += 3)
                {
                    if (!Contains(new Window { row = runs[run], column = runs[run + 1], columns = runs[run + 2], rows = 1 }))
                        throw new FogException($"\"{area.name}\": its run at row {runs[run]} is off the map");
                }
            }
        }

        public bool Contains(int column, int row) => column >= 0 && column < Columns && row >= 0 && row < Rows;

        internal bool Contains(Window window) =>
            Contains(window.column, window.row) && window.columns >= 0 && window.rows >= 0
            && window.columns <= Columns - window.column && window.rows <= Rows - window.row;

        public int ColumnAt(double x) => CellsIn(x - File.bounds.min[0]);

        public int RowAt(double z) => NorthIsPlusZ ? Rows - 1 - CellsIn(z - File.bounds.min[2]) : CellsIn(z - File.bounds.min[2]);

        int CellsIn(double distance) => (int)Math.Max(-1 << 28, Math.Min(1 << 28, Math.Floor(distance / CellSize)));

        /// <summary>The world height of a cell on the map.</summary>
        public double HeightAt(int column, int row) =>
            File.bounds.min[1] + BitConverter.ToUInt16(ground, 2 * (row * Columns + column)) * File.occlusion.height_step;

        /// <summary>The id of the material painted on a cell of the map; 0 for none. Doors are apart.</summary>
        public int MaterialAt(int column, int row) => obstacles[row * Columns + column];

        /// <summary>No name means the first team.</summary>
        public int TeamIndex(string name) => string.IsNullOrEmpty(name) ? 0 : IndexOf("team", File.teams, team => team.name, name);

        public int DoorIndex(string name) => IndexOf("door", File.doors, door => door.name, name);

        public RevealerType TypeNamed(string name) =>
            File.revealer_types[IndexOf("revealer type", File.revealer_types, type => type.name, name)];

        /// <summary>No name means the look that the map has chosen.</summary>
        public Look LookNamed(string name)
        {
            Look[] looks = File.presets.looks;
            if (string.IsNullOrEmpty(name)) return looks.ElementAtOrDefault(File.presets.look) ?? new Look();
            return looks[IndexOf("look", looks, look => look.name, name)];
        }

        static int IndexOf<T>(string what, T[] all, Func<T, string> nameOf, string name)
        {
            int index = Array.FindIndex(all, item => nameOf(item) == name);
            if (index < 0) throw new FogException($"there is no {what} \"{name}\"; there are {string.Join(", ", all.Select(nameOf))}");
            return index;
        }

        public Revealer RevealerOf(PlacedRevealer placed) =>
            RevealerAt(placed, placed.position[0], placed.position[2], placed.facing_degrees);

        /// <summary>Converts world units to the rule's integers. The facing is clockwise from north.</summary>
        public Revealer RevealerAt(Sight sight, double x, double z, double facingDegrees)
        {
            var revealer = new Revealer
            {
                Column = ColumnAt(x),
                Row = RowAt(z),
                RadiusSquared = Squared(sight.radius),
                NearSquared = Squared(sight.near_radius),
                Eye = Steps(sight.eye_height),
                Target = Steps(sight.target_height),
                BlockedBy = sight.blocked_by,
            };
            if (sight.cone_degrees >= 360) return revealer;
            double left = (facingDegrees - sight.cone_degrees / 2) * (Math.PI / 180);
            double right = (facingDegrees + sight.cone_degrees / 2) * (Math.PI / 180);
            revealer.LeftSin = (short)Round(16384 * Math.Sin(left));
            revealer.LeftCos = (short)Round(16384 * Math.Cos(left));
            revealer.RightSin = (short)Round(16384 * Math.Sin(right));
            revealer.RightCos = (short)Round(16384 * Math.Cos(right));
            revealer.ConeIsWide = sight.cone_degrees > 180;
            return revealer;
        }

        uint Squared(double radius)
        {
            double sixteenths = Round(16 * radius / CellSize);
            FogException.Unless(sixteenths >= 0 && sixteenths <= 16 * MaxRadiusCells, "a radius is negative, or past the limit of 2048 cells");
            return (uint)(sixteenths * sixteenths / 256);
        }

        ushort Steps(double height) => (ushort)Math.Max(0, Math.Min(ushort.MaxValue, Round(height / File.occlusion.height_step)));

        static double Round(double value) => Math.Floor(value + 0.5);
    }
}
