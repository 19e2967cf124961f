// Fogwright's fog, as the editor draws it. It needs nothing from Unity, and FogWorld sets all of its globals.
// Textures are read by texel, with row 0 in the north, so no platform's flip touches them.

#ifndef FOGWRIGHT_INCLUDED
#define FOGWRIGHT_INCLUDED

// xy: world x and z of the north-west corner. zw: fog cells for each world unit along them.
float4 _FogwrightGrid;
// xy: the fog's size in cells; 0 while there is no fog. z: half a map cell, in world units.
float4 _FogwrightSize;
// Linear. a: opacity.
float4 _FogwrightColor;
// Linear tint, times brightness. a: saturation.
float4 _FogwrightExplored;
// xy: where the edge starts and ends. z: 1 to multiply by the fog's colour.
float4 _FogwrightEdge;
// x: repeats of the noise for each fog cell. yz: how far it has drifted. w: strength.
float4 _FogwrightDrift;
// x: the standard deviation. y: the reach. Both in cells.
float4 _FogwrightBlur;
// x: how far a value may move in this frame.
float4 _FogwrightFade;

Texture2D<float4> _FogwrightVisibleBits;
Texture2D<float4> _FogwrightExploredBits;
Texture2D<float4> _FogwrightSolidBits;
// Visible, explored and solid: faded, and then softened too.
Texture2D<float4> _FogwrightCells;
Texture2D<float4> _FogwrightSoftened;
Texture2D<float4> _FogwrightNoise;
SamplerState sampler_FogwrightNoise;

bool FogwrightOnMap(int2 cell)
{
    return all(cell >= 0) && all(cell < (int2)_FogwrightSize.xy);
}

float3 FogwrightTexel(Texture2D<float4> picture, int2 cell)
{
    return picture.Load(int3(clamp(cell, int2(0, 0), (int2)_FogwrightSize.xy - 1), 0)).xyz;
}

float FogwrightBit(Texture2D<float4> bits, int2 cell)
{
    uint eight = (uint)(bits.Load(int3(cell.x >> 3, cell.y, 0)).x * 255.0 + 0.5);
    return (float)((eight >> (uint)(cell.x & 7)) & 1u);
}

// Moves a cell's shown values toward its bits.
float4 FogwrightFade(Texture2D<float4> earlier, int2 cell)
{
    float2 now = float2(FogwrightBit(_FogwrightVisibleBits, cell), FogwrightBit(_FogwrightExploredBits, cell));
    float2 shown = FogwrightTexel(earlier, cell).xy;
    return float4(clamp(now, shown - _FogwrightFade.x, shown + _FogwrightFade.x), FogwrightBit(_FogwrightSolidBits, cell), 1.0);
}

int2 FogwrightWalk(int2 cell, int2 along, float isSolid)
{
    bool goesOn = FogwrightOnMap(cell + along) && FogwrightTexel(_FogwrightCells, cell + along).z == isSolid;
    return goesOn ? cell + along : cell;
}

// Light moves only among open cells or among solid ones. A walk that meets a wall or the border stays where it is.
float4 FogwrightBlur(Texture2D<float4> source, int2 centre, int2 along)
{
    float isSolid = FogwrightTexel(_FogwrightCells, centre).z;
    int2 ahead = centre;
    int2 behind = centre;
    float2 sum = FogwrightTexel(source, centre).xy;
    float weights = 1.0;
    for (float away = 1.0; away <= _FogwrightBlur.y; away += 1.0)
    {
        ahead = FogwrightWalk(ahead, along, isSolid);
        behind = FogwrightWalk(behind, -along, isSolid);
        float weight = exp(-away * away / (2.0 * _FogwrightBlur.x * _FogwrightBlur.x));
        sum += weight * (FogwrightTexel(source, ahead).xy + FogwrightTexel(source, behind).xy);
        weights += 2.0 * weight;
    }
    return float4(sum / weights, 0.0, 1.0);
}

// A lit wall is one cell deep, and the blur alone would put it out. It is as bright as the ground before it.
float4 FogwrightLightWalls(Texture2D<float4> blurred, int2 cell)
{
    float3 own = FogwrightTexel(_FogwrightCells, cell);
    float2 light = FogwrightTexel(blurred, cell).xy;
    if (own.z > 0.0 && _FogwrightBlur.y > 0.0)
    {
        for (uint index = 0u; index < 9u; index++)
        {
            int2 neighbour = cell + int2(index % 3u, index / 3u) - 1;
            if (FogwrightOnMap(neighbour) && FogwrightTexel(_FogwrightCells, neighbour).z == 0.0)
                light = max(light, min(own.xy, FogwrightTexel(blurred, neighbour).xy));
        }
    }
    return float4(light, own.z, 1.0);
}

// Bilinear, but walls and open ground take nothing from each other, nor ground from beyond the corner of a wall.
float2 FogwrightSoftenedAt(float2 place)
{
    int2 cell = (int2)floor(place);
    float2 fromCentre = frac(place) - 0.5;
    int2 toward = int2(fromCentre.x > 0.0 ? 1 : -1, fromCentre.y > 0.0 ? 1 : -1);
    float3 own = FogwrightTexel(_FogwrightSoftened, cell);
    float3 across = FogwrightTexel(_FogwrightSoftened, cell + int2(toward.x, 0));
    float3 along = FogwrightTexel(_FogwrightSoftened, cell + int2(0, toward.y));
    float3 beyond = FogwrightTexel(_FogwrightSoftened, cell + toward);
    float3 clear = 1.0 - float3(across.z, along.z, max(beyond.z, across.z * along.z));
    float3 alike = lerp(clear, float3(across.z, along.z, beyond.z), own.z);
    float2 part = abs(fromCentre);
    float3 weights = float3(part.x * (1.0 - part.y), part.y * (1.0 - part.x), part.x * part.y) * alike;
    float ownWeight = (1.0 - part.x) * (1.0 - part.y);
    float2 sum = own.xy * ownWeight + across.xy * weights.x + along.xy * weights.y + beyond.xy * weights.z;
    return sum / (ownWeight + weights.x + weights.y + weights.z);
}

// Unity loads a picture from its bottom row up.
float2 FogwrightNoiseAt(float2 at)
{
    return _FogwrightNoise.SampleLevel(sampler_FogwrightNoise, float2(at.x, -at.y), 0.0).xy;
}

// Fogs the linear colour of a surface. A wall's face lies on a cell's border, so it takes the cell before it.
float3 FogwrightShade(float3 color, float3 world, float3 normal)
{
    float2 nudge = normal.xz * _FogwrightSize.z * (abs(normal.y) < 0.2 ? 1.0 : 0.0);
    float2 light = FogwrightSoftenedAt((world.xz + nudge - _FogwrightGrid.xy) * _FogwrightGrid.zw);

    float2 at = (world.xz - _FogwrightGrid.xy) * _FogwrightGrid.zw * _FogwrightDrift.x;
    float slow = FogwrightNoiseAt(at - _FogwrightDrift.yz).x;
    float fast = FogwrightNoiseAt((at - 1.5 * _FogwrightDrift.yz) * 2.0).y;
    float billow = (slow * 1.4 + fast * 0.6 - 1.0) * _FogwrightDrift.w;
    light = saturate(light + 2.0 * billow * light * (1.0 - light));

    float2 known = smoothstep(_FogwrightEdge.xx, _FogwrightEdge.yy, light);
    float luma = dot(color, float3(0.2126, 0.7152, 0.0722));
    float paleness = dot(_FogwrightColor.rgb, float3(0.333, 0.333, 0.333));
    float3 fog = _FogwrightColor.rgb * exp2(billow * lerp(3.0, 0.0, sqrt(saturate(paleness * 1.3))));
    float3 explored = lerp(float3(luma, luma, luma), color, _FogwrightExplored.a) * _FogwrightExplored.rgb * (1.0 + 0.4 * billow);
    float3 unexplored = lerp(color, lerp(fog, fog * color, _FogwrightEdge.z), _FogwrightColor.a);
    return lerp(lerp(unexplored, explored, known.y), color, known.x);
}

// Fogs a pixel of a camera's picture, given its world position from the depth buffer. The sky stays as it is.
float3 FogwrightShadeScreen(float3 color, float3 world, float3 toCamera, bool isSky)
{
    float3 normal = cross(ddy(world), ddx(world));
    normal *= (dot(normal, toCamera) < 0.0 ? -1.0 : 1.0) / max(length(normal), 1e-20);
    if (isSky || _FogwrightSize.x == 0.0)
        return color;
#ifdef UNITY_COLORSPACE_GAMMA
    return pow(abs(FogwrightShade(pow(abs(color), 2.2), world, normal)), 1.0 / 2.2);
#else
    return FogwrightShade(color, world, normal);
#endif
}

#endif
