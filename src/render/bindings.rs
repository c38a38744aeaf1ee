//! Helpers that fill in wgpu's descriptors.

use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, BindingType, Buffer, BufferUsages, Device,
};

pub(crate) const UNIFORM: BindingType = BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};
pub(crate) const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub(crate) const IMAGE: BindingType =
    texture(wgpu::TextureSampleType::Float { filterable: true }, false);

pub(crate) const fn texture(
    sample_type: wgpu::TextureSampleType,
    multisampled: bool,
) -> BindingType {
    BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled,
    }
}

/// A layout whose bindings are numbered in order.
pub(crate) fn layout(device: &Device, types: &[BindingType]) -> BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("flak"),
        entries: &entries,
    })
}

/// A group whose bindings are numbered in order.
pub(crate) fn group<const N: usize>(
    device: &Device,
    layout: &BindGroupLayout,
    of: [BindingResource; N],
) -> BindGroup {
    let entries: Vec<_> = (0..)
        .zip(of)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("flak"),
        layout,
        entries: &entries,
    })
}

/// A buffer that the queue writes.
pub(crate) fn buffer(device: &Device, size: usize, usage: BufferUsages) -> Buffer {
    let size = size as u64;
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("flak"),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A buffer that never changes.
pub(crate) fn filled(device: &Device, contents: &[u8], usage: BufferUsages) -> Buffer {
    use wgpu::util::{BufferInitDescriptor, DeviceExt};
    device.create_buffer_init(&BufferInitDescriptor {
        label: Some("flak"),
        contents,
        usage,
    })
}

pub(crate) fn smooth_sampler(address: wgpu::AddressMode) -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor {
        address_mode_u: address,
        address_mode_v: address,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    }
}

/// A flat texture of one level and one sample, which shaders can read.
pub(crate) fn flat_texture(
    size: [u32; 2],
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("flak"),
        size: wgpu::Extent3d {
            width: size[0],
            height: size[1],
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

pub(crate) fn shader(device: &Device, parts: &[&str]) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(parts.concat().into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("flak"),
        source,
    })
}

/// The parts of a render pipeline that differ from one to another.
#[derive(Default)]
pub(crate) struct PipelineBuilder<'a> {
    pub groups: &'a [Option<&'a BindGroupLayout>],
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    /// The sample count, in which the default of 0 stands for 1.
    pub samples: u32,
    /// The fragment shader's name, and what it writes.
    pub fragment: Option<(&'a str, wgpu::ColorTargetState)>,
    /// The name of a fragment shader that writes no colour, in place of `fragment`.
    pub depth_only_fragment: Option<&'a str>,
}

impl PipelineBuilder<'_> {
    /// Makes the pipeline. `module` must have a vertex shader named `vertex`.
    pub fn build(self, device: &Device, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        let layout = wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: self.groups,
            immediate_size: 0,
        };
        let (entry_point, target) = self.fragment.unzip();
        let entry_point = entry_point.or(self.depth_only_fragment);
        let targets = Vec::from_iter(target.map(Some));
        let compilation_options = wgpu::PipelineCompilationOptions::default;
        let fragment = wgpu::FragmentState {
            module,
            entry_point,
            targets: &targets,
            compilation_options: compilation_options(),
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: entry_point,
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                buffers: self.buffers,
                compilation_options: compilation_options(),
            },
            primitive: self.primitive,
            depth_stencil: self.depth,
            multisample: wgpu::MultisampleState {
                count: self.samples.max(1),
                ..Default::default()
            },
            fragment: entry_point.and(Some(fragment)),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub(crate) fn depth_test(
    format: wgpu::TextureFormat,
    compare: wgpu::CompareFunction,
    write: bool,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

pub(crate) fn color_target(
    format: wgpu::TextureFormat,
    blend: Option<wgpu::BlendState>,
) -> wgpu::ColorTargetState {
    wgpu::ColorTargetState {
        format,
        blend,
        write_mask: wgpu::ColorWrites::ALL,
    }
}
