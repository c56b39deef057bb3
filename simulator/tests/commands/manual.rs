//! The manual's Rust fragments, compiled as firmware. Doctests would need hidden lines, which a Markdown page shows.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::{Folder, SQUARE};

const DEPENDENCIES: &str = "[dependencies]\nembedded-hal = '1'\nembedded-hal-async = '1'\n\
    micromath = { version = '2', features = ['quaternion'] }";

/// Each fragment, under a name that gives its page and its number there.
fn snippets() -> Vec<(String, String)> {
    let mut snippets = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("docs")).unwrap() {
        let path = entry.unwrap().path();
        let Some(page) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".md") else { continue };
        // The tutorial's whole programs are the library's doctests.
        let fence = if page == "tutorial" { "```rust,ignore" } else { "```rust" };
        for (number, rest) in fs::read_to_string(&path).unwrap().split(fence).enumerate().skip(1) {
            let code = rest.split_once('\n').unwrap().1.split_once("```").unwrap().0;
            snippets.push((format!("{}_{number}", page.replace('-', "_")), code.to_owned()));
        }
    }
    snippets
}

#[test]
fn every_snippet_in_the_manual_compiles() {
    let (context, function) = include_str!("manual-context.rs").split_once("async fn snippet").unwrap();
    let (mut firmware, mut build_script, mut includes) = (context.to_owned(), String::new(), BTreeSet::new());
    let snippets = snippets();
    assert!(snippets.iter().any(|(name, _)| name == "features_1"));
    for (name, code) in &snippets {
        if code.contains("microraster_import") {
            build_script += &format!("#[allow(unused)] fn {name}() -> impl Sized {{\n{code}}}\n");
        } else {
            // `include!` gives items only outside a function, and firmware has only one entry.
            let (outer, inner): (Vec<_>, Vec<_>) = code.lines().partition(|line| line.starts_with("include!"));
            includes.extend(outer);
            let body = inner.join("\n").replace("#[entry]", "");
            firmware += &format!("async fn {name}{}", function.replace("SNIPPET", &format!("{{\n{body}\n}}")));
        }
    }
    firmware.extend(includes);

    let folder = Folder::new();
    folder.run("new manual");
    folder.write("manual/src/snippets.rs", &firmware);
    folder.write("manual/car.obj", &format!("o body\n{SQUARE}o wheel\nf 3 2 1\n"));
    folder.edit("manual/src/main.rs", "mod scene;", "mod scene;\nmod snippets;");
    folder.edit("manual/Cargo.toml", "[dependencies]", DEPENDENCIES);
    folder.edit("manual/build.rs", "Import::new(", "Import::new(\"car.obj\").build()?;\nImport::new(");
    folder.edit("manual/build.rs", "fn main()", &format!("{build_script}fn main()"));
    folder.run("flash manual --uf2 manual.uf2");
}
