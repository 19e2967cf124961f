using System;

namespace Fogwright
{
    public enum FogPlane { Visible, Explored, Solid }

    /// <summary>What each team sees and has seen. A change shows from the next tick.</summary>
    public interface IFog : IDisposable
    {
        FogMap Map { get; }

        /// <summary>Map cells along the side of a fog cell.</summary>
        int Scale { get; }

        ulong AddRevealer(int team, Revealer revealer, bool detector);
        void SetRevealer(ulong id, Revealer revealer);
        void RemoveRevealer(ulong id);

        ulong AddHider(Hider hider);
        void SetHider(ulong id, Hider hider);
        void RemoveHider(ulong id);

        /// <summary>Whether a team sees a hider, or remembers it.</summary>
        bool IsKnown(ulong hider, int team);

        void SetDoorClosed(int door, bool closed);

        /// <exception cref="FogException">A revealer could not be answered, and reveals nothing. The rest is done.</exception>
        void Tick();

        /// <summary>In fog cells. The grid is the fog's own: read it, and ask again after a tick.</summary>
        BitGrid Plane(int team, FogPlane plane);
    }

    public static class FogQueries
    {
        public static bool IsVisible(this IFog fog, int team, double x, double z) => Holds(fog, team, FogPlane.Visible, x, z);

        public static bool IsExplored(this IFog fog, int team, double x, double z) => Holds(fog, team, FogPlane.Explored, x, z);

        static bool Holds(IFog fog, int team, FogPlane plane, double x, double z)
        {
            int column = fog.Map.ColumnAt(x), row = fog.Map.RowAt(z);
            return fog.Map.Contains(column, row) && fog.Plane(team, plane).Get(column / fog.Scale, row / fog.Scale);
        }

        /// <summary>Adds the export's revealers that are there from the start and have no patrol: towers, cameras, wards.</summary>
        public static void AddStillRevealers(this IFog fog)
        {
            foreach (Json.PlacedRevealer placed in fog.Map.File.revealers)
            {
                if (placed.timing.Covers(0) && placed.patrol.waypoints.Length == 0)
                    fog.AddRevealer(fog.Map.TeamIndex(placed.team), fog.Map.RevealerOf(placed), placed.detector);
            }
        }
    }
}
