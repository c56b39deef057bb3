//! Only what changed, and can be seen, is sent.

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use microraster::shapes::SQUARE;
use microraster::{Camera, Canvas, Material, Renderer, Screen, Shading, Texture, Transform, Vec3, fx, vec3};

use crate::likeness::SETUP;
use crate::support::draw::dirty;
use crate::support::model::Model;
use crate::support::panel::Panel;
use crate::support::world::{Look, Object, Shot};

#[test]
fn a_small_change_sends_little_and_none_sends_nothing() {
    let (mut memory, mut panel) = (dirty(30_000), Panel::new(SETUP.size));
    let mut renderer = Renderer::<Rgb565>::new(SETUP.screen(), &mut memory).unwrap();
    let [first, still, moved] = [0.0, 0.0, 0.1].map(|x| {
        let ball = Object::new(Model::sphere(6), Look::new(Shading::Gouraud, Rgb888::RED)).scaled(0.3, 0.3, 0.3);
        Shot::of([ball.at(x, 0.0, 0.0)]).world([]).render(&mut renderer, &mut panel).unwrap().pixels_sent
    });
    assert_eq!([first, still], [128 * 96, 0]);
    // The ball is 23 pixels across, and moves by 4.
    assert!((400..1000).contains(&moved), "{moved}");
}

#[test]
fn a_round_screen_is_sent_its_circle_and_little_of_its_corners() {
    let (size, mut memory) = (Size::new(240, 240), dirty(60_000));
    let (screen, mut panel) = (Screen::new(size).round(), Panel::new(size));
    let stats = Shot::of([]).world([]).render(&mut Renderer::<Rgb565>::new(screen, &mut memory).unwrap(), &mut panel);
    assert!(stats.unwrap().pixels_sent < 240 * 240 * 88 / 100);
    for point in panel.bounding_box().points() {
        let radius = (f64::from(point.x) - 119.5).hypot(f64::from(point.y) - 119.5);
        assert!(radius > 120.0 || screen.shows(point) && panel.at(point).is_some(), "{point}");
        assert!(radius < 122.0 || !screen.shows(point), "{point}");
    }
}

#[test]
fn a_texture_that_is_drawn_into_between_frames_is_sent_again() {
    let (mut memory, mut panel) = (dirty(30_000), Panel::new(SETUP.size));
    let mut renderer = Renderer::<Rgb565>::new(SETUP.screen(), &mut memory).unwrap();
    let camera = Camera::orthographic(fx(2.0), fx(1.0)..fx(9.0)).look_at(vec3(0, 0, 4), Vec3::ZERO);
    let (area, mut texels) = (Rectangle::new(Point::zero(), Size::new(8, 8)), [0; 64]);
    for color in [Rgb565::RED, Rgb565::GREEN] {
        let top_half = Rectangle::new(Point::zero(), Size::new(8, 4));
        Canvas::<Rgb565>::new(area, &mut texels).unwrap().fill_solid(&top_half, color).unwrap();
        let texture = Texture::rgb565(area.size, &texels).unwrap();
        let sign = Material::unlit(Rgb888::WHITE).texture(&texture);
        let drawn = renderer.render(&mut panel, |scene| {
            scene.view(&camera, &[], |view| view.draw(&SQUARE, &Transform::IDENTITY, &sign));
        });
        drawn.unwrap();
        assert_eq!([24, 72].map(|y| panel.at(Point::new(64, y))), [Some(color), Some(Rgb565::BLACK)]);
    }
}
