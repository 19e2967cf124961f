using System;
using System.Collections.Generic;
using UnityEngine;

namespace Fogwright
{
    /// <summary>Runs the fog of an export, and keeps its picture for the shaders. A scene has one.</summary>
    [AddComponentMenu("Fogwright/Fog World")]
    public sealed class FogWorld : MonoBehaviour
    {
        public enum SightSource { Table, NativeLibrary }

        [Tooltip("A .fog.json file, exported for Unity's axes.")]
        public TextAsset export;

        [Tooltip("The table needs no plug-in. The native library also follows doors, and serves any revealer.")]
        public SightSource sight = SightSource.Table;

        [Tooltip("Whose view is shown. Empty for the first team.")]
        public string team = "";

        [Tooltip("Empty for the look that the map has chosen.")]
        public string look = "";

        [Tooltip("Adds the export's revealers that have no patrol.")]
        public bool addStillRevealers = true;

        [Min(1)] public float ticksPerSecond = 30;

        internal static readonly HashSet<FogUnit> Units = new HashSet<FogUnit>();
        public static FogWorld Current { get; private set; }

        /// <summary>Null while the component is disabled.</summary>
        public IFog Fog { get; private set; }
        public int ShownTeam { get; private set; }

        readonly List<FogUnit> units = new List<FogUnit>();
        FogPicture picture;
        Json.Look shownLook;
        float untilTick;
        float quietUntil;

        public bool IsVisible(Vector3 position) => Fog != null && Fog.IsVisible(ShownTeam, position.x, position.z);

        public bool IsExplored(Vector3 position) => Fog != null && Fog.IsExplored(ShownTeam, position.x, position.z);

        public void SetDoorClosed(string door, bool closed) => Fog.SetDoorClosed(Fog.Map.DoorIndex(door), closed);

        public void Show(string teamName, string lookName)
        {
            ShownTeam = Fog.Map.TeamIndex(teamName);
            shownLook = Fog.Map.LookNamed(lookName);
        }

        void OnEnable()
        {
            try
            {
                if (export == null) throw new FogException("no export is set");
                var map = new FogMap(export.text, JsonUtility.FromJson<Json.ExportFile>);
                if (!map.NorthIsPlusZ) throw new FogException("it is for Godot's axes; export it again for Unity");
                Fog = sight == SightSource.Table ? new TableFog(map) : (IFog)new NativeFog(map, export.bytes);
                Show(team, look);
                if (addStillRevealers) Fog.AddStillRevealers();
                picture = new FogPicture(Fog);
                untilTick = 0;
                Current = this;
            }
            catch (FogException cause)
            {
                Debug.LogError($"Fogwright cannot load {(export == null ? "the fog" : export.name)}: {cause.Message}", this);
                OnDisable();
            }
        }

        void OnDisable()
        {
            picture?.Dispose();
            picture = null;
            Fog?.Dispose();
            Fog = null;
            if (Current == this) Current = null;
        }

        void LateUpdate()
        {
            if (Fog == null) return;
            untilTick -= Time.deltaTime;
            if (untilTick <= 0)
            {
                untilTick = Math.Max(untilTick + 1 / ticksPerSecond, 0);
                Tick();
            }
            picture.Draw(shownLook, Time.timeAsDouble, Time.deltaTime);
        }

        void Tick()
        {
            // A hider's listeners may enable or disable units.
            units.Clear();
            units.AddRange(Units);
            foreach (FogUnit unit in units)
            {
                try { unit.Follow(Fog); }
                catch (FogException cause) { Complain(cause, unit); }
            }
            try { Fog.Tick(); }
            catch (FogException cause) { Complain(cause, this); }
            picture.Upload(ShownTeam);
            foreach (FogUnit unit in units) unit.AfterTick(ShownTeam);
        }

        void Complain(FogException cause, UnityEngine.Object about)
        {
            if (Time.unscaledTime < quietUntil) return;
            quietUntil = Time.unscaledTime + 2;
            Debug.LogError($"Fogwright: {cause.Message}", about);
        }
    }
}
