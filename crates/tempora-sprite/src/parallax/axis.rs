//! The arithmetic of parallax, one axis at a time.

use crate::CameraView;

/// One axis of a parallax layer. Lengths are world pixels.
///
/// ```
/// use tempora_sprite::{AxisView, ParallaxAxis};
///
/// let hills = ParallaxAxis::new(0.5, 64.0).repeating();
/// assert_eq!(hills.origin(-10.0), -5.0);
/// assert_eq!(hills.phase(-10.0), 59.0);
///
/// // A 1,280 px viewport at zoom 0.25 sees 5,120 px of the world.
/// let tiles = hills.place(AxisView::new(-10.0, 1280.0, 0.25));
/// assert_eq!((tiles.start, tiles.count), (-2629.0, 81));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParallaxAxis {
    /// 0 is fixed to the screen, 1 moves with the world, and above 1 passes in front.
    pub factor: f32,
    /// Where the layer starts while the camera is at 0, with its drift so far. In double
    /// precision, so that a month of drift is as smooth as a minute.
    pub offset: f64,
    /// The length of one tile.
    pub size: f32,
    /// Whether tiles follow each other without end, in both directions.
    pub repeat: bool,
    /// Whether the layer starts on a whole pixel of the screen.
    pub snap: bool,
}

/// What a camera sees along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AxisView {
    /// The camera's position, before any rounding.
    scroll: f32,
    /// The point of the world that is drawn in the middle.
    center: f32,
    /// How far from there the view reaches, in the world.
    reach: f32,
    half_viewport: f32,
    zoom: f32,
}

/// Where a layer's tiles go along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AxisPlacement {
    /// Where the first tile starts, in the world. Each other starts one tile further on.
    pub start: f32,
    /// How many tiles reach into the view: 0 or 1 unless the axis repeats. It saturates.
    pub count: u32,
}

impl AxisView {
    /// The view of a camera at `scroll`, whose viewport is `viewport` screen pixels long.
    pub fn new(scroll: f32, viewport: f32, zoom: f32) -> Self {
        let half_viewport = viewport * 0.5;
        Self { scroll, center: scroll, reach: half_viewport / zoom, half_viewport, zoom }
    }

    /// The x and y axes of a camera's view, or `None` if it sees nothing. Those of a turned camera
    /// reach as far as its corners.
    pub fn of(view: &CameraView) -> Option<[Self; 2]> {
        let (camera, reach) = (view.camera(), view.bounds()?.size() * 0.5);
        Some([0, 1].map(|axis| Self {
            scroll: camera.position[axis],
            center: view.center()[axis],
            reach: reach[axis],
            half_viewport: camera.viewport.size()[axis] as f32 * 0.5,
            zoom: view.zoom(),
        }))
    }
}

impl ParallaxAxis {
    /// An axis with one tile of `size`, at offset 0 and not snapped.
    pub const fn new(factor: f32, size: f32) -> Self {
        Self { factor, offset: 0.0, size, repeat: false, snap: false }
    }

    /// Sets the [`offset`](Self::offset).
    #[must_use]
    pub const fn with_offset(self, offset: f64) -> Self {
        Self { offset, ..self }
    }

    /// Turns [`repeat`](Self::repeat) on.
    #[must_use]
    pub const fn repeating(self) -> Self {
        Self { repeat: true, ..self }
    }

    /// Turns [`snap`](Self::snap) on.
    #[must_use]
    pub const fn snapped(self) -> Self {
        Self { snap: true, ..self }
    }

    /// Where the layer starts in the world, for a camera at `scroll`:
    /// `offset + scroll × (1 − factor)`.
    pub fn origin(&self, scroll: f32) -> f32 {
        self.exact_origin(scroll) as f32
    }

    /// How far into a tile a camera at `scroll` is: from 0 up to, but not including, the size.
    /// 0 if the size is not positive.
    pub fn phase(&self, scroll: f32) -> f32 {
        let into_layer = f64::from(scroll) * f64::from(self.factor) - self.offset;
        let phase = into_layer.rem_euclid(self.size.into()) as f32;
        // Just short of a whole tile can round up to one.
        if phase < self.size { phase } else { 0.0 }
    }

    /// The tiles that cover `view`, and no others. There are none if a number is not finite, or a
    /// size or zoom not positive.
    pub fn place(&self, view: AxisView) -> AxisPlacement {
        let origin = self.drawn_origin(view);
        let (size, center, reach) =
            (f64::from(self.size), f64::from(view.center), f64::from(view.reach));
        let (low, high) = (center - reach, center + reach);
        if !(size > 0.0 && reach > 0.0 && (origin + size + low).is_finite()) {
            return AxisPlacement { start: origin as f32, count: 0 };
        }
        if !self.repeat {
            let seen = origin < high && origin + size > low;
            return AxisPlacement { start: origin as f32, count: seen.into() };
        }
        // On a grid that `f32` holds all across the view, each tile ends on the very number at
        // which the next starts, and no seam can open.
        let far = (center.abs() + reach + size) as f32;
        let grain = f64::from(far.next_up() - far);
        // The last edge of a tile at or before `low`, on that grid. Rounding can carry it past
        // `low`, and `start` then goes back a tile.
        let edge = ((low - (low - origin).rem_euclid(size)) / grain).round() * grain;
        let start = edge + ((low - edge) / size).floor() * size;
        AxisPlacement { start: start as f32, count: ((high - start) / size).ceil() as u32 }
    }

    /// The origin as drawn, which is snapped if the axis asks for it.
    pub(super) fn drawn_origin(&self, view: AxisView) -> f64 {
        if !self.snap {
            return self.exact_origin(view.scroll);
        }
        // Rounding the place on screen, once, moves it only ever one way. Rounding the place in the
        // world would not, as the camera is rounded too. The scroll goes through the same `f32`
        // steps as in the camera, so that a layer of factor 1 never parts from the world.
        let scrolled = view.half_viewport - view.zoom * (view.scroll * self.factor);
        let zoom = f64::from(view.zoom);
        let on_screen = (f64::from(scrolled + 0.5) + zoom * self.offset).floor();
        f64::from(view.center) + (on_screen - f64::from(view.half_viewport)) / zoom
    }

    fn exact_origin(&self, scroll: f32) -> f64 {
        self.offset + f64::from(scroll) * (1.0 - f64::from(self.factor))
    }
}
