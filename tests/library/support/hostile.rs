//! The whole API under any input. With overflow checks on, a fault is a panic.

use std::hint::black_box;

use embedded_graphics::pixelcolor::{BinaryColor, Gray4, Gray8, Rgb565, Rgb666, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use microraster::mesh::{DynamicMesh, Normal};
use microraster::shader::{Fragment, Shader, Vertex};
use microraster::{
    Angle, BigEndian565, Camera, Canvas, Dithered, Fixed, Material, Mesh, Picker, Quaternion, Rgb444, Subpixel,
    Transform, Vec3,
};

use super::dice::Dice;
use super::draw::{Format, dirty};
use super::image::Image;
use super::model::Part;
use super::overlay::Overlay;
use super::world::{Layer, fixed};

/// Any one of the exercises below, in any pixel format.
pub fn anything(dice: &mut Dice<'_>) {
    fn any_exercise<F: Format>(dice: &mut Dice<'_>) {
        dice.pick(&[scene::<F>, scene::<F>, canvas::<F>, numbers::<F>])(dice);
    }
    dice.pick(&[
        any_exercise::<Rgb565>,
        any_exercise::<BigEndian565>,
        any_exercise::<Rgb444>,
        any_exercise::<Rgb666>,
        any_exercise::<Rgb888>,
        any_exercise::<Dithered<Rgb565>>,
        any_exercise::<Dithered<Rgb444>>,
        any_exercise::<Gray8>,
        any_exercise::<Gray4>,
        any_exercise::<BinaryColor>,
    ])(dice);
}

/// A scene must also come out the same in little memory as in much.
pub fn scene<F: Format>(dice: &mut Dice<'_>) {
    let setup = dice.setup();
    let (screen, world) = (setup.screen(), dice.world(setup.size));
    let spare = dice.pick(&[0, 700, 4000, 30_000]);
    world.rendered::<F>(&setup, spare).assert_same(&world.draw::<F>(&setup).0, &screen, "a renderer");

    let (built, at) = (world.build(), Point::new(dice.integer(0..40), dice.integer(0..40)));
    let point = fixed(dice.vector(3.0));
    Picker::<F>::default().pick(screen, at, |scene| {
        built.describe(scene);
        for layer in &world.layers {
            if let Layer::View(shot) = layer {
                black_box(scene.project(&shot.camera(), point));
            }
        }
    });
}

pub fn canvas<F: Format>(dice: &mut Dice<'_>) {
    let size = Size::new(dice.pick(&[0, 1, 2, 33, 70]), dice.pick(&[0, 1, 2, 33, 70]));
    let corner = Point::new(dice.pick(&[0, 0, 5, 930, 1930]), dice.pick(&[0, 0, 5, 930, 1930]));
    let (mut pixels, mut depths) = (vec![F::word(0); 4 * 70 * 70], vec![0; 4 * 70 * 70]);
    let new = if dice.one_in(3) { Canvas::<F>::antialiased } else { Canvas::new };
    let Ok(canvas) = new(Rectangle::new(corner, size), &mut pixels) else { return };
    let mut canvas = if dice.one_in(4) { canvas } else { canvas.with_depth(&mut depths).unwrap() };
    for _ in 0..20 {
        let [a, b, c] = [(); 3].map(|()| {
            let point =
                Point::new(dice.integer(corner.x - 9..corner.x + 80), dice.integer(corner.y - 9..corner.y + 80));
            let between = Subpixel::new(point.x.wrapping_mul(16) | 5, point.y.wrapping_mul(16) | dice.below(16) as i32);
            (point, dice.pick(&[point.into(), between]), dice.integer(0..65_536) as u16)
        });
        let (area, color) = (Rectangle::new(a.0, Size::new(b.0.x as u32, b.0.y as u32)), dice.color().into());
        match dice.below(11) {
            0 => canvas.pixel(a.0, color),
            1 => canvas.pixel_with_depth(a.0, a.2, color),
            2 => canvas.rectangle(&area, color),
            3 => canvas.rectangle_with_depth(&area, a.2, color),
            4 => canvas.line(a.1, b.1, color),
            5 => canvas.line_with_depth((a.1, a.2), (b.1, b.2), color),
            6 => canvas.smooth_line(a.1, b.1, color),
            7 => canvas.triangle([a.1, b.1, c.1], color),
            8 => canvas.triangle_with_depth([a, b, c].map(|(_, place, depth)| (place, depth)), color),
            9 => Overlay::random(dice, size).draw(&mut canvas),
            _ => _ = black_box((canvas.color_at(a.0), canvas.depth_at(a.0))),
        }
    }
    assert_eq!(canvas.resolve().colors().count() as u32, size.width * size.height);
}

/// Places each vertex anywhere in clip space, with any values.
struct Anywhere([[Fixed; 4]; 7]);

impl<C: From<Rgb888>> Shader<C, 2> for Anywhere {
    type Uniforms = ();
    const PLACES_VERTICES: bool = true;
    const RANGE_LOG2: u32 = 15;

    fn uniforms(&self) {}

    fn position(&self, vertex: &Vertex<'_>) -> [Fixed; 4] {
        let [x, y, z] = vertex.position().to_bits();
        self.0[(x + 3 * y + 5 * z).rem_euclid(7) as usize]
    }

    fn vertex(&self, vertex: &Vertex<'_>) -> [Fixed; 2] {
        let [x, y, z, w] = Shader::<C, 2>::position(self, vertex);
        [x + vertex.uv()[0], vertex.normal_dot(Vec3::new(y, z, w))]
    }

    fn fragment((): &(), fragment: &Fragment<'_, 2>) -> Option<C> {
        fragment.texel(fragment.values[0], fragment.values[1]).map(|texel| Rgb888::from(texel).into())
    }
}

/// Every operation on numbers, and then a mesh drawn with what they gave.
pub fn numbers<F: Format>(dice: &mut Dice<'_>) {
    let [a, b] = [(); 2].map(|()| Fixed::from_bits(dice.extreme()));
    let (times, angle, float) = (dice.extreme(), Angle::from_bits(dice.extreme() as u32), dice.number(-9.0..9.0));
    black_box([a + b, a - b, a * b, a / b, -a, a * times, a / times, a.abs(), a.sqrt(), Fixed::int(times)]);
    black_box((a.round(), a.floor(), Fixed::ratio(times, b.to_bits()), Fixed::from(float as f32)));
    black_box([angle + angle, -angle, angle * times as u32, Angle::degrees(times), Angle::from_radians(float)]);
    let [u, v, w] = [(); 3].map(|()| fixed(dice.vector(3.0)));
    black_box(([u + v, u - v, -u, u * a, u.cross(v), u.normalized()], u.dot(v), u.length(), Normal::new(u).to_vec3()));

    let parts = [(); 4].map(|()| dice.number(-1.0..1.0) as f32);
    let from_floats = Quaternion::from(micromath::Quaternion::new(parts[0], parts[1], parts[2], parts[3]));
    let turns = [Quaternion::new(a, b, u.x, u.y), Quaternion::from_axis_angle(u, angle), from_floats];
    let turn = (dice.pick(&turns) * dice.pick(&turns).inverse()).towards(dice.pick(&turns), a);
    let camera =
        Camera::perspective(Angle::degrees(60), Fixed::ONE..Fixed::int(20)).posed(v, dice.pick(&[turn, turns[1]]));
    let steps = [Transform::rotate(turn), Transform::from_axes(u, v, w), Transform::scale(a), camera.facing(w)];
    let transform = dice.several(0..=12, |dice| dice.pick(&steps)).into_iter().fold(Transform::IDENTITY, |a, b| a * b);
    black_box(transform.apply(u));

    let (model, image, mut pixels, mut depths) = (dice.shape(), Image::patches(5, 3), [F::word(0); 400], [0; 400]);
    let (meshlets, texture) = (Vec::from_iter(model.parts.iter().map(Part::meshlet)), image.texture());
    let (mesh, size) = (Mesh::new(model.grid, &meshlets).unwrap(), Size::new(20, 20));
    let points = dice.several(90..=90, |dice| fixed(dice.vector(3.0)));
    let uvs = dice.several(90..=90, |dice| [(); 2].map(|()| dice.number(-3.0..3.0).into()));
    let triangles = dice.several(0..=40, |dice| [(); 3].map(|()| dice.below(90) as u16));
    let count = dice.pick(&[0, 3, 3, 3, 90]);
    let triangles =
        Vec::from_iter(triangles.iter().filter(|_| count > 0).map(|face| face.map(|index| index % count as u16)));
    let changing = DynamicMesh::new(&points[..count], &triangles).and_then(|mesh| mesh.uvs(&uvs[..count])).unwrap();
    let shader = Anywhere([(); 7].map(|()| [(); 4].map(|()| dice.number(-1.5..1.5).into())));
    let (material, light) = (Material::phong(dice.color()).two_sided(), microraster::Light::directional(w));
    let canvas = Canvas::<F>::new(Rectangle::new(Point::zero(), size), &mut pixels).unwrap();
    let (mut canvas, mut memory) = (canvas.with_depth(&mut depths).unwrap(), dirty(2048));
    let drawn = canvas.scene(size, &mut memory, |scene| {
        scene.view(&camera, &[light], |view| {
            view.draw(&mesh, &transform, &material);
            view.draw(&changing, &transform, &material.texture(&texture));
            view.draw_with(&mesh, &transform, &material.texture(&texture), &shader);
        });
    });
    drawn.unwrap();
}
