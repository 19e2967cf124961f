//! A scene's bodies as parts, each with what its names suggest.

use super::scene::Body;
use crate::import::draft::Draft;
use crate::import::parts::{Becomes, Hint, Part, hint_of};
use std::collections::HashMap;

impl Body {
    /// Its names without the numbers of copies, so that `Wall.001` and `Wall (2)` are one part.
    fn part_name(&self) -> String {
        let stem = |name: &str| {
            let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || " ._-()".contains(letter));
            if stem.is_empty() { name } else { stem }.to_owned()
        };
        let path: Vec<String> = self.names.iter().map(|name| stem(name)).collect();
        [path.join("/"), stem(&self.mesh_name)]
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or_else(|| "Unnamed".to_owned())
    }

    /// By its own name, its mesh's, or its nearest ancestor's that says anything. The first `shared` are ancestors
    /// of everything, whose names ("Forest level") say nothing of any one thing.
    fn suggestion(&self, shared: usize) -> Becomes {
        let mut ancestors = self.names.iter().skip(shared).rev().map(|name| &**name);
        let own = ancestors.next().into_iter().chain([self.mesh_name.as_str()]).find_map(hint_of);
        // Props are often children of the terrain that they stand on.
        match own.or_else(|| ancestors.filter_map(hint_of).find(|&hint| hint != Hint::Floor)) {
            Some(Hint::Overhead) => Becomes::Nothing,
            Some(Hint::Floor) => Becomes::Ground,
            // A collision mesh is as likely the floor's as a wall's.
            Some(Hint::Material("Wall")) if !self.names.iter().any(|name| name.to_lowercase().contains("wall")) => {
                Becomes::Auto
            }
            Some(Hint::Material(material)) => Becomes::material(material),
            Some(Hint::Passable) | None => Becomes::Auto,
        }
    }
}

/// The bodies that are not dropped, with what each becomes.
pub fn kept<'a>(all: &'a [Body], draft: &mut Draft) -> Vec<(&'a Body, Becomes)> {
    let mut bodies: Vec<&Body> = all.iter().collect();
    for text in &draft.options.skip {
        let (count, lower) = (bodies.len(), text.to_lowercase());
        let matches = |body: &Body| {
            body.names
                .iter()
                .map(|name| &**name)
                .chain([&*body.mesh_name])
                .any(|name| name.to_lowercase().contains(&lower))
        };
        bodies.retain(|body| !matches(body));
        if bodies.len() == count {
            draft.warn(format!("no node has {text:?} in its name"));
        }
    }
    let first = &all[0].names;
    let in_common =
        |body: &Body| body.names.iter().rev().skip(1).rev().zip(first).take_while(|(own, first)| own == first).count();
    let shared = all.iter().map(in_common).min().unwrap_or(0);
    let (mut parts, mut index_of) = (Vec::new(), HashMap::new());
    let mut part_of = |body: &Body| {
        let index = *index_of.entry(body.part_name()).or_insert_with_key(|name| {
            parts.push(Part::new(name, 0, "triangle", body.suggestion(shared)));
            parts.len() - 1
        });
        parts[index].count += body.triangles.len();
        index
    };
    let indices: Vec<usize> = bodies.iter().map(|body| part_of(body)).collect();
    let decided = draft.decide(parts);
    let decided = bodies.into_iter().zip(indices).map(|(body, index)| (body, decided[index].clone()));
    decided.filter(|(_, becomes)| *becomes != Becomes::Nothing).collect()
}
