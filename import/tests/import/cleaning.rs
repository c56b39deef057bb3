use glam::{DVec3, Vec3};
use microraster::mesh::Geometry;
use microraster_import::model::Model;
use microraster_import::{Import, Shading};

use crate::{CUBE, Folder, assert_near, each_meshlet, pack, sphere};

fn cleaned(text: &str, crease_angle: Option<f64>) -> Model {
    let mut model = Folder::new().read("a.obj", text).0;
    model.weld();
    model.make_normals(crease_angle);
    model
}

#[test]
fn welding_closes_a_seam_and_drops_what_collapses() {
    let model = cleaned(&sphere(8), None);
    assert_eq!((model.points.len(), model.faces.len()), (2 + 7 * 16, 4 * 8 * 7));
}

#[test]
fn made_normals_are_weighted_by_area_over_equal_positions() {
    // A face of area 2 towards +z and one of 1.5 towards +y, which share no index.
    let model = cleaned("v 0 0 0\nv 1 0 0\nv 0 4 0\nv 0 0 0\nv 0 0 3\nv 1 0 0\nf 1 2 3\nf 4 5 6\n", None);
    let [shared, _, alone] = model.faces[0].corners.map(|corner| corner.normal);
    assert!(shared.abs_diff_eq(Vec3::new(0.0, 0.6, 0.8), 1e-6));
    assert_eq!(alone, Vec3::Z);
}

#[test]
fn a_crease_angle_keeps_a_cube_sharp_and_a_ball_smooth() {
    let cube = cleaned(CUBE, Some(30.0));
    assert!(cube.faces.iter().all(|face| face.corners.iter().all(|at| at.normal == cube.area_normal(face).as_vec3())));
    let ball = cleaned(&sphere(16).replace("south", "north"), Some(30.0));
    let mut corners = ball.faces.iter().flat_map(|face| face.corners);
    assert!(corners.all(|corner| corner.normal.as_dvec3().dot(ball.points[corner.point as usize]) > 0.999));
}

#[test]
fn a_faceted_model_is_shaded_flat_and_keeps_its_eight_corners() {
    let folder = Folder::new();
    let faceted = pack(Import::new(folder.write("a.obj", CUBE)).crease_angle(30.0));
    assert_eq!((faceted.models()[0].looks[0].shading, faceted.models()[0].vertex_count()), (Shading::Flat, 8));
    assert_eq!(pack(Import::new(folder.write("b.obj", sphere(8)))).models()[0].looks[0].shading, Shading::Gouraud);
}

#[test]
fn placing_keeps_the_detail_of_a_model_far_from_its_origin() {
    let folder = Folder::new();
    let path = folder.write("site.obj", "v 5000000.1 0 0\nv 5000000.7 0 0\nv 5000000.1 0 0.8\nf 1 2 3\n");
    let assets = pack(Import::new(&path).z_up().fit(2.0).scale(10.0));
    let (grid, reach) = assets.load(|loaded| (loaded.meshes[0].grid(), loaded.meshes[0].reach()));
    let reach = DVec3::from(reach.map(f64::from)) * f64::from(grid.step_log2).exp2();
    assert!(grid.origin == [0; 3] && reach.abs_diff_eq(DVec3::new(6.0, 8.0, 0.0), 1e-3), "{grid:?}, {reach}");
    folder.refuses("site.obj", std::fs::read(path).unwrap(), "move it there with `center`");
}

#[test]
fn simplifying_keeps_the_shape_and_the_border_between_materials() {
    let mut model = cleaned(&sphere(60), None);
    let moved = model.simplify(500);
    assert!((450..=500).contains(&model.faces.len()) && moved < 0.05, "{} faces, moved {moved}", model.faces.len());
    for face in &model.faces {
        let [a, b, c] = model.positions(face);
        assert!(((a + b + c) / 3.0).length() > 0.96);
        let side = if model.materials[face.material as usize].name == "north" { 1.0 } else { -1.0 };
        assert!([a, b, c].iter().all(|point| point.y * side >= 0.0));
    }
}

#[test]
fn hairline_cracks_do_not_hold_simplifying_back() {
    let mut model = cleaned(&sphere(40), None);
    // Patches of 50 faces, each a little out of place, as a CAD program tessellates them.
    let whole = std::mem::take(&mut model.points);
    for (index, corner) in model.faces.iter_mut().flat_map(|face| &mut face.corners).enumerate() {
        model.points.push(whole[corner.point as usize] * (1.0 + 1e-4 * (index / 150 % 5) as f64));
        corner.point = index as u32;
    }
    model.weld();
    model.simplify(300);
    let volume: f64 = model.faces.iter().map(|face| model.area_normal(face).dot(model.positions(face)[0]) / 6.0).sum();
    assert!(model.faces.len() <= 300 && volume > 3.9, "a ball's is 4.19, and this has {volume}");
}

#[test]
fn any_budget_is_met_with_something_left() {
    let scattered: String = (0..300).map(|x| format!("v {x} 0 0\nv {x}.5 0 0\nv {x} 1 0\nf -3 -2 -1\n")).collect();
    for text in [&sphere(12), CUBE, &scattered] {
        for budget in [1, 2, 5, 11, 40] {
            let mut model = cleaned(text, None);
            model.simplify(budget);
            assert!((1..=budget).contains(&model.faces.len()), "{} faces for {budget}", model.faces.len());
        }
    }
    let mut within = cleaned(CUBE, None);
    within.simplify(12);
    assert_near(within.area(), 6.0);
}

#[test]
fn a_smaller_picture_takes_a_coarser_level() {
    let folder = Folder::new();
    let assets = pack(Import::new(folder.write("a.obj", sphere(16))).levels(3));
    let triangles_at = |pixels| {
        let mut count = 0;
        each_meshlet(&assets, pixels, |meshlet| count += meshlet.triangles.len());
        count
    };
    let [large, middling, small] = [400, 40, 8].map(triangles_at);
    assert!(large == 960 && (300..=320).contains(&middling) && small <= 107, "{large} {middling} {small}");
}
