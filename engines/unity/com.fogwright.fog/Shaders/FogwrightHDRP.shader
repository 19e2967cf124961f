// For a FullScreen Custom Pass that fetches the colour buffer.
Shader "Fogwright/HDRP"
{
    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.high-definition": "14.0" }
        Tags { "RenderPipeline" = "HDRenderPipeline" }
        Cull Off ZWrite Off ZTest Always
        Pass
        {
            Name "Fogwright"
            HLSLPROGRAM
            #pragma target 4.5
            #pragma vertex Vert
            #pragma fragment Fragment
            #include "Packages/com.unity.render-pipelines.high-definition/Runtime/RenderPipeline/RenderPass/CustomPass/CustomPassCommon.hlsl"
            #include "Fogwright.hlsl"

            float4 Fragment(Varyings input) : SV_Target
            {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                uint2 pixel = (uint2)input.positionCS.xy;
                float depth = LoadCameraDepth(pixel);
                float3 relative = ComputeWorldSpacePosition(input.positionCS.xy * _ScreenSize.zw, depth, UNITY_MATRIX_I_VP);
                float3 scene = CustomPassLoadCameraColor(pixel, 0);
                bool isSky = depth == UNITY_RAW_FAR_CLIP_VALUE;
                return float4(FogwrightShadeScreen(scene, GetAbsolutePositionWS(relative), GetWorldSpaceViewDir(relative), isSky), 1.0);
            }
            ENDHLSL
        }
    }
    // Keeps the shader valid in a project without HDRP.
    Fallback "Hidden/InternalErrorShader"
}
