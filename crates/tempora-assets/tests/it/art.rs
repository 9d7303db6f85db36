//! The project's own art.

use std::path::PathBuf;

use tempora_assets::{Format, load_image, load_sheet};
use tempora_core::Plays;
use tempora_sprite::Sheets;
use tempora_state::Clips;

fn asset(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../assets", name].iter().collect()
}

#[test]
fn the_atlas_installs_with_its_clips_and_markers() {
    let sheet = load_sheet(asset("sprites.json")).unwrap();
    assert_eq!((sheet.format, sheet.pages.len()), (Format::AsepriteJson, 1));
    assert_eq!(sheet.warnings, []);

    let (mut sheets, mut clips) = (Sheets::new(), Clips::new());
    let art = sheet.install(&mut sheets, &mut clips, "").unwrap();
    let def = |name| clips.get(art.clip(name).unwrap()).unwrap().def();
    let marked = |clip, marker: &str| -> Vec<usize> {
        let frames = def(clip).frames.iter().enumerate();
        frames.filter(|(_, frame)| frame.markers == [marker]).map(|(index, _)| index).collect()
    };
    assert_eq!(marked("walk", "step"), [0, 4]);
    assert_eq!(marked("jump", "step"), [5]);
    assert_eq!(marked("attack", "hit"), [2]);
    assert_eq!((def("idle").plays, def("attack").plays), (Plays::Forever, Plays::ONCE));
    assert_eq!(def("glow").frames[0].frame, art.frame("glow").unwrap());
}

#[test]
fn parallax_layers_are_no_rougher_at_their_seam_than_inside() {
    for name in ["sky", "clouds", "mountains", "hills", "grass"] {
        let image = load_image(asset(&format!("parallax/{name}.png"))).unwrap();
        let changes = |x: u32| {
            let next = (x + 1) % image.width();
            (0..image.height()).filter(|&y| image.pixel(x, y) != image.pixel(next, y)).count()
        };
        let roughest = (0..image.width() - 1).map(changes).max().unwrap();
        assert!(changes(image.width() - 1) <= roughest, "{name}");
    }
}
