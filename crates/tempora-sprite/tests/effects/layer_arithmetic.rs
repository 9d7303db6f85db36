//! The public arithmetic of one axis.

use tempora_core::Rng;
use tempora_sprite::{AxisView, ParallaxAxis};

#[test]
fn the_origin_is_the_offset_plus_the_scroll_that_the_layer_lags_by() {
    let origin = |factor| ParallaxAxis::new(factor, 64.0).with_offset(7.0).origin(100.0);
    assert_eq!([0.0, 0.25, 1.0, 1.5].map(origin), [107.0, 82.0, 7.0, -43.0]);
}

#[test]
fn the_phase_wraps_into_the_tile_on_both_sides_of_zero() {
    let axis = ParallaxAxis::new(0.5, 64.0);
    assert_eq!(
        [-10.0, 0.0, 10.0, 128.0, -1e-9].map(|at| axis.phase(at)),
        [59.0, 0.0, 5.0, 0.0, 0.0]
    );
    assert_eq!(axis.with_offset(3.0).phase(0.0), 61.0);
    assert_eq!(ParallaxAxis::new(0.5, 0.0).phase(10.0), 0.0);
}

#[test]
fn a_zoomed_out_view_is_covered_by_at_most_one_column_more_than_fits() {
    let axis = ParallaxAxis::new(0.5, 64.0).repeating();
    for scroll in (-400..400).map(|step| step as f32 * 0.37) {
        let tiles = axis.place(AxisView::new(scroll, 1280.0, 0.25));
        let end = tiles.start + 64.0 * tiles.count as f32;
        assert!(tiles.start <= scroll - 2560.0 && end >= scroll + 2560.0, "a gap at {scroll}");
        assert!(tiles.count <= 81);
    }
}

#[test]
fn tiles_cover_the_view_and_each_of_them_shows() {
    let rng = &mut Rng::new(19);
    for _ in 0..5000 {
        let (scroll, zoom) = (rng.between(-1e6, 1e6), rng.between(0.1, 4.0));
        let (viewport, size) = (1.0 + rng.below(2000) as f32, 1.0 + rng.below(300) as f32);
        let mut axis = ParallaxAxis::new(rng.between(-1.0, 2.0), size).repeating();
        (axis.offset, axis.snap) = (rng.between(-1e9, 1e9).into(), rng.chance(0.5));
        let tiles = axis.place(AxisView::new(scroll, viewport, zoom));

        let (start, size) = (f64::from(tiles.start) - f64::from(scroll), f64::from(size));
        let (end, reach) =
            (start + size * f64::from(tiles.count), f64::from(viewport * 0.5 / zoom));
        assert!(start <= -reach && -reach < start + size, "{axis:?} at {scroll}");
        assert!(end - size < reach && reach <= end, "{axis:?} at {scroll}");
    }
}

#[test]
fn an_axis_that_does_not_repeat_has_its_one_tile_while_that_shows() {
    let axis = ParallaxAxis::new(1.0, 20.0).with_offset(100.0);
    let count = |scroll| axis.place(AxisView::new(scroll, 100.0, 1.0)).count;
    assert_eq!([50.0, 51.0, 169.0, 170.0].map(count), [0, 1, 1, 0]);
    assert_eq!(axis.place(AxisView::new(90.0, 100.0, 1.0)).start, 100.0);
}

#[test]
fn numbers_that_make_no_sense_place_no_tile() {
    let (axis, view) = (ParallaxAxis::new(0.5, 8.0).repeating(), AxisView::new(0.0, 100.0, 1.0));
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(ParallaxAxis::new(0.5, bad).repeating().place(view).count, 0);
        assert_eq!(axis.place(AxisView::new(0.0, 100.0, bad)).count, 0);
        assert_eq!(axis.snapped().place(AxisView::new(0.0, bad, 1.0)).count, 0);
    }
    assert_eq!(axis.with_offset(f64::NAN).place(view).count, 0);
    assert_eq!(ParallaxAxis::new(0.5, 1e-30).repeating().place(view).count, u32::MAX);
}
