use std::process::Command;

use microraster_import::{Assets, Import};
use serde_json::json;

use crate::{CUBE, Folder, gltf, pack, sphere};

#[test]
fn the_same_model_gives_the_same_source_in_any_folder() {
    let source = || pack(Import::new(Folder::new().write("ball.obj", sphere(20))).triangles(900).levels(2)).to_rust();
    assert_eq!(source(), source());
}

#[test]
fn modules_get_plain_distinct_names() {
    let (folder, mut assets) = (Folder::new(), Assets::new());
    for name in ["Sports Car", "sportsCar", "box", "3d", "車", "microraster"] {
        assets.add(&Import::new(folder.write(&format!("{name}.obj"), CUBE))).unwrap();
    }
    let names: Vec<_> = assets.models().iter().map(|model| &model.module).collect();
    assert_eq!(names, ["sports_car", "sports_car_2", "model_box", "model_3d", "model", "model_microraster"]);
}

/// A crate of the user's own, with a model whose every name tries to be code.
#[test]
fn a_build_script_makes_source_that_compiles_and_follows_the_model() {
    const NAME: &str = "\"); compile_error!(\"*/ }\n compile_error!(\"\"); \\ \u{202e}";
    const MAIN: &str = r#"#![deny(warnings)]
        include!(concat!(env!("OUT_DIR"), "/car.rs"));
        fn main() {
            let parts = car::PARTS.map(|(name, mesh, _)| (name, mesh.triangle_count()));
            print!("{} {} {:?} {parts:?}", car::MESH.triangle_count(), car::MATERIALS.len(), car::parts::part_self::PIVOT.x.round());
        }"#;
    let (folder, here) = (Folder::new(), env!("CARGO_MANIFEST_DIR"));
    let manifest = format!(
        "package = {{ name = 'outside', edition = '2024' }}\nworkspace = {{}}\nprofile.dev.debug = false
         dependencies.microraster.path = '{here}/..'\nbuild-dependencies.microraster-import.path = '{here}'"
    );
    folder.write("Cargo.toml", manifest);
    folder.write("build.rs", r#"fn main() { microraster_import::Import::new("car.gltf").levels(2).build().unwrap() }"#);
    folder.write("src/main.rs", MAIN);
    folder.image("paint.png", 2, 2, |x, y| [255 * (x ^ y) as u8, 0, 0, 255]);
    let run_with_wheel_at = |x: i32| {
        let changes = [
            (
                "/nodes",
                json!([{"name": NAME, "mesh": 0, "children": [1]}, {"name": "self", "mesh": 0, "translation": [x, 0, 0]}]),
            ),
            ("/materials", json!([{"name": NAME, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])),
            ("/textures", json!([{"source": 0, "sampler": 0}])),
            ("/samplers", json!([{"wrapS": 33071}])),
            ("/images", json!([{"uri": "paint.png"}])),
        ];
        folder.write("car.gltf", gltf::square(&changes));
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--offline", "--target-dir", concat!(env!("CARGO_TARGET_TMPDIR"), "/outside")]);
        let output = cargo.current_dir(folder.0.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(String::from_utf8_lossy(&output.stdout), format!("4 1 {x} [({NAME:?}, 2), (\"self\", 2)]"));
    };
    run_with_wheel_at(3);
    run_with_wheel_at(5);
}
