using UnityEngine;
using UnityEngine.Events;

namespace Fogwright
{
    /// <summary>Hides the renderers under it while the shown team does not know of it.</summary>
    [AddComponentMenu("Fogwright/Fog Hider")]
    public sealed class FogHider : FogUnit
    {
        public float height = 1.8f;

        [Tooltip("The side of its square footprint.")]
        public float width = 1;

        [Tooltip("Only a detector sees it.")]
        public bool stealthy;

        [Tooltip("Stays once it has been seen, like a building.")]
        public bool remembered;

        public UnityEvent<bool> shownChanged = new UnityEvent<bool>();

        public bool IsShown { get; private set; } = true;

        int teamIndex;

        protected override ulong Add(IFog fog, int teamIndex)
        {
            this.teamIndex = teamIndex;
            return fog.AddHider(Body());
        }

        protected override void Move() => Fog.SetHider(Id, Body());

        protected override void Remove()
        {
            Fog.RemoveHider(Id);
            SetShown(true);
        }

        internal override void AfterTick(int shownTeam)
        {
            if (Fog != null) SetShown(Fog.IsKnown(Id, shownTeam));
        }

        void SetShown(bool shown)
        {
            if (shown == IsShown) return;
            IsShown = shown;
            foreach (Renderer part in GetComponentsInChildren<Renderer>(true)) part.forceRenderingOff = !shown;
            shownChanged.Invoke(shown);
        }

        Hider Body() => new Hider
        {
            X = transform.position.x,
            Z = transform.position.z,
            Height = height,
            Width = width,
            Team = teamIndex,
            Stealthy = stealthy,
            Remembered = remembered,
        };
    }
}
