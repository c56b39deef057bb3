//! Triangles and lines cover exactly the pixels that slow, exact arithmetic names.

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use glam::DVec3;
use microraster::mesh::{Grid, Triangle};
use microraster::{Blend, Canvas, Shading, Subpixel};

use crate::seeds::each_seed;
use crate::support::dice::Dice;
use crate::support::draw::Setup;
use crate::support::model::{Model, Part};
use crate::support::world::{Lens, Look, Object, Shot};

/// In sixteenths of a pixel.
type Place = [i32; 2];

fn center(pixel: Point) -> Place {
    [pixel.x * 16 + 8, pixel.y * 16 + 8]
}

/// Positive if the three run clockwise on screen.
fn turn([a, b, c]: [Place; 3]) -> i64 {
    i64::from(b[0] - a[0]) * i64::from(c[1] - a[1]) - i64::from(b[1] - a[1]) * i64::from(c[0] - a[0])
}

/// The top-left rule, by edge functions.
fn covers([a, b, c]: [Place; 3], pixel: Point) -> bool {
    let (b, c) = if turn([a, b, c]) > 0 { (b, c) } else { (c, b) };
    let inside = |(from, to): (Place, Place)| match turn([from, to, center(pixel)]) {
        0 => to[1] < from[1] || to[1] == from[1] && to[0] > from[0],
        side => side > 0,
    };
    turn([a, b, c]) != 0 && [(a, b), (b, c), (c, a)].into_iter().all(inside)
}

fn band(dice: &mut Dice<'_>) -> Rectangle {
    let corner = Point::new(dice.pick(&[0, 0, 7, 1850]), dice.pick(&[0, 0, 13, 1850]));
    Rectangle::new(corner, Size::new(dice.pick(&[1, 20, 20, 150]), dice.pick(&[1, 5, 20, 20, 150])))
}

/// A place up to one of the `reaches` from a point of `area`; often a pixel's centre, where the ties are.
fn place(dice: &mut Dice<'_>, area: &Rectangle, reaches: &[i32]) -> Place {
    let (reach, on_center) = (dice.pick(reaches), dice.one_in(2));
    let middle = [area.top_left.x + area.size.width as i32 / 2, area.top_left.y + area.size.height as i32 / 2];
    middle
        .map(|pixel| pixel * 16 + dice.integer(-reach..reach))
        .map(|part| if on_center { part & !15 | 8 } else { part })
}

fn subpixel([x, y]: Place) -> Subpixel {
    Subpixel::new(x, y)
}

/// The pixels of `area` that `draw` sets, with their depths.
fn drawn(area: &Rectangle, draw: impl FnOnce(&mut Canvas<'_>)) -> Vec<(Point, u16)> {
    let count = (area.size.width * area.size.height) as usize;
    let (mut pixels, mut depths) = (vec![0; count], vec![0; count]);
    let mut canvas = Canvas::new(*area, &mut pixels).unwrap().with_depth(&mut depths).unwrap();
    draw(&mut canvas);
    let set = area.points().filter(|&pixel| canvas.color_at(pixel) != Some(Rgb565::BLACK));
    set.map(|pixel| (pixel, canvas.depth_at(pixel).unwrap())).collect()
}

fn places(drawn: &[(Point, u16)]) -> Vec<Point> {
    drawn.iter().map(|&(pixel, _)| pixel).collect()
}

#[test]
fn a_triangle_covers_what_the_edge_functions_say_at_the_depth_of_its_plane() {
    each_seed(6000, |dice| {
        let area = band(dice);
        let corners = [(); 3].map(|()| place(dice, &area, &[20, 100, 100, 1000, 1000, 20_000, 1 << 27]));
        let right: Vec<Point> = area.points().filter(|&pixel| covers(corners, pixel)).collect();
        let flat = drawn(&area, |canvas| canvas.triangle(corners.map(subpixel), Rgb565::RED));
        assert!(places(&flat) == right, "{corners:?} in {area:?}");

        let depths =
            [(); 3].map(|()| if dice.one_in(8) { dice.pick(&[1, 65_535]) } else { dice.integer(1..65_536) as u16 });
        let deep = [0, 1, 2].map(|corner| (subpixel(corners[corner]), depths[corner]));
        let deep = drawn(&area, |canvas| canvas.triangle_with_depth(deep, Rgb565::RED));
        assert!(places(&deep) == right, "{corners:?} at {depths:?} in {area:?}");
        let range = f64::from(depths.iter().max().unwrap() - depths.iter().min().unwrap());
        for (pixel, depth) in deep {
            let share =
                |corner: usize| turn([center(pixel), corners[(corner + 1) % 3], corners[(corner + 2) % 3]]) as f64;
            let right =
                (0..3).map(|corner| share(corner) * f64::from(depths[corner])).sum::<f64>() / turn(corners) as f64;
            assert!(
                (f64::from(depth) - right).abs() <= 1.0 + range / 256.0,
                "{depth}, not {right}: {corners:?} {depths:?}"
            );
        }
    });
}

#[test]
fn a_long_sliver_keeps_its_pixels_at_the_ends_of_the_depth_range() {
    let area = Rectangle::new(Point::zero(), Size::new(100, 20));
    for corners in [
        [([10_750_033, -105_862_159], 19_589), ([152, 152], 1), ([160, 172], 64_722)],
        [([19_182, 5505], 40_049), ([1304, 168], 65_535), ([1320, 168], 29_795)],
    ] {
        let deep = corners.map(|(place, depth)| (subpixel(place), depth));
        let drawn = drawn(&area, |canvas| canvas.triangle_with_depth(deep, Rgb565::RED));
        let (place, right) = corners[1];
        assert!(drawn.iter().any(|&(pixel, depth)| center(pixel) == place && depth.abs_diff(right) < 99), "{drawn:?}");
    }
}

#[test]
fn a_line_has_the_nearest_pixel_at_each_centre_along_it_in_either_direction_and_any_band() {
    each_seed(4000, |dice| {
        let area = Rectangle::new(band(dice).top_left, Size::new(48, 40));
        let [from, to] = [(); 2].map(|()| place(dice, &area, &[20, 300, 300, 300, 5000, 1 << 24]));
        let line =
            |area, from, to| places(&drawn(area, |canvas| canvas.line(subpixel(from), subpixel(to), Rgb565::RED)));
        let pixels = line(&area, from, to);
        assert_eq!(pixels, line(&area, to, from));
        let deep =
            drawn(&area, |canvas| canvas.line_with_depth((subpixel(from), 1), (subpixel(to), 65_535), Rgb565::RED));
        assert_eq!(pixels, places(&deep));
        let part =
            Rectangle::new(area.top_left + Point::new(9, dice.integer(0..30)), Size::new(30, dice.pick(&[1, 9])));
        assert_eq!(line(&part, from, to), Vec::from_iter(pixels.iter().copied().filter(|&pixel| part.contains(pixel))));

        let (run, rise) = ((to[0] - from[0]).abs(), (to[1] - from[1]).abs());
        let [along, across] = if run >= rise { [0, 1] } else { [1, 0] };
        let slope = f64::from(to[across] - from[across]) / f64::from(to[along] - from[along]);
        // How far the line passes from a pixel's centre, if it gets there at all.
        let miss = |pixel: Point| {
            let at = center(pixel);
            let drift = if from == to { 0.0 } else { slope * f64::from(at[along] - from[along]) };
            let reached = (from[along].min(to[along])..=from[along].max(to[along])).contains(&at[along]);
            if reached { (f64::from(from[across] - at[across]) + drift).abs() } else { f64::INFINITY }
        };
        // Cutting a line that leaves the largest screen moves its ends by up to a sixteenth.
        let slack = if from.iter().chain(&to).all(|part| (0..32_000).contains(part)) { 0.2 } else { 2.0 };
        for pixel in area.points() {
            let allowed = if pixels.contains(&pixel) { miss(pixel) <= 8.0 + slack } else { miss(pixel) >= 8.0 - slack };
            assert!(allowed, "{pixel} of {from:?} to {to:?}, which passes at {}", miss(pixel));
        }
    });
}

/// Each triangle adds one step of green, so that a pixel counts the triangles that cover it.
const COUNTING: Look = Look { blend: Blend::Add, ..Look::new(Shading::Unlit, Rgb888::new(0, 4, 0)) };

fn counts(shot: Shot, setup: &Setup, dice: &mut Dice<'_>) -> Vec<u8> {
    let panel = shot.world([]).in_bands::<Rgb565>(setup, dice.pick(&[1, 5, 16, 100]), dice.pick(&[1000, 100_000]));
    panel.pixels.iter().map(|pixel| pixel.unwrap().g()).collect()
}

#[test]
fn a_mesh_covers_what_the_edge_functions_say() {
    each_seed(300, |dice| {
        // A unit is a pixel and a step of the grid a sixteenth, so no vertex is rounded.
        let (setup, reach) = (Setup::new(64, 80), dice.pick(&[100, 700, 700, 9000]));
        let area = Rectangle::new(Point::zero(), setup.size);
        let places = dice.several(30..=30, |dice| place(dice, &area, &[reach]));
        let triangles =
            dice.several(1..=40, |dice| Triangle { corners: [(); 3].map(|()| dice.below(30) as u8), edges: 0 });
        let faces: Vec<_> =
            triangles.iter().map(|face| face.corners.map(|corner| places[usize::from(corner)])).collect();
        let positions = places.iter().map(|[x, y]| [x - 512, 640 - y, dice.integer(-99..99)].map(|part| part as i16));
        let parts = vec![Part { positions: positions.collect(), triangles, ..Part::default() }];
        let two_sided = dice.one_in(2);
        let object = Object::new(Model { grid: Grid::centered(-4), parts }, Look { two_sided, ..COUNTING });
        let shot = Shot { lens: Lens::Height(80.0), eye: DVec3::Z * 20.0, ..Shot::of([object]) };
        for (pixel, count) in area.points().zip(counts(shot, &setup, dice)) {
            let over = faces.iter().filter(|&&face| (two_sided || turn(face) < 0) && covers(face, pixel));
            assert_eq!(usize::from(count), over.count(), "{pixel}");
        }
    });
}

#[test]
fn a_closed_mesh_round_the_camera_covers_each_pixel_once_however_it_is_clipped() {
    each_seed(600, |dice| {
        let model =
            if dice.one_in(2) { Model::cube(dice.pick(&[1, 2, 9])) } else { Model::sphere(dice.pick(&[4, 15])) };
        let size = dice.pick(&[0.1, 1.0, 30.0, 1000.0]);
        let object = Object::new(model, Look { two_sided: true, ..COUNTING }).scaled(size, size, size);
        let object = Object { turn: dice.vector(180.0), ..object };
        let (lens, depth) = (Lens::Degrees(dice.number(2.0..140.0)), size * dice.number(0.002..0.03)..size * 3.0);
        let shot = Shot { lens, depth, eye: dice.vector(0.35 * size), target: dice.vector(size), ..Shot::of([object]) };
        let counts = counts(shot, &Setup::new(96, 72), dice);
        assert_eq!(counts.iter().enumerate().find(|(_, count)| **count != 1), None);
    });
}

#[test]
fn the_near_and_far_planes_cut_a_sheet_without_cracks_or_double_pixels() {
    // Enough to meet outlines that rounding has dented, as about one seed in 1,500 does.
    let check = |dice: &mut Dice<'_>| {
        let sheet = Object::new(Model::sheet(dice.pick(&[1, 3, 10])), COUNTING).scaled(3.0, 3.0, 3.0);
        let sheet = sheet.turned(dice.number(-60.0..-20.0), dice.number(-20.0..20.0), dice.number(0.0..360.0));
        let lens = dice.pick(&[Lens::Degrees(50.0), Lens::Height(3.0)]);
        let shot = Shot { lens, depth: dice.number(2.0..2.9)..dice.number(3.2..4.5), ..Shot::of([sheet]) };
        let counts = counts(shot, &Setup::new(96, 72), dice);
        assert_eq!(counts.iter().position(|&count| count > 1), None);
        assert!(counts.contains(&1));
        // What is left is convex, and the cuts run across the screen, so a crack is a gap in a column.
        for column in 0..96 {
            let counts: Vec<u8> = counts.iter().copied().skip(column).step_by(96).collect();
            assert!(counts.split(|&count| count == 0).filter(|run| !run.is_empty()).count() <= 1, "column {column}");
        }
    };
    each_seed(5000, check);
    let twisted_tip = 57_606;
    check(&mut Dice::new(twisted_tip, &[]));
}
