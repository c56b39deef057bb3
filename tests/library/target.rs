//! The canvas and the scene take embedded-graphics' drawing as its own simulator does.

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics_simulator::SimulatorDisplay;
use microraster::{Canvas, Renderer};

use crate::seeds::each_seed;
use crate::support::dice::Dice;
use crate::support::draw::{Setup, dirty};
use crate::support::overlay::Overlay;
use crate::support::panel::Panel;
use crate::support::world::{Layer, World};

fn drawing(dice: &mut Dice<'_>, size: Size) -> (Vec<Overlay>, SimulatorDisplay<Rgb565>) {
    let (overlays, mut display) =
        (dice.several(1..=8, |dice| Overlay::random(dice, size)), SimulatorDisplay::new(size));
    overlays.iter().for_each(|overlay| overlay.draw(&mut display));
    (overlays, display)
}

#[test]
fn a_canvas_for_any_part_of_the_screen_has_the_simulators_pixels() {
    each_seed(500, |dice| {
        let (overlays, display) = drawing(dice, Size::new(70, 50));
        let area = dice.pick(&[display.bounding_box(), Rectangle::new(Point::new(9, 21), Size::new(40, 7))]);
        let (mut pixels, new) = (vec![0; 4 * 70 * 50], dice.pick(&[Canvas::<Rgb565>::new, Canvas::antialiased]));
        let mut canvas = new(area, &mut pixels).unwrap();
        assert_eq!(canvas.bounding_box(), area);
        overlays.iter().for_each(|overlay| overlay.draw(&mut canvas));
        assert!(canvas.resolve().colors().eq(area.points().map(|point| display.get_pixel(point))));
    });
}

#[test]
fn a_scene_on_any_screen_has_the_simulators_pixels() {
    each_seed(500, |dice| {
        let setup = Setup { round: false, ..dice.setup() };
        let (overlays, display) = drawing(dice, setup.screen().size());
        let layers = overlays.into_iter().map(Layer::Overlay).collect();
        let world = World { background: Rgb888::BLACK, layers, images: Vec::new() };
        let panel = world.rendered::<Rgb565>(&setup, dice.pick(&[0, 3000, 60_000])).upright(setup.rotation);
        let wrong = display.bounding_box().points().find(|&point| panel.at(point) != Some(display.get_pixel(point)));
        assert_eq!(wrong, None, "{setup:?}");
    });
}

#[test]
fn a_scene_is_the_whole_screen_in_every_pass() {
    let (size, screen) = (Size::new(60, 40), Setup::new(60, 40).screen());
    let mut memory = dirty(Renderer::<Rgb565>::least_memory(&screen));
    let mut renderer = Renderer::<Rgb565>::new(screen, &mut memory).unwrap();
    let stats = renderer.render(&mut Panel::new(size), |scene| {
        assert_eq!(scene.bounding_box(), Rectangle::new(Point::zero(), size));
        let Ok(()) = scene.fill_contiguous(&scene.bounding_box(), (0..32).map(|red| Rgb565::new(red, 0, 0)).cycle());
    });
    assert!(stats.unwrap().passes > 1);
}
