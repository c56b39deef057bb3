//! Vertex and fragment functions.

use microraster::shader::{Fragment, Shader, Vertex};
use microraster::{DynamicMesh, valid};

use super::common::*;

/// Takes positions as normalised device coordinates, and colours each pixel by where it is.
struct Raw;

impl<C: From<Rgb888>> Shader<C, 2> for Raw {
    type Uniforms = ();
    const PLACES_VERTICES: bool = true;

    fn uniforms(&self) {}

    fn vertex(&self, vertex: &Vertex<'_>) -> [Fixed; 2] {
        [vertex.position().x, vertex.position().y]
    }

    fn fragment((): &(), fragment: &Fragment<'_, 2>) -> Option<C> {
        let [x, y] = fragment.values.map(|value| (value.to_bits() >> 8).clamp(0, 255) as u8);
        Some(Rgb888::new(255, x, y / 2).into())
    }
}

pub fn triangle<F: DemoFormat>(scene: &mut Scene<'_, F>, _: &Input<F>) {
    const CORNERS: [Vec3; 3] = [at(0.8, 0.0, 0.0), at(0.0, 1.0, 0.0), at(1.0, 0.8, 0.0)];
    let material = const { Material::unlit(WHITE).blend(Blend::Alpha(192)).two_sided() };
    let mesh = valid(DynamicMesh::new(&CORNERS, &[[0, 1, 2]]));
    scene.background(Rgb888::CSS_TEAL.into());
    scene.view(&const { Rig::new(0, 1.0).lens }, &[], |view| {
        view.draw_with(&mesh, &Transform::IDENTITY, &material, &Raw)
    });
}

/// Three flat tones and a highlight, with ink where the surface turns away. Directions are in the model's space.
#[derive(Clone, Copy, Debug)]
pub struct Toon {
    /// The way to the light, of length 1.
    pub to_light: Vec3,
    /// The way to the camera, of length 1.
    pub to_eye: Vec3,
}

impl<C: From<Rgb888>> Shader<C, 2> for Toon {
    type Uniforms = ();

    fn uniforms(&self) {}

    fn vertex(&self, vertex: &Vertex<'_>) -> [Fixed; 2] {
        [vertex.normal_dot(self.to_light), vertex.normal_dot(self.to_eye)]
    }

    #[inline]
    fn fragment((): &(), fragment: &Fragment<'_, 2>) -> Option<C> {
        Some(match fragment.values {
            [_, facing] if facing < fx(0.36) => Rgb888::new(36, 20, 48).into(),
            [light, _] if light > fx(0.95) => Rgb888::new(255, 244, 214).into(),
            [light, _] if light > fx(0.6) => Rgb888::new(255, 156, 56).into(),
            [light, _] if light > fx(0.1) => Rgb888::new(226, 100, 52).into(),
            _ => Rgb888::new(148, 56, 72).into(),
        })
    }
}

pub fn toon<F: DemoFormat>(scene: &mut Scene<'_, F>, input: &Input<F>) {
    let (camera, angle) =
        (input.camera(&const { Rig::new(18, 5.8) }, scene.size()), input.turn::<400>() - Angle::degrees(55));
    let to_model = |direction: Vec3| Transform::rotate_y(-angle).apply(direction).normalized();
    let shader = Toon { to_light: to_model(Vec3::int(-2, 3, 3)), to_eye: to_model(camera.eye()) };
    scene.background(Rgb888::new(132, 203, 222).into());
    scene.view(&camera, &[], |view| {
        view.draw_with(&TEAPOT, &Transform::rotate_y(angle), &const { Material::unlit(WHITE) }, &shader);
    });
}
