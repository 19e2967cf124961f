//! A glTF file's scene, as triangles in world space. Only the shapes are read: no textures, skins or animations.

use super::file::File;
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use fogwright_runtime::limits;
use glam::{DMat4, DQuat, DVec3, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;

const MOST_TRIANGLES: usize = 20_000_000;

/// Anticlockwise, seen from outside.
pub type Triangle = [Vec3; 3];

/// A node that has a mesh.
pub struct Body {
    /// The node's name and those of its ancestors, from the root down.
    pub names: Vec<Arc<str>>,
    pub mesh_name: String,
    pub triangles: Vec<Triangle>,
}

/// With its transform into the world, and its names.
type PlacedNode<'a> = (&'a Node, DMat4, Vec<Arc<str>>);

pub fn read(path: &Path, progress: &Progress) -> Result<Vec<Body>> {
    let file = File::read(path)?;
    let nodes = file.placed_nodes()?;
    let mut total = 0usize;
    for (node, ..) in &nodes {
        let each: usize = file.primitives(node)?.iter().map(|primitive| file.triangle_count(primitive)).sum();
        total = total.saturating_add(each.saturating_mul(file.instances(node)?.len()));
        limits::check_count("triangles", total, MOST_TRIANGLES)?;
    }
    ensure!(total > 0, "its scene has no triangles");

    let (mut meshes, mut bodies, mut done) = (HashMap::new(), Vec::new(), 0);
    for (node, world_from_node, names) in nodes {
        progress.report(done as f32 / total as f32)?;
        let Some(index) = node.mesh else { continue };
        let mesh = file.get(index)?;
        let mesh_name = mesh.name.clone().unwrap_or_default();
        let own: &Vec<Triangle> = match meshes.entry(index.value()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let parts =
                    mesh.primitives.iter().map(|primitive| file.triangles(primitive)).collect::<Result<Vec<_>>>();
                new.insert(parts.with_context(|| format!("mesh {} {mesh_name:?}", index.value()))?.concat())
            }
        };
        let mut triangles = Vec::new();
        for world in file.instances(node)?.into_iter().map(|instance| world_from_node * instance) {
            // Mirroring turns a triangle inside out.
            let order = if world.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            triangles.extend(
                own.iter()
                    .map(|triangle| order.map(|corner| world.transform_point3(triangle[corner].as_dvec3()).as_vec3())),
            );
        }
        ensure!(
            triangles.as_flattened().iter().all(|corner| corner.is_finite()),
            "mesh {mesh_name:?} has a position that is not a number"
        );
        done += triangles.len();
        bodies.push(Body { names, mesh_name, triangles });
    }
    Ok(bodies)
}

impl File {
    /// The nodes that have meshes.
    fn placed_nodes(&self) -> Result<Vec<PlacedNode<'_>>> {
        let scene = self.root.scene.map(|scene| self.get(scene)).transpose()?.or(self.root.scenes.first());
        let roots = &scene.context("it has no scene")?.nodes;
        let mut waiting: Vec<_> = roots.iter().rev().map(|&index| (index, DMat4::IDENTITY, Vec::new())).collect();
        let (mut placed, mut is_seen) = (Vec::new(), vec![false; self.root.nodes.len()]);
        while let Some((index, parent, mut names)) = waiting.pop() {
            let node = self.get(index)?;
            ensure!(
                !std::mem::replace(&mut is_seen[index.value()], true),
                "node {} is in its scene twice",
                index.value()
            );
            limits::check_count("nested nodes", names.len(), 256)?;
            let own = match node.matrix {
                Some(matrix) => DMat4::from_cols_array(&matrix.map(f64::from)),
                None => DMat4::from_scale_rotation_translation(
                    Vec3::from(node.scale.unwrap_or([1.0; 3])).as_dvec3(),
                    DQuat::from_array(node.rotation.unwrap_or_default().0.map(f64::from)).normalize(),
                    Vec3::from(node.translation.unwrap_or_default()).as_dvec3(),
                ),
            };
            names.extend(node.name.as_deref().filter(|name| !name.is_empty()).map(Arc::from));
            waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, parent * own, names.clone())));
            if node.mesh.is_some() {
                placed.push((node, parent * own, names));
            }
        }
        Ok(placed)
    }

    fn primitives(&self, node: &Node) -> Result<&[Primitive]> {
        Ok(node.mesh.map(|mesh| self.get(mesh)).transpose()?.map_or(&[], |mesh| &mesh.primitives))
    }

    /// One for an ordinary node.
    fn instances(&self, node: &Node) -> Result<Vec<DMat4>> {
        let extension =
            node.extensions.as_ref().and_then(|extensions| extensions.others.get("EXT_mesh_gpu_instancing"));
        let Some(attributes) = extension.map(|extension| &extension["attributes"]) else {
            return Ok(vec![DMat4::IDENTITY]);
        };
        let index = |name: &str| attributes[name].as_u64().map(|index| Index::new(index as u32));
        let vectors = |name| index(name).map_or(Ok(Vec::new()), |index| self.values(index, DVec3::from_array));
        let turns = index("ROTATION").map_or(Ok(Vec::new()), |index| self.values(index, DQuat::from_array))?;
        let (places, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
        let instance = |index: usize| {
            DMat4::from_scale_rotation_translation(
                scales.get(index).copied().unwrap_or(DVec3::ONE),
                turns.get(index).copied().unwrap_or_default().normalize(),
                places.get(index).copied().unwrap_or_default(),
            )
        };
        Ok((0..places.len().max(scales.len()).max(turns.len())).map(instance).collect())
    }

    fn triangle_count(&self, primitive: &Primitive) -> usize {
        let listed = primitive.indices.or(primitive.attributes.get(&Valid(Semantic::Positions)).copied());
        let corners =
            listed.and_then(|index| self.root.get(index)).map_or(0, |accessor| accessor.count.0.min(1 << 40) as usize);
        match primitive.mode {
            Valid(Mode::Triangles) => corners / 3,
            Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
            _ => 0,
        }
    }

    fn triangles(&self, primitive: &Primitive) -> Result<Vec<Triangle>> {
        let positions = primitive.attributes.get(&Valid(Semantic::Positions));
        let Some(&positions) = positions.filter(|_| self.triangle_count(primitive) > 0) else { return Ok(Vec::new()) };
        let positions = self.values(positions, |position| DVec3::from(position).as_vec3())?;
        let indices = primitive.indices.map(|indices| self.values(indices, |[index]| index as u32)).transpose()?;
        let corner = |place: usize| {
            let index = indices.as_ref().map_or(place, |indices| indices[place] as usize);
            positions.get(index).copied().with_context(|| format!("it uses vertex {index} of {}", positions.len()))
        };
        let triangle = |at: usize| {
            let [first, second, third] = match primitive.mode {
                Valid(Mode::TriangleStrip) => [at, at + 1 + at % 2, at + 2 - at % 2],
                Valid(Mode::TriangleFan) => [at + 1, at + 2, 0],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            Ok([corner(first)?, corner(second)?, corner(third)?])
        };
        (0..self.triangle_count(primitive)).map(triangle).collect()
    }
}
