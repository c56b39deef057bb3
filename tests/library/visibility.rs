//! What is in front, what shows through, and where it is on the screen.

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use glam::{DVec3, dvec2, dvec3};
use microraster::Shading::{Creases, Flat, Gouraud, Points, Unlit, Wireframe};
use microraster::{Blend, Picker, Rotation};

use crate::likeness::{Pair, SETUP, TOLERANCE, assert_like_reference, colors, each, pairs};
use crate::reference::{self, Caster};
use crate::seeds::each_seed;
use crate::support::draw::Setup;
use crate::support::image::Image;
use crate::support::model::Model;
use crate::support::world::{Lens, Look, Object, Shot, fixed, float};
use crate::surfaces::{CLAY, FILLED};

fn sheet(color: Rgb888) -> Object {
    Object::new(Model::sheet(1), Look::new(Unlit, color))
}

/// Three solids, none of which touches another, from near to far.
fn solids() -> [Object; 3] {
    [
        Object::new(Model::cube(2), Look::new(Flat, CLAY))
            .turned(20.0, 30.0, 0.0)
            .scaled(0.3, 0.3, 0.3)
            .at(-0.4, 0.1, 1.0),
        Object::new(Model::sphere(8), Look::new(Gouraud, Rgb888::CYAN)).scaled(0.6, 0.6, 0.6).at(0.2, 0.0, -0.3),
        Object::new(Model::torus(9), Look::new(Gouraud, Rgb888::RED))
            .turned(50.0, 0.0, 0.0)
            .scaled(2.0, 2.0, 2.0)
            .at(0.0, -0.6, -3.0),
    ]
}

#[test]
fn translucent_surfaces_blend_from_far_to_near_whatever_the_call_order() {
    let kinds = pairs(&FILLED, &[None, Some(0)]);
    each(pairs(&kinds, &[Blend::Alpha(100), Blend::Add]), |&((shading, image), blend), name| {
        let pane = |color, blend| Object::new(Model::sheet(2), Look { blend, image, ..Look::new(shading, color) });
        let front = pane(Rgb888::new(200, 40, 0), blend).scaled(0.5, 0.5, 0.5).at(0.3, 0.2, 1.0);
        let back = pane(Rgb888::WHITE, Blend::Alpha(150)).scaled(1.4, 1.4, 1.4).at(0.0, 0.0, -1.2);
        let [near, middle, far] = solids();
        assert_like_reference(
            &Shot::of([front, middle, back, far, near.at(-0.4, 0.2, 1.6)]).world([Image::patches(4, 4)]),
            name,
        );
    });
}

#[test]
fn the_back_of_a_translucent_ball_is_drawn_before_its_front() {
    let look =
        Look { blend: Blend::Alpha(170), two_sided: true, vertex_colors: true, ..Look::new(Unlit, Rgb888::WHITE) };
    assert_like_reference(&Shot::of([Object::new(Model::sphere(14), look)]).world([]), "ball");
}

#[test]
fn the_painters_order_hides_what_depth_would() {
    let setup = Setup { painters_order: true, ..SETUP };
    Pair::of(&Shot::of(solids()).world([]), &setup).assert_alike(TOLERANCE, "solids");
}

#[test]
fn a_later_view_goes_over_an_earlier_one() {
    let [near, middle, far] = solids();
    let mut world = Shot::of([near, middle]).world([]);
    world.layers.extend(Shot::of([far]).world([]).layers);
    assert_like_reference(&world, "views");
}

fn count(shot: Shot, setup: &Setup, color: Rgb565) -> usize {
    shot.world([]).rendered::<Rgb565>(setup, 8000).pixels.iter().filter(|&&pixel| pixel == Some(color)).count()
}

#[test]
fn a_tie_goes_to_the_first_with_depth_and_to_the_last_in_the_painters_order() {
    each_seed(100, |dice| {
        let (turn, scale) = (dice.vector(50.0), DVec3::splat(dice.number(0.3..5.0)));
        let first = Object { turn, scale, ..sheet(Rgb888::RED) };
        let second = Object { looks: sheet(Rgb888::BLUE).looks, ..first.clone() };
        let both = Shot::of([first.clone(), second]);
        let alone = count(Shot::of([first]), &SETUP, Rgb565::RED);
        assert!(alone > 0);
        assert_eq!(count(both.clone(), &SETUP, Rgb565::RED), alone);
        assert_eq!(count(both, &Setup { painters_order: true, ..SETUP }, Rgb565::BLUE), alone);
    });
}

#[test]
fn a_depth_bias_keeps_a_decal_on_its_surface_but_behind_what_is_nearer() {
    each_seed(3000, |dice| {
        let (turn, size) = (dice.vector(55.0), dice.pick(&[1.0, 4.0]));
        let wall = Object { turn, ..sheet(Rgb888::RED).scaled(size, size, size) };
        let decal = Object::new(Model::sheet(3), Look { depth_bias: 2, ..Look::new(Unlit, Rgb888::BLUE) });
        let decal = Object { turn, ..decal.scaled(0.6, 0.5, 1.0) };
        let post = sheet(Rgb888::GREEN).scaled(0.1, 2.0, 1.0).at(0.0, 0.0, 0.9);
        let right = count(Shot::of([decal.clone(), post.clone()]), &SETUP, Rgb565::BLUE);
        let shot = Shot::of([wall, decal, post]);
        assert_eq!(count(shot.clone(), &SETUP, Rgb565::BLUE), right);

        let world = shot.world([]);
        let (built, panel) = (world.build(), world.draw::<Rgb565>(&SETUP).0);
        for point in panel.bounding_box().points().filter(|&point| panel.at(point) == Some(Rgb565::BLUE)).step_by(500) {
            assert_eq!(Picker::<Rgb565>::default().pick(SETUP.screen(), point, |scene| built.describe(scene)), Some(1));
        }
    });
}

#[test]
fn points_wireframes_creases_and_hidden_lines() {
    let kinds = [(Points, None), (Wireframe, None), (Creases, None), (Wireframe, Some(CLAY)), (Creases, Some(CLAY))];
    each(
        pairs(&kinds, &pairs(&[0.5, 2.4], &[false, true])),
        |&((shading, hiding_fill), (near, painters_order)), name| {
            let cube = Object::new(Model::cube(2), Look { hiding_fill, ..Look::new(shading, Rgb888::CYAN) });
            let shot = Shot { depth: near..50.0, ..Shot::of([cube.turned(25.0, 35.0, 0.0).scaled(0.65, 0.65, 0.65)]) };
            let pair = Pair::of(&shot.world([]), &Setup { painters_order, ..SETUP });
            // Sorting cannot hide all of a line that runs back from the outline, so the painter's order lets a few by.
            let (wrong, drawn) = (pair.wrong(TOLERANCE), pair.drawn());
            let most =
                if painters_order && shading == Wireframe && hiding_fill.is_some() { drawn / 80 } else { drawn / 200 };
            assert!(drawn > 15 && wrong <= most, "of {drawn} pixels {wrong} are wrong: see {}", pair.save(name));
        },
    );
}

#[test]
fn antialiasing_more_than_halves_the_error_at_edges() {
    let world = Shot::of(solids()).world([]);
    let right = reference::picture(&world, SETUP.size, 6);
    let [jagged, smooth] = [false, true].map(|antialiased| {
        let got = colors(&world.rendered::<Rgb565>(&Setup { antialiased, ..SETUP }, 30_000));
        got.iter().zip(&right).map(|(got, right)| got.distance_squared(*right)).sum::<f64>().sqrt()
    });
    assert!(smooth < jagged / 2.0, "{smooth} against {jagged}");
}

#[test]
fn an_antialiased_mesh_has_no_seams() {
    let sheet =
        Object::new(Model::sheet(23), Look::new(Unlit, Rgb888::WHITE)).turned(-20.0, 15.0, 33.0).scaled(5.0, 5.0, 5.0);
    assert_eq!(count(Shot::of([sheet]), &Setup { antialiased: true, ..SETUP }, Rgb565::WHITE), 128 * 96);
}

#[test]
fn a_smooth_line_spreads_one_pixel_of_light_about_its_true_place() {
    each(pairs(&[false, true], &[3.0, 17.0, -31.0]), |&(antialiased, degrees), _| {
        // Only the top edge of this sheet is on the screen.
        let look = Look { smooth_lines: true, ..Look::new(Creases, Rgb888::WHITE) };
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        let sheet = Object::new(Model::sheet(1), look).turned(0.0, 0.0, degrees).scaled(200.0, 200.0, 1.0);
        let shot =
            Shot { lens: Lens::Height(96.0), eye: DVec3::Z, ..Shot::of([sheet.at(200.0 * sin, -200.0 * cos, 0.0)]) };
        let picture = colors(&shot.world([]).rendered::<Rgb565>(&Setup { antialiased, ..SETUP }, 8000));
        for x in 0..128 {
            let column = (0..96).map(|y| (y as f64 + 0.5, picture[y * 128 + x].y));
            let (light, moment) =
                column.fold((0.0, 0.0), |(light, moment), (y, green)| (light + green, moment + y * green));
            let miss = moment / light - (48.0 - (x as f64 - 63.5) * sin / cos);
            assert!(
                (light - 1.0).abs() < 0.05 && miss.abs() < if antialiased { 0.3 } else { 0.1 },
                "{light}, {miss} at {x}"
            );
        }
    });
}

#[test]
fn a_rotated_screen_shows_the_same_picture_turned() {
    let mut objects = solids();
    objects[1].looks[0] = Look { image: Some(0), sphere_map: true, specular: (0.5, 8), ..Look::new(Gouraud, CLAY) };
    let world = Shot::of(objects).world([Image::patches(6, 4)]);
    each([Rotation::Deg90, Rotation::Deg180, Rotation::Deg270], |&rotation, name| {
        let size = if rotation == Rotation::Deg180 { SETUP.size } else { Size::new(96, 128) };
        let got = colors(&world.rendered::<Rgb565>(&Setup { size, rotation, ..SETUP }, 8000).upright(rotation));
        Pair { size: SETUP.size, got, right: reference::picture(&world, SETUP.size, 1) }.assert_alike(TOLERANCE, name);
    });
}

#[test]
fn a_sprite_faces_the_camera() {
    each_seed(50, |dice| {
        let (eye, position) = (dice.vector(1.0).normalize() * 6.0, dice.vector(1.0));
        let shot = Shot { eye, ..Shot::of([]) };
        let (sprite, caster) = (shot.camera().facing(fixed(position)), Caster::new(&shot, &[], SETUP.size));
        let [middle, right, up] =
            [DVec3::ZERO, DVec3::X, DVec3::Y].map(|at| caster.project(float(sprite.apply(fixed(at)))).unwrap());
        let side = right.x - middle.x;
        assert!(side > 10.0 && middle.abs_diff_eq(caster.project(position).unwrap(), 0.01));
        assert!(right.abs_diff_eq(middle + dvec2(side, 0.0), 0.01) && up.abs_diff_eq(middle - dvec2(0.0, side), 0.01));
    });
}

#[test]
fn a_point_projects_to_its_pixel_and_a_pixel_picks_its_object() {
    each_seed(30, |dice| {
        let lens = dice.pick(&[Lens::Degrees(45.0), Lens::Height(3.0)]);
        let mut shot = Shot { lens, eye: dvec3(0.0, 0.0, 3.0) + dice.vector(1.0), ..Shot::of(solids()) };
        shot.objects[1].looks[0].blend = dice.pick(&[Blend::Opaque, Blend::Add]);
        let (world, caster) = (shot.clone().world([]), Caster::new(&shot, &[], SETUP.size));
        let (built, hits) = (world.build(), caster.cast());
        let turned = Setup { size: Size::new(96, 128), rotation: Rotation::Deg90, antialiased: true, ..SETUP };
        let screen = dice.pick(&[SETUP, turned, Setup { painters_order: true, ..SETUP }]).screen();
        for _ in 0..20 {
            let (x, y, point) = (dice.integer(20..108), dice.integer(10..86), dice.vector(3.0));
            let picked = Picker::<Rgb565>::default().pick(screen, Point::new(x, y), |scene| {
                built.describe(scene);
                let got = scene.project(&shot.camera(), fixed(point)).map(|at| dvec2(at.x.into(), at.y.into()) + 0.5);
                assert_eq!(got.is_some(), caster.project(point).is_some());
                assert!(got.zip(caster.project(point)).is_none_or(|(got, right)| got.abs_diff_eq(right, 0.57)));
            });
            let around =
                [0, -1, 1, -128, 128].map(|step| hits[(y * 128 + x + step) as usize].first().map(|hit| hit.object));
            assert!(around.contains(&picked), "{picked:?} at {x}, {y} is none of {around:?}");
        }
    });
}
