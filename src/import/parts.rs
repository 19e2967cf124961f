//! The parts of a level (layers, IntGrid values, colours, nodes), and what each becomes on the map.

use crate::words::counted;
use fogwright_runtime::look::Rgb;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Becomes {
    Nothing,
    /// The format looks closer: at each tile's properties and collision shapes, or at each face's slope.
    Auto,
    Ground,
    /// By name. One that the map lacks is added.
    Material(String),
}

impl Becomes {
    pub(super) fn material(name: &str) -> Self {
        Self::Material(name.to_owned())
    }

    pub(super) fn wall() -> Self {
        Self::material("Wall")
    }
}

impl From<String> for Becomes {
    fn from(word: String) -> Self {
        match word.to_lowercase().as_str() {
            "none" | "nothing" => Self::Nothing,
            "auto" => Self::Auto,
            "ground" => Self::Ground,
            _ => Self::Material(word),
        }
    }
}

impl std::str::FromStr for Becomes {
    type Err = std::convert::Infallible;
    fn from_str(word: &str) -> Result<Self, Self::Err> {
        Ok(word.to_owned().into())
    }
}

impl From<Becomes> for String {
    fn from(becomes: Becomes) -> Self {
        match becomes {
            Becomes::Nothing => "none".to_owned(),
            Becomes::Auto => "auto".to_owned(),
            Becomes::Ground => "ground".to_owned(),
            Becomes::Material(name) => name,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Part {
    /// A path, with `/` between a group and what is in it.
    pub name: String,
    /// How much of it the file has.
    pub count: usize,
    /// What is counted, in the singular.
    pub unit: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Rgb>,
    pub becomes: Becomes,
}

impl Part {
    pub(super) fn new(name: impl Into<String>, count: usize, unit: &'static str, suggested: Becomes) -> Self {
        Self { name: name.into(), count, unit, color: None, becomes: suggested }
    }

    pub fn amount(&self) -> String {
        counted(self.count, self.unit)
    }
}

/// The indices of the `paths` that a user means by `name`: a whole path, or failing that a group or a name within one.
/// Letter case counts only if it tells them apart.
pub(super) fn named<'a>(name: &str, paths: impl Iterator<Item = &'a str> + Clone) -> Vec<usize> {
    let (within, lower) = (format!("/{name}/"), format!("/{}/", name.to_lowercase()));
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|path| path == name, &|path| format!("/{path}/").contains(&within), &|path| {
            format!("/{}/", path.to_lowercase()).contains(&lower)
        }];
    let passing = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        paths.clone().enumerate().filter(|(_, path)| test(path)).map(|(index, _)| index).collect()
    };
    tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
}

/// What a name says of the thing that has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hint {
    /// A roof, or a layer that is drawn over the player.
    Overhead,
    /// It is there, and stops neither sight nor walking.
    Passable,
    Floor,
    /// One of the stock materials.
    Material(&'static str),
}

/// A word of an earlier row outweighs one of a later row: "wall ladder" is a ladder, and "water collision" water.
const HINTS: [(Hint, &str); 9] = [
    (Hint::Overhead, "roof ceiling canopy lintel overhead overhang above sky skybox skydome cloud"),
    (Hint::Passable, "ladder rope vine spike hazard oneway trigger spawn checkpoint decal shadow background bg"),
    (Hint::Material("Water"), "water river lake sea ocean pond pool"),
    (Hint::Material("Window"), "window glass"),
    (Hint::Material("Brush"), "brush bush shrub"),
    (Hint::Material("Trees"), "tree forest trunk"),
    (
        Hint::Material("Wall"),
        "wall solid collide collision collider collidable block blocked blocking blocker obstacle impassable unwalkable \
         barrier occluder opaque pillar",
    ),
    (Hint::Floor, "floor ground terrain landscape road path ramp stair bridge"),
    (Hint::Passable, "lava acid swamp mud pit hole grass sand carpet walkable passable empty air door platform decor"),
];

pub(super) fn hint_of(name: &str) -> Option<Hint> {
    let words = words_of(name);
    let joined = words.windows(2).map(<[String]>::concat);
    let words: Vec<String> = words.iter().cloned().chain(joined).collect();
    let has = |wanted: &str| {
        words.iter().any(|word| word.strip_prefix(wanted).is_some_and(|ending| ["", "s", "es"].contains(&ending)))
    };
    let hint = HINTS.iter().find(|(_, wanted)| wanted.split(' ').any(has))?.0;
    let is_denied = words.iter().any(|word| ["no", "non", "not"].contains(&word.as_str()));
    match hint {
        _ if !is_denied => Some(hint),
        Hint::Passable if has("walkable") || has("passable") => Some(Hint::Material("Wall")),
        _ => Some(Hint::Passable),
    }
}

/// The stock material that a name suggests.
pub(super) fn material_hint(name: &str) -> Option<&'static str> {
    if let Hint::Material(material) = hint_of(name)? { Some(material) } else { None }
}

/// In lower case, split at anything but a letter and before a capital.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

#[test]
fn hints_go_by_whole_words() {
    let wall = Some(Hint::Material("Wall"));
    for (name, hint) in [
        ("SM_StoneWall_04", wall),
        ("COLLISIONS", wall),
        ("not walkable", wall),
        ("Wallpaper", None),
        ("Street", None),
        ("No collision", Some(Hint::Passable)),
        ("one_way", Some(Hint::Passable)),
        ("wall_ladder", Some(Hint::Passable)),
        ("Bushes", Some(Hint::Material("Brush"))),
    ] {
        assert_eq!(hint_of(name), hint, "{name}");
    }
}
