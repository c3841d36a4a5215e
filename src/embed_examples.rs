//! Build script: lists the bundled problems and solutions, so that `judge init --examples` can write them.

use std::path::Path;
use std::{env, fs, io};

fn list(folder: &Path, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.ends_with(".history") {
            continue;
        }
        if path.is_dir() {
            list(&path, files)?;
        } else {
            files.push(path.to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for folder in ["problems", "solutions"] {
        println!("cargo::rerun-if-changed={folder}");
        list(Path::new(folder), &mut files)?;
    }
    files.sort();

    let mut rows = String::new();
    for file in &files {
        let content = format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {file:?}))");
        rows += &format!("({file:?}, {content}),\n");
    }

    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo did not set OUT_DIR"))?;
    fs::write(Path::new(&out).join("examples.rs"), format!("&[\n{rows}]"))
}
