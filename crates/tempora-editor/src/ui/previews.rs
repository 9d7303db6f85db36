//! Draws previews with `tempora-wgpu`, on textures that egui then shows.

use eframe::egui_wgpu::RenderState;
use egui::{Color32, Pos2, Rect, TextureId, Ui, pos2};
use glam::UVec2;
use tempora::Color;
use tempora::gpu::{Compositor, PassFormat, RenderError, Renderer, wgpu};

use super::widgets::{Font, theme};
use crate::model::RenderInput;

/// What egui expects. It also blends as `tempora play` and `tempora render` do.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// One of the previews that can be on show at once.
#[derive(Clone, Copy)]
pub(super) enum PreviewSlot {
    Main,
    Inset,
}

/// Until it has a device, it leaves the previews blank.
#[derive(Default)]
pub(super) struct PreviewRenderer(Option<PreviewDevice>);

struct PreviewDevice {
    egui: RenderState,
    compositor: Compositor,
    targets: [Option<(wgpu::TextureView, TextureId)>; 2],
}

impl PreviewRenderer {
    pub(super) fn new(egui: &RenderState) -> Result<Self, RenderError> {
        let renderer = Renderer::new(&egui.device, &egui.queue, PassFormat::new(FORMAT))?;
        let compositor = Compositor::new(renderer);
        Ok(Self(Some(PreviewDevice { egui: egui.clone(), compositor, targets: [None, None] })))
    }

    /// Fills `area` with what `extract` gives for a surface of its size in pixels.
    pub(super) fn draw<'a>(
        &mut self,
        ui: &Ui,
        slot: PreviewSlot,
        area: Rect,
        background: Color,
        extract: impl FnOnce(UVec2) -> RenderInput<'a>,
    ) {
        let Some(device) = self.0.as_mut().filter(|_| area.is_positive()) else { return };
        let pixels = area.size() * ui.pixels_per_point();
        let most = device.egui.device.limits().max_texture_dimension_2d;
        let size =
            glam::vec2(pixels.x, pixels.y).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(most));
        let (view, texture) = device.target(slot, size);
        let RenderInput { lists, sheets } = extract(size);
        let painter = ui.painter_at(area);
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        match device.compositor.render(&view, background, lists, sheets) {
            Ok(()) => _ = painter.image(texture, area, whole, Color32::WHITE),
            Err(error) => {
                Font::BODY.colored(theme::ERROR).center(&painter, area, &error.to_string());
            }
        }
    }
}

impl PreviewDevice {
    fn target(&mut self, slot: PreviewSlot, size: UVec2) -> (wgpu::TextureView, TextureId) {
        let size = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        let target = &mut self.targets[slot as usize];
        if let Some(fitting) = target.as_ref().filter(|(view, _)| view.texture().size() == size) {
            return fitting.clone();
        }
        let texture = self.egui.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("preview"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let (view, filter) = (texture.create_view(&Default::default()), wgpu::FilterMode::Nearest);
        let (device, mut renderer) = (&self.egui.device, self.egui.renderer.write());
        let id = match target {
            Some((_, id)) => {
                renderer.update_egui_texture_from_wgpu_texture(device, &view, filter, *id);
                *id
            }
            None => renderer.register_native_texture(device, &view, filter),
        };
        target.insert((view, id)).clone()
    }
}
