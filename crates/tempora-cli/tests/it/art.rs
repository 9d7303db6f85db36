//! Small files for the program to work on, and ways to read what it makes.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use tempfile::{TempDir, tempdir};
use tempora::Image;
use tempora::assets::{load_image, save_png};

pub(crate) const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

pub(crate) const RED: [u8; 4] = [255, 0, 0, 255];
pub(crate) const GREEN: [u8; 4] = [0, 255, 0, 255];
pub(crate) const BLUE: [u8; 4] = [0, 0, 255, 255];
pub(crate) const WHITE: [u8; 4] = [255; 4];
pub(crate) const BLACK: [u8; 4] = [0, 0, 0, 255];

/// A white square of 4 px, whose left edge goes from 0 to 60 in a second, over blue.
pub(crate) const SLIDE: &str = r##"(
    version: 1,
    view: (size: (64, 16), background: "#0000ff", duration: "1s"),
    sheets: {"dot": "dot.png"},
    entities: [(
        name: "square",
        position: (2, 8),
        sprite: "dot#0",
        tweens: [(field: "x", to: 62, duration: "1s")],
    )],
)"##;

/// A red, a green and a blue frame of 4 px, for 100, 200 and 300 ms.
pub(crate) const LAMP: &str = r#"{
    "frames": [
        {"filename": "red", "frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "duration": 100},
        {"filename": "green", "frame": {"x": 4, "y": 0, "w": 4, "h": 4}, "duration": 200},
        {"filename": "blue", "frame": {"x": 8, "y": 0, "w": 4, "h": 4}, "duration": 300}
    ],
    "meta": {"image": "lamp.png", "frameTags": [
        {"name": "blink", "from": 0, "to": 2, "direction": "forward"},
        {"name": "cool", "from": 1, "to": 2, "direction": "reverse", "repeat": "2"}
    ]}
}"#;

/// A folder with `slide.ron`, `lamp.json`, their images, and `fly/`, which has three numbered ones.
pub(crate) fn workshop() -> TempDir {
    let folder = tempdir().unwrap();
    write(&folder, "slide.ron", SLIDE);
    write(&folder, "lamp.json", LAMP);
    paint(&folder, "dot.png", (4, 4), |_, _| WHITE);
    paint(&folder, "lamp.png", (12, 4), |x, _| [RED, GREEN, BLUE][x as usize / 4]);
    fs::create_dir(folder.path().join("fly")).unwrap();
    for (number, color) in [(1, RED), (2, GREEN), (10, BLUE)] {
        paint(&folder, &format!("fly/wing_{number}.png"), (4, 4), |_, _| color);
    }
    folder
}

pub(crate) fn write(folder: &TempDir, name: &str, text: &str) {
    fs::write(folder.path().join(name), text).unwrap();
}

pub(crate) fn paint(
    folder: &TempDir,
    name: &str,
    (width, height): (u32, u32),
    pixel: impl FnMut(u32, u32) -> [u8; 4],
) {
    save_png(&Image::from_fn(width, height, pixel).unwrap(), folder.path().join(name)).unwrap();
}

pub(crate) fn bytes(folder: &TempDir, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

pub(crate) fn picture(folder: &TempDir, name: &str) -> Image {
    load_image(folder.path().join(name)).unwrap()
}

/// The names in a folder, hidden ones included.
pub(crate) fn listing(folder: impl AsRef<Path>) -> BTreeSet<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into()).collect()
}

/// Where the white square starts in the middle row.
pub(crate) fn left_edge(picture: &Image) -> Option<u32> {
    (0..picture.width()).find(|&x| picture.pixel(x, picture.height() / 2) == Some(WHITE))
}

/// What a viewer shows of a GIF, with each delay in hundredths of a second.
pub(crate) fn watch_gif(folder: &TempDir, name: &str) -> (Vec<Image>, Vec<u16>, gif::Repeat) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(File::open(folder.path().join(name)).unwrap()).unwrap();
    let mut screen =
        Image::filled(decoder.width().into(), decoder.height().into(), [0; 4]).unwrap();
    let (mut pictures, mut delays) = (Vec::new(), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let area = [frame.left, frame.top, frame.width, frame.height].map(u32::from);
        let pixels = frame.buffer.as_chunks().0;
        update(
            &mut screen,
            area,
            |old, index| if pixels[index][3] == 0 { old } else { pixels[index] },
        );
        pictures.push(screen.clone());
        delays.push(frame.delay);
        if frame.dispose == gif::DisposalMethod::Background {
            update(&mut screen, area, |_, _| [0; 4]);
        }
    }
    (pictures, delays, decoder.repeat())
}

/// What a viewer shows of an APNG, with each delay as a fraction, and the number of plays.
pub(crate) fn watch_apng(folder: &TempDir, name: &str) -> (Vec<Image>, Vec<(u16, u16)>, u32) {
    let file = BufReader::new(File::open(folder.path().join(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let animation = reader.info().animation_control.unwrap();
    let mut screen = Image::filled(reader.info().width, reader.info().height, [0; 4]).unwrap();
    let mut buffer = screen.clone().into_bytes();
    let (pictures, delays) = (0..animation.num_frames)
        .map(|_| {
            reader.next_frame(&mut buffer).unwrap();
            let frame = reader.info().frame_control.unwrap();
            assert_eq!(
                (frame.blend_op, frame.dispose_op),
                (png::BlendOp::Source, png::DisposeOp::None)
            );
            let area = [frame.x_offset, frame.y_offset, frame.width, frame.height];
            update(&mut screen, area, |_, index| buffer.as_chunks().0[index]);
            (screen.clone(), (frame.delay_num, frame.delay_den))
        })
        .unzip();
    (pictures, delays, animation.num_plays)
}

/// Sets each pixel of an area from its old value and its index in the area.
fn update(
    screen: &mut Image,
    [x, y, width, height]: [u32; 4],
    new: impl Fn([u8; 4], usize) -> [u8; 4],
) {
    for index in 0..width * height {
        let place = (y + index / width) * screen.width() + x + index % width;
        let pixel = &mut screen.pixels_mut()[place as usize];
        *pixel = new(*pixel, index as usize);
    }
}
