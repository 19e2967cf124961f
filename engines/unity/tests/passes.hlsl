// Entry points that reach every function of the include, for a compiler outside Unity.

#include "../com.fogwright.fog/Shaders/Fogwright.hlsl"

Texture2D<float4> Source;

float4 Fade(float4 at : SV_Position) : SV_Target { return FogwrightFade(Source, (int2)at.xy); }
float4 BlurRows(float4 at : SV_Position) : SV_Target { return FogwrightBlur(Source, (int2)at.xy, int2(1, 0)); }
float4 BlurColumns(float4 at : SV_Position) : SV_Target { return FogwrightBlur(Source, (int2)at.xy, int2(0, 1)); }
float4 LightWalls(float4 at : SV_Position) : SV_Target { return FogwrightLightWalls(Source, (int2)at.xy); }

float4 Screen(float3 color : COLOR, float3 world : TEXCOORD0) : SV_Target
{
    return float4(FogwrightShadeScreen(color, world, float3(0.0, 1.0, 0.0), false), 1.0);
}
