//! `new`, and projects outside the checkout.

use std::fs;
use std::io::Cursor;
use std::process::Command;

use image::{ImageFormat, RgbImage};
use serde_json::json;

use crate::{FIRMWARE_TARGET, Folder};

/// The template's scene, as a scene file.
const SCENE: &str = r##"size = [320, 240]
background = "#000018"
camera = { fov_y = 40, near = 1, far = 10, eye = [0, 1, 3], target = [0, 0, 0] }
light = { direction = [0, 0, -1], ambient = 0.25, diffuse = 0.75 }
object = [{ model = "app/tent.glb", shading = "gouraud", fit = 2, spin = [0, 1, 0] }]
"##;

/// A tent of two triangles, with a checked texture inside the file.
fn tent() -> Vec<u8> {
    let positions = [[-1, 0, 0], [0, 0, 1], [0, 2, 0], [0, 0, 1], [1, 0, 0], [0, 2, 0]];
    let uvs = [[0, 1], [1, 1], [0, 0], [0, 1], [1, 1], [1, 0]];
    let numbers = [positions.as_flattened(), uvs.as_flattened()].concat();
    let mut data =
        Cursor::new(Vec::from_iter(numbers.into_iter().flat_map(|number: i8| f32::from(number).to_le_bytes())));
    data.set_position(120);
    let checks = RgbImage::from_fn(4, 4, |x, y| if (x + y) % 2 == 0 { [255, 0, 0] } else { [0, 255, 0] }.into());
    checks.write_to(&mut data, ImageFormat::Png).unwrap();
    let data = data.into_inner();
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 2, "mimeType": "image/png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-1, 0, 0], "max": [1, 2, 1] },
            { "bufferView": 1, "componentType": 5126, "count": 6, "type": "VEC2" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 72 },
            { "buffer": 0, "byteOffset": 72, "byteLength": 48 },
            { "buffer": 0, "byteOffset": 120, "byteLength": data.len() - 120 },
        ],
        "buffers": [{ "byteLength": data.len() }],
    });
    let chunk = |kind: &[u8], mut bytes: Vec<u8>, padding: u8| {
        bytes.resize(bytes.len().next_multiple_of(4), padding);
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let chunks = [chunk(b"JSON", document.to_string().into(), b' '), chunk(b"BIN\0", data, 0)].concat();
    [&b"glTF\x02\0\0\0"[..], &(chunks.len() as u32 + 12).to_le_bytes(), &chunks].concat()
}

#[test]
fn a_new_project_draws_a_glb_from_its_build_script() {
    let folder = Folder::new();
    folder.run("new app");
    folder.fails("new app", "already exists");
    fs::write(folder.0.path().join("app/tent.glb"), tent()).unwrap();
    folder.edit("app/build.rs", "model.obj", "tent.glb");
    // A scene file rounds any other direction to a unit vector, which can change a shade.
    folder.edit("app/src/scene.rs", "Vec3::int(1, -1, -2)", "Vec3::int(0, 0, -1)");

    folder.run("flash app --uf2 app.uf2");
    folder.run("emulate app.uf2 --out panel.png");
    folder.write("scene.toml", SCENE);
    let shown = folder.picture("panel.png");
    assert!(shown == folder.render("scene.toml"));
    assert!(shown.pixels().filter(|pixel| pixel[0] > 0 && pixel[1] == 0).count() > 2000, "the texture is missing");

    let mut check = Command::new("cargo");
    check.args(["check", "--quiet", "--target-dir", FIRMWARE_TARGET]).current_dir(folder.0.path().join("app"));
    let desktop = check.output().unwrap();
    assert!(desktop.status.success() && desktop.stderr.is_empty(), "{}", String::from_utf8_lossy(&desktop.stderr));
}

#[test]
fn a_new_project_runs_on_the_oled() {
    let folder = Folder::new();
    folder.run("new oled --board pico-ssd1306");
    folder.run("emulate oled --frame 2 --out panel.png");
    let shown = folder.picture("panel.png");
    assert_eq!(shown.dimensions(), (128, 64));
    assert!((200..2000).contains(&shown.pixels().filter(|pixel| pixel[0] > 0).count()));
}

#[test]
fn a_new_project_has_the_boards_compiler_settings() {
    let flags = |config: &'static str| config.lines().find(|line| line.starts_with("rustflags"));
    assert_eq!(flags(include_str!("../../template/config.toml")), flags(include_str!("../../../.cargo/config.toml")));
    let profile = |manifest: &'static str| manifest.split_once("[profile.release]").unwrap().1;
    assert_eq!(
        profile(include_str!("../../template/Cargo.toml.in")),
        profile(include_str!("../../../boards/Cargo.toml"))
    );
}
