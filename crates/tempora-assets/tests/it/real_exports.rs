//! Real tools' exports. They belong to other people, so they are kept beside the repository.

use std::path::PathBuf;

use tempora_assets::{ImportedSheet, load_sheet};

use crate::support::{assert_pictures, pictures};

fn sample(name: &str) -> ImportedSheet {
    let path: PathBuf =
        [env!("CARGO_MANIFEST_DIR"), "../../../shared/sheets", name].iter().collect();
    load_sheet(path).unwrap()
}

#[test]
#[ignore = "needs the sample sheets in ../shared/sheets"]
fn one_atlas_exported_in_three_formats_gives_the_same_frames() {
    let json = sample("korge/atlas-test.json");
    assert_eq!(json.frames.len(), 7);
    for other in ["korge/atlas-test.xml", "korge/atlas-test-spine.atlas.txt"].map(sample) {
        assert_pictures(&other, &pictures(&json));
        assert_eq!(other.clips, json.clips);
    }
}

#[test]
#[ignore = "needs the sample sheets in ../shared/sheets"]
fn an_aseprite_document_gives_the_same_frames_as_its_export() {
    let (document, export) = (sample("peachy/man.aseprite"), sample("peachy/man.json"));
    assert_eq!(export.frames.len(), 12);
    assert_pictures(&document, &pictures(&export));
    assert_eq!(document.clips, export.clips);
    let timing = |sheet: &ImportedSheet| -> Vec<_> {
        sheet.frames.iter().map(|f| (f.name.clone(), f.duration)).collect()
    };
    assert_eq!(timing(&document), timing(&export));
}
