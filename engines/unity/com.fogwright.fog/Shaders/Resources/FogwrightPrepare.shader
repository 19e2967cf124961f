// The passes of FogPicture.cs, in its order. They serve every pipeline.
Shader "Hidden/Fogwright/Prepare"
{
    Properties
    {
        _MainTex ("Source", 2D) = "black" {}
    }
    SubShader
    {
        Cull Off ZWrite Off ZTest Always

        HLSLINCLUDE
        #include "UnityCG.cginc"
        #include "../Fogwright.hlsl"

        Texture2D<float4> _MainTex;

        float4 Vertex(float4 corner : POSITION) : SV_Position { return UnityObjectToClipPos(corner.xyz); }
        float4 Fade(float4 at : SV_Position) : SV_Target { return FogwrightFade(_MainTex, (int2)at.xy); }
        float4 BlurRows(float4 at : SV_Position) : SV_Target { return FogwrightBlur(_MainTex, (int2)at.xy, int2(1, 0)); }
        float4 BlurColumns(float4 at : SV_Position) : SV_Target { return FogwrightBlur(_MainTex, (int2)at.xy, int2(0, 1)); }
        float4 LightWalls(float4 at : SV_Position) : SV_Target { return FogwrightLightWalls(_MainTex, (int2)at.xy); }
        ENDHLSL

        Pass
        {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fade
            ENDHLSL
        }
        Pass
        {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment BlurRows
            ENDHLSL
        }
        Pass
        {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment BlurColumns
            ENDHLSL
        }
        Pass
        {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment LightWalls
            ENDHLSL
        }
    }
}
