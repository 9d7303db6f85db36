//! Writes a WebAssembly program and its JavaScript glue into a folder.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let args = Vec::from_iter(std::env::args_os().skip(1));
    let [program, folder] = &args[..] else {
        return Err("usage: tempora-bindgen PROGRAM.wasm FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(program).web(true)?.omit_default_module_path(false);
    Ok(bindgen.remove_name_section(true).generate(folder)?)
}
