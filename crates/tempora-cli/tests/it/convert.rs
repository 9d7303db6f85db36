use std::fs;

use tempfile::TempDir;

use crate::art::*;
use crate::inspect::{column, report};
use crate::{failure, run, stdout};

/// A workshop that also has `doc.aseprite`, whose pixels are in no PNG.
fn workshop_with_document() -> TempDir {
    let folder = workshop();
    let document = format!("{ROOT}/crates/tempora-assets/tests/fixtures/aseprite/layered.aseprite");
    fs::copy(document, folder.path().join("doc.aseprite")).unwrap();
    folder
}

fn drawing(folder: &TempDir, source: &str) -> Vec<u8> {
    stdout(&mut run(folder, &format!("render {source} -o drawing.apng --fps 10")));
    bytes(folder, "drawing.apng")
}

#[test]
fn the_result_loads_and_draws_the_same() {
    let folder = workshop_with_document();
    for (source, options, result) in [
        ("lamp.json", "", "lamp.ron"),
        ("lamp.png --grid 4", "-o far/away/cells.ron", "far/away/cells.ron"),
        ("fly/", "", "fly.ron"),
        ("doc.aseprite", "", "doc.ron"),
    ] {
        let said = stdout(&mut run(&folder, &format!("convert {source} {options}")));
        assert!(said.ends_with(&format!("Saved {result}.\n")), "{said}");
        assert!(drawing(&folder, source) == drawing(&folder, result), "{source}");
        let [before, after] = [source, result].map(|file| report(&folder, file));
        assert_eq!(before["clips"], after["clips"]);
        assert_eq!(column(&before["frames"], "crc32"), column(&after["frames"], "crc32"));
    }
}

#[test]
fn the_current_folder_is_saved_beside_itself() {
    let folder = workshop();
    stdout(&mut run(folder.path().join("fly"), "convert ."));
    assert_eq!(report(&folder, "fly.ron")["clips"][0]["name"], "wing");
}

#[test]
fn nothing_is_replaced_without_force() {
    for taken in ["doc.ron", "doc.page0.png"] {
        let folder = workshop_with_document();
        write(&folder, taken, "mine");
        let before = listing(&folder);
        let complaint = failure(&mut run(&folder, "convert doc.aseprite"), 1);
        assert!(complaint.contains(taken) && complaint.contains("--force"), "{complaint}");
        assert_eq!((listing(&folder), bytes(&folder, taken)), (before, b"mine".into()));

        stdout(&mut run(&folder, "convert doc.aseprite --force"));
        stdout(&mut run(&folder, "check doc.ron"));
    }
}

#[test]
fn what_cannot_be_converted_changes_nothing() {
    let folder = workshop();
    write(&folder, "atlas.ron", LAMP);
    write(&folder, "blind.json", &LAMP.replace("lamp.png", "absent.png"));
    let before = listing(&folder);
    for (arguments, code, cause) in [
        ("slide.ron -o copy.ron", 1, "RON already"),
        ("atlas.ron --force", 1, "one of the files being read"),
        ("blind.json", 1, "absent.png"),
        ("lamp.json -o lamp.xml", 2, ".ron"),
    ] {
        let complaint = failure(&mut run(&folder, &format!("convert {arguments}")), code);
        assert!(complaint.contains(cause), "{complaint}");
    }
    assert_eq!((listing(&folder), bytes(&folder, "atlas.ron")), (before, LAMP.into()));
}
