//! Draws while the program is in the middle of using the divider and the interpolators.

use embedded_graphics::primitives::Rectangle;
use microraster::{Canvas, mesh, prelude::*, shapes::Shape};
use rp_pac::{SIO, sio::regs::Interp1ctrlLane0};

static BALL: Mesh = mesh!(Shape::sphere(fx(1.0), 8, 4));

fn draw() -> [u16; 16 * 16] {
    let (size, mut pixels, mut depths) = (Size::new(16, 16), [0; _], [0; 16 * 16]);
    let camera = Camera::perspective(Angle::degrees(45), fx(0.5)..fx(20.0)).look_at(vec3(0.0, 0.0, 3.0), Vec3::ZERO);
    let lights = [Light::directional(vec3(1.0, -1.0, -1.0))];
    let mut canvas =
        Canvas::new(Rectangle::new(Point::zero(), size), &mut pixels).unwrap().with_depth(&mut depths).unwrap();
    let describe = |scene: &mut Scene<'_>| {
        scene.view(&camera, &lights, |view| view.draw(&BALL, &Transform::IDENTITY, &Material::gouraud(Rgb888::WHITE)));
    };
    canvas.scene(size, &mut [0; 512], describe).unwrap();
    pixels
}

/// Panics if either gets in the other's way.
pub fn check() {
    let (alone, divider) = (draw(), SIO.div());
    assert!(alone.iter().any(|&pixel| pixel != 0));
    let units = [SIO.interp(0), SIO.interp(1)];
    let values = units.map(|unit| [unit.accum0(), unit.accum1(), unit.base0(), unit.base1(), unit.base2()]);
    values.as_flattened().iter().zip(100..).for_each(|(register, value)| register.write_value(value));
    units.iter().for_each(|unit| unit.ctrl_lane0().write_value(Interp1ctrlLane0(0x1_8c25)));
    divider.udividend().write_value(1000);
    divider.udivisor().write_value(7);

    assert!(draw() == alone);
    assert!((divider.remainder().read(), divider.quotient().read()) == (6, 142));
    assert!(values.as_flattened().iter().zip(100..).all(|(register, value)| register.read() == value));
    assert!(units.iter().all(|unit| unit.ctrl_lane0().read().0 & 0x1f_ffff == 0x1_8c25));
}
