//! PNG files, grids, folders and packing.

use png::{BitDepth, ColorType, Encoder};
use tempora_assets::{Loader, MemoryFiles, encode_png};
use tempora_core::Rng;
use tempora_sprite::{Grid, Image, PixelRect};

use crate::support::*;

/// Decodes a PNG of two pixels in a row.
fn decoded(color: ColorType, depth: BitDepth, data: &[u8]) -> Vec<[u8; 4]> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[1, 2, 3, 4, 5, 6]);
        encoder.set_trns(&[7]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    Loader::new(MemoryFiles::new().with("a", bytes)).image("a").unwrap().pixels().to_vec()
}

fn loader_of(images: &[Image]) -> Loader<MemoryFiles> {
    let files = images.iter().enumerate().fold(MemoryFiles::new(), |files, (index, image)| {
        files.with(format!("art/{index}.png"), encode_png(image))
    });
    Loader::new(files)
}

#[test]
fn every_png_colour_type_becomes_rgba() {
    use {BitDepth::*, ColorType::*};
    assert_eq!(decoded(Grayscale, One, &[0x80]), [[255; 4], [0, 0, 0, 255]]);
    assert_eq!(decoded(GrayscaleAlpha, Eight, &[1, 2, 3, 4]), [[1, 1, 1, 2], [3, 3, 3, 4]]);
    assert_eq!(decoded(Indexed, Four, &[0x01]), [[1, 2, 3, 7], [4, 5, 6, 255]]);
    assert_eq!(decoded(Rgb, Eight, &[1, 2, 3, 4, 5, 6]), [[1, 2, 3, 255], [4, 5, 6, 255]]);
    assert_eq!(
        decoded(Rgb, Sixteen, &[1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0]),
        [[1, 2, 3, 255], [4, 5, 6, 255]]
    );
}

#[test]
fn a_grid_has_a_clip_for_the_whole_and_for_each_row_without_their_blank_ends() {
    let image = picture(&[".......", ".a.b...", ".......", ".c...d.", ".......", "......."]);
    let sheet = loader_of(&[image])
        .grid("art/0.png", Grid::new(1, 1).with_margin(1).with_spacing(1))
        .unwrap();
    assert_eq!((sheet.frames.len(), sheet.frames[5].rect), (9, PixelRect::new(5, 3, 1, 1)));
    let expected =
        [("default", vec![0, 1, 2, 3, 4, 5]), ("row_0", vec![0, 1]), ("row_1", vec![3, 4, 5])];
    assert_eq!(clips(&sheet), expected);
}

#[test]
fn a_grid_that_cuts_off_pictures_is_a_warning() {
    let count = |rows: &[&str], grid| {
        loader_of(&[picture(rows)]).grid("art/0.png", grid).unwrap().warnings.len()
    };
    let sheet =
        loader_of(&[picture(&[".ab.c", ".ab.c"])]).grid("art/0.png", Grid::new(2, 2)).unwrap();
    let expected = "cells of 2 × 2 cut off pictures in the last 1 px on the right of this image of \
                    5 × 2; check the cell size, margin and spacing";
    assert_eq!(warnings(&sheet), [expected]);
    assert_eq!(count(&["ab", "cd", "ef"], Grid::new(2, 2)), 1);
    // What is left over is clear, the backdrop, or a line between cells.
    assert_eq!(count(&[".ab..", ".ab.."], Grid::new(2, 2)), 0);
    assert_eq!(count(&["xabxx", "xabxx"], Grid::new(2, 2)), 0);
    assert_eq!(count(&["ab|cd|", "ab|cd|"], Grid::new(2, 2).with_spacing(1)), 0);
}

#[test]
fn a_grid_with_no_cells_or_no_pivot_is_refused() {
    let message =
        |grid| loader_of(&[page()]).grid("art/0.png", grid).unwrap_err().message().to_owned();
    assert_eq!(message(Grid::new(4, 9)), "no cell of 4 × 9 fits in this image of 16 × 8");
    assert_eq!(message(Grid::new(0, 1)), "no cell of 0 × 1 fits in this image of 16 × 8");
    assert_eq!(
        message(Grid::new(1, 1).with_pivot(glam::Vec2::NAN)),
        "the pivot (NaN, NaN) is out of range"
    );
}

#[test]
fn a_folder_gives_its_images_in_numeric_order_and_subfolders_name_clips() {
    let names = ["fly_10.png", "fly_9.PNG", "walk/1.png", "walk/0.png", "logo.png"];
    let files = names.iter().fold(MemoryFiles::new(), |files, name| {
        files.with(format!("bat/{name}"), encode_png(&page()))
    });
    let files = files
        .with("bat/._fly_9.png", "a macOS leftover")
        .with("bat/notes.txt", "")
        .with("bats/1.png", "");
    let sheet = Loader::new(files).sheet("bat").unwrap();
    let names: Vec<_> = sheet.frames.iter().map(|frame| frame.name.as_str()).collect();
    assert_eq!(names, ["fly_9.PNG", "fly_10.png", "logo.png", "walk/0.png", "walk/1.png"]);
    assert_eq!(clips(&sheet), [("fly", vec![0, 1]), ("walk", vec![3, 4])]);
}

#[test]
fn listed_images_keep_the_order_given() {
    let images = [picture(&["a"]), picture(&["b"])];
    let sheet = loader_of(&images).images(["art/1.png", "art/0.png"]).unwrap();
    assert_pictures(&sheet, &[images[1].clone(), images[0].clone()]);
    assert_eq!(clips(&sheet), [("default", vec![1, 0])]);
    assert!(loader_of(&images).images([""; 0]).is_err());
}

#[test]
fn packing_changes_no_frame() {
    let mut rng = Rng::new(7);
    for _ in 0..30 {
        let random_image = |_| {
            let (width, height, fill) =
                (1 + rng.below(12) as u32, 1 + rng.below(12) as u32, rng.unit());
            let pixel = |_, _| {
                if rng.chance(fill * fill) { [rng.below(256) as u8, 0, 0, 255] } else { [0; 4] }
            };
            Image::from_fn(width, height, pixel).unwrap()
        };
        let images: Vec<_> = (0..25).map(random_image).collect();
        let mut sheet = loader_of(&images).sheet("art").unwrap();
        sheet.pack().unwrap();
        assert_eq!(sheet.pages.len(), 1);
        assert_pictures(&sheet, &images);
    }
    for text in ATLASES {
        let mut sheet = load(text);
        sheet.pack().unwrap();
        assert_pictures(&sheet, &atlas_frames());
    }
}

#[test]
fn packing_opens_more_pages_when_one_is_full_or_a_picture_is_too_large() {
    let sizes = [(1, 4000), (4096, 100), (5000, 1), (1, 5000), (3, 3)];
    let images = sizes
        .map(|(width, height)| Image::filled(width, height, [height as u8, 0, 0, 255]).unwrap());
    let mut sheet = loader_of(&images).sheet("art").unwrap();
    sheet.pack().unwrap();
    let sizes: Vec<_> =
        sheet.pages.iter().map(|page| page.image.as_ref().unwrap().size().to_array()).collect();
    assert_eq!(sizes, [[1, 5000], [1, 4000], [4096, 104], [5000, 1]]);
    assert_eq!(pictures(&sheet), images);
}
