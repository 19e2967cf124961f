//! Each pass's WGSL, put together from the files in `shaders/`.

use super::Gpu;

macro_rules! wgsl {
    ($($file:literal),+) => { concat!($(include_str!(concat!("../../shaders/", $file, ".wgsl"))),+) };
}

pub const SIGHT: &str = wgsl!("sight_jobs", "sight");
pub const MERGE: &str = wgsl!("sight_jobs", "merge");
pub const FADE: &str = wgsl!("fade");
pub const SOFTEN: &str = wgsl!("rects", "soften");
pub const BAKE_LIGHT: &str = wgsl!("frame", "heights", "rects", "bake_light");
pub const GROUND: &str = wgsl!("frame", "heights", "ground");
pub const PROPS: &str = wgsl!("frame", "props");
pub const COMPOSITE: &str = wgsl!("frame", "air", "screen", "composite");
pub const UNITS: &str = wgsl!("frame", "air", "units");
pub const HEAT_FLAT: &str = wgsl!("frame", "heat", "screen", "heat_flat");
pub const HEAT_RELIEF: &str = wgsl!("frame", "heat", "heat_relief");
pub const ANTIALIAS: &str = wgsl!("screen", "antialias");

impl Gpu {
    pub(super) fn module(&self, source: &str) -> wgpu::ShaderModule {
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    }

    pub(super) fn compute_pipeline(&self, source: &str) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.module(source),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }
}

/// Declares the Rust side of a WGSL struct, with a test that the two are laid out alike.
macro_rules! shader_struct {
    ($name:ident in $source:ident, tested by $test:ident { $($field:ident: $type:ty,)+ }) => {
        #[repr(C)]
        #[derive(Debug, Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name {
            $(pub $field: $type,)+
        }

        #[test]
        fn $test() {
            let offsets = vec![$((stringify!($field).to_owned(), std::mem::offset_of!($name, $field)),)+];
            let in_shader = $crate::gpu::shaders::tests::layout_of($crate::gpu::shaders::$source, stringify!($name));
            assert_eq!((offsets, size_of::<$name>()), in_shader);
        }
    };
}
pub(super) use shader_struct;

#[cfg(test)]
pub mod tests {
    use super::*;
    use wgpu::naga;

    #[test]
    fn every_shader_is_valid() {
        for source in
            [SIGHT, MERGE, FADE, SOFTEN, BAKE_LIGHT, GROUND, PROPS, COMPOSITE, UNITS, HEAT_FLAT, HEAT_RELIEF, ANTIALIAS]
        {
            let module =
                naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
            let mut validator =
                naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default());
            validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        }
    }

    /// The members of a WGSL struct with their offsets, and its size.
    pub fn layout_of(source: &str, name: &str) -> (Vec<(String, usize)>, usize) {
        let module = naga::front::wgsl::parse_str(source).unwrap();
        let (_, found) = module.types.iter().find(|(_, candidate)| candidate.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
        (members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect(), *span as usize)
    }
}
