use core::f64::consts::PI;
use std::collections::BTreeMap;
use std::vec::Vec;

use super::*;
use crate::mesh::{Cone, Geometry};
use crate::{fx, mesh};

static BOX: Mesh = mesh!(Shape::cuboid(Vec3::int(1, 2, 300)));
static SPHERE: Mesh = mesh!(Shape::sphere(fx(2.0), 48, 25));
static TORUS: Mesh = mesh!(Shape::torus(fx(2.0), fx(0.5), 41, 40));
static CYLINDER: Mesh = mesh!(Shape::cylinder(fx(0.01), fx(0.03), 70));
static CONE: Mesh = mesh!(Shape::cone(fx(1.0), fx(3.0), 70).at(Vec3::int(5, 0, -1)));
static PLANE: Mesh = mesh!(Shape::plane(fx(4.0), fx(2.0), 9, 20).tiled(3, 200));
static CLOSED: [&Mesh; 6] = [&CUBE, &BOX, &SPHERE, &TORUS, &CYLINDER, &CONE];

struct Face {
    corners: [[i16; 3]; 3],
    normals: [Normal; 4],
    uvs: [[f64; 2]; 3],
    edges: u8,
    material: u16,
    cone: Option<Cone>,
}

fn faces(mesh: &Mesh<'_>) -> Vec<Face> {
    let mut faces = Vec::new();
    mesh.meshlets(0, &mut |meshlet| {
        let data = meshlet.data();
        for (triangle, &normal) in data.triangles.iter().zip(data.face_normals) {
            let at = triangle.corners.map(usize::from);
            faces.push(Face {
                corners: at.map(|at| data.positions[at]),
                normals: [normal, data.normals[at[0]], data.normals[at[1]], data.normals[at[2]]],
                uvs: at.map(|at| data.uvs[at].map(|part| f64::from(part) / f64::from(1 << data.uv_fraction_bits))),
                edges: triangle.edges,
                material: data.material,
                cone: data.cone,
            });
        }
    });
    faces
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn direction(normal: Normal) -> [f64; 3] {
    let parts = normal.parts().map(f64::from);
    parts.map(|part| part / dot(parts, parts).sqrt())
}

impl Face {
    /// The normal times twice the area.
    fn cross(&self) -> [f64; 3] {
        let [p, q] = [1, 2].map(|to| [0, 1, 2].map(|i| f64::from(self.corners[to][i]) - f64::from(self.corners[0][i])));
        [p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]]
    }

    fn cosine(&self, normal: Normal) -> f64 {
        dot(self.cross(), direction(normal)) / dot(self.cross(), self.cross()).sqrt()
    }
}

/// For each edge: the triangles beside it, and how many draw it in the wireframe and as a crease.
fn edges(mesh: &Mesh<'_>) -> Vec<[u8; 3]> {
    let mut edges = BTreeMap::<_, [u8; 3]>::new();
    for face in faces(mesh) {
        for side in 0..3 {
            let (from, to) = (face.corners[side], face.corners[(side + 1) % 3]);
            let counts = edges.entry((from.min(to), from.max(to))).or_default();
            *counts = [counts[0] + 1, counts[1] + (face.edges >> side & 1), counts[2] + (face.edges >> (side + 3) & 1)];
        }
    }
    edges.into_values().collect()
}

#[test]
fn solids_face_outwards_and_have_their_volumes() {
    for (mesh, exact) in CLOSED.iter().zip([8.0, 600.0, PI * 32.0 / 3.0, PI * PI, PI * 3e-6, PI]) {
        let steps: f64 = faces(mesh).iter().map(|face| dot(face.corners[0].map(f64::from), face.cross()) / 6.0).sum();
        let volume = steps * 8f64.powi(mesh.grid().step_log2.into());
        assert!((volume / exact - 1.0).abs() < 0.01, "{volume} for {exact}");
    }
}

#[test]
fn solids_are_closed_and_each_edge_is_drawn_once() {
    for (mesh, creases) in CLOSED.iter().zip([12, 12, 0, 0, 140, 70]) {
        let edges = edges(mesh);
        assert!(edges.iter().all(|counts| counts[..2] == [2, 1]));
        assert_eq!(edges.iter().map(|counts| u32::from(counts[2])).sum::<u32>(), creases);
    }
}

#[test]
fn the_rim_of_a_sheet_is_its_crease() {
    for mesh in [&PLANE, &SQUARE] {
        assert!(edges(mesh).iter().all(|counts| matches!(counts, [2, 1, 0] | [1, 1, 1])));
    }
}

#[test]
fn normals_and_cones_agree_with_the_faces() {
    for face in CLOSED.iter().chain([&&PLANE, &&SQUARE]).flat_map(|mesh| faces(mesh)) {
        assert!(face.cosine(face.normals[0]) > 0.9999);
        assert!(face.normals.iter().all(|&normal| face.cosine(normal) > 0.98));
        if let Some(cone) = face.cone {
            assert!(face.cosine(cone.axis) >= (1.0 - (f64::from(cone.spread) / 256.0).powi(2)).sqrt());
        }
    }
    assert!(faces(&SPHERE).iter().all(|face| face.cone.is_some()));
}

#[test]
fn textures_are_never_mirrored() {
    for face in CLOSED.iter().chain([&&PLANE, &&SQUARE]).flat_map(|mesh| faces(mesh)) {
        let [a, b, c] = face.uvs;
        // With v downwards, counter-clockwise is negative.
        assert!((b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0]));
    }
    assert_eq!(faces(&PLANE).last().unwrap().uvs[2], [3.0, 200.0]);
    let first = &faces(&SQUARE)[0];
    assert_eq!((first.corners[1], first.uvs[1]), ([-16_384, 16_384, 0], [0.0, 0.0]));
}

#[test]
fn a_cubes_materials_go_by_axis() {
    for face in faces(&CUBE) {
        let outward = if face.material % 2 == 0 { 511 } else { -511 };
        assert_eq!(face.normals[0].parts()[usize::from(face.material / 2)], outward);
    }
}

#[test]
fn a_surface_whose_last_column_repeats_the_first_is_closed_there() {
    const fn ring(y: i32) -> [SurfacePoint; 4] {
        const fn point(x: i32, y: i32, z: i32) -> SurfacePoint {
            SurfacePoint { position: Vec3::int(x, y, z), normal: Normal::new(Vec3::int(x, 0, z)) }
        }
        [point(0, y, -1), point(-1, y, 1), point(1, y, 1), point(0, y, -1)]
    }
    let edges = edges(&mesh!(Shape::surface(&[ring(1), ring(0)])));
    assert_eq!(edges.iter().filter(|&&counts| counts == [1, 1, 1]).count(), 6);
    assert_eq!(edges.iter().filter(|&&counts| counts == [2, 1, 0]).count(), 6);
}

#[test]
fn every_whole_cell_can_be_drawn_as_one_face() {
    let pairs = |mesh: &Mesh<'_>| {
        let mut sum = [0; 2];
        mesh.meshlets(0, &mut |meshlet| sum = [0, 1].map(|kind| sum[kind] + usize::from(meshlet.pairs[kind])));
        sum
    };
    assert_eq!(pairs(&CUBE), [6; 2]);
    assert_eq!(pairs(&PLANE), [9 * 20; 2]);
    assert_eq!(pairs(&SPHERE)[0], 48 * (25 - 2));
}
