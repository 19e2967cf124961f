// The C# part of scripts/bench-engines: mono TimeCalls.exe native|table EXPORT RADIUS COUNT STEPS

using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Fogwright;
using Fogwright.Json;
using Newtonsoft.Json;

static class TimeCalls
{
    const int TicksOfAll = 2, TicksOfFew = 20, Queries = 1000000;

    sealed class Unit
    {
        public ulong Id;
        /// <summary>x and z of one end of its step, and then of the other.</summary>
        public double[] Step;
        public int End;
    }

    static IFog fog;
    static Sight sight;
    static Unit[] units;
    static int nextToMove;

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        sight = new Sight { radius = double.Parse(arguments[2]) };
        int count = int.Parse(arguments[3]);
        units = File.ReadLines(arguments[4]).Select(line => new Unit { Step = line.Split(' ').Select(double.Parse).ToArray() }).ToArray();

        Time(1, () =>
        {
            var map = new FogMap(File.ReadAllText(arguments[1]), JsonConvert.DeserializeObject<ExportFile>);
            fog = arguments[0] == "table" ? new TableFog(map) : (IFog)new NativeFog(map, File.ReadAllBytes(arguments[1]));
        });
        Time(1, () =>
        {
            foreach (Unit unit in units) unit.Id = fog.AddRevealer(0, RevealerOf(unit), false);
            Tick(0);
        });
        Time(TicksOfAll, () => Tick(count));
        Time(TicksOfFew, () => Tick(count / 100));
        BitGrid visible = fog.Plane(0, FogPlane.Visible);
        Time(TicksOfFew, () =>
        {
            Tick(count / 100);
            visible = fog.Plane(0, FogPlane.Visible);
        });
        Time(1, () =>
        {
            for (int index = 0; index < Queries; index++) fog.IsVisible(0, units[index % count].Step[0], units[(index + 1) % count].Step[1]);
        });

        int seen = 0;
        foreach (byte eight in visible.Bytes)
            for (int rest = eight; rest != 0; rest &= rest - 1) seen++;
        Console.Write($" {seen} |");
    }

    static Revealer RevealerOf(Unit unit) => fog.Map.RevealerAt(sight, unit.Step[2 * unit.End], unit.Step[2 * unit.End + 1], 0);

    static void Tick(int moving)
    {
        for (int moved = 0; moved < moving; moved++)
        {
            nextToMove = (nextToMove + 1) % units.Length;
            Unit unit = units[nextToMove];
            unit.End ^= 1;
            fog.SetRevealer(unit.Id, RevealerOf(unit));
        }
        fog.Tick();
    }

    /// <summary>Prints the mean milliseconds of some rounds, as a cell of the table.</summary>
    static void Time(int rounds, Action work)
    {
        var clock = Stopwatch.StartNew();
        for (int round = 0; round < rounds; round++) work();
        Console.Write($" {clock.Elapsed.TotalMilliseconds / rounds:0.000} |");
    }
}
