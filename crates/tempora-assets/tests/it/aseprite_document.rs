//! `.aseprite` files.

use glam::{ivec2, uvec2};
use tempora_assets::{Format, SliceRect};
use tempora_core::{Plays, ms};
use tempora_state::ClipDirection;

use crate::aseprite_writer::*;
use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

/// Three frames that use every kind of chunk.
pub(crate) const LAYERED: &[u8] = include_bytes!("../fixtures/aseprite/layered.aseprite");

/// Every pixel of every frame.
fn pixels(sprite: Sprite, frames: &[Vec<Chunk>]) -> Vec<[u8; 4]> {
    pictures(&load(sprite.write(frames))).iter().flat_map(|frame| frame.pixels().to_vec()).collect()
}

/// The colour of a sprite of one pixel and one frame.
fn color(chunks: &[Chunk]) -> [u8; 4] {
    pixels(Sprite::new(1, 1), &[chunks.to_vec()])[0]
}

#[test]
fn a_document_gives_frames_tags_slices_and_user_data() {
    let sheet = load(LAYERED);
    assert_eq!((sheet.format, sheet.pages.len()), (Format::Aseprite, 1));
    let expected =
        [picture(&["ab.m", "cd.."]), picture(&["ab..", "cd.."]), picture(&["..xw", "..zy"])];
    assert_pictures(&sheet, &expected);
    assert_eq!(sheet.frames[2].duration, Some(ms(102)));
    assert_eq!(markers(&sheet), ["step", "step", ""]);

    assert_eq!(clips(&sheet), [("walk", vec![0, 1]), ("turn", vec![0, 1, 2])]);
    let turn = &sheet.clips[1];
    assert_eq!((turn.direction, turn.plays), (ClipDirection::PingPongReverse, Plays::Times(2)));
    assert_eq!((sheet.clips[0].data.as_deref(), turn.data.as_deref()), (None, Some("quick")));

    let (slice, key) = (&sheet.slices[0], sheet.slices[0].keys[0]);
    assert_eq!((slice.data.as_deref(), key.frame, key.pivot), (Some("soft"), 1, Some(ivec2(2, 0))));
    assert_eq!(key.bounds, SliceRect { position: ivec2(-1, 0), size: uvec2(4, 2) });
    assert_eq!(key.center, Some(SliceRect { position: ivec2(1, 0), size: uvec2(2, 1) }));
}

#[test]
fn a_document_without_tags_has_one_clip_and_equal_frames_share_their_pixels() {
    let first = vec![Layer::PLAIN.chunk(), Cel::on(0).dot(RED)];
    let sheet = load(Sprite::new(2, 1).write(&[first, vec![], vec![Cel::on(0).at(1, 0).dot(RED)]]));
    assert_eq!(clips(&sheet), [("default", vec![0, 1, 2])]);
    assert_eq!(sheet.frames[0].rect, sheet.frames[2].rect);
    assert_eq!((sheet.frames[2].trim_offset, sheet.frames[1].rect.is_empty()), (ivec2(1, 0), true));
}

#[test]
fn cels_are_cut_to_the_canvas() {
    let cel = |x, y| Cel::on(0).at(x, y).pixels(3, 2, picture(&["abc", "def"]).as_bytes());
    let frames = [vec![Layer::PLAIN.chunk(), cel(-2, -1)], vec![cel(1, 1)], vec![cel(2, -9)]];
    let expected = [picture(&["f.", ".."]), picture(&["..", ".a"]), picture(&["..", ".."])];
    assert_pictures(&load(Sprite::new(2, 2).write(&frames)), &expected);
}

#[test]
fn hidden_layers_reference_layers_and_the_children_of_hidden_groups_are_left_out() {
    let layers = [
        Layer::PLAIN,
        Layer { flags: 0, ..Layer::GROUP },
        Layer { level: 1, ..Layer::GROUP },
        Layer { level: 2, ..Layer::PLAIN },
        Layer { flags: 65, ..Layer::PLAIN },
        Layer { flags: 0, ..Layer::PLAIN },
    ];
    let cels = [(0, RED), (3, GREEN), (4, GREEN), (5, BLUE)]
        .map(|(layer, color)| Cel::on(layer).dot(color));
    assert_eq!(color(&[&layers.map(Layer::chunk)[..], &cels].concat()), RED);
}

#[test]
fn cel_and_layer_opacity_multiply_unless_the_file_predates_layer_opacity() {
    let frame = [vec![
        Layer { opacity: 128, ..Layer::PLAIN }.chunk(),
        Cel { opacity: 128, ..Cel::on(0) }.dot(RED),
    ]];
    assert_eq!(pixels(Sprite::new(1, 1), &frame), [[255, 0, 0, 64]]);
    assert_eq!(pixels(Sprite { flags: 0, ..Sprite::new(1, 1) }, &frame), [[255, 0, 0, 128]]);
}

#[test]
fn a_group_fades_as_a_whole_when_the_file_says_so() {
    let group = Layer { opacity: 128, ..Layer::GROUP };
    let frame = [vec![
        group.chunk(),
        Layer::CHILD.chunk(),
        Layer::CHILD.chunk(),
        Cel::on(1).dot(RED),
        Cel::on(2).dot(BLUE),
    ]];
    let blending = Sprite { flags: LAYERS_HAVE_OPACITY | GROUPS_BLEND, ..Sprite::new(1, 1) };
    assert_eq!(pixels(blending, &frame), [[0, 0, 255, 128]]);
    assert_eq!(pixels(Sprite::new(1, 1), &frame), [BLUE]);
}

#[test]
fn a_z_index_moves_a_cel_past_that_many_layers() {
    let on_top = |lowest, highest| {
        let cel = |layer, z_index, color| Cel { z_index, ..Cel::on(layer) }.dot(color);
        let layers = vec![Layer::PLAIN.chunk(); 3];
        color(
            &[layers, vec![cel(0, lowest, RED), cel(1, 0, GREEN), cel(2, highest, BLUE)]].concat(),
        )
    };
    assert_eq!([on_top(0, 0), on_top(1, 0), on_top(2, 0), on_top(0, -1)], [BLUE, BLUE, RED, GREEN]);
}

#[test]
fn a_z_index_counts_a_composed_group_as_one_layer_and_stops_at_the_background() {
    let on_top = |flags, z_index| {
        let layers = [Layer::GROUP, Layer::CHILD, Layer::CHILD, Layer::PLAIN].map(Layer::chunk);
        let cels =
            [Cel::on(1).dot(RED), Cel::on(2).dot(GREEN), Cel { z_index, ..Cel::on(3) }.dot(BLUE)];
        pixels(Sprite { flags, ..Sprite::new(1, 1) }, &[[&layers[..], &cels].concat()])[0]
    };
    assert_eq!([on_top(GROUPS_BLEND, 0), on_top(GROUPS_BLEND, -1)], [BLUE, GREEN]);
    assert_eq!([on_top(0, 0), on_top(0, -1)], [BLUE, GREEN]);

    let layers = [Layer { flags: 9, ..Layer::PLAIN }, Layer::PLAIN].map(Layer::chunk);
    let cels = [Cel::on(0).dot(RED), Cel { z_index: -5, ..Cel::on(1) }.dot(BLUE)];
    assert_eq!(color(&[layers, cels].concat()), BLUE);
}

#[test]
fn in_greyscale_the_modes_that_work_on_colour_are_normal() {
    for blend in 12..=15 {
        let layers = [Layer::PLAIN, Layer { blend, ..Layer::PLAIN }].map(Layer::chunk);
        let cels = [Cel::on(0).pixels(1, 1, &[40, 255]), Cel::on(1).pixels(1, 1, &[200, 255])];
        let sprite = Sprite { depth: 16, ..Sprite::new(1, 1) };
        assert_eq!(pixels(sprite, &[[layers, cels].concat()]), [[200, 200, 200, 255]]);
    }
}

#[test]
fn pixels_that_are_not_square_are_a_warning() {
    let with_ratio = |ratio: [u8; 2]| {
        let mut bytes = Sprite::new(1, 1).write(&[vec![]]);
        bytes[34..36].copy_from_slice(&ratio);
        load(bytes)
    };
    let expected =
        "its pixels are 2:1, but are drawn square; a scale of (2, 1) restores their shape";
    assert_eq!(warnings(&with_ratio([2, 1])), [expected]);
    assert!(
        [[1, 1], [0, 0], [0, 2]].into_iter().all(|ratio| with_ratio(ratio).warnings.is_empty())
    );
}

#[test]
fn a_tag_that_leaves_the_sprite_costs_only_itself() {
    let odd = tags(&[("far", 1, 5, 0, 0), ("back", 1, 0, 0, 0), ("fine", 0, 0, 0, 0)]);
    let sheet = load(Sprite::new(1, 1).write(&[vec![odd], vec![]]));
    assert_eq!(clips(&sheet), [("far", vec![1]), ("fine", vec![0])]);
    let expected = [
        r#"the tag "back" runs from frame 1 to frame 0, so it was left out"#,
        r#"the sprite holds 1 of the 5 frames of the tag "far""#,
    ];
    assert_eq!(warnings(&sheet), expected);
}

#[test]
fn an_inner_tags_repeat_is_played_inside_its_outer_tag() {
    const FORWARD: u8 = 0;
    const REVERSE: u8 = 1;
    const PING_PONG: u8 = 2;
    let outer_of = |direction, inner: &[(&str, u16, u16, u8, u16)]| {
        let mut frames = vec![Vec::new(); 6];
        frames[0].push(tags(&[&[("outer", 0, 4, direction, 0)], inner].concat()));
        load(Sprite::new(1, 1).write(&frames))
    };
    let frames = |direction, inner: &[_]| outer_of(direction, inner).clips[0].frames.clone();
    assert_eq!(frames(FORWARD, &[("in", 1, 2, FORWARD, 3)]), [0, 1, 2, 1, 2, 1, 2, 3, 4]);
    assert_eq!(frames(FORWARD, &[("in", 0, 1, REVERSE, 1)]), [1, 0, 2, 3, 4]);
    assert_eq!(frames(FORWARD, &[("in", 2, 4, PING_PONG, 3)]), [0, 1, 2, 3, 4, 3, 2, 3, 4]);
    // Played backwards, this is 4 3 2 1 2 3 0: the inner tag starts from the side that it is met on.
    assert_eq!(frames(REVERSE, &[("in", 1, 3, PING_PONG, 2)]), [0, 3, 2, 1, 2, 3, 4]);
    let nested = [("mid", 1, 3, FORWARD, 2), ("in", 1, 1, FORWARD, 2), ("end", 4, 4, FORWARD, 2)];
    assert_eq!(frames(FORWARD, &nested), [0, 1, 1, 2, 3, 1, 1, 2, 3, 4, 4]);
    assert_eq!(outer_of(FORWARD, &nested).clips[1].frames, [1, 1, 2, 3]);

    // One with no repeat, one of the same frames, and one that sticks out are not inside it.
    let apart = [("same", 0, 4, FORWARD, 2), ("loop", 1, 2, REVERSE, 0), ("out", 3, 5, FORWARD, 2)];
    assert_eq!(frames(FORWARD, &apart), [0, 1, 2, 3, 4]);

    let endless =
        outer_of(FORWARD, &[("mid", 1, 3, FORWARD, 60_000), ("in", 1, 2, FORWARD, 60_000)]);
    assert_eq!(endless.clips[0].frames, [0, 1, 2, 3, 4]);
    assert!(warnings(&endless)[0].starts_with(r#"the tags inside "outer" repeat too often"#));
}

#[test]
fn every_blend_mode_gives_its_colour() {
    let blended = |blend, back| {
        let top = Layer { blend, ..Layer::PLAIN };
        color(&[
            Layer::PLAIN.chunk(),
            top.chunk(),
            Cel::on(0).dot(back),
            Cel::on(1).dot([51, 153, 204, 255]),
        ])
    };
    // The W3C compositing formulas, for (0.2, 0.6, 0.8) over (0.8, 0.4, 0.2).
    let expected = [
        [51, 153, 204],
        [41, 61, 41],
        [214, 194, 214],
        [173, 122, 82],
        [51, 102, 51],
        [204, 153, 204],
        [255, 255, 255],
        [0, 0, 0],
        [82, 133, 173],
        [180, 114, 89],
        [153, 51, 153],
        [173, 133, 173],
        [50, 152, 203],
        [204, 102, 51],
        [50, 152, 203],
        [205, 103, 52],
        [255, 255, 255],
        [153, 0, 0],
        [255, 170, 64],
    ];
    for (mode, [r, g, b]) in (0..).zip(expected) {
        assert_eq!(blended(mode, [204, 102, 51, 255]), [r, g, b, 255], "mode {mode}");
        assert_eq!(blended(mode, CLEAR), [51, 153, 204, 255], "mode {mode} over nothing");
    }
    // Over grey, hue has no saturation to colour with, and colour brings its own.
    assert_eq!(blended(12, [128, 128, 128, 255]), [128, 128, 128, 255]);
    assert_eq!(blended(14, [128, 128, 128, 255]), [51, 153, 204, 255]);
}

#[test]
fn an_unknown_blend_mode_is_drawn_as_normal_with_a_warning() {
    let frame = vec![
        Layer { blend: 99, ..Layer::PLAIN }.chunk(),
        chunk(0x7777, b"new"),
        Cel::on(0).dot(RED),
    ];
    let sheet = load(Sprite::new(1, 1).write(&[frame]));
    assert_eq!(pictures(&sheet)[0].pixels(), [RED]);
    assert_eq!(
        warnings(&sheet),
        [r#"the layer "layer" has an unknown blend mode, so it is drawn as normal"#]
    );
}

#[test]
fn greyscale_has_alpha() {
    let frame = vec![Layer::PLAIN.chunk(), Cel::on(0).pixels(2, 1, &[10, 255, 20, 30])];
    let sprite = Sprite { depth: 16, ..Sprite::new(2, 1) };
    assert_eq!(pixels(sprite, &[frame]), [[10, 10, 10, 255], [20, 20, 20, 30]]);
}

#[test]
fn the_transparent_index_does_not_apply_to_the_background_and_palettes_change_by_frame() {
    let sprite = Sprite { depth: 8, transparent: 1, ..Sprite::new(2, 1) };
    let frames = |flags| {
        let first = [
            palette(0, &[RED, GREEN]),
            Layer { flags, ..Layer::PLAIN }.chunk(),
            Cel::on(0).pixels(2, 1, &[0, 1]),
        ];
        [first.to_vec(), vec![palette(0, &[BLUE]), Cel::on(0).linked_to(0)]]
    };
    assert_eq!(pixels(sprite, &frames(1)), [RED, CLEAR, BLUE, CLEAR]);
    assert_eq!(pixels(sprite, &frames(9)), [RED, GREEN, BLUE, GREEN]);
}

#[test]
fn old_and_oversized_palettes_are_read() {
    let sprite = Sprite { depth: 8, ..Sprite::new(1, 1) };
    let with = |palette| {
        pixels(sprite, &[vec![palette, Layer::PLAIN.chunk(), Cel::on(0).pixels(1, 1, &[2])]])
    };
    assert_eq!(with(chunk(0x0004, &[1, 0, 2, 1, 0, 255, 0])), [GREEN]);
    assert_eq!(with(chunk(0x0011, &[1, 0, 2, 1, 0, 63, 0])), [GREEN]);
    assert_eq!(with(palette(0, &[GREEN; 300])), [GREEN]);
}

#[test]
fn tiles_are_flipped_and_transposed() {
    let tiles = tileset(2, 2, picture(&["..", "..", "ab", "cd"]).as_bytes());
    let map =
        Cel::on(0).tiles(&[1, 0, 1 | FLIP_X, 1 | FLIP_Y, 1 | TRANSPOSE, 1 | TRANSPOSE | FLIP_X, 7]);
    let sheet = load(Sprite::new(14, 2).write(&[vec![tiles, Layer::TILEMAP.chunk(), map]]));
    assert_pictures(&sheet, &[picture(&["ab..bacdacca..", "cd..dcabbddb.."])]);
}

#[test]
fn user_data_belongs_to_the_chunk_before_it_and_hidden_layers_give_no_markers() {
    let frame = vec![
        Layer::PLAIN.chunk(),
        user_data(Some("of a layer")),
        Layer { flags: 0, ..Layer::PLAIN }.chunk(),
        slice("box", [0; 11]),
        user_data(Some("of a slice")),
        Cel::on(0).dot(RED),
        user_data(Some("hit\nshake")),
        Cel::on(1).dot(RED),
        user_data(Some("hidden")),
    ];
    let sheet = load(Sprite::new(1, 1).write(&[frame]));
    assert_eq!(markers(&sheet), ["hit+shake"]);
    assert_eq!(sheet.slices[0].data.as_deref(), Some("of a slice"));
}

#[test]
fn damage_is_reported_with_its_place() {
    let message =
        |chunks: &[Chunk]| refusal(Sprite::new(2, 2).write(&[chunks.to_vec()])).to_string();
    let layer = Layer::PLAIN.chunk();
    assert_eq!(
        message(&[Cel::on(0).dot(RED)]),
        "pixi-0.json: byte 144: a cel is on layer 0, which does not exist"
    );
    assert!(message(&[layer.clone(), Cel::on(0).linked_to(0)]).contains("linked to frame 0"));
    assert!(
        message(&[layer.clone(), Cel::on(0).pixels(2, 2, &RED)])
            .contains("compressed pixels are damaged")
    );
    assert!(message(&[layer, Cel::on(0).tiles(&[1])]).contains("has tiles but no tileset"));
    assert!(message(&[Layer::CHILD.chunk()]).contains("inside a group that does not exist"));
}

#[test]
fn a_half_written_document_is_always_refused() {
    for length in 6..LAYERED.len() {
        assert_eq!(refusal(&LAYERED[..length]).message(), "the data is cut short");
    }
}
