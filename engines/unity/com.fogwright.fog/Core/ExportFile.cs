// The export's JSON, as classes that JsonUtility fills. Fields have the names of the keys.

using System;

namespace Fogwright.Json
{
    [Serializable]
    public class ExportFile
    {
        public string format;
        public int version;
        public string only;
        public Bounds bounds;
        public Occlusion occlusion;
        public Team[] teams = { };
        public RevealerType[] revealer_types = { };
        public PlacedRevealer[] revealers = { };
        public PlacedHider[] hiders = { };
        public Door[] doors = { };
        public Area[] areas = { };
        public Presets presets = new Presets();
        public Sample[] samples = { };
        public Table[] tables = { };
    }

    [Serializable]
    public class Bounds
    {
        public string axes;
        public double[] min;
        public int columns, rows;
        public double cell_size;
    }

    [Serializable]
    public class Occlusion
    {
        public double height_step;
        public Material[] materials = { };
        public string ground, obstacles;
    }

    [Serializable]
    public class Material
    {
        public int id, height, layer;
        public string name, kind;
        public bool blocks_walking;
    }

    [Serializable]
    public class Team
    {
        public string name, color;
        public string[] shares_vision_with = { };
    }

    /// <summary>What a revealer can see, in world units and degrees.</summary>
    [Serializable]
    public class Sight
    {
        public double radius = 16;
        public double eye_height = 1.8;
        public double target_height = 1.8;
        public double cone_degrees = 360;
        public double near_radius;
        public uint blocked_by = int.MaxValue;
    }

    [Serializable]
    public class RevealerType : Sight
    {
        public string name;
        public bool detector;
    }

    [Serializable]
    public class PlacedRevealer : RevealerType
    {
        public string team, type;
        public double[] position;
        public double facing_degrees;
        public Timing timing = new Timing();
        public Patrol patrol = new Patrol();
        public PackedMask cached_sight = new PackedMask();
    }

    [Serializable]
    public class Placement
    {
        public string name, team;
        public double[] position;
        public double facing_degrees;
        public Timing timing = new Timing();
        public Patrol patrol = new Patrol();
    }

    [Serializable]
    public class PlacedHider : Placement
    {
        public double height, width;
        public bool stealthy, remembered;
    }

    [Serializable]
    public class Area : Placement
    {
        /// <summary>Row, first column and length, again and again.</summary>
        public int[] cells = { };
    }

    [Serializable]
    public class Door : Area
    {
        public int material;
        public bool baked_closed;
        public Window influence = new Window();
    }

    [Serializable]
    public class Timing
    {
        public double start_seconds, duration_seconds;

        public bool Covers(double seconds) =>
            seconds >= start_seconds && (duration_seconds <= 0 || seconds < start_seconds + duration_seconds);
    }

    [Serializable]
    public class Patrol
    {
        public Waypoint[] waypoints = { };
        public bool back_and_forth;
        public double speed, phase_seconds;
    }

    [Serializable]
    public class Waypoint
    {
        public double[] offset;
        public double wait_seconds, sweep_degrees;
    }

    [Serializable]
    public class Window
    {
        public int column, row, columns, rows;
    }

    [Serializable]
    public class PackedMask : Window
    {
        public string bits;
    }

    [Serializable]
    public class Integers
    {
        public int column, row, eye, target;
        public uint radius_squared, near_squared, blocked_by;
        public int[] cone_left, cone_right;
        public bool cone_wide;
    }

    [Serializable]
    public class Sample : Sight
    {
        public double[] position;
        public double facing_degrees;
        public int[] switched_doors = { };
        public bool in_table;
        public Integers integers;
        public int count;
        public PackedMask revealed;
    }

    [Serializable]
    public class Table
    {
        public uint radius_squared, blocked_by;
        public int eye, target, block_side;
        public string[] blocks = { };
    }

    [Serializable]
    public class Presets
    {
        public int look, budget;
        public Look[] looks = { };
        public Budget[] budgets = { };
    }

    [Serializable]
    public class Budget
    {
        public string name, softening;
    }

    [Serializable]
    public class Look
    {
        public string name;
        public FogLook fog = new FogLook();
        public Noise noise = new Noise();
    }

    [Serializable]
    public class FogLook
    {
        public string color = "#111a2c", explored_tint = "#cfdcff", blend = "mix";
        public float opacity = 0.94f, explored_brightness = 0.4f, explored_saturation = 0.55f;
        public float softness_cells = 1.3f, edge_start = 0.2f, edge_end = 0.8f, fade_seconds = 0.25f;
    }

    [Serializable]
    public class Noise
    {
        public float strength = 0.3f, scale = 14, speed = 1.2f, direction_degrees = 70;
    }
}
