//! Draws a draw list with macroquad. This file is all that a macroquad game needs.

use std::collections::HashMap;

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;
use tempora::{DrawList, Filter, Sheets, TextureId, Triangles};

/// macroquad cuts off a mesh that has 5,000 indices or more.
const MAX_QUADS: usize = 800;

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;
uniform mat4 Model;
uniform mat4 Projection;
varying highp vec2 uv;
varying highp vec4 bounds;
varying mediump vec4 tint;
varying mediump float silhouette;
void main() {
    gl_Position = Projection * Model * vec4(position.xy, 0.0, 1.0);
    uv = texcoord;
    bounds = normal;
    tint = color0 / 255.0;
    silhouette = position.z;
}";

const FRAGMENT_SHADER: &str = "#version 100
uniform sampler2D Texture;
varying highp vec2 uv;
varying highp vec4 bounds;
varying mediump vec4 tint;
varying mediump float silhouette;
void main() {
    mediump vec4 texel = texture2D(Texture, clamp(uv, bounds.xy, bounds.zw));
    gl_FragColor = mix(texel, texel.aaaa, silhouette) * tint;
}";

pub struct Renderer {
    triangles: Triangles,
    /// Each with the revision that was uploaded.
    textures: HashMap<TextureId, (u64, Texture2D)>,
    over: Material,
    multiply: Material,
    mesh: Mesh,
}

impl Renderer {
    pub fn new() -> Result<Self, macroquad::Error> {
        Ok(Self {
            triangles: Triangles::new(MAX_QUADS),
            textures: HashMap::new(),
            over: material(BlendFactor::One)?,
            multiply: material(BlendFactor::Value(BlendValue::DestinationColor))?,
            mesh: Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None },
        })
    }

    /// Draws a list whose camera fills the window, through macroquad's default camera.
    pub fn draw(&mut self, list: &DrawList, sheets: &Sheets) {
        self.upload(sheets);
        self.triangles.for_each_batch(list, sheets, |batch| {
            let Some((_, texture)) = self.textures.get(&batch.texture) else { return };
            self.mesh.texture = Some(texture.clone());
            self.mesh.vertices.clear();
            // macroquad's vertex has a depth and a normal that a flat picture does not need.
            self.mesh.vertices.extend(batch.vertices.iter().map(|vertex| Vertex {
                position: Vec2::from(vertex.position).extend(f32::from(batch.silhouette)),
                uv: vertex.uv.into(),
                color: vertex.color,
                normal: vertex.uv_bounds.into(),
            }));
            batch.indices.clone_into(&mut self.mesh.indices);
            gl_use_material(if batch.multiply { &self.multiply } else { &self.over });
            draw_mesh(&self.mesh);
        });
        gl_use_default_material();
    }

    /// How many images are on the GPU.
    pub fn texture_count(&self) -> usize {
        self.textures.len()
    }

    /// Uploads the images that are new or replaced, and frees those that are unloaded.
    fn upload(&mut self, sheets: &Sheets) {
        for (id, texture) in sheets.textures() {
            let Some(image) = texture.image() else {
                self.textures.remove(&id);
                continue;
            };
            if self.textures.get(&id).is_none_or(|(revision, _)| *revision != texture.revision()) {
                let (width, height) = (image.width() as u16, image.height() as u16);
                let uploaded =
                    Texture2D::from_rgba8(width, height, &image.to_premultiplied_bytes());
                uploaded.set_filter(match texture.filter() {
                    Filter::Nearest => FilterMode::Nearest,
                    _ => FilterMode::Linear,
                });
                self.textures.insert(id, (texture.revision(), uploaded));
            }
        }
    }
}

/// Blends with `source * factor + destination * (1 - source alpha)`, and leaves the window opaque.
fn material(factor: BlendFactor) -> Result<Material, macroquad::Error> {
    let rest = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let pipeline_params = PipelineParams {
        color_blend: Some(BlendState::new(Equation::Add, factor, rest)),
        alpha_blend: Some(BlendState::new(Equation::Add, BlendFactor::Zero, BlendFactor::One)),
        ..PipelineParams::default()
    };
    let shader = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
    load_material(shader, MaterialParams { pipeline_params, ..MaterialParams::default() })
}
