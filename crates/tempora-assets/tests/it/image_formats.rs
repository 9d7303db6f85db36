//! JPEG, GIF and WebP, and animations. The fixtures were encoded by other programs' libraries.

use gif::DisposalMethod;
use png::{BlendOp, DisposeOp};
use tempora_assets::{Format, LoadErrorKind, Loader, MemoryFiles, encode_png};
use tempora_core::{Plays, Rng, Time, ms};
use tempora_sprite::Image;

use crate::support::*;

const WEBP_PAGE: &[u8] = include_bytes!("../fixtures/webp/page.webp");
const LOSSY_WEBP: &[u8] = include_bytes!("../fixtures/webp/lossy.webp");
const LOSSY_ANIMATION: &[u8] = include_bytes!("../fixtures/webp/lossy-blink.webp");
/// All orange but the last.
const JPEGS: [&[u8]; 4] = [
    include_bytes!("../fixtures/jpeg/baseline.jpg"),
    include_bytes!("../fixtures/jpeg/progressive.jpg"),
    include_bytes!("../fixtures/jpeg/cmyk.jpg"),
    include_bytes!("../fixtures/jpeg/grey.jpg"),
];
/// The same three pictures, played three times.
const ANIMATIONS: [&[u8]; 3] = [
    include_bytes!("../fixtures/gif/blink.gif"),
    include_bytes!("../fixtures/png/blink.apng"),
    include_bytes!("../fixtures/webp/blink.webp"),
];

fn every_fixture() -> impl Iterator<Item = &'static [u8]> + Clone {
    [WEBP_PAGE, LOSSY_WEBP, LOSSY_ANIMATION].into_iter().chain(JPEGS).chain(ANIMATIONS)
}

#[track_caller]
fn assert_about(image: &Image, color: [u8; 4]) {
    assert_eq!(image.size().to_array(), [17, 9]);
    for pixel in image.pixels() {
        assert!((0..4).all(|channel| pixel[channel].abs_diff(color[channel]) <= 3), "{pixel:?}");
    }
}

/// A GIF of one row. Each frame is its left edge, its letters and what becomes of it.
fn gif_of(width: u16, frames: &[(u16, &str, DisposalMethod)]) -> Vec<u8> {
    let palette: Vec<u8> = (0..=255).flat_map(|gray| [gray; 3]).collect();
    let mut encoder = gif::Encoder::new(Vec::new(), width, 1, &palette).unwrap();
    for &(left, letters, dispose) in frames {
        let frame = gif::Frame::from_indexed_pixels(letters.len() as u16, 1, letters, Some(b'.'));
        encoder.write_frame(&gif::Frame { left, dispose, ..frame }).unwrap();
    }
    encoder.into_inner().unwrap()
}

#[test]
fn an_atlas_may_have_a_webp_page() {
    let files = MemoryFiles::new().with("a.json", edited(HASH, "page.png", "page.webp"));
    let sheet = Loader::new(files.with("page.webp", WEBP_PAGE)).sheet("a.json").unwrap();
    assert_pictures(&sheet, &atlas_frames());
    assert_eq!(sheet.warnings, []);
}

#[test]
fn lossy_images_keep_their_colours() {
    JPEGS[..3]
        .iter()
        .for_each(|&jpeg| assert_about(&pictures(&load(jpeg))[0], [240, 120, 20, 255]));
    assert_about(&pictures(&load(JPEGS[3]))[0], [144, 144, 144, 255]);
    assert_about(&pictures(&load(LOSSY_WEBP))[0], [240, 120, 20, 128]);
    let both = pictures(&load(LOSSY_ANIMATION));
    assert_about(&both[0], [240, 120, 20, 128]);
    assert_about(&both[1], [240, 120, 20, 255]);
}

#[test]
fn an_animation_is_a_clip_with_its_own_delays_and_plays() {
    let expected = [
        picture(&["ab..", "cd..", "....", "...."]),
        picture(&["ab..", "cd..", "..ef", "..gh"]),
        picture(&["....", "....", "..ef", "..gz"]),
    ];
    for bytes in ANIMATIONS {
        let mut loader = Loader::new(MemoryFiles::new().with("art/blink.gif", bytes));
        let sheet = loader.sheet("art/blink.gif").unwrap();
        assert_pictures(&sheet, &expected);
        assert_eq!(
            (sheet.format, clips(&sheet)),
            (Format::Animation, vec![("blink", vec![0, 1, 2])])
        );
        let delays: Vec<_> = sheet.frames.iter().map(|frame| frame.duration.unwrap()).collect();
        assert_eq!(
            (delays, sheet.clips[0].plays),
            (vec![ms(50), ms(120), ms(30)], Plays::Times(3))
        );
        assert_eq!(loader.image("art/blink.gif").unwrap().pixel(1, 1), expected[0].pixel(1, 1));
    }
}

#[test]
fn a_gifs_frames_are_kept_cleared_or_taken_back() {
    use DisposalMethod::{Background, Keep, Previous};
    let sheet = load(gif_of(
        4,
        &[(0, "abc", Keep), (1, ".xyz", Previous), (1, "q", Background), (3, "d", Keep)],
    ));
    assert_pictures(&sheet, &["abc.", "abxy", "aqc.", "a.cd"].map(|row| picture(&[row])));
    assert_eq!((sheet.clips[0].plays, sheet.frames[0].duration), (Plays::ONCE, Some(ms(100))));
    assert_eq!(warnings(&sheet), [r#""pixi-0.json" has frames with no delay, which last 100ms"#]);
}

#[test]
fn an_apng_blends_its_frames_and_leaves_out_the_picture_for_old_viewers() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(2, 0).unwrap();
    encoder.set_sep_def_img(true).unwrap();
    encoder.set_frame_delay(1, 24).unwrap();
    encoder.set_blend_op(BlendOp::Over).unwrap();
    encoder.set_dispose_op(DisposeOp::None).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for pixel in [[0, 255, 0, 255], [255, 0, 0, 255], [0, 0, 255, 51]] {
        writer.write_image_data(&pixel).unwrap();
    }
    writer.finish().unwrap();

    let sheet = load(bytes);
    let shown: Vec<_> = pictures(&sheet).iter().map(|picture| picture.pixels()[0]).collect();
    assert_eq!(shown, [[255, 0, 0, 255], [204, 0, 51, 255]]);
    assert_eq!(
        (sheet.frames[1].duration, sheet.clips[0].plays),
        (Some(Time::frames(1, 24)), Plays::Forever)
    );
}

#[test]
fn a_folder_takes_other_formats_unless_it_has_pngs() {
    let files = MemoryFiles::new().with("a/blink.gif", ANIMATIONS[0]).with("a/fly_1.JPG", JPEGS[0]);
    let mut loader = Loader::new(files.with("a/fly_2.webp", WEBP_PAGE));
    assert_eq!(clips(&loader.sheet("a").unwrap()), [("blink", vec![0, 1, 2]), ("fly", vec![3, 4])]);
    loader.source_mut().insert("a/page.png", encode_png(&page()));
    assert_pictures(&loader.sheet("a").unwrap(), &[page()]);
}

#[test]
fn sizes_are_refused_before_anything_is_decoded() {
    let patched = |original: &[u8], after: &[u8], skip: usize, with: &[u8]| {
        let start =
            original.windows(after.len()).position(|it| it == after).unwrap() + after.len() + skip;
        [&original[..start], with, &original[start + with.len()..]].concat()
    };
    let cases = [
        (patched(JPEGS[0], b"\xFF\xC0", 3, &[0x40, 1]), "16384 px"),
        (patched(ANIMATIONS[0], b"GIF89a", 0, &[1, 0x40]), "16384 px"),
        (patched(ANIMATIONS[2], b"VP8X", 8, &[0, 0x40]), "16384 px"),
        (patched(ANIMATIONS[0], b"GIF89a", 0, &[0, 0x40, 0, 0x20]), "decoded pixels"),
        (patched(ANIMATIONS[2], b"VP8X", 8, &[0xFF, 0x3F, 0, 0xFF, 0x1F]), "decoded pixels"),
    ];
    for (bytes, what) in cases {
        let error = refusal(bytes);
        assert!(error.kind() == LoadErrorKind::Limit && error.message().contains(what), "{error}");
    }
}

#[test]
fn a_half_written_image_is_refused_unless_all_its_pixels_are_there() {
    for original in every_fixture() {
        let whole = pictures(&load(original));
        for length in 0..original.len() {
            if let Ok(sheet) =
                Loader::new(MemoryFiles::new().with("a", &original[..length])).sheet("a")
            {
                assert!(pictures(&sheet) == whole, "{length} of {} bytes", original.len());
            }
        }
    }
}

#[test]
fn a_damaged_image_loads_or_is_refused_by_name() {
    let (mut rng, mut refused) = (Rng::new(7), 0);
    for original in every_fixture().cycle().take(2000) {
        let mut bytes = original.to_vec();
        // A small change seldom makes a size so large that the test would be slow.
        let at = rng.below(bytes.len() as u64) as usize;
        bytes[at] ^= 1 << rng.below(4);
        if let Err(error) = Loader::new(MemoryFiles::new().with("a", bytes)).sheet("a") {
            assert!(error.file().is_some() && !error.message().is_empty(), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 200, "only {refused} were refused");
}
