use base64::prelude::*;
use glam::{DVec3, Vec2, Vec3};
use microraster_import::model::Model;
use microraster_import::{Assets, Import};
use serde_json::{Value, json};

use crate::{Folder, assert_near, pack};

/// A unit square's corners in strip order, then the indices of its triangles, then of its fan.
fn buffer() -> Vec<u8> {
    let positions = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0].map(f32::to_le_bytes);
    [positions.as_flattened(), &[0, 1, 2, 2, 1, 3, 0, 1, 3, 2, 9, 9]].concat()
}

/// A square, with each of `changes` set at its JSON pointer.
pub fn square(changes: &[(&str, Value)]) -> String {
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer()));
    let mut file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 3}, "indices": 1, "material": 0}]}],
        "materials": [{}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
            {"bufferView": 1, "byteOffset": 6, "componentType": 5121, "count": 4, "type": "SCALAR"},
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48, "byteStride": 12}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
        "buffers": [{"byteLength": 60, "uri": uri}],
    });
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        file.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    file.to_string()
}

fn glb() -> Vec<u8> {
    let json = format!("{:1000}", square(&[("/buffers/0/uri", Value::Null)]));
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let chunks = [&length(json.len()), &b"JSON"[..], json.as_bytes(), &length(60), b"BIN\0", &buffer()].concat();
    [&b"glTF"[..], &length(2), &length(12 + chunks.len()), &chunks].concat()
}

fn read(changes: &[(&str, Value)]) -> Model {
    Folder::new().read("a.gltf", square(changes)).0
}

#[track_caller]
fn assert_faces_front(model: &Model, area: f64) {
    assert_near(model.area(), area);
    assert!(model.faces.iter().all(|face| model.area_normal(face).normalize() == DVec3::Z));
}

#[test]
fn buffers_may_be_embedded_in_a_glb_or_beside_the_file() {
    let folder = Folder::new();
    folder.write("my data.bin", buffer());
    assert_faces_front(&folder.read("a.gltf", square(&[("/buffers/0/uri", json!("My%20Data.bin"))])).0, 1.0);
    assert_faces_front(&folder.read("a.gltf", format!("\u{feff}{}", square(&[]))).0, 1.0);
    assert_faces_front(&folder.read("A.GLB", glb()).0, 1.0);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let (mode, indices) = ("/meshes/0/primitives/0/mode", "/meshes/0/primitives/0/indices");
    assert_faces_front(&read(&[(mode, json!(5)), (indices, Value::Null)]), 1.0);
    assert_faces_front(&read(&[(mode, json!(6)), (indices, json!(2))]), 1.0);
}

#[test]
fn instances_follow_their_parents_and_mirrored_ones_still_face_out() {
    let nodes = json!([
        {"children": [1, 2], "translation": [10, 0, 0], "rotation": [0, 0, 1, 0]},
        {"mesh": 0, "scale": [-2, 3, 1]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]},
        {"mesh": 0, "name": "not in the scene"},
    ]);
    let model = read(&[("/nodes", nodes)]);
    assert_faces_front(&model, 7.0);
    assert_eq!((model.bounds().min, model.bounds().max), (DVec3::new(9.0, -3.0, 0.0), DVec3::new(12.0, 0.0, 5.0)));
}

#[test]
fn normals_stay_square_to_a_stretched_surface() {
    let model = read(&[("/meshes/0/primitives/0/attributes/NORMAL", json!(0)), ("/nodes/0/scale", json!([-3, 4, 1]))]);
    let corner = model.faces[1].corners.iter().find(|corner| corner.uv == Vec2::ONE).unwrap();
    assert!(corner.normal.abs_diff_eq(Vec3::new(-0.8, 0.6, 0.0), 1e-6));
}

#[test]
fn a_sparse_accessor_replaces_elements() {
    let indices = json!({"bufferView": 1, "byteOffset": 5, "componentType": 5121});
    let sparse = json!({"count": 1, "indices": indices, "values": {"bufferView": 0}});
    let model = read(&[("/accessors/0/sparse", sparse)]);
    assert_eq!(model.positions(&model.faces[1]), [DVec3::Y, DVec3::X, DVec3::ZERO]);
}

#[test]
fn colours_go_from_linear_to_srgb() {
    let material = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.214041, 0, 1, 0.25]},
        "alphaMode": "BLEND", "doubleSided": true, "extensions": {"KHR_materials_unlit": {}},
    });
    let colors = json!({"bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3"});
    let mut file: Value = serde_json::from_str(&square(&[("/materials", json!([material]))])).unwrap();
    file["accessors"][2] = colors;
    file["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = json!(2);
    let model = Folder::new().read("a.gltf", file.to_string()).0;
    let material = &model.materials[0];
    assert!(material.color.abs_diff_eq(Vec3::new(0.5, 0.0, 1.0), 1e-5));
    assert_eq!((material.opacity, material.two_sided, material.unlit), (0.25, true, true));
    assert_eq!(model.faces[0].corners[0].color, [0, 13, 22]);
    assert_eq!(
        read(&[("/materials/0/pbrMetallicRoughness", json!({"baseColorFactor": [1, 1, 1, 0]}))]).materials[0].opacity,
        1.0
    );
}

#[test]
fn texture_transforms_samplers_and_masks_are_applied() {
    let folder = Folder::new();
    folder.image("a.png", 2, 1, |x, _| [x as u8, 0, 0, 255]);
    let transform = json!({"offset": [0.5, 4], "rotation": std::f64::consts::FRAC_PI_2, "scale": [2, 3]});
    let texture = json!({"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}}});
    let changes = [
        ("/materials", json!([{"pbrMetallicRoughness": texture, "alphaMode": "MASK", "alphaCutoff": 0.25}])),
        ("/textures", json!([{"source": 0, "sampler": 0}])),
        ("/samplers", json!([{"wrapS": 33648, "wrapT": 33071}])),
        ("/images", json!([{"uri": "a.png"}])),
    ];
    let model = folder.read("a.gltf", square(&changes)).0;
    // A quarter turn takes u to -v and v to u; mirroring across then halves u.
    for (corner, expected) in model.faces[0].corners.iter().zip([[0.25, 4.0], [0.25, 2.0], [1.75, 4.0]]) {
        assert!(corner.uv.abs_diff_eq(expected.into(), 1e-5), "{}", corner.uv);
    }
    let texture = model.materials[0].texture.as_ref().unwrap();
    assert_eq!(texture.image.pixels().map(|pixel| pixel[0]).collect::<Vec<_>>(), [0, 1, 1, 0]);
    assert_eq!((texture.clamp, texture.cutoff), ([false, true], 64));
}

#[test]
fn named_nodes_become_parts_with_their_pivots() {
    let nodes = json!([
        {"name": "Body", "mesh": 0, "children": [1], "translation": [1, 0, 0]},
        {"name": "Wheel.001", "children": [2], "translation": [2, 0, 4]},
        {"mesh": 0},
    ]);
    let path = Folder::new();
    let path = path.write("car.gltf", square(&[("/nodes", nodes)]));
    let assets = pack(Import::new(&path).scale(2.0));
    let parts: Vec<_> = assets.models()[0].parts.iter().map(|part| (part.module.as_str(), part.pivot)).collect();
    assert_eq!(parts, [("body", microraster::Vec3::int(2, 0, 0)), ("wheel_001", microraster::Vec3::int(6, 0, 8))]);
    assert!(pack(Import::new(&path).without_parts()).models()[0].parts.is_empty());
}

#[test]
fn bad_files_are_refused_with_their_place() {
    let folder = Folder::new();
    let faults = [
        ("/nodes/0/children", json!([0]), "node 0 is in a loop"),
        ("/nodes/0/mesh", json!(7), "mesh 7 is out of range"),
        ("/nodes/0/scale", json!([1e39, 1, 1]), "infinity"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "accessor 7 is out of range"),
        ("/meshes/0/primitives/0/mode", json!(1), "has no triangles"),
        ("/accessors/1/count", json!(12), "mesh 0: index 9 is out of range"),
        ("/accessors/1/count", json!(15), "accessor 1 lies outside buffer view 1"),
        ("/accessors/1/count", json!(3_000_000_000u64), "the limit is 5000000"),
        ("/accessors/0/count", json!(u64::MAX), "accessor 0 lies outside"),
        ("/accessors/0/type", json!("VEC2"), "accessor 0 has the wrong type"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "buffer view 0 lies outside its buffer"),
        ("/buffers/0/byteLength", json!(61), "it has 60 of its 61 bytes"),
        ("/buffers/0/uri", json!("lost.bin"), "`lost.bin` is missing"),
        (
            "/buffers/0/uri",
            json!(format!("data:;base64,{}", BASE64_STANDARD.encode([[255; 48], [0; 48]].concat()))),
            "NaN",
        ),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "uses Draco compression"),
    ];
    for (pointer, value, expected) in faults {
        folder.refuses("a.gltf", square(&[(pointer, value)]), expected);
    }
}

#[test]
fn a_glb_cut_short_anywhere_is_refused_and_no_changed_byte_panics() {
    let (folder, whole) = (Folder::new(), glb());
    for at in 0..whole.len() {
        folder.refuses("cut.glb", &whole[..at], "export it again");
        for byte in [0, b'0', b'9'] {
            let mut changed = whole.clone();
            changed[at] = byte;
            let _ = Assets::new().add(&Import::new(folder.write("changed.glb", changed)));
        }
    }
}
