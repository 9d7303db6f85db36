//! Editing a sheet, more kinds of image, and fonts from files.

use tempora::assets::{
    Format, ImportedClip, ImportedSheet, Loader, MemoryFiles, Slice, SliceKey, SliceRect, limits,
};
use tempora::glam::uvec2;
use tempora::prelude::*;
use tempora::{Clips, Filter, Grid, Image, Label};

use super::Outcome;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// Red for 50 ms and then green for 120 ms, at 2 × 2 px and for ever. The GIF and the WebP are the same.
const APNG: &str = "\
    89504e470d0a1a0a0000000d4948445200000002000000020802000000fdd49a73000000086163544c000000020000\
    0000f38d93700000001a6663544c0000000000000002000000020000000000000000000100140000feec527a000000\
    1649444154789c63fccfc0c0c0c0c0c4c0c0c0c0c000000d1d01036ac29be90000001a6663544c0000000100000002\
    0000000200000000000000000003001900001787789d0000001a6664415400000002789c6364f8cfc0c0c0c0c4c0c0\
    c0c0c000000c1e0103a5a6fbe20000000049454e44ae426082";
#[cfg(feature = "image-formats")]
const GIF: &str = "\
    47494638396102000200810000ff000000000000000000000021ff0b4e45545343415045322e30030100000021f904\
    00050000002c00000000020002000008060001080410100021f904010c0001002c00000000020002008100ff000000\
    000000000000000806000108041010003b";
#[cfg(feature = "image-formats")]
const WEBP: &str = "\
    524946468400000057454250565038580a00000002000000010000010000414e494d06000000000000000000414e4d\
    4628000000000000000000010000010000320000025650384c0f0000002f014000000710fd8ffe0722a2ff0100414e\
    4d4628000000000000000000010000010000780000005650384c0f0000002f0140000007d0ff88fe0722a2ff0100";
/// Mid grey, at 2 × 2 px.
#[cfg(feature = "image-formats")]
const JPEG: &str = "\
    ffd8ffe000104a46494600010100000100010000ffdb004300080606070605080707070909080a0c140d0c0b0b0c19\
    12130f141d1a1f1e1d1a1c1c20242e2720222c231c1c2837292c30313434341f27393d38323c2e333432ffc0000b08\
    0002000201011100ffc40014000100000000000000000000000000000000ffc4001410010000000000000000000000\
    0000000000ffda0008010100003f003fffd9";
/// Boxes for `A`, `B` and the stand-in. A line is one em high, and `A` advances by 3/4 of one.
#[cfg(feature = "truetype")]
const TRUETYPE: &str = "\
    000100000007004000020030636d6170000c00950000010400000034676c79666f39953c0000014000000048686561\
    642fcf34960000007c000000366868656105020304000000b400000024686d747807000000000000f80000000c6c6f\
    63610018003000000138000000086d61787000050006000000d80000002000010000000100007d591a9e5f0f3cf500\
    03040000000000e75c784f00000000e75c784f0000000002000300000000030002000000000000000100000300ff00\
    0000030000000100020000010000000000000000000000000000000300010000000300040001000000000002000000\
    0000000000000000000000000002000000030000000200000000000002000000030000001400030001000000140004\
    0020000000040004000100000042ffff00000041ffffffc00001000000000000000c00180024000100000000010001\
    00000300003111211101000100ff0000010000000002000200000300003111211102000200fe000001000000000100\
    0300000300003111211101000300fd00";

fn bytes(hex: &str) -> Vec<u8> {
    let byte = |at: usize| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
    (0..hex.len()).step_by(2).map(byte).collect()
}

/// Four cells of 4 × 4 px in `strip.png`, and the font `letters.fnt`, which is cut from it.
fn files() -> MemoryFiles {
    MemoryFiles::new()
        .with("strip.png", include_bytes!("files/strip.png").to_vec())
        .with("letters.fnt", include_str!("files/letters.fnt"))
}

fn lamp() -> Outcome<ImportedSheet> {
    let (off, on) = (Image::filled(4, 8, RED)?, Image::filled(4, 8, GREEN)?);
    let images = [("off".into(), off.clone()), ("on".into(), on), ("broken".into(), off)];
    let mut sheet = ImportedSheet::from_images("lamp", images);
    sheet.clips.push(ImportedClip::new("blink", [0, 1, 1]));
    Ok(sheet)
}

#[test]
fn packing_shares_equal_pictures_and_changes_no_look() -> Outcome {
    let mut sheet = lamp()?;
    sheet.pages[0].filter = Filter::Linear;
    let before = [0, 1, 2].map(|index| sheet.frame_image(index));
    sheet.pack()?;
    assert_eq!((sheet.pages.len(), sheet.pages[0].filter), (1, Filter::Linear));
    assert_eq!(sheet.frames[0].rect, sheet.frames[2].rect);
    assert_eq!([0, 1, 2].map(|index| sheet.frame_image(index)), before);
    Ok(())
}

#[test]
fn slices_can_be_added_and_are_installed() -> Outcome {
    let mut sheet = lamp()?;
    let glass =
        SliceKey::new(1, SliceRect::new(0, 2, 4, 4)).with_center(SliceRect::new(1, 1, 2, 2));
    assert_eq!(glass.with_pivot([1, 2].into()).pivot, Some([1, 2].into()));
    sheet.slices.push(Slice::new("glass", [SliceKey::hidden(2), glass]));
    assert_eq!([0, 1, 2].map(|frame| sheet.slices[0].at(frame)), [None, Some(&glass), None]);

    let mut sheets = Sheets::new();
    let installed = sheet.install(&mut sheets, &mut Clips::new(), "")?;
    let slice = sheets.slice(installed.frame("on")?, "glass").ok_or("no slice")?;
    assert_eq!(slice.bounds, Rect::new(0.0, 2.0, 4.0, 4.0));
    assert_eq!(slice.center, Rect::new(1.0, 3.0, 2.0, 2.0));
    assert!(sheets.slice(installed.frame("broken")?, "glass").is_none());
    Ok(())
}

#[test]
fn frames_take_their_pivots_from_a_slice() -> Outcome {
    let mut sheet = lamp()?;
    sheet.slices.push(Slice::new("foot", [SliceKey::new(1, SliceRect::new(0, 4, 2, 4))]));
    assert!(sheet.set_pivots_from("feet").is_err());
    sheet.set_pivots_from("foot")?;
    assert_eq!((sheet.frames[0].pivot, sheet.frames[2].pivot), (None, Some(vec2(0.25, 0.75))));
    Ok(())
}

#[test]
fn an_installed_sheet_is_a_clip_set() -> Outcome {
    let (sheet, mut sheets, mut clips) = (lamp()?, Sheets::new(), Clips::new());
    let hall = sheet.install(&mut sheets, &mut clips, "hall/")?;
    let bare = sheet.install(&mut sheets, &mut clips, "")?;
    assert_eq!(
        (hall.clip_set(), bare.clip_set()),
        (clips.clip_set_id("hall")?, clips.clip_set_id("lamp")?)
    );
    let set = clips.clip_set(hall.clip_set()).ok_or("no set")?;
    assert_eq!(set.get("blink"), Some(clips.id("hall/blink")?));
    assert_ne!(sheet.install(&mut sheets, &mut clips, "lamp/")?.clip_set(), bare.clip_set());
    Ok(())
}

fn assert_blinks(name: &str, hex: &str) -> Outcome {
    let mut loader = Loader::new(MemoryFiles::new().with(name, bytes(hex)));
    let sheet = loader.sheet(name)?;
    assert_eq!((sheet.format, sheet.format.to_string().as_str()), (Format::Animation, "animation"));
    let clip = &sheet.clips[0];
    assert_eq!((clip.name.as_str(), &clip.frames[..]), ("blink", &[0, 1][..]));
    assert_eq!(clip.plays, Plays::Forever);
    assert!(sheet.frames.iter().map(|frame| frame.duration).eq([Some(ms(50)), Some(ms(120))]));
    assert!(sheet.frames.iter().all(|frame| frame.name == name));
    assert_eq!(sheet.frame_image(1).ok_or("no pixels")?.pixel(1, 1), Some(GREEN));
    assert_eq!(loader.image(name)?.pixel(1, 1), Some(RED));
    Ok(())
}

#[test]
fn an_animated_png_is_a_clip() -> Outcome {
    assert_blinks("blink.apng", APNG)
}

#[test]
#[cfg(feature = "image-formats")]
fn gif_webp_and_jpeg_are_read() -> Outcome {
    assert_blinks("blink.gif", GIF)?;
    assert_blinks("blink.webp", WEBP)?;

    let mut loader = Loader::new(MemoryFiles::new().with("grey.jpg", bytes(JPEG)));
    let [red, .., alpha] = loader.image("grey.jpg")?.pixel(1, 1).ok_or("no pixel")?;
    assert!(red.abs_diff(128) < 3 && alpha == 255, "{red}, {alpha}");
    assert_eq!(loader.grid("grey.jpg", Grid::new(1, 1))?.frames.len(), 4);
    Ok(())
}

#[test]
fn a_grid_warns_of_pictures_that_are_left_over() -> Outcome {
    let mut loader = Loader::new(files());
    assert_eq!(loader.grid("strip.png", Grid::new(4, 4))?.warnings.len(), 0);
    assert_eq!(loader.grid("strip.png", Grid::new(6, 4))?.warnings.len(), 1);
    Ok(())
}

#[test]
fn a_polygon_is_cut_out_and_a_size_of_minus_one_is_blank() -> Outcome {
    let atlas = r#"{"meta": {"image": "strip.png"}, "frames": {
        "corner": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4},
            "verticesUV": [[0, 0], [4, 0], [0, 4]], "triangles": [[0, 1, 2]]},
        "blank": {"frame": {"x": -1, "y": -1, "w": -1, "h": -1}, "sourceSize": {"w": 2, "h": 1},
            "spriteSourceSize": {"x": -1, "y": -1, "w": -1, "h": -1}}
    }}"#;
    let sheet = Loader::new(files().with("atlas.json", atlas)).sheet("atlas.json")?;
    let corner = sheet.frame_image(0).ok_or("no pixels")?;
    assert_eq!((corner.pixel(0, 0), corner.pixel(3, 3)), (Some(RED), Some([0; 4])));
    assert!(sheet.frames[1].rect.is_empty());
    assert_eq!(sheet.frames[1].source_size, uvec2(2, 1));
    Ok(())
}

#[test]
fn a_bmfont_is_a_sheet_of_glyphs() -> Outcome {
    let sheet = Loader::new(files()).sheet("letters.fnt")?;
    assert_eq!((sheet.format, sheet.frames.len(), sheet.clips.len()), (Format::BmFont, 2, 0));
    let font = sheet.font.as_ref().ok_or("no font")?;
    assert_eq!((font.line_height, &font.kerning[..]), (5.0, &[('A', 'B', -1.0)][..]));
    let last = &font.glyphs[1];
    assert_eq!((last.character, last.offset, last.advance), ('B', vec2(1.0, 0.0), 6.0));

    let mut sheets = Sheets::new();
    let label = Label::new(sheet.install_font(&mut sheets)?, "ABC");
    assert_eq!(String::from_iter(label.missing_characters(&sheets)), "C");
    assert!(lamp()?.install_font(&mut sheets).is_err());
    assert!(sheet.save_ron(tempfile::tempdir()?.path().join("letters.ron")).is_err());
    Ok(())
}

#[test]
#[cfg(feature = "truetype")]
fn a_truetype_font_is_drawn_as_it_loads() -> Outcome {
    use tempora::assets::FontOptions;

    let has = |sheet: &ImportedSheet, character: char| {
        sheet.font.iter().flat_map(|font| &font.glyphs).any(|glyph| glyph.character == character)
    };
    let files = MemoryFiles::new().with("boxes.ttf", bytes(TRUETYPE));
    let mut loader = Loader::new(files.with("fonts.ron", include_str!("files/fonts.ron")));

    let options = FontOptions::new(8.0).with_density(2.0).with_characters("AA");
    assert_eq!((options.size, options.density), (8.0, 2.0));
    assert_eq!(options.characters.as_deref(), Some("AA"));
    let sharp = loader.truetype("boxes.ttf", &options)?;
    assert_eq!((sharp.format, has(&sharp, 'A'), has(&sharp, 'B')), (Format::TrueType, true, false));
    assert_eq!(ImportedSheet::from_truetype("boxes.ttf", &bytes(TRUETYPE), &options)?, sharp);
    let mut sheets = Sheets::new();
    assert_eq!(Label::new(sharp.install_font(&mut sheets)?, "AA").size(&sheets), vec2(12.0, 8.0));

    let usual = loader.sheet("boxes.ttf")?;
    assert_eq!(FontOptions::default(), FontOptions::new(16.0));
    assert_eq!(usual.font, loader.truetype("boxes.ttf", &FontOptions::default())?.font);
    assert!(has(&usual, 'B'));
    assert!(loader.truetype("boxes.ttf", &FontOptions::new(0.0)).is_err());

    let scene = loader.scene("fonts.ron")?;
    assert_eq!(scene.root().sheets().last().ok_or("no sheet")?.frames, sharp.frames);
    Ok(())
}

#[test]
fn the_limits_of_fonts_are_no_lower() {
    let found = std::hint::black_box((limits::FONT_TEXELS, limits::KERNING_PAIRS));
    assert!(found.0 >= 1024 && found.1 >= 4_000_000, "{found:?}");
}
