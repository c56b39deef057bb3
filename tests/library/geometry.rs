//! Vertices that do not come from one mesh through the camera: a shader's own, and levels of detail.

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::{Point, PointsIter, RgbColor};
use embedded_graphics::primitives::Rectangle;
use glam::{DMat3, dvec3};
use microraster::prelude::*;
use microraster::shader::{Fragment, Shader, Vertex};
use microraster::{DynamicMesh, View};

use crate::likeness::SETUP;
use crate::support::draw::dirty;
use crate::support::model::{Model, Part};
use crate::support::panel::Panel;
use crate::support::world::{Shot, fixed};

const WHITE: Material = Material::unlit(Rgb888::WHITE);

fn drawn(describe: &dyn Fn(&mut View<'_, '_>)) -> (Panel<Rgb565>, u32) {
    let (mut memory, mut panel) = (dirty(60_000), Panel::new(SETUP.size));
    let mut renderer = Renderer::<Rgb565>::new(SETUP.screen(), &mut memory).unwrap();
    let stats = renderer.render(&mut panel, |scene| scene.view(&Shot::of([]).camera(), &[], describe));
    (panel, stats.unwrap().triangles)
}

/// Takes a vertex's z as its w, and paints that in green.
struct Raw;

impl Shader<Rgb565, 1> for Raw {
    type Uniforms = ();
    const PLACES_VERTICES: bool = true;
    const RANGE_LOG2: u32 = 3;

    fn uniforms(&self) {}

    fn position(&self, vertex: &Vertex<'_>) -> [Fixed; 4] {
        [vertex.position().x, vertex.position().y, Fixed::ZERO, vertex.position().z]
    }

    fn vertex(&self, vertex: &Vertex<'_>) -> [Fixed; 1] {
        [vertex.position().z]
    }

    fn fragment((): &(), fragment: &Fragment<'_, 1>) -> Option<Rgb565> {
        Some(Rgb565::new(31, (fragment.values[0] * 15).round() as u8, 0))
    }
}

#[test]
fn a_shader_places_vertices_in_clip_space() {
    // The second runs behind the eye.
    for last in [dvec3(-2.0, 3.0, 4.0), dvec3(-0.9, 1.5, -0.5)] {
        let corners = [dvec3(-0.8, -0.9, 1.0), dvec3(1.8, -0.5, 2.0), last];
        let (positions, to_shares) = (corners.map(fixed), DMat3::from_cols(corners[0], corners[1], last).inverse());
        let mesh = DynamicMesh::new(&positions, &[[0, 1, 2]]).unwrap();
        let (panel, _) = drawn(&|view| view.draw_with(&mesh, &Transform::IDENTITY, &WHITE, &Raw));
        let mut covered = 0;
        for point in Rectangle::new(Point::zero(), SETUP.size).points() {
            let shares = to_shares * dvec3((f64::from(point.x) - 63.5) / 64.0, (47.5 - f64::from(point.y)) / 48.0, 1.0);
            let color = panel.at(point).unwrap();
            if shares.min_element() > 0.002 {
                assert!((f64::from(color.g()) - 15.0 / shares.element_sum()).abs() < 1.0, "{point}");
                covered += 1;
            }
            assert!(shares.min_element() > -0.002 || color == Rgb565::BLACK, "{point}");
        }
        assert!(covered > 1000);
    }
}

#[test]
fn the_level_of_detail_goes_by_the_size_on_screen() {
    let models = [4, 2, 1].map(Model::sheet);
    let meshlets = models.each_ref().map(|model| Vec::from_iter(model.parts.iter().map(Part::meshlet)));
    let [fine, middle, coarse] = meshlets.each_ref().map(|level| Mesh::new(models[0].grid, level).unwrap());
    let middle = middle.with_coarser(&coarse, 25).unwrap();
    let mesh = fine.with_coarser(&middle, 60).unwrap();
    // At a scale of 1 its diagonal is about 105 pixels.
    let triangles =
        [0.7, 0.45, 0.3, 0.18].map(|scale| drawn(&|view| view.draw(&mesh, &Transform::scale(fx(scale)), &WHITE)).1);
    assert_eq!(triangles, [32, 8, 8, 2]);
}
