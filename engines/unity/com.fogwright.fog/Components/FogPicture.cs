using System;
using UnityEngine;

namespace Fogwright
{
    /// <summary>Fades and softens one team's fog on the GPU, and sets the globals of Fogwright.hlsl.</summary>
    sealed class FogPicture : IDisposable
    {
        enum Pass { Fade, BlurRows, BlurColumns, LightWalls }

        const float FullFade = 255;
        static readonly string[] PlaneNames = { "_FogwrightVisibleBits", "_FogwrightExploredBits", "_FogwrightSolidBits" };
        static readonly FogShading.SetVector SetGlobal = (name, x, y, z, w) => Shader.SetGlobalVector(name, new Vector4(x, y, z, w));

        readonly IFog fog;
        readonly Material passes = new Material(Resources.Load<Shader>("FogwrightPrepare"));
        readonly Texture2D noise = new Texture2D(2, 2, TextureFormat.RGBA32, false, true);
        readonly Texture2D[] planes = new Texture2D[PlaneNames.Length];
        readonly RenderTexture softened;
        RenderTexture cells, spare;

        /// <summary>Time that has passed and is less than a step. At first, a whole fade.</summary>
        float steps = FullFade;

        public FogPicture(IFog fog)
        {
            this.fog = fog;
            BitGrid grid = fog.Plane(0, FogPlane.Solid);
            for (int plane = 0; plane < planes.Length; plane++)
            {
                planes[plane] = new Texture2D(grid.Stride, grid.Rows, TextureFormat.R8, false, true);
                Shader.SetGlobalTexture(PlaneNames[plane], planes[plane]);
            }
            Func<RenderTexture> target = () => new RenderTexture(grid.Columns, grid.Rows, 0, RenderTextureFormat.ARGB32, RenderTextureReadWrite.Linear);
            cells = target();
            spare = target();
            softened = target();
            ImageConversion.LoadImage(noise, Resources.Load<TextAsset>("FogwrightNoise.png").bytes);
            noise.wrapMode = TextureWrapMode.Repeat;
            Shader.SetGlobalTexture("_FogwrightNoise", noise);
        }

        public void Upload(int team)
        {
            for (int plane = 0; plane < planes.Length; plane++)
            {
                planes[plane].LoadRawTextureData(fog.Plane(team, (FogPlane)plane).Bytes);
                planes[plane].Apply(false);
            }
        }

        public void Draw(Json.Look look, double seconds, float elapsed)
        {
            FogShading.Describe(fog, look, seconds, SetGlobal);
            steps = Math.Min(FullFade, steps + FullFade * (look.fog.fade_seconds > 0 ? elapsed / look.fog.fade_seconds : 1));
            SetGlobal("_FogwrightFade", (int)steps / FullFade, 0, 0, 0);
            steps %= 1;

            RenderTexture active = RenderTexture.active, earlier = cells;
            cells = spare;
            spare = earlier;
            Run(Pass.Fade, earlier, cells);
            Shader.SetGlobalTexture("_FogwrightCells", cells);
            Run(Pass.BlurRows, cells, softened);
            Run(Pass.BlurColumns, softened, spare);
            Run(Pass.LightWalls, spare, softened);
            Shader.SetGlobalTexture("_FogwrightSoftened", softened);
            RenderTexture.active = active;
        }

        void Run(Pass pass, RenderTexture source, RenderTexture target) => Graphics.Blit(source, target, passes, (int)pass);

        public void Dispose()
        {
            SetGlobal("_FogwrightSize", 0, 0, 0, 0);
            foreach (var owned in new UnityEngine.Object[] { passes, noise, cells, spare, softened, planes[0], planes[1], planes[2] })
                UnityEngine.Object.Destroy(owned);
        }
    }
}
