//! One workload for each feature: the teapot for small triangles, and a floor that fills the screen for large ones.

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_6X10;
use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle};
use embedded_graphics::text::Text;

use microraster::shapes::{CUBE, Shape};
use microraster::{
    Angle, Blend, Camera, Filter, Light, Material, Mesh, Scene, Texture, Transform, Vec3, Wrap, fx, mesh,
};
use microraster_demos::assets::{TEAPOT, textures};
use microraster_demos::{Demo, DemoFormat, Input, Toon};

use crate::protocol::FEATURE_PARTS;
use crate::ways::Setup;

pub struct Feature {
    pub name: &'static str,
    pub setup: Setup,
    pub draw: fn(&mut Scene<'_>, u32),
}

const BACKGROUND: Rgb888 = Rgb888::new(16, 24, 40);
const CLAY: Rgb888 = Rgb888::new(224, 144, 64);
const WHITE: Rgb888 = Rgb888::WHITE;

const CAMERA: Camera =
    Camera::perspective(Angle::degrees(45), fx(1.0)..fx(50.0)).look_at(Vec3::int(0, 2, 4), Vec3::ZERO);
const GLARE: [Light; 2] = [Light::ambient().strength(fx(0.1)), Light::directional(Vec3::int(1, -2, -2))];
const SUN: [Light; 2] = [GLARE[0], GLARE[1].strength(fx(0.89))];
const LAMPS: [Light; 4] = [
    Light::directional(Vec3::int(1, -2, -2)).strength(fx(0.3)),
    Light::point(Vec3::int(3, 1, 2), fx(8.0)).color(Rgb888::RED),
    Light::point(Vec3::int(-3, 1, 2), fx(8.0)).color(Rgb888::BLUE),
    Light::spot(Vec3::int(0, 4, 1), Vec3::int(0, -4, -1), fx(12.0), Angle::degrees(25)).color(Rgb888::GREEN),
];

static FLOOR: Mesh = mesh!(Shape::plane(fx(64.0), fx(64.0), 2, 2).tiled(32, 32).at(Vec3::int(0, -1, 0)));
static PLANET: Texture = textures::PLANET.wrap(Wrap::Repeat, Wrap::Repeat);
static SMOOTH_CRATE: Texture = textures::CRATE.filter(Filter::Bilinear);

fn turn(frame: u32) -> Transform {
    Transform::rotate_y(Angle::degrees(41) * frame + Angle::degrees(10))
}

fn object<F: DemoFormat>(
    scene: &mut Scene<'_, F>,
    frame: u32,
    mesh: &Mesh,
    lights: &[Light],
    material: &Material<'static, F>,
) {
    scene.background(BACKGROUND.into());
    scene.view(&CAMERA, lights, |view| view.draw(mesh, &turn(frame), material));
}

pub fn lit<F: DemoFormat>(scene: &mut Scene<'_, F>, frame: u32, mesh: &Mesh) {
    object(scene, frame, mesh, &SUN, &const { Material::gouraud(CLAY) });
}

pub fn lit_teapot<F: DemoFormat>(scene: &mut Scene<'_, F>, frame: u32) {
    lit(scene, frame, &TEAPOT);
}

fn toon(scene: &mut Scene<'_>, frame: u32) {
    let shader = Toon { to_light: Vec3::Y, to_eye: Vec3::Z };
    scene.background(BACKGROUND.into());
    scene.view(&CAMERA, &[], |view| view.draw_with(&TEAPOT, &turn(frame), &const { Material::unlit(WHITE) }, &shader));
}

fn overlay(scene: &mut Scene<'_>, frame: u32) {
    lit_teapot(scene, frame);
    let panel = Rectangle::new(Point::new(4, 4), Size::new(104, 38));
    let Ok(()) = scene.fill_solid(&panel, Rgb565::BLUE);
    let text = "speed   123 km/h\nheading  271 deg\nheight    1520 m";
    let Ok(_) = Text::new(text, Point::new(8, 14), MonoTextStyle::new(&FONT_6X10, Rgb565::WHITE)).draw(scene);
    let Ok(()) =
        Circle::new(Point::new(180, 76), 54).into_styled(PrimitiveStyle::with_stroke(Rgb565::GREEN, 2)).draw(scene);
}

const fn plain(name: &'static str, draw: fn(&mut Scene<'_>, u32)) -> Feature {
    Feature { name, setup: Setup::Plain, draw }
}

macro_rules! of {
    ($name:literal, $mesh:expr, $material:expr) => {
        of!($name, $mesh, $material, SUN)
    };
    ($name:literal, $mesh:expr, $material:expr, $lights:expr) => {
        plain($name, |scene, frame| object(scene, frame, &$mesh, &$lights, &const { $material }))
    };
}

pub const FEATURES: [&[Feature]; FEATURE_PARTS] = [
    &[
        plain("background alone", |scene, _| scene.background(BACKGROUND.into())),
        of!("cube, unlit", CUBE, Material::unlit(CLAY)),
        of!("teapot, points", TEAPOT, Material::points(CLAY)),
        of!("teapot, wireframe", TEAPOT, Material::wireframe(CLAY)),
        of!("teapot, smooth lines", TEAPOT, Material::wireframe(CLAY).smooth_lines()),
        of!("teapot, hidden line", TEAPOT, Material::hidden_line(CLAY, BACKGROUND)),
        of!("teapot, unlit", TEAPOT, Material::unlit(CLAY)),
        of!("teapot, flat", TEAPOT, Material::flat(CLAY)),
        plain("teapot, Gouraud", lit_teapot),
        of!("teapot, Gouraud with highlights", TEAPOT, Material::gouraud(CLAY).specular(fx(0.6), 24)),
        of!("teapot, Gouraud under four lamps", TEAPOT, Material::gouraud(WHITE), LAMPS),
    ],
    &[
        of!("teapot, Gouraud in fog", TEAPOT, Material::gouraud(CLAY).fog(BACKGROUND, fx(3.0)..fx(6.0))),
        of!("teapot, Phong with highlights", TEAPOT, Material::phong(CLAY).specular(fx(0.6), 24)),
        of!("teapot, Phong under four lamps", TEAPOT, Material::phong(WHITE), LAMPS),
        of!("teapot, textured Gouraud", TEAPOT, Material::gouraud(WHITE).texture(&textures::CRATE)),
        of!("teapot, textured Phong", TEAPOT, Material::phong(WHITE).texture(&textures::CRATE).specular(fx(0.6), 24)),
    ],
    &[
        of!("teapot, sphere map", TEAPOT, Material::unlit(WHITE).sphere_map(&textures::MIRROR_BALL)),
        of!("teapot, translucent", TEAPOT, Material::gouraud(CLAY).blend(Blend::Alpha(128))),
        plain("teapot, user's shader", toon),
        Feature { setup: Setup::Antialiased, ..plain("teapot, antialiased", lit_teapot) },
        Feature { setup: Setup::PaintersOrder, ..plain("teapot, painter's order", lit_teapot) },
        plain("teapot, under text and shapes", overlay),
    ],
    // Alone, to leave room for its vertices on the stack.
    &[plain("changing mesh, 32x24", |scene, frame| Demo::PLOT.draw(scene, &Input::new(frame * 20)))],
    &[
        of!("floor, flat", FLOOR, Material::flat(CLAY)),
        of!("floor, Gouraud under four lamps", FLOOR, Material::gouraud(WHITE), LAMPS),
        of!("floor, Phong under four lamps", FLOOR, Material::phong(WHITE), LAMPS),
        of!("floor, RGB565 texture", FLOOR, Material::unlit(WHITE).texture(&textures::CRATE)),
        of!("floor, lit RGB565 texture", FLOOR, Material::flat(WHITE).texture(&textures::CRATE)),
        of!("floor, lit RGB565 texture, lights over 1", FLOOR, Material::flat(WHITE).texture(&textures::CRATE), GLARE),
        of!("floor, lit paletted texture", FLOOR, Material::flat(WHITE).texture(&textures::BRICKS)),
    ],
    &[
        of!("floor, tinted paletted texture", FLOOR, Material::flat(CLAY).texture(&textures::BRICKS)),
        of!("floor, 96x48 texture", FLOOR, Material::unlit(WHITE).texture(&PLANET)),
        of!("floor, colour key", FLOOR, Material::unlit(WHITE).texture(&textures::TRELLIS)),
        of!("floor, mipmaps", FLOOR, Material::unlit(WHITE).texture(&textures::TILES_MIPMAPPED)),
        of!("floor, bilinear", FLOOR, Material::unlit(WHITE).texture(&SMOOTH_CRATE)),
        of!(
            "floor, texture in fog",
            FLOOR,
            Material::unlit(WHITE).texture(&textures::CRATE).fog(BACKGROUND, fx(3.0)..fx(20.0))
        ),
        of!("floor, alpha", FLOOR, Material::unlit(CLAY).blend(Blend::Alpha(128))),
        of!("floor, additive texture", FLOOR, Material::unlit(WHITE).texture(&textures::GLOW).blend(Blend::Add)),
    ],
];
