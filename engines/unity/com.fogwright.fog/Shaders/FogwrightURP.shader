// For a Full Screen Pass Renderer Feature that requires depth and fetches the colour buffer.
Shader "Fogwright/URP"
{
    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.universal": "14.0" }
        Tags { "RenderPipeline" = "UniversalPipeline" }
        Cull Off ZWrite Off ZTest Always
        Pass
        {
            Name "Fogwright"
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vert
            #pragma fragment Fragment
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl"
            #include "Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl"
            #include "Fogwright.hlsl"

            float4 Fragment(Varyings input) : SV_Target
            {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                float depth = SampleSceneDepth(input.texcoord);
                bool isSky = depth == UNITY_RAW_FAR_CLIP_VALUE;
                #if !UNITY_REVERSED_Z
                depth = lerp(UNITY_NEAR_CLIP_VALUE, 1.0, depth);
                #endif
                float3 world = ComputeWorldSpacePosition(input.texcoord, depth, UNITY_MATRIX_I_VP);
                float4 scene = FragNearest(input);
                return float4(FogwrightShadeScreen(scene.rgb, world, _WorldSpaceCameraPos - world, isSky), scene.a);
            }
            ENDHLSL
        }
    }
    // Keeps the shader valid in a project without URP.
    Fallback "Hidden/InternalErrorShader"
}
