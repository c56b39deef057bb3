//! Light, colour and fog, against the reference.

use embedded_graphics::pixelcolor::{Rgb888, RgbColor};
use glam::{DVec3, dvec3};
use microraster::Shading::{self, Flat, Gouraud, Phong, Unlit};

use crate::likeness::{Pair, SETUP, assert_like_reference, each, pairs};
use crate::seeds::each_seed;
use crate::support::image::Image;
use crate::support::model::Model;
use crate::support::world::{Lamp, Lens, Look, Object, Shot, Source};

pub const LIT: [Shading; 3] = [Flat, Gouraud, Phong];
pub const FILLED: [Shading; 4] = [Unlit, Flat, Gouraud, Phong];
pub const CLAY: Rgb888 = Rgb888::new(230, 150, 90);

fn ring(look: Look) -> Object {
    Object::new(Model::torus(12), look).turned(35.0, 10.0, 20.0).scaled(1.2, 1.2, 1.2)
}

fn ball(look: Look) -> Object {
    Object::new(Model::sphere(12), look).turned(20.0, 30.0, 0.0)
}

#[test]
fn each_shading_through_each_lens() {
    each(pairs(&FILLED, &[Lens::Degrees(45.0), Lens::Height(2.5)]), |&(shading, lens), name| {
        assert_like_reference(&Shot { lens, ..Shot::of([ring(Look::new(shading, CLAY))]) }.world([]), name);
    });
}

#[test]
fn highlights_from_dull_to_sharp() {
    each(
        pairs(&pairs(&LIT, &[false, true]), &[1, 4, 11, 12, 32, 128, 600]),
        |&((shading, vertex_colors), shininess), name| {
            let look =
                Look { specular: (0.5, shininess), vertex_colors, ..Look::new(shading, Rgb888::new(120, 70, 30)) };
            assert_like_reference(&Shot::of([ball(look)]).world([]), name);
        },
    );
}

#[test]
fn phong_is_round_on_a_coarse_mesh() {
    each([3, 5], |&rings, name| {
        let ball = Object::new(Model::sphere(rings), Look { specular: (0.6, 20), ..Look::new(Phong, CLAY) });
        assert_like_reference(&Shot::of([ball]).world([]), name);
    });
}

#[test]
fn coloured_directional_point_and_spot_lights() {
    let ambient = Lamp(Source::Ambient, Rgb888::new(60, 90, 255), 0.15);
    let sun = Lamp(Source::Directional(dvec3(-3.0, -1.0, -1.0)), Rgb888::new(255, 200, 40), 0.3);
    let point = Lamp(Source::Point { position: dvec3(-1.5, 1.0, 1.5), range: 5.0 }, Rgb888::CYAN, 0.8);
    let (position, direction) = (dvec3(0.5, 2.0, 3.0), dvec3(-0.2, -2.0, -3.0));
    let spot = Lamp(Source::Spot { position, direction, range: 9.0, degrees: 12.0 }, Rgb888::RED, 0.9);
    let sets = [&[ambient, sun][..], &[ambient, point], &[ambient, spot], &[ambient, sun, point, spot, sun]];
    each(pairs(&LIT, &pairs(&[0, 1, 2, 3], &[0.0, 0.2])), |&(shading, (set, specular)), name| {
        let look = Look { specular: (specular, 16), ..Look::new(shading, Rgb888::new(130, 130, 130)) };
        let floor = Object::new(Model::sheet(8), look).turned(-80.0, 0.0, 0.0).scaled(2.0, 2.0, 2.0).at(0.0, -0.9, 0.0);
        assert_like_reference(&Shot { lamps: sets[set].to_vec(), ..Shot::of([ball(look), floor]) }.world([]), name);
    });
}

#[test]
fn a_lamp_lights_what_is_just_in_range_from_near_and_far() {
    let lamps = [(0.03, 0.2), (0.2, 900.0), (0.9, 1.3), (3.0, 3.4), (3.0, 1.0), (400.0, 900.0)];
    each(pairs(&[Gouraud, Phong], &lamps), |&(shading, (height, range)), name| {
        let lamp = Lamp(Source::Point { position: DVec3::Z * (1.0 + height), range }, Rgb888::YELLOW, 1.0);
        let lamps = vec![Lamp(Source::Ambient, Rgb888::WHITE, 0.2), lamp];
        assert_like_reference(&Shot { lamps, ..Shot::of([ball(Look::new(shading, CLAY))]) }.world([]), name);
    });
}

#[test]
fn phong_has_no_seam_where_fog_starts() {
    each(pairs(&[3.0, 3.9, 9.0], &[None, Some(0)]), |&(start, image), name| {
        let (fog, specular) = (Some((Rgb888::BLUE, start, start + 1.5)), (0.4, 20));
        let ring = ring(Look { image, fog, specular, ..Look::new(Phong, Rgb888::WHITE) }).turned(70.0, 0.0, 0.0);
        assert_like_reference(&Shot::of([ring]).world([Image::patches(8, 8)]), name);
    });
}

#[test]
fn normals_stay_right_under_uneven_and_mirroring_scales() {
    let scales =
        [dvec3(1.6, 0.5, 1.0), dvec3(-1.0, 1.0, 1.0), dvec3(0.6, -1.2, 0.1), -DVec3::ONE, dvec3(1.2, 1.0, 0.004)];
    each(pairs(&LIT, &scales), |&(shading, scale), name| {
        let ball = Object { scale, ..ball(Look { specular: (0.2, 16), ..Look::new(shading, CLAY) }) };
        assert_like_reference(&Shot::of([ball]).world([]), name);
    });
}

#[test]
fn the_back_of_a_two_sided_surface_is_lit_on_its_own_side() {
    each(pairs(&FILLED, &[1.0, -1.0]), |&(shading, mirror), name| {
        let tube = Model::surface(16, 2, |u, v| {
            let out = dvec3((u * 6.0).sin(), 0.0, (u * 6.0).cos());
            [out + DVec3::Y * (0.4 - 0.8 * v), out]
        });
        let tube = Object::new(tube, Look { two_sided: true, ..Look::new(shading, CLAY) });
        assert_like_reference(&Shot::of([tube.turned(30.0, 0.0, 10.0).scaled(mirror, 1.0, 1.0)]).world([]), name);
    });
}

#[test]
fn vertex_and_face_colours_multiply_the_material() {
    each(pairs(&FILLED, &[(true, false), (false, true), (true, true)]), |&(shading, (vertex_colors, faces)), name| {
        let model = if faces { Model::cube(3).with_face_colors() } else { Model::cube(1) };
        let cube = Object::new(model, Look { vertex_colors, ..Look::new(shading, Rgb888::new(255, 220, 200)) });
        assert_like_reference(&Shot::of([cube.turned(25.0, 40.0, 0.0).scaled(0.7, 0.7, 0.7)]).world([]), name);
    });
}

#[test]
fn each_meshlet_takes_its_own_material_or_the_last() {
    let looks = vec![
        Look::new(Unlit, Rgb888::RED),
        Look::new(Flat, CLAY),
        Look::new(Phong, Rgb888::CYAN),
        Look::new(Gouraud, Rgb888::GREEN),
    ];
    each([40.0, -40.0, 140.0], |&turn, name| {
        let cube = Object { looks: looks.clone(), ..Object::new(Model::cube(1), looks[0]) };
        assert_like_reference(&Shot::of([cube.turned(25.0, turn, 0.0).scaled(0.7, 0.7, 0.7)]).world([]), name);
    });
}

#[test]
fn fog_closes_in_evenly_even_across_one_large_triangle() {
    each(pairs(&FILLED, &pairs(&[1, 14], &[None, Some(0)])), |&(shading, (cells, image)), name| {
        let look = Look { image, fog: Some((Rgb888::new(90, 140, 255), 2.5, 7.0)), ..Look::new(shading, CLAY) };
        let floor =
            Object::new(Model::sheet(cells), look).turned(-90.0, 0.0, 0.0).scaled(6.0, 6.0, 6.0).at(0.0, -1.0, -2.0);
        assert_like_reference(&Shot::of([floor, ball(look).scaled(0.6, 0.6, 0.6)]).world([Image::patches(8, 8)]), name);
    });
}

#[test]
fn a_shader_gets_its_uniforms_and_values_in_perspective() {
    let sheet = Object::new(Model::sheet(1), Look::new(Unlit, CLAY)).turned(-50.0, 35.0, 0.0).scaled(2.5, 2.5, 2.5);
    each([0, 1], |&index, name| {
        let object = Object { striped: true, ..[sheet.clone(), ring(Look::new(Unlit, CLAY))][index].clone() };
        let behind = ball(Look::new(Gouraud, CLAY)).at(0.0, 0.5, -3.0);
        assert_like_reference(&Shot::of([object, behind]).world([]), name);
    });
}

#[test]
fn random_scenes_at_any_scale_through_any_lens() {
    each_seed(150, |dice| {
        let size = 10f64.powf(dice.number(-2.0..3.0));
        let middle = if dice.one_in(3) { dice.vector((size * 300.0).min(20_000.0)) } else { DVec3::ZERO };
        let objects = dice.several(1..=3, |dice| {
            let look = Look { two_sided: dice.one_in(2), ..Look::new(dice.pick(&FILLED), dice.color()) };
            let (position, scale) = (middle + dice.vector(size), DVec3::splat(size * dice.number(0.4..1.5)));
            Object { position, scale, turn: dice.vector(180.0), ..Object::new(dice.shape(), look) }
        });
        let degrees = dice.pick(&[2.0, 10.0, 45.0, 45.0, 90.0, 140.0]);
        let distance = size * dice.number(0.1..2.0) / (degrees / 2.0f64).to_radians().tan().clamp(0.1, 1.0);
        let lens = if dice.one_in(5) { Lens::Height(size * dice.number(0.3..4.0)) } else { Lens::Degrees(degrees) };
        let (target, depth) = (
            middle + dice.vector(size / 2.0),
            distance * dice.number(0.03..0.6)..distance + size * dice.number(0.5..9.0),
        );
        let shot =
            Shot { lens, depth, eye: target + dice.vector(1.0).normalize() * distance, target, ..Shot::of(objects) };
        let pair = Pair::of(&shot.world([]), &SETUP);
        let (wrong, drawn) = (pair.wrong(16.0), pair.drawn());
        assert!(
            wrong <= 6 + drawn * 3 / 1000,
            "of {drawn} pixels {wrong} are wrong: see {}",
            pair.save(&drawn.to_string())
        );
    });
}
