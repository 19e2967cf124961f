using UnityEngine;

namespace Fogwright
{
    /// <summary>Something that is in the world's fog while it is enabled.</summary>
    public abstract class FogUnit : MonoBehaviour
    {
        [Tooltip("Empty for the first team. After a change in play, disable and enable the component.")]
        public string team = "";

        /// <summary>The fog that <see cref="Id"/> is in, or null.</summary>
        protected IFog Fog { get; private set; }
        protected ulong Id { get; private set; }

        protected abstract ulong Add(IFog fog, int teamIndex);
        protected abstract void Move();
        protected abstract void Remove();
        internal virtual void AfterTick(int shownTeam) { }

        internal void Follow(IFog fog)
        {
            if (Fog == fog)
            {
                Move();
                return;
            }
            Fog = null;
            Id = Add(fog, fog.Map.TeamIndex(team));
            Fog = fog;
        }

        protected void OnEnable() => FogWorld.Units.Add(this);

        protected void OnDisable()
        {
            FogWorld.Units.Remove(this);
            if (FogWorld.Current != null && FogWorld.Current.Fog == Fog) Remove();
            Fog = null;
        }
    }
}
