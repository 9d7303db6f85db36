use std::path::Path;

use tempora_editor::model::{AssetKind, Library, NameError};

use crate::folder::{BLINK, Folder, RED, SHOW};

fn examined(mut library: Library) -> Library {
    library.refresh();
    while library.examine_next() {}
    library
}

#[test]
fn every_kind_of_asset_is_listed_with_a_thumbnail() {
    let folder = Folder::new();
    folder.write("blink.ron", BLINK);
    folder.write("show.ron", SHOW);
    folder.write(
        "z/cells.ron",
        r#"(version: 1, sheets: {"s": (file: "../strip.png", grid: (cell: (16, 16)))})"#,
    );
    folder.write(
        "z/dot.esanim",
        r#"{"type": "animation-clip", "frames": [{"texture": "../red.png"}]}"#,
    );
    let library = examined(Library::open(folder.root()).unwrap());
    for (name, kind, summary) in [
        ("red.png", AssetKind::Image, "16 × 16"),
        ("z/cells.ron", AssetKind::Sheet, "3 frames"),
        ("blink.ron", AssetKind::Clip, "3 frames"),
        ("z/dot.esanim", AssetKind::Clip, "1 frame"),
        ("show.ron", AssetKind::Scene, "3 entities"),
    ] {
        let asset = library.get(&folder.path(name)).unwrap();
        let contents = asset.contents().unwrap_or_else(|| panic!("{:?}", asset.error()));
        assert_eq!((asset.kind(), contents.summary.as_str()), (kind, summary));
        assert!(contents.thumbnail.as_ref().unwrap().pixels().contains(&RED), "{name}");
    }
}

#[test]
fn numbers_are_in_their_order_and_hidden_files_are_left_out() {
    let folder = Folder::new();
    for name in [
        "a/run_10.png",
        "a/run_2.png",
        "a/.run_3.png",
        "a/notes.txt",
        "a/target/b.png",
        ".git/c.png",
    ] {
        folder.write(name, "");
    }
    let library = Library::open(folder.root()).unwrap();
    let paths: Vec<_> = library.assets()[4..].iter().map(|asset| asset.path()).collect();
    assert_eq!(paths, [folder.path("a/run_2.png"), folder.path("a/run_10.png")]);
}

#[test]
fn a_broken_file_has_its_error_until_it_is_mended() {
    let folder = Folder::new();
    let path = folder.write("blink.ron", &BLINK.replace("strip#", "stirp#"));
    let library = examined(Library::open(folder.root()).unwrap());
    let error = library.get(&path).unwrap().error().unwrap().to_string();
    assert!(error.contains("blink.ron:4:") && error.contains("stirp"), "{error}");

    folder.write("blink.ron", BLINK);
    assert_eq!(examined(library).get(&path).unwrap().error(), None);
}

#[test]
fn a_file_is_mended_by_the_image_that_it_lacked() {
    let folder = Folder::new();
    let path = folder.write("blink.ron", &BLINK.replace("strip.png", "late.png"));
    let library = examined(Library::open(folder.root()).unwrap());
    assert!(library.get(&path).unwrap().error().is_some());
    std::fs::copy(folder.path("strip.png"), folder.path("late.png")).unwrap();
    assert_eq!(examined(library).get(&path).unwrap().error(), None);
}

#[test]
fn a_typed_name_stays_in_its_folder() {
    let path = |name| Library::path_for(Path::new("art"), name, "ron");
    assert_eq!(path(" walk.ron "), Ok("art/walk.ron".into()));
    assert_eq!(path("../walk"), Err(NameError::Character('/')));
    assert_eq!(path(".walk"), Err(NameError::Hidden));
    assert_eq!(path(" "), Err(NameError::Empty));
}
