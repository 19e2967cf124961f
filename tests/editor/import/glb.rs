//! Writes glTF scenes, for the tests and the benchmark.

use serde_json::{Value, json};

#[derive(Default)]
pub struct Scene {
    pub nodes: Vec<Value>,
    meshes: Vec<Value>,
    accessors: Vec<Value>,
    pub buffer: Vec<u8>,
}

impl Scene {
    /// Returns the node, to be given a transform.
    pub fn mesh(&mut self, name: &str, positions: &[[f32; 3]], indices: &[u32]) -> &mut Value {
        let first = self.accessors.len();
        let lists = [
            (bytemuck::cast_slice(positions), positions.len(), 5126, "VEC3"),
            (bytemuck::cast_slice(indices), indices.len(), 5125, "SCALAR"),
        ];
        for (bytes, count, component, shape) in lists {
            let offset = self.buffer.len();
            self.accessors.push(json!({ "bufferView": 0, "byteOffset": offset, "count": count, "componentType": component, "type": shape }));
            self.buffer.extend_from_slice(bytes);
        }
        self.meshes.push(json!({ "primitives": [{ "attributes": { "POSITION": first }, "indices": first + 1 }] }));
        self.nodes.push(json!({ "name": name, "mesh": self.meshes.len() - 1 }));
        self.nodes.last_mut().unwrap()
    }

    pub fn cuboid(&mut self, name: &str, min: [f32; 3], max: [f32; 3]) -> &mut Value {
        let corners: [[f32; 3]; 8] =
            std::array::from_fn(|corner| std::array::from_fn(|axis| [min, max][corner >> axis & 1][axis]));
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        self.mesh(name, &corners, faces.map(|[a, b, c, d]| [a, b, c, a, c, d]).as_flattened())
    }

    /// `side` x `side` quads from the origin, each `spacing` wide.
    pub fn terrain(&mut self, name: &str, side: u32, spacing: f32, height: impl Fn(f32, f32) -> f32) -> &mut Value {
        let grid = |side: u32| (0..side).flat_map(move |z| (0..side).map(move |x| (x, z)));
        let positions =
            grid(side + 1).map(|(x, z)| (x as f32 * spacing, z as f32 * spacing)).map(|(x, z)| [x, height(x, z), z]);
        let quad = |first: u32| [first, first + side + 1, first + 1, first + 1, first + side + 1, first + side + 2];
        let indices: Vec<u32> = grid(side).flat_map(|(x, z)| quad(z * (side + 1) + x)).collect();
        self.mesh(name, &positions.collect::<Vec<_>>(), &indices)
    }

    pub fn json(&self) -> Value {
        let children: Vec<&Value> =
            self.nodes.iter().filter_map(|node| node["children"].as_array()).flatten().collect();
        let is_child = |index: &usize| children.contains(&&json!(index));
        json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": (0..self.nodes.len()).filter(|index| !is_child(index)).collect::<Vec<_>>() }],
            "nodes": self.nodes, "meshes": self.meshes, "accessors": self.accessors,
            "bufferViews": [{ "buffer": 0, "byteLength": self.buffer.len() }], "buffers": [{ "byteLength": self.buffer.len() }],
        })
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json().to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}
