using UnityEngine;

namespace Fogwright
{
    /// <summary>Draws the fog over a camera's picture in the Built-in pipeline.</summary>
    [AddComponentMenu("Fogwright/Fog Camera (Built-in)")]
    [RequireComponent(typeof(Camera))]
    public sealed class FogCamera : MonoBehaviour
    {
        Camera view;
        Material material;

        void OnEnable()
        {
            view = GetComponent<Camera>();
            view.depthTextureMode |= DepthTextureMode.Depth;
            material = new Material(Resources.Load<Shader>("FogwrightBuiltIn"));
        }

        void OnDisable() => Destroy(material);

        void OnRenderImage(RenderTexture source, RenderTexture destination)
        {
            material.SetMatrix("_FogwrightWorldFromClip", (view.projectionMatrix * view.worldToCameraMatrix).inverse);
            Graphics.Blit(source, destination, material, 0);
        }
    }
}
