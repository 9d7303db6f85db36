//! Shows a scene on a surface of any size.

use glam::{UVec2, Vec2};
use hecs::World;
use tempora_sprite::{Camera, PixelRect, VisualOffset, world_transform};

use super::Scene;

impl Scene {
    /// The cameras to draw with now, in order, on a surface of this size.
    ///
    /// The [view](Self::view) is scaled to fit and centred; by a whole number, if every camera is
    /// pixel-perfect. Each camera is placed by its entity, so it can follow a parent. A scene with
    /// none has its origin at the top left.
    pub fn cameras(&self, world: &World, surface: UVec2) -> Vec<Camera> {
        let view = self.view().size;
        let entries = self.plan.entries.iter().zip(&self.spawned.entities);
        let entities =
            entries.filter(|(entry, _)| entry.live.camera.is_some()).flat_map(|(_, copies)| copies);
        let placed = entities.filter_map(|&entity| {
            let camera = *world.get::<&Camera>(entity).ok()?;
            let place = world_transform(world, entity).ok()?;
            let camera = camera.with_position(place.translation + camera.position);
            Some(world.get::<&VisualOffset>(entity).map_or(camera, |it| it.apply_to_camera(camera)))
        });
        let mut cameras: Vec<_> = placed.collect();
        if cameras.is_empty() {
            cameras.push(Camera::top_left(view.x, view.y));
        }

        let mut scale = (surface.as_vec2() / view.as_vec2()).min_element();
        if scale >= 1.0 && cameras.iter().all(|camera| camera.pixel_perfect) {
            scale = scale.floor();
        }
        let margin = ((surface.as_vec2() - view.as_vec2() * scale) / 2.0).floor();
        let on_surface = |point: Vec2| (margin + point * scale).round().as_uvec2().min(surface);
        let has_screen_space = self.plan.entries.iter().any(|entry| entry.fixed.is_on_screen);
        for camera in &mut cameras {
            let corner = camera.viewport.position().as_vec2();
            let min = on_surface(corner);
            let size = on_surface(corner + camera.viewport.size().as_vec2()) - min;
            camera.viewport = PixelRect::new(min.x, min.y, size.x, size.y);
            camera.zoom *= scale;
            if has_screen_space {
                camera.screen_scale *= scale;
            }
            // Rounding the zoom would crop the view, or show more than it.
            camera.pixel_perfect &= scale >= 1.0;
        }
        cameras
    }
}
