use std::collections::HashMap;

use glam::DVec3;
use microraster::mesh::{Geometry, MeshletData, Normal};
use microraster_import::{Assets, Import, Shading};

use crate::{CUBE, Folder, each_meshlet, pack, sphere};

fn corners(meshlet: &MeshletData) -> Vec<[[i16; 3]; 3]> {
    meshlet.triangles.iter().map(|triangle| triangle.corners.map(|at| meshlet.positions[usize::from(at)])).collect()
}

fn point(position: [i16; 3]) -> DVec3 {
    position.map(f64::from).into()
}

fn direction(normal: Normal) -> DVec3 {
    DVec3::from(normal.to_vec3().to_bits().map(f64::from)).normalize()
}

#[test]
fn a_packed_sphere_is_closed_faces_out_and_is_where_it_was() {
    let folder = Folder::new();
    let assets = pack(Import::new(folder.write("a.obj", sphere(24))).scale(300.0));
    let step = assets.load(|loaded| f64::from(loaded.meshes[0].grid().step_log2).exp2());
    let mut edges = HashMap::new();
    each_meshlet(&assets, u32::MAX, |meshlet| {
        assert!(meshlet.positions.is_sorted());
        for (position, normal) in meshlet.positions.iter().zip(meshlet.normals) {
            assert!((point(*position).length() * step - 300.0).abs() < step);
            assert!(direction(*normal).dot(point(*position).normalize()) > 0.99);
        }
        for ([a, b, c], triangle) in corners(meshlet).into_iter().zip(meshlet.triangles) {
            assert!((point(b) - point(a)).cross(point(c) - point(a)).dot(point(a)) > 0.0);
            for (side, edge) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
                assert_eq!(edges.insert(edge, triangle.edges >> side & 1), None);
            }
        }
    });
    assert_eq!(edges.len(), 3 * 4 * 24 * 23);
    assert!(edges.iter().all(|((a, b), drawn)| drawn + edges[&(*b, *a)] == 1), "each edge is drawn by one triangle");
}

#[test]
fn every_cone_holds_its_triangles_and_most_meshlets_have_one() {
    let (folder, mut with, mut without) = (Folder::new(), 0, 0);
    each_meshlet(&pack(Import::new(folder.write("a.obj", sphere(24)))), u32::MAX, |meshlet| {
        let Some(cone) = meshlet.cone else { return without += 1 };
        with += 1;
        for [a, b, c] in corners(meshlet).into_iter().map(|corners| corners.map(point)) {
            let angle = (b - a).cross(c - a).angle_between(direction(cone.axis));
            assert!(angle <= (f64::from(cone.spread) / 256.0).asin() + 1e-9);
        }
    });
    assert!(with > 10 * without);
}

#[test]
fn the_halves_of_a_square_are_paired_whatever_the_colours_of_their_corners() {
    let square = "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 1 1 0 0 0 1\nv 0 1 0 1 1 0\nf 2 3 1\nf 4 1 3\n";
    let (folder, mut triangles) = (Folder::new(), Vec::new());
    each_meshlet(&pack(Import::new(folder.write("a.obj", square))), u32::MAX, |meshlet| {
        triangles.extend(meshlet.triangles.iter().map(|triangle| triangle.corners));
    });
    assert!(matches!(triangles[..], [[a, _, c], [first, second, _]] if [a, c] == [first, second]), "{triangles:?}");
}

#[test]
fn a_cube_has_twelve_creases_and_eighteen_edges() {
    let (folder, mut counts) = (Folder::new(), (0, 0));
    each_meshlet(&pack(Import::new(folder.write("a.obj", CUBE))), u32::MAX, |meshlet| {
        for triangle in meshlet.triangles {
            counts = (counts.0 + (triangle.edges >> 3).count_ones(), counts.1 + (triangle.edges & 7).count_ones());
        }
    });
    assert_eq!(counts, (12, 18));
}

#[test]
fn a_smooth_mesh_takes_at_most_16_bytes_a_triangle_and_stores_only_what_its_shading_reads() {
    let folder = Folder::new();
    let path = folder.write("a.obj", sphere(24));
    for (shading, normals, face_normals) in
        [(Shading::Gouraud, true, false), (Shading::Flat, false, true), (Shading::Wireframe, false, false)]
    {
        let assets = pack(Import::new(&path).shading(shading));
        assert!(assets.flash_bytes() <= 16 * assets.models()[0].triangle_count());
        each_meshlet(&assets, u32::MAX, |meshlet| {
            assert_eq!((!meshlet.normals.is_empty(), !meshlet.face_normals.is_empty()), (normals, face_normals));
        });
    }
}

#[test]
fn a_model_over_the_flash_budget_is_refused_with_a_triangle_budget_that_fits() {
    let folder = Folder::new();
    let with_budget = |import: Import| {
        let mut assets = pack(import);
        assets.set_flash_budget(20 * 1024);
        assets.to_rust()
    };
    let import = Import::new(folder.write("a.obj", sphere(40)));
    let message = with_budget(import.clone()).unwrap_err().to_string();
    assert!(message.contains("a.obj: needs") && message.contains("the board has 20 KB"), "{message}");
    let advised = message.split("--triangles ").nth(1).unwrap().split('`').next().unwrap().parse().unwrap();
    assert!(advised > 800 && with_budget(import.triangles(advised)).is_ok());
}

#[test]
fn detail_that_is_too_fine_for_the_grid_is_warned_of() {
    let ground = "v -2e4 0 0\nv 2e4 0 0\nv 0 0 -2e4\nf -3 -2 -1\n";
    let mut assets = pack(Import::new(Folder::new().write("a.obj", sphere(8) + ground)));
    assert!(format!("{:?}", assets.files().warnings()).contains("too small beside the whole"));
}

#[test]
fn senseless_options_are_refused() {
    let folder = Folder::new();
    let import = || Import::new(folder.write("a.obj", CUBE));
    let imports = [
        import().triangles(0),
        import().levels(0),
        import().fit(f64::NAN),
        import().scale(-1.0),
        import().scale(1e300),
    ];
    for import in imports {
        assert!(Assets::new().add(&import).is_err(), "{import:?}");
    }
}
