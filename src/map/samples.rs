//! The maps that ship with the editor. Each is also a template to start from.

use super::Map;

pub struct Sample {
    pub genre: &'static str,
    pub name: &'static str,
    json: &'static str,
}

/// The editor opens on the first.
pub const ALL: [Sample; 4] = [
    Sample { genre: "RTS", name: "Twin Keeps", json: include_str!("../../assets/samples/twin-keeps.fogmap") },
    Sample { genre: "MOBA", name: "Three Lanes", json: include_str!("../../assets/samples/three-lanes.fogmap") },
    Sample { genre: "Stealth", name: "The Vault", json: include_str!("../../assets/samples/the-vault.fogmap") },
    Sample { genre: "Crowd", name: "The Galleria", json: include_str!("../../assets/samples/the-galleria.fogmap") },
];

impl Sample {
    pub fn open(&self) -> Map {
        Map::from_json(self.json, std::path::Path::new("")).expect("the shipped samples are valid")
    }
}
