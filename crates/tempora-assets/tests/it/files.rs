//! The disk, and the record of what a load depended on.

use std::fs;
use std::path::PathBuf;

use tempora_assets::{Disk, Loader, MemoryFiles, load_image, load_sheet, save_png};

use crate::support::*;

fn paths<const N: usize>(names: [&str; N]) -> std::collections::BTreeSet<PathBuf> {
    names.map(PathBuf::from).into()
}

#[test]
fn a_sheet_and_a_folder_load_from_disk() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("héro.JSON"), HASH).unwrap();
    save_png(&page(), folder.path().join("PAGE.png")).unwrap();

    assert_pictures(&load_sheet(folder.path().join("héro.JSON")).unwrap(), &atlas_frames());
    assert_eq!(load_image(folder.path().join("PAGE.png")).unwrap(), page());
    let mut loader = Loader::new(Disk);
    assert_pictures(&loader.sheet(folder.path()).unwrap(), &[page()]);
    assert!(loader.take_files_read().contains(folder.path()));
}

#[test]
#[cfg(unix)]
fn saving_a_png_replaces_a_file_whole_but_writes_into_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let [file, second_name, pipe] = ["a.png", "b.png", "pipe"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    fs::hard_link(&file, &second_name).unwrap();
    save_png(&page(), &file).unwrap();
    assert_eq!(load_image(&file).unwrap(), page());
    assert_eq!(fs::read(&second_name).unwrap(), b"old", "the old file was written over");

    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        move || fs::read(pipe).unwrap()
    });
    save_png(&page(), &pipe).unwrap();
    assert_eq!(reader.join().unwrap(), fs::read(&file).unwrap());
}

#[test]
fn a_failed_save_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let error = save_png(&page(), folder.path().join("no/such.png")).unwrap_err();
    assert!(error.to_string().contains("such.png: it cannot be written"), "{error}");
}

#[test]
fn every_file_of_a_load_is_recorded_once() {
    let mut loader = Loader::new(files().with("pixi-0.json", PIXI_0));
    loader.sheet("pixi-0.json").unwrap();
    assert_eq!(
        loader.take_files_read(),
        paths(["pixi-0.json", "pixi-1.json", "page.png", "second.png"])
    );
    assert_eq!(loader.take_files_read(), paths([]));
}

#[test]
fn missing_and_broken_files_are_recorded_so_that_their_repair_is_noticed() {
    let mut loader = Loader::new(MemoryFiles::new().with("a.json", HASH));
    loader.sheet("a.json").unwrap();
    assert_eq!(loader.take_files_read(), paths(["a.json", "page.png", "a.png"]));

    loader.source_mut().insert("page.png", "");
    loader.sheet("a.json").unwrap_err();
    assert_eq!(loader.take_files_read(), paths(["a.json", "page.png"]));
}

#[test]
#[cfg(unix)]
fn a_link_back_to_a_folder_is_followed_once() {
    let folder = tempfile::tempdir().unwrap();
    save_png(&page(), folder.path().join("a.png")).unwrap();
    std::os::unix::fs::symlink(".", folder.path().join("again")).unwrap();
    assert_eq!(load_sheet(folder.path()).unwrap().frames.len(), 1);
}

#[test]
#[cfg(unix)]
fn only_regular_files_are_opened() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.json");
    let _socket = std::os::unix::net::UnixListener::bind(&path).unwrap();
    assert_eq!(
        load_sheet(path).unwrap_err().message(),
        "it cannot be read: it is not a regular file"
    );
}
