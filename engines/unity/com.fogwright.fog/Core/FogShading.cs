using System;
using System.Globalization;
using System.Linq;
using Fogwright.Json;

namespace Fogwright
{
    /// <summary>A look, as the vectors that Fogwright.hlsl declares.</summary>
    public static class FogShading
    {
        public delegate void SetVector(string name, float x, float y, float z, float w);

        public static void Describe(IFog fog, Look look, double seconds, SetVector set)
        {
            FogMap map = fog.Map;
            FogLook style = look.fog;
            double fogCell = map.CellSize * fog.Scale;
            double north = map.File.bounds.min[2] + (map.NorthIsPlusZ ? map.Rows * map.CellSize : 0);
            set("_FogwrightGrid", (float)map.File.bounds.min[0], (float)north, (float)(1 / fogCell), (float)((map.NorthIsPlusZ ? -1 : 1) / fogCell));
            BitGrid cells = fog.Plane(0, FogPlane.Solid);
            set("_FogwrightSize", cells.Columns, cells.Rows, (float)(map.CellSize / 2), 0);

            int color = Rgb(style.color), tint = Rgb(style.explored_tint);
            float brightness = style.explored_brightness;
            set("_FogwrightColor", Linear(color >> 16), Linear(color >> 8), Linear(color), style.opacity);
            set("_FogwrightExplored", brightness * Linear(tint >> 16), brightness * Linear(tint >> 8), brightness * Linear(tint), style.explored_saturation);
            float softness = Clamp(style.softness_cells, MostSoftness(map.File.presets)), edgeStart = Clamp(style.edge_start, 0.999f);
            set("_FogwrightBlur", softness, (float)Math.Ceiling(2.5 * softness), 0, 0);
            set("_FogwrightEdge", edgeStart, Math.Max(Clamp(style.edge_end, 1), edgeStart + 1e-4f), style.blend == "multiply" ? 1 : 0, 0);

            // The noise texture has four billows a side, and its faster layer repeats after two of its widths.
            double width = 4 * Math.Max(look.noise.scale, 1e-3), heading = look.noise.direction_degrees * Math.PI / 180;
            double drift = look.noise.speed * seconds / width;
            set("_FogwrightDrift", (float)(fogCell / width), (float)(drift * Math.Sin(heading) % 2), (float)(-drift * Math.Cos(heading) % 2), look.noise.strength);
        }

        static float MostSoftness(Presets presets)
        {
            string softening = presets.budgets.ElementAtOrDefault(presets.budget)?.softening;
            return softening == "off" ? 0 : softening == "low" ? 0.8f : 16;
        }

        static float Clamp(float value, float most) => Math.Max(0, Math.Min(value, most));

        static int Rgb(string text)
        {
            int value;
            if (text?.Length == 7 && int.TryParse(text.Substring(1), NumberStyles.HexNumber, null, out value)) return value;
            throw new FogException($"\"{text}\" is not a colour of the form #rrggbb");
        }

        static float Linear(int channel)
        {
            double value = (channel & 0xff) / 255.0;
            return (float)(value <= 0.04045 ? value / 12.92 : Math.Pow((value + 0.055) / 1.055, 2.4));
        }
    }
}
