// The members of UnityEngine that the components use, declared so that the components can be type-checked.
// Nothing here runs, and it is no proof that Unity agrees.

using System;

namespace UnityEngine
{
    public class Object { public string name { get; } public static void Destroy(Object obj) { } }
    public class Component : Object
    {
        public Transform transform { get; }
        public T GetComponent<T>() => default(T);
        public T[] GetComponentsInChildren<T>(bool includeInactive) => null;
    }
    public class MonoBehaviour : Component { }
    public class Transform : Component { public Vector3 position { get; } public Vector3 eulerAngles { get; } }
    public class Renderer : Component { public bool forceRenderingOff { get; set; } }
    public class Camera : Component
    {
        public DepthTextureMode depthTextureMode { get; set; }
        public Matrix4x4 projectionMatrix { get; }
        public Matrix4x4 worldToCameraMatrix { get; }
    }
    public class TextAsset : Object { public string text { get; } public byte[] bytes { get; } }
    public class Shader : Object
    {
        public static void SetGlobalVector(string name, Vector4 value) { }
        public static void SetGlobalTexture(string name, Texture value) { }
    }
    public class Material : Object { public Material(Shader shader) { } public void SetMatrix(string name, Matrix4x4 value) { } }
    public class Texture : Object { public TextureWrapMode wrapMode { get; set; } }
    public class Texture2D : Texture
    {
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear) { }
        public void LoadRawTextureData(byte[] data) { }
        public void Apply(bool updateMipmaps) { }
    }
    public class RenderTexture : Texture
    {
        public RenderTexture(int width, int height, int depth, RenderTextureFormat format, RenderTextureReadWrite readWrite) { }
        public static RenderTexture active { get; set; }
    }

    public struct Vector3 { public float x, y, z; }
    public struct Vector4 { public Vector4(float x, float y, float z, float w) { } }
    public struct Matrix4x4 { public Matrix4x4 inverse => this; public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) => lhs; }

    [Flags] public enum DepthTextureMode { None, Depth }
    public enum TextureFormat { R8, RGBA32 }
    public enum TextureWrapMode { Repeat }
    public enum RenderTextureFormat { ARGB32 }
    public enum RenderTextureReadWrite { Linear }

    public static class Debug { public static void LogError(object message, Object context) { } }
    public static class Graphics { public static void Blit(Texture source, RenderTexture dest, Material mat, int pass) { } }
    public static class ImageConversion { public static bool LoadImage(Texture2D tex, byte[] data) => false; }
    public static class JsonUtility { public static T FromJson<T>(string json) => default(T); }
    public static class Resources { public static T Load<T>(string path) where T : Object => null; }
    public static class Time { public static float deltaTime { get; } public static float unscaledTime { get; } public static double timeAsDouble { get; } }

    public class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
}

namespace UnityEngine.Events
{
    public class UnityEvent<T0> { public void Invoke(T0 arg0) { } }
}
