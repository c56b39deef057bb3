//! `cargo bench -p microraster-import`: the time and the heap that it takes to read, simplify and pack large models.

use std::f64::consts::TAU;
use std::fmt::Write;

use cpu_time::ProcessTime;
use microraster_import::{Assets, Import};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const BUDGET: usize = 3000;

type Mesh = (Vec<[f32; 3]>, Vec<[u32; 3]>);

/// A ring with bumps of several sizes, so that no part of it is free to simplify.
fn ring(triangles: u32) -> Mesh {
    let (round, across) = (5 * (triangles / 10).isqrt(), (triangles / 10).isqrt());
    let position = |at: u32| {
        let (a, b) =
            (TAU * f64::from(at / across) / f64::from(round), TAU * f64::from(at % across) / f64::from(across));
        let tube = 0.4 + 0.05 * (9.0 * a).sin() * (5.0 * b).cos() + 0.004 * (67.0 * a + 23.0 * b).sin();
        let reach = 1.0 + tube * b.cos();
        [reach * a.sin(), tube * b.sin(), reach * a.cos()].map(|value| value as f32)
    };
    let quad = |at: u32| {
        let corner = |da, db| (at / across + da) % round * across + (at + db) % across;
        [[corner(0, 0), corner(1, 0), corner(1, 1)], [corner(0, 0), corner(1, 1), corner(0, 1)]]
    };
    ((0..round * across).map(position).collect(), (0..round * across).flat_map(quad).collect())
}

fn obj((points, faces): &Mesh) -> Vec<u8> {
    let mut text = String::new();
    points.iter().for_each(|[x, y, z]| writeln!(text, "v {x:.6} {y:.6} {z:.6}").unwrap());
    faces.iter().for_each(|[a, b, c]| writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1).unwrap());
    text.into()
}

fn stl((points, faces): &Mesh) -> Vec<u8> {
    let mut bytes = [&[0; 80][..], &(faces.len() as u32).to_le_bytes()].concat();
    for face in faces {
        let corners = face.map(|at| points[at as usize].map(f32::to_le_bytes));
        bytes.extend([&[0; 12], corners.as_flattened().as_flattened(), &[0; 2]].concat());
    }
    bytes
}

fn glb((points, faces): &Mesh) -> Vec<u8> {
    let positions = points.as_flattened().iter().flat_map(|value| value.to_le_bytes());
    let data: Vec<_> = positions.chain(faces.as_flattened().iter().flat_map(|index| index.to_le_bytes())).collect();
    let json = serde_json::json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": points.len()},
            {"bufferView": 0, "componentType": 5125, "type": "SCALAR", "count": 3 * faces.len(), "byteOffset": 12 * points.len()},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": data.len()}],
        "buffers": [{"byteLength": data.len()}],
    });
    let (json, word) = (format!("{:1024}", json.to_string()), |value: usize| (value as u32).to_le_bytes());
    let chunks = [&word(json.len()), &b"JSON"[..], json.as_bytes(), &word(data.len()), b"BIN\0", &data].concat();
    [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    println!("| file | triangles | kept | CPU seconds | peak heap, MB |\n| --- | --- | --- | --- | --- |");
    let formats = [("obj", obj as fn(&Mesh) -> Vec<u8>), ("glb", glb), ("stl", stl)];
    for ((extension, write), budget) in
        formats.map(|format| (format, BUDGET)).into_iter().chain([(formats[1], usize::MAX)])
    {
        for triangles in [100_000, 1_000_000] {
            let path = folder.path().join("ring").with_extension(extension);
            std::fs::write(&path, write(&ring(triangles)))?;
            HEAP.reset_peak_usage();
            let (start, mut assets) = (ProcessTime::now(), Assets::new());
            assets.add(&Import::new(path).triangles(budget))?;
            let (model, seconds, heap) = (&assets.models()[0], start.elapsed().as_secs_f64(), HEAP.peak_usage_as_mb());
            println!(
                "| {extension} | {} | {} | {seconds:.2} | {heap:.0} |",
                model.triangles_read,
                model.triangle_count()
            );
        }
    }
    Ok(())
}
