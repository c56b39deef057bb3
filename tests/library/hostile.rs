//! No drawing input panics, hangs or overflows.

use embedded_graphics::pixelcolor::Rgb565;

use crate::seeds::each_seed;
use crate::support::dice::Dice;
use crate::support::hostile;

fn wildly(count: u64, exercise: fn(&mut Dice<'_>)) {
    each_seed(count, |dice| {
        dice.wild = true;
        exercise(dice);
    });
}

#[test]
fn any_scene_is_drawn_or_refused() {
    wildly(1500, hostile::scene::<Rgb565>);
}

#[test]
fn a_canvas_takes_any_coordinate() {
    wildly(3000, hostile::canvas::<Rgb565>);
}

#[test]
fn numbers_transforms_and_shaders_take_any_value() {
    wildly(2000, hostile::numbers::<Rgb565>);
}

#[test]
fn every_pixel_format_takes_the_same_inputs() {
    wildly(4000, hostile::anything);
}
