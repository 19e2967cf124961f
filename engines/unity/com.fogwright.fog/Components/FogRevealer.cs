using UnityEngine;

namespace Fogwright
{
    /// <summary>Reveals the fog from its position. Its cone points along its forward axis.</summary>
    [AddComponentMenu("Fogwright/Fog Revealer")]
    public sealed class FogRevealer : FogUnit
    {
        [Tooltip("One of the export's revealer types. Empty to use the values below.")]
        public string type = "";

        public Json.Sight sight = new Json.Sight();

        [Tooltip("Sees stealthy hiders.")]
        public bool detector;

        Json.RevealerType named;

        protected override ulong Add(IFog fog, int teamIndex)
        {
            named = string.IsNullOrEmpty(type) ? null : fog.Map.TypeNamed(type);
            return fog.AddRevealer(teamIndex, Pose(fog.Map), named?.detector ?? detector);
        }

        protected override void Move() => Fog.SetRevealer(Id, Pose(Fog.Map));

        protected override void Remove() => Fog.RemoveRevealer(Id);

        // Unity's yaw is clockwise from +Z, which is north.
        Revealer Pose(FogMap map) =>
            map.RevealerAt(named ?? sight, transform.position.x, transform.position.z, transform.eulerAngles.y);
    }
}
