// For FogCamera.cs.
Shader "Hidden/Fogwright/Built-in"
{
    Properties
    {
        _MainTex ("Scene", 2D) = "white" {}
    }
    SubShader
    {
        Cull Off ZWrite Off ZTest Always
        Pass
        {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vert_img
            #pragma fragment Fragment
            #include "UnityCG.cginc"
            #include "../Fogwright.hlsl"

            sampler2D _MainTex;
            float4 _MainTex_TexelSize;
            UNITY_DECLARE_DEPTH_TEXTURE(_CameraDepthTexture);
            // From OpenGL's clip space, as Camera.projectionMatrix has it on every platform.
            float4x4 _FogwrightWorldFromClip;

            float4 Fragment(v2f_img input) : SV_Target
            {
                float2 uv = input.uv;
                #if UNITY_UV_STARTS_AT_TOP
                if (_MainTex_TexelSize.y < 0.0) uv.y = 1.0 - uv.y;
                #endif
                float depth = SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, uv);
                #if defined(UNITY_REVERSED_Z)
                depth = 1.0 - depth;
                #endif
                float4 world = mul(_FogwrightWorldFromClip, float4(float3(uv, depth) * 2.0 - 1.0, 1.0));
                world /= world.w;
                float4 scene = tex2D(_MainTex, input.uv);
                return float4(FogwrightShadeScreen(scene.rgb, world.xyz, _WorldSpaceCameraPos - world.xyz, depth >= 1.0), scene.a);
            }
            ENDHLSL
        }
    }
}
