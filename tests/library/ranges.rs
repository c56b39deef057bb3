//! Pictures are right to the ends of the documented ranges.

use std::rc::Rc;

use embedded_graphics::pixelcolor::{Rgb888, RgbColor};
use glam::{DVec3, dvec3};
use microraster::Shading::{Flat, Gouraud, Phong, Unlit};

use crate::likeness::{Pair, TOLERANCE, assert_like_reference, each};
use crate::support::draw::Setup;
use crate::support::image::Image;
use crate::support::model::Model;
use crate::support::world::{Lamp, Lens, Look, Object, Shot, Source};
use crate::surfaces::CLAY;

const TEXTURED: Look = Look { image: Some(0), ..Look::new(Unlit, Rgb888::WHITE) };

fn ring() -> Object {
    Object::new(Model::torus(8), Look::new(Gouraud, CLAY)).turned(35.0, 10.0, 20.0)
}

#[test]
fn a_lens_of_a_hundredth_of_a_degree_or_of_179() {
    let (eye, depth) = (dvec3(3600.0, 6000.0, 9600.0), 6000.0..24_000.0);
    assert_like_reference(&Shot { lens: Lens::Degrees(0.01), depth, eye, ..Shot::of([ring()]) }.world([]), "narrow");
    let room = Object::new(Model::cube(3).with_face_colors(), Look { two_sided: true, ..Look::new(Flat, CLAY) });
    let shot = Shot { lens: Lens::Degrees(179.0), depth: 0.001..50.0, ..Shot::of([room.scaled(5.0, 5.0, 5.0)]) };
    assert_like_reference(&shot.world([]), "wide");
}

#[test]
fn an_object_of_a_ten_thousandth_of_a_unit_or_of_ten_thousand() {
    each([1e-4, 1e4], |&size, name| {
        let (eye, depth) = (dvec3(0.3, 0.6, 2.0) * size, size * 0.5..size * 3.2);
        assert_like_reference(&Shot { eye, depth, ..Shot::of([ring().scaled(size, size, size)]) }.world([]), name);
    });
}

#[test]
fn surfaces_cross_cleanly_at_a_thousand_times_the_near_distance() {
    let shot = Shot { depth: 0.003..3.05, ..Shot::of([ring(), ring().turned(90.0, 30.0, 0.0)]) };
    assert_like_reference(&shot.world([]), "rings");
}

#[test]
fn a_near_plane_far_closer_than_any_object_costs_no_depth() {
    each([1e-2, 1e-3, 1e-4], |&near, name| {
        let behind_the_camera = ring().at(0.6, 1.2, 6.0);
        let shot = Shot { depth: near..50.0, ..Shot::of([ring(), ring().turned(90.0, 30.0, 0.0), behind_the_camera]) };
        assert_like_reference(&shot.world([]), name);
    });
}

#[test]
fn a_floor_that_reaches_far_beyond_what_is_seen() {
    let lamp = Lamp(Source::Point { position: DVec3::ZERO, range: 5.0 }, Rgb888::WHITE, 1.0);
    let fogged = Look { fog: Some((Rgb888::BLUE, 2.0, 9.0)), ..Look::new(Flat, CLAY) };
    let floors =
        [(Look::new(Flat, CLAY), 5000.0), (fogged, 1000.0), (TEXTURED, 100.0), (Look::new(Phong, CLAY), 100.0)];
    each(floors, |&(look, size), name| {
        let floor = Object::new(Model::sheet(2).tiled(30, -15.0), look).turned(-90.0, 0.0, 20.0).at(0.0, -1.0, 0.0);
        let mut shot =
            Shot { depth: 0.1..size, ..Shot::of([floor.scaled(size, size, size), ring().at(0.0, -0.9, -1.0)]) };
        if look.shading == Phong {
            shot.lamps[1] = lamp;
        }
        assert_like_reference(&shot.world([Image::patches(4, 4)]), name);
    });
}

#[test]
fn a_corner_of_an_object_magnified_ten_thousand_times() {
    let mut sheet =
        Object::new(Model::sheet(1), Look::new(Flat, CLAY)).turned(20.0, 30.0, 10.0).scaled(500.0, 500.0, 500.0);
    Rc::make_mut(&mut sheet.model).grid.origin = [-16_384, -16_384, 0];
    each([Lens::Height(0.1), Lens::Degrees(45.0)], |&lens, name| {
        let shot = Shot { lens, eye: dvec3(0.01, 0.02, 0.12), depth: 0.03..50.0, ..Shot::of([sheet.clone()]) };
        assert_like_reference(&shot.world([]), name);
    });
}

#[test]
fn the_widest_screen() {
    let floor = Object::new(Model::sheet(1).tiled(3, 0.0), TEXTURED).turned(-60.0, 0.0, 20.0).scaled(5.0, 5.0, 5.0);
    let world = Shot { lens: Lens::Degrees(8.0), ..Shot::of([floor, ring()]) }.world([Image::patches(16, 16)]);
    Pair::of(&world, &Setup::new(2000, 120)).assert_alike(TOLERANCE, "floor");
}
