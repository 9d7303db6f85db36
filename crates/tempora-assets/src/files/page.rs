//! What stands in for the disk in a browser: the files that the page has fetched.
//!
//! A browser cannot wait for a download, and loading does not stop halfway. So the page fetches first.

use std::io;
use std::path::{Path, PathBuf};

use js_sys::wasm_bindgen::{JsCast, JsValue};
use js_sys::{Map, Reflect, Uint8Array};

use super::path::tidy;
use super::{Disk, FileSource, MemoryFiles};

impl FileSource for Disk {
    fn read(&mut self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
        let file = page_files().get(&JsValue::from_str(&tidy(path).to_string_lossy()));
        if file.is_undefined() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let bytes = file.dyn_into::<Uint8Array>();
        let bytes = bytes.map_err(|_| io::Error::other("the page did not give a Uint8Array"))?;
        if bytes.length() as usize > max_bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(bytes.to_vec())
    }

    fn list(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut names = MemoryFiles::new();
        for path in page_files().keys().into_iter().filter_map(|key| key.ok()?.as_string()) {
            names.insert(path, []);
        }
        names.list(folder)
    }
}

/// Bytes by path. A page that has set no such map has no files.
fn page_files() -> Map {
    let files = Reflect::get(&js_sys::global(), &JsValue::from_str("temporaFiles"));
    files.and_then(JsCast::dyn_into).unwrap_or_default()
}
