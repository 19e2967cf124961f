//! How the fog and the scene under it look. Colours are sRGB, and are mixed in linear light.

use serde::{Deserialize, Serialize};

/// A colour, written `#rrggbb`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
#[cfg_attr(feature = "schema", schemars(extend("pattern" = "^#[0-9a-fA-F]{6}$")))]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    pub fn to_linear(self) -> [f32; 3] {
        self.0.map(|channel| {
            let value = f32::from(channel) / 255.0;
            if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
        })
    }
}

impl TryFrom<String> for Rgb {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let value = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        value.map(Self::hex).ok_or_else(|| format!("{text:?} is not a colour of the form #rrggbb"))
    }
}

impl From<Rgb> for String {
    fn from(Rgb([red, green, blue]): Rgb) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

/// A named preset. Lengths are in world units and angles in degrees, unless a name says otherwise.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Look {
    pub name: String,
    pub fog: FogLook,
    pub noise: Noise,
    pub distance_fog: DistanceFog,
    pub surface: Surface,
    pub light: Light,
    pub toon: Toon,
    pub snow: Snow,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Blend {
    Mix,
    Multiply,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FogLook {
    pub color: Rgb,
    /// How much of the fog's colour unexplored ground takes.
    pub opacity: f64,
    pub blend: Blend,
    pub explored_brightness: f64,
    pub explored_saturation: f64,
    pub explored_tint: Rgb,
    /// The blur's standard deviation, in fog cells.
    pub softness_cells: f64,
    pub edge_start: f64,
    pub edge_end: f64,
    pub fade_seconds: f64,
}

impl FogLook {
    pub const MAX_SOFTNESS_CELLS: f64 = 16.0;
}

impl Default for FogLook {
    fn default() -> Self {
        Self {
            color: Rgb::hex(0x111a2c),
            opacity: 0.94,
            blend: Blend::Mix,
            explored_brightness: 0.4,
            explored_saturation: 0.55,
            explored_tint: Rgb::hex(0xcfdcff),
            softness_cells: 1.3,
            edge_start: 0.2,
            edge_end: 0.8,
            fade_seconds: 0.25,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Noise {
    pub strength: f64,
    /// The width of one billow.
    pub scale: f64,
    pub speed: f64,
    /// Where it drifts to, clockwise from north.
    pub direction_degrees: f64,
}

impl Default for Noise {
    fn default() -> Self {
        Self { strength: 0.3, scale: 14.0, speed: 1.2, direction_degrees: 70.0 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum DistanceMode {
    Off,
    Linear,
    Exp,
    Exp2,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct DistanceFog {
    pub mode: DistanceMode,
    pub color: Rgb,
    pub start: f64,
    pub end: f64,
    pub density: f64,
    /// Measures the distance from the camera, not the depth along its view.
    pub radial: bool,
}

impl Default for DistanceFog {
    fn default() -> Self {
        Self {
            mode: DistanceMode::Off,
            color: Rgb::hex(0xb4c4d2),
            start: 40.0,
            end: 400.0,
            density: 0.004,
            radial: false,
        }
    }
}

/// A picture that repeats over the ground.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Tiling {
    /// Relative to the file that holds the preset. Empty for the built-in picture.
    pub path: String,
    /// The width of one repeat.
    pub size: f64,
    /// In repeats, east and south.
    pub offset: [f64; 2],
}

impl Default for Tiling {
    fn default() -> Self {
        Self { path: String::new(), size: 24.0, offset: [0.0; 2] }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Surface {
    pub albedo: Tiling,
    pub tint: Rgb,
    /// Tangent space, with green pointing north.
    pub normal_map: Tiling,
    pub bump_scale: f64,
    /// The colours of the built-in albedo, by height and slope.
    pub low_color: Rgb,
    pub high_color: Rgb,
    pub cliff_color: Rgb,
    /// How mottled the built-in albedo is.
    pub variation: f64,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            albedo: Tiling::default(),
            tint: Rgb::hex(0xffffff),
            normal_map: Tiling::default(),
            bump_scale: 0.5,
            low_color: Rgb::hex(0x64984a),
            high_color: Rgb::hex(0xbdb672),
            cliff_color: Rgb::hex(0x8a7a68),
            variation: 0.6,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Light {
    /// Where the sun stands, clockwise from north.
    pub sun_azimuth_degrees: f64,
    pub sun_elevation_degrees: f64,
    pub sun_color: Rgb,
    pub sun_intensity: f64,
    pub ambient_color: Rgb,
    pub ambient_intensity: f64,
    pub shadows: f64,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            sun_azimuth_degrees: 300.0,
            sun_elevation_degrees: 42.0,
            sun_color: Rgb::hex(0xfff2dc),
            sun_intensity: 0.95,
            ambient_color: Rgb::hex(0xaec6f0),
            ambient_intensity: 0.3,
            shadows: 0.75,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Toon {
    pub amount: f64,
    pub steps: u32,
    pub outline_pixels: f64,
    pub outline_color: Rgb,
}

impl Default for Toon {
    fn default() -> Self {
        Self { amount: 0.0, steps: 4, outline_pixels: 0.0, outline_color: Rgb::hex(0x1c1a24) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Snow {
    pub level: f64,
    pub color: Rgb,
    /// Where the snow comes from: east, up and south.
    pub direction: [f64; 3],
    pub softness: f64,
    /// The play time over which the level rises from 0; 0 for snow that is there from the start.
    pub build_up_seconds: f64,
}

impl Snow {
    pub fn level_at(&self, seconds: f64) -> f64 {
        if self.build_up_seconds > 0.0 {
            self.level * (seconds / self.build_up_seconds).clamp(0.0, 1.0)
        } else {
            self.level
        }
    }
}

impl Default for Snow {
    fn default() -> Self {
        Self {
            level: 0.0,
            color: Rgb::hex(0xf2f6ff),
            direction: [0.0, 1.0, 0.0],
            softness: 0.08,
            build_up_seconds: 0.0,
        }
    }
}
