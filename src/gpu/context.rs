//! The device, and short forms of the wgpu calls that every pass makes.

use anyhow::{Context, Result, bail};
use bytemuck::Pod;
use fogwright_runtime::CellRect;
use std::sync::{Arc, OnceLock};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

#[derive(Debug, Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(super) failure: Arc<OnceLock<String>>,
    pub(super) stamps: Option<Arc<super::stopwatch::Stamps>>,
}

pub const NO_ADAPTER: &str = "no graphics adapter was found. Install a GPU driver with Vulkan, Metal, DirectX 12 or OpenGL 4.3, \
                              or the software one (mesa-vulkan-drivers on Debian and Ubuntu)";

impl Gpu {
    /// A device of its own, without a window.
    pub fn headless() -> Result<Self> {
        Self::headless_with(wgpu::Features::empty())
    }

    /// With those of these features that the adapter has.
    pub(super) fn headless_with(features: wgpu::Features) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).context(NO_ADAPTER)?;
        let descriptor =
            wgpu::DeviceDescriptor { required_features: features & adapter.features(), ..Self::descriptor(&adapter) };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .with_context(|| format!("cannot use the adapter {}", adapter.get_info().name))?;
        Ok(Self::new(device, queue))
    }

    /// Asks for all that the adapter has, since the usual defaults leave OpenGL without compute shaders.
    pub fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }
    }

    /// From here on the device's errors are kept for [`Gpu::check`], and do not panic.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, message| _ = on_loss.set(format!("the device was lost. {message}")));
        Self { device, queue, failure, stamps: None }
    }

    /// Fails from the device's first error on.
    pub fn check(&self) -> Result<()> {
        match self.failure.get() {
            Some(cause) => bail!("the GPU failed: {cause}"),
            None => Ok(()),
        }
    }

    pub fn name(&self) -> String {
        self.device.adapter_info().name
    }

    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Waits until all submitted work is done.
    pub fn finish(&self) -> Result<()> {
        self.queue.submit([]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        self.check()
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.stamps.iter().for_each(|stamps| stamps.write(&mut encoder));
        record(&mut encoder);
        self.stamps.iter().for_each(|stamps| stamps.write(&mut encoder));
        self.queue.submit([encoder.finish()]);
    }

    pub fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub fn buffer_of<T: Pod>(&self, values: &[T], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(values),
            usage,
        })
    }

    pub fn uniform<T: Pod>(&self, value: T) -> wgpu::Buffer {
        self.buffer_of(&[value], BufferUsages::UNIFORM)
    }

    /// Shaders can read it and the CPU can write it, beside `usage`.
    pub fn texture(&self, size: [u32; 2], format: TextureFormat, usage: TextureUsages) -> wgpu::TextureView {
        self.texture_with_mips(size, 1, format, usage)
    }

    pub fn texture_with_mips(
        &self,
        [width, height]: [u32; 2],
        mip_level_count: u32,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    /// One texel for each cell of `map`, for the CPU to write.
    pub fn grid_texture(&self, map: CellRect, format: TextureFormat) -> wgpu::TextureView {
        self.texture(size_of_rect(map), format, TextureUsages::empty())
    }

    /// Writes `rect` from `texels`, a row-major grid over `source`.
    pub fn write<T: Pod>(&self, view: &wgpu::TextureView, rect: CellRect, source: CellRect, texels: &[T]) {
        self.write_mip(view, 0, rect, source, texels);
    }

    pub fn write_mip<T: Pod>(
        &self,
        view: &wgpu::TextureView,
        mip_level: u32,
        rect: CellRect,
        source: CellRect,
        texels: &[T],
    ) {
        if rect.is_empty() {
            return;
        }
        let origin = wgpu::Origin3d { x: rect.min.x as u32, y: rect.min.y as u32, z: 0 };
        let [width, height] = size_of_rect(rect);
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, origin, ..view.texture().as_image_copy() },
            bytemuck::cast_slice(&texels[source.index_of(rect.min)..]),
            wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some((source.columns() * size_of::<T>()) as u32),
                rows_per_image: None,
            },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    /// Binds the resources to 0, 1, 2 and so on.
    pub fn bind(&self, layout: &wgpu::BindGroupLayout, resources: &[&dyn Bindable]) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.binding() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::ComputePipeline,
        resources: &[&dyn Bindable],
        [x, y, z]: [u32; 3],
    ) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
        pass.dispatch_workgroups(x, y, z);
    }

    pub fn use_pipeline(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        resources: &[&dyn Bindable],
    ) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
    }

    /// Runs a pipeline with `rects.wgsl` over some rectangles of a target, and leaves the rest of it alone.
    pub fn draw_rects(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::RenderPipeline,
        resources: &[&dyn Bindable],
        target: &wgpu::TextureView,
        rects: impl Iterator<Item = CellRect>,
    ) {
        let [width, height] = size_of_texture(target).map(|side| side as f32);
        let clip =
            |cell: fogwright_runtime::Cell| [2.0 * cell.x as f32 / width - 1.0, 1.0 - 2.0 * cell.y as f32 / height];
        let corners: Vec<[[f32; 2]; 2]> = rects.map(|rect| [clip(rect.min), clip(rect.max)]).collect();
        let mut pass = render_pass(encoder, &[target], None, false);
        self.use_pipeline(&mut pass, pipeline, resources);
        pass.set_vertex_buffer(0, self.buffer_of(&corners, BufferUsages::VERTEX).slice(..));
        pass.draw(0..4, 0..corners.len() as u32);
    }

    /// Waits for an RGBA texture's pixels.
    pub fn read_picture(&self, view: &wgpu::TextureView) -> Result<image::RgbaImage> {
        let [width, height] = size_of_texture(view);
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer =
            self.buffer(u64::from(row_bytes) * u64::from(height), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        let texture = view.texture();
        self.submit(|encoder| {
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                texture.size(),
            )
        });
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.finish()?;
        let bytes = buffer.get_mapped_range(..)?;
        let pixels = bytes.chunks(row_bytes as usize).flat_map(|row| &row[..4 * width as usize]).copied().collect();
        image::RgbaImage::from_raw(width, height, pixels).context("the picture is short")
    }
}

pub trait Bindable {
    fn binding(&self) -> BindingResource<'_>;
}

impl Bindable for wgpu::Buffer {
    fn binding(&self) -> BindingResource<'_> {
        self.as_entire_binding()
    }
}

impl Bindable for wgpu::TextureView {
    fn binding(&self) -> BindingResource<'_> {
        BindingResource::TextureView(self)
    }
}

impl Bindable for wgpu::Sampler {
    fn binding(&self) -> BindingResource<'_> {
        BindingResource::Sampler(self)
    }
}

/// Depth runs from 1 at the eye to 0 at the far end, which is what `clear` leaves.
pub fn render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colors: &[&wgpu::TextureView],
    depth: Option<&wgpu::TextureView>,
    clear: bool,
) -> wgpu::RenderPass<'a> {
    fn operations<T: Default>(clear: bool) -> wgpu::Operations<T> {
        wgpu::Operations {
            load: if clear { wgpu::LoadOp::Clear(T::default()) } else { wgpu::LoadOp::Load },
            store: wgpu::StoreOp::Store,
        }
    }
    let attach = |view| {
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: operations(clear) })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colors.iter().copied().map(attach).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(clear)),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

pub fn size_of_rect(rect: CellRect) -> [u32; 2] {
    [rect.columns() as u32, rect.rows() as u32]
}

pub fn size_of_texture(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}
