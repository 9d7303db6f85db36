//! Builds an animation's pictures from its patches. GIF, APNG and WebP all do this alike.

use glam::UVec2;
use tempora_core::{Plays, Time};
use tempora_sprite::Image;

use super::Pictures;
use crate::error::{LoadError, Result};
use crate::sheet::blank;

/// What one frame of an animation draws. Any part outside the canvas is cut off.
pub(super) struct Patch {
    pub(super) image: Image,
    pub(super) position: UVec2,
    /// Whether it is laid over what is there. Otherwise it replaces that.
    pub(super) blends: bool,
    pub(super) disposal: Disposal,
    pub(super) delay: Time,
}

/// What becomes of a patch's area once it has been shown.
#[derive(Clone, Copy)]
pub(super) enum Disposal {
    Keep,
    /// As in browsers, the file's background colour plays no part.
    Clear,
    Restore,
}

pub(super) struct Canvas {
    /// What the next patch is drawn on.
    backdrop: Image,
    pictures: Vec<(Image, Time)>,
}

impl Canvas {
    pub(super) fn new(size: UVec2) -> Result<Self> {
        Ok(Self { backdrop: blank(size)?, pictures: Vec::new() })
    }

    pub(super) fn draw(&mut self, patch: &Patch) {
        let mut picture = self.backdrop.clone();
        paint(&mut picture, patch, |back, top| if patch.blends { over(back, top) } else { top });
        match patch.disposal {
            Disposal::Keep => self.backdrop.pixels_mut().copy_from_slice(picture.pixels()),
            Disposal::Clear => paint(&mut self.backdrop, patch, |_, _| [0; 4]),
            Disposal::Restore => {}
        }
        self.pictures.push((picture, patch.delay));
    }

    /// `plays` is 0 for ever.
    pub(super) fn finish(self, plays: u32) -> Result<Pictures> {
        if self.pictures.is_empty() {
            return Err(LoadError::malformed("there are no pictures in it"));
        }
        let plays = if plays == 0 { Plays::Forever } else { Plays::Times(plays) };
        Ok(Pictures { pictures: self.pictures, plays })
    }
}

fn paint(canvas: &mut Image, patch: &Patch, mix: impl Fn([u8; 4], [u8; 4]) -> [u8; 4]) {
    let (width, corner) = (canvas.width() as usize, patch.position.as_usizevec2());
    let lines = canvas.pixels_mut().chunks_exact_mut(width).skip(corner.y);
    for (line, row) in lines.zip(patch.image.pixels().chunks_exact(patch.image.width() as usize)) {
        for (back, &top) in line.iter_mut().skip(corner.x).zip(row) {
            *back = mix(*back, top);
        }
    }
}

/// `top` over `back`, with straight alpha and rounded to the nearest.
fn over(back: [u8; 4], top: [u8; 4]) -> [u8; 4] {
    match top[3] {
        0 => back,
        255 => top,
        alpha => {
            let (front, behind) =
                (255 * u32::from(alpha), u32::from(255 - alpha) * u32::from(back[3]));
            let cover = front + behind;
            let channel = |c: usize| {
                ((u32::from(top[c]) * front + u32::from(back[c]) * behind + cover / 2) / cover)
                    as u8
            };
            [channel(0), channel(1), channel(2), ((cover + 127) / 255) as u8]
        }
    }
}
