//! The shader, what it binds, and its two blend states.

use tempora_sprite::Instance;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, ShaderStages};

use crate::bindings::SLOTS;
use crate::format::{PassFormat, holds_linear_light};

const MULTIPLY: BlendState = BlendState {
    color: BlendComponent {
        src_factor: BlendFactor::Dst,
        dst_factor: BlendFactor::OneMinusSrcAlpha,
        operation: BlendOperation::Add,
    },
    alpha: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Add,
    },
};

const INSTANCES: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Uint16x4, 4 => Unorm8x4, 5 => Uint16x2,
    ],
};

/// The parts that are the same for every [`PassFormat`].
#[derive(Debug)]
pub(crate) struct Shader {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    pub(crate) camera_layout: wgpu::BindGroupLayout,
    pub(crate) texture_layout: wgpu::BindGroupLayout,
}

/// The pipelines for one [`PassFormat`].
#[derive(Clone, Debug)]
pub(crate) struct Pipelines {
    /// Serves additive quads too, which have an alpha of 0.
    pub(crate) over: wgpu::RenderPipeline,
    pub(crate) multiply: wgpu::RenderPipeline,
}

impl Shader {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        let group = |label, entries: &[_]| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some(label),
                entries,
            })
        };
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let camera_layout = group("tempora camera", &[entry(0, ShaderStages::VERTEX, uniform)]);
        let slots: [_; SLOTS + 1] = std::array::from_fn(|binding| match binding {
            SLOTS => entry(binding as u32, ShaderStages::VERTEX, uniform),
            _ => entry(binding as u32, ShaderStages::FRAGMENT, texture),
        });
        let texture_layout = group("tempora textures", &slots);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("tempora quads"),
            bind_group_layouts: &[Some(&camera_layout), Some(&texture_layout)],
            immediate_size: 0,
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("quad.wgsl"));
        Self { module, layout, camera_layout, texture_layout }
    }

    pub(crate) fn pipelines(&self, device: &wgpu::Device, format: PassFormat) -> Pipelines {
        Pipelines {
            over: self.pipeline(device, format, BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            multiply: self.pipeline(device, format, MULTIPLY),
        }
    }

    fn pipeline(
        &self,
        device: &wgpu::Device,
        format: PassFormat,
        blend: BlendState,
    ) -> wgpu::RenderPipeline {
        let options = wgpu::PipelineCompilationOptions {
            constants: &[("LINEAR_OUTPUT", holds_linear_light(format.color).into())],
            ..Default::default()
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("tempora quads"),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some("vertex"),
                compilation_options: options.clone(),
                buffers: &[Some(INSTANCES)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some("fragment"),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: format.color,
                    blend: Some(blend),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: format.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: format.has_depth_aspect().then_some(false),
                depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
                stencil: wgpu::StencilState::default(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample: wgpu::MultisampleState { count: format.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
