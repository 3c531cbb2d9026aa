//! `bindgen MODULE FOLDER` writes `core.js` and `core_bg.wasm` for `scripts/package-web`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("give the module, then a folder".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen.no_modules(true)?.input_path(module).out_name("core").remove_name_section(true).generate(folder)?)
}
