// Holds the package's core to the exports of scripts/engine-fixtures: mono Tests.exe FOLDER

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Fogwright;
using Fogwright.Json;
using Newtonsoft.Json;

static class Tests
{
    static int passed, failed;
    static string current;

    static int Main(string[] arguments)
    {
        foreach (string path in Directory.GetFiles(Path.Combine(arguments[0], "good")))
        {
            FogMap map = Open(path);
            Check(map.File.samples.Count(sample => sample.in_table) > 10, "the table has samples to answer");
            AnswerByTable(map);
            AnswerByLibrary(map, File.ReadAllBytes(path));
            CompareFogs(map, File.ReadAllBytes(path));
            CompareCrowds(map, File.ReadAllBytes(path));
            Shade(map, File.ReadAllBytes(path));
        }
        foreach (string[] fields in File.ReadAllLines(Path.Combine(arguments[0], "damaged.tsv")).Select(line => line.Split('\t')))
        {
            string problem = ProblemOf(() => AnswerByTable(Open(Path.Combine(arguments[0], fields[0]))));
            Check(problem.Contains(fields[1]), $"the error is \"{problem}\"");
        }
        Console.WriteLine($"CSharp: {passed} passed, {failed} failed");
        return failed > 0 || passed == 0 ? 1 : 0;
    }

    static void Check(bool holds, string what)
    {
        if (holds) passed++;
        else Console.WriteLine($"FAILED {++failed}: {current}: {what}");
    }

    static FogMap Open(string path) => new FogMap(File.ReadAllText(current = path), JsonConvert.DeserializeObject<ExportFile>);

    static string ProblemOf(Action action)
    {
        try { action(); }
        catch (FogException cause) { return cause.Message; }
        return "";
    }

    static Revealer RevealerOf(FogMap map, Sample sample) =>
        map.RevealerAt(sample, sample.position[0], sample.position[2], sample.facing_degrees);

    static bool IsAnswer(FogMap map, Sample sample, BitGrid grid)
    {
        var expected = new BitGrid(map.Columns, map.Rows);
        new StoredMask(map, sample.revealed).AddTo(expected);
        int count = Enumerable.Range(0, map.Columns * map.Rows).Count(cell => grid.Get(cell % map.Columns, cell / map.Columns));
        return count == sample.count && expected.Bytes.SequenceEqual(grid.Bytes);
    }

    static void SetDoors(FogMap map, Sample sample, Action<int, bool> setClosed)
    {
        for (int door = 0; door < map.File.doors.Length; door++)
            setClosed(door, map.File.doors[door].baked_closed != sample.switched_doors.Contains(door));
    }

    static void AnswerByTable(FogMap map)
    {
        // So small that blocks are dropped and inflated again.
        var table = new VisibilityTable(map) { CacheBytes = 200000 };
        foreach (Sample sample in map.File.samples)
        {
            Revealer revealer = RevealerOf(map, sample);
            Integers exported = sample.integers;
            Check(revealer.Equals(new Revealer
            {
                Column = exported.column, Row = exported.row, RadiusSquared = exported.radius_squared, NearSquared = exported.near_squared,
                Eye = (ushort)exported.eye, Target = (ushort)exported.target, BlockedBy = exported.blocked_by, ConeIsWide = exported.cone_wide,
                LeftSin = (short)exported.cone_left[0], LeftCos = (short)exported.cone_left[1],
                RightSin = (short)exported.cone_right[0], RightCos = (short)exported.cone_right[1],
            }), "a sample's integers");

            SetDoors(map, sample, table.SetDoorClosed);
            var grid = new BitGrid(map.Columns, map.Rows);
            if (sample.in_table) table.Reveal(revealer, grid);
            bool holds = sample.in_table
                ? IsAnswer(map, sample, grid)
                : ProblemOf(() => table.Reveal(revealer, grid)) != "" && grid.Bytes.All(eight => eight == 0);
            Check(holds, $"the table at cell {revealer.Column}, {revealer.Row}");
        }
    }

    static void AnswerByLibrary(FogMap map, byte[] json)
    {
        int team = map.TeamIndex("Testers");
        using (var fog = new NativeFog(map, json, 0))
        {
            foreach (Sample sample in map.File.samples)
            {
                SetDoors(map, sample, fog.SetDoorClosed);
                ulong id = fog.AddRevealer(team, RevealerOf(map, sample), false);
                fog.Tick();
                Check(IsAnswer(map, sample, fog.Plane(team, FogPlane.Visible)), "the library's answer");
                Check(fog.IsVisible(team, sample.position[0], sample.position[2]) == sample.count > 0, "a point query");
                fog.RemoveRevealer(id);
            }
            using (var loaded = new NativeFog(map, json, 0))
            {
                loaded.RestoreExplored(team, fog.SaveExplored(team));
                Check(loaded.Plane(team, FogPlane.Explored).Bytes.SequenceEqual(fog.Plane(team, FogPlane.Explored).Bytes), "a saved game");
            }
            Check(ProblemOf(() => fog.SetDoorClosed(999, true)).Contains("there is no door 999"), "the library's errors");
        }
    }

    /// <summary>Teams, areas, cached sight, explored and hiders, as a revealer moves from sample to sample.</summary>
    static void CompareFogs(FogMap map, byte[] json)
    {
        Sample[] stops = map.File.samples.Where(sample => sample.in_table).Take(7).ToArray();
        int testers = map.TeamIndex("Testers");
        var histories = new IFog[] { new TableFog(map), new NativeFog(map, json, 0) }.Select(fog =>
        {
            fog.AddStillRevealers();
            ulong scout = fog.AddRevealer(testers, RevealerOf(map, stops[0]), false);
            var plain = new Hider { X = stops[0].position[0], Z = stops[0].position[2], Height = 1.8 };
            Hider stealthy = plain, remembered = plain;
            stealthy.Stealthy = remembered.Remembered = true;
            ulong[] hiders = new[] { plain, stealthy, remembered }.Select(fog.AddHider).ToArray();
            var history = new List<byte>();
            var known = new HashSet<string>();
            foreach (Sample stop in stops)
            {
                fog.SetRevealer(scout, RevealerOf(map, stop));
                fog.Tick();
                known.Add(string.Concat(hiders.Select(hider => fog.IsKnown(hider, testers) ? "y" : "n")));
                for (int team = 0; team < map.File.teams.Length; team++)
                    foreach (FogPlane plane in Enum.GetValues(typeof(FogPlane))) history.AddRange(fog.Plane(team, plane).Bytes);
            }
            Check(known.SetEquals(new[] { "yny", "nny" }), $"hiders are known as {string.Join(" ", known)}");
            fog.SetRevealer(scout, map.RevealerAt(new Sight { eye_height = 33 }, plain.X, plain.Z, 0));
            Check(ProblemOf(fog.Tick).Contains("no table serves") == fog is TableFog, "another eye height");
            fog.Dispose();
            return history;
        }).ToArray();
        Check(histories[0].SequenceEqual(histories[1]), "the table's fog is the library's");
    }

    /// <summary>Revealers that overlap come, move and go, and a door goes back to how it was baked.</summary>
    static void CompareCrowds(FogMap map, byte[] json)
    {
        Revealer[] poses = map.File.samples.Where(sample => sample.in_table).Select(sample => RevealerOf(map, sample)).ToArray();
        var histories = new IFog[] { new TableFog(map), new NativeFog(map, json, 0) }.Select(fog =>
        {
            var random = new Random(1);
            var ids = new ulong[40];
            var history = new List<byte>();
            for (int tick = 0; tick < 60; tick++)
            {
                for (int change = 0; change < 5; change++)
                {
                    int unit = random.Next(ids.Length);
                    Revealer pose = poses[random.Next(poses.Length)];
                    fog.SetRevealer(ids[unit], pose);
                    if (random.Next(3) == 0) continue;
                    fog.RemoveRevealer(ids[unit]);
                    if (tick < 40) ids[unit] = fog.AddRevealer(unit % map.File.teams.Length, pose, unit % 5 == 0);
                }
                for (int door = 0; door < map.File.doors.Length; door++)
                    fog.SetDoorClosed(door, map.File.doors[door].baked_closed != (tick == 30));
                string problem = ProblemOf(fog.Tick);
                if (tick == 30) continue;
                Check(problem == "", problem);
                for (int team = 0; team < map.File.teams.Length; team++) history.AddRange(fog.Plane(team, FogPlane.Visible).Bytes);
            }
            fog.Dispose();
            return history;
        }).ToArray();
        Check(histories[0].SequenceEqual(histories[1]), "the table's crowd is the library's");
    }

    static void Shade(FogMap map, byte[] json)
    {
        using (var fog = new NativeFog(map, json))
        {
            var globals = new Dictionary<string, float[]>();
            FogShading.Describe(fog, map.LookNamed(""), 0, (name, x, y, z, w) => globals[name] = new[] { x, y, z, w });
            string include = File.ReadAllText("engines/unity/com.fogwright.fog/Shaders/Fogwright.hlsl");
            var declared = Regex.Matches(include, @"(?m)^float4 (_\w+);").Cast<Match>().Select(match => match.Groups[1].Value);
            Check(new HashSet<string>(declared).SetEquals(globals.Keys.Concat(new[] { "_FogwrightFade" })), "the shader's globals are all set");
            float[] grid = globals["_FogwrightGrid"];
            foreach (Sample sample in map.File.samples.Where(sample => sample.count > 0))
            {
                Check((int)((sample.position[0] - grid[0]) * grid[2]) == sample.integers.column / fog.Scale
                    && (int)((sample.position[2] - grid[1]) * grid[3]) == sample.integers.row / fog.Scale, "the shader finds a sample's cell");
            }
        }
    }
}
