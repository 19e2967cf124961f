//! A glTF file with its buffers, and the numbers that its accessors hold.

use crate::files;
use crate::import::reading;
use anyhow::{Context, Result, bail, ensure};
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root, buffer, root::Get};
use serde_json::Value;
use std::path::Path;

const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub struct File {
    pub root: Root,
    buffers: Vec<Vec<u8>>,
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path)?;
        let (json, mut own_buffer) = if bytes.starts_with(b"glTF") {
            ensure!(
                bytes.get(8..12).is_some_and(|length| length[0] >= 12 || length[1..] != [0; 3]),
                "its header is damaged"
            );
            let glb = gltf::Glb::from_slice(&bytes).context("it is cut off, or is not binary glTF 2")?;
            (glb.json, glb.bin.map(|bin| bin.into_owned()))
        } else {
            (bytes.as_slice().into(), None)
        };
        let text = std::str::from_utf8(&json).context("it is not glTF")?.trim_end_matches('\0');
        let mut values: Value = reading::json(text).context("it is not glTF 2")?;
        make_integers(&mut values);
        let root: Root = serde_json::from_value(values).context("it is not glTF 2")?;
        if let Some(name) = root.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str())) {
            bail!("its meshes are compressed with {name}; export it without compression");
        }
        let mut load = |buffer: &buffer::Buffer| match buffer.uri.as_deref() {
            None => Ok(own_buffer.take().unwrap_or_default()),
            Some(uri) if uri.starts_with("data:") => reading::base64(uri),
            Some(uri) => {
                let own = reading::beside(
                    &files::folder_of(path),
                    &percent_encoding::percent_decode_str(uri).decode_utf8_lossy(),
                );
                files::read_bytes(&own).with_context(|| format!("cannot read its buffer {uri}"))
            }
        };
        Ok(Self { buffers: root.buffers.iter().map(&mut load).collect::<Result<_>>()?, root })
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        let what = std::any::type_name::<T>().rsplit(':').next().unwrap_or("").to_lowercase();
        self.root.get(index).with_context(|| format!("it refers to {what} {}, which it does not have", index.value()))
    }

    /// An accessor's elements of `N` components, whatever type stores them.
    pub fn values<const N: usize, T: Clone>(
        &self,
        index: Index<Accessor>,
        make: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>> {
        let accessor = self.get(index)?;
        let (Valid(GenericComponentType(component)), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            bail!("accessor {} has an unknown type", index.value());
        };
        ensure!(
            shape.multiplicity() == N,
            "accessor {} has {} components, not {N}",
            index.value(),
            shape.multiplicity()
        );
        let count = accessor.count.0 as usize;
        // One without a buffer view is all zeros, and could claim any length.
        let held: usize = self.buffers.iter().map(Vec::len).sum();
        ensure!(count <= held, "its buffer is shorter than it says");
        let stored =
            |view, offset: u64, count| self.elements(view, offset, count, component, accessor.normalized, &make);
        let mut values = match accessor.buffer_view {
            Some(view) => stored(view, accessor.byte_offset.map_or(0, |offset| offset.0), count)?,
            None => vec![make([0.0; N]); count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (places, changed) = (&sparse.indices, (sparse.count.0 as usize).min(count));
            let Valid(IndexComponentType(component)) = places.component_type else {
                bail!("a sparse index has an unknown type")
            };
            let places =
                self.elements(places.buffer_view, places.byte_offset.0, changed, component, false, |[place]| {
                    place as usize
                })?;
            for (place, value) in
                places.into_iter().zip(stored(sparse.values.buffer_view, sparse.values.byte_offset.0, changed)?)
            {
                *values.get_mut(place).context("a sparse index is past the end of its accessor")? = value;
            }
        }
        Ok(values)
    }

    fn elements<const N: usize, T>(
        &self,
        view: Index<buffer::View>,
        offset: u64,
        count: usize,
        component: ComponentType,
        is_normalized: bool,
        make: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>> {
        let (view, size) = (self.get(view)?, component.size());
        let stride = view.byte_stride.map_or(N * size, |stride| stride.0.max(N * size));
        let start = view.byte_offset.map_or(0, |offset| offset.0).saturating_add(offset) as usize;
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(N * size));
        let bytes = self.buffers.get(view.buffer.value()).and_then(|buffer| buffer.get(start..)?.get(..length));
        let number = |bytes: &[u8]| {
            let (value, most) = match component {
                ComponentType::I8 => (f64::from(bytes[0] as i8), 127.0),
                ComponentType::U8 => (bytes[0].into(), 255.0),
                ComponentType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), 32_767.0),
                ComponentType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), 65_535.0),
                ComponentType::U32 => return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
                ComponentType::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            };
            if is_normalized { f64::max(value / most, -1.0) } else { value }
        };
        let elements = bytes.context("its buffer is shorter than it says")?.chunks(stride);
        Ok(elements.map(|element| make(std::array::from_fn(|index| number(&element[index * size..])))).collect())
    }
}

/// glTF allows `1.0` where it means 1.
fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(keys) => keys.values_mut().for_each(make_integers),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| number == f64::from(number as u32)) {
                *value = (number as u32).into();
            }
        }
    }
}
