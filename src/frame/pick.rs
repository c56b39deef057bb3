//! Finding the object under a pixel, by drawing that pixel.

use embedded_graphics::geometry::{Point, Size};
use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::pixelcolor::{Rgb888, RgbColor};
use embedded_graphics::primitives::Rectangle;

use super::Scene;
use super::arena::LEAST_WORDS;
use super::scene::Sink;
use crate::canvas::Canvas;
use crate::color::PixelFormat;
use crate::material::Material;
use crate::raster::Bounds;
use crate::screen::Screen;

/// Makes the material to draw an object with, in the place given.
type Substitute<'a, F> =
    for<'m> fn(&mut Scene<'a, F>, &Material<'a, F>, &'m mut Option<Material<'a, F>>) -> &'m [Material<'a, F>];

/// What is done round each object while picking. As pointers, these are linked only into firmware that picks.
#[derive(Clone, Copy)]
pub struct Probe<'a, F: PixelFormat> {
    pub before: Substitute<'a, F>,
    pub after: fn(&mut Scene<'a, F>),
}

#[derive(Default)]
pub struct Hit {
    depth_before: u16,
    object: Option<usize>,
}

impl<'a, F: PixelFormat> Scene<'a, F> {
    fn before_object<'m>(
        &mut self,
        material: &Material<'a, F>,
        place: &'m mut Option<Material<'a, F>>,
    ) -> &'m [Material<'a, F>] {
        self.hit.depth_before = self.picked_depth();
        let mut solid = const { Material::unlit(Rgb888::WHITE) }.depth_bias(material.look.depth_bias);
        solid.look.two_sided = material.look.two_sided;
        core::slice::from_ref(place.insert(solid))
    }

    fn after_object(&mut self) {
        if self.picked_depth() != self.hit.depth_before {
            self.hit.object = Some(self.objects);
        }
    }

    /// Draws what is waiting, and returns the depth of the canvas's first sample.
    fn picked_depth(&mut self) -> u16 {
        self.spill();
        match &self.sink {
            Sink::Canvas(canvas) => canvas.depths.first().copied().unwrap_or(0),
            _ => 0,
        }
    }
}

/// Lends the few bytes that [`pick`](Self::pick) draws in.
#[derive(Debug)]
pub struct Picker<F: PixelFormat = Rgb565> {
    pixel: [F::Word; 1],
    depth: [u16; 1],
    commands: [u32; LEAST_WORDS],
}

impl<F: PixelFormat> Default for Picker<F> {
    fn default() -> Self {
        Self { pixel: [F::word(0)], depth: [0], commands: [0; LEAST_WORDS] }
    }
}

impl<F: PixelFormat> Picker<F> {
    /// The nearest object at a pixel of the picture, counting the scene's calls of `View::draw` from 0.
    ///
    /// Wireframes, translucent surfaces and a texture's holes count as solid.
    pub fn pick<'a>(
        &'a mut self,
        screen: impl Into<Screen>,
        point: Point,
        describe: impl FnOnce(&mut Scene<'a, F>),
    ) -> Option<usize> {
        let screen = screen.into();
        let pixel = Bounds::of(&Rectangle::new(point, Size::new(1, 1))).overlap(&Bounds::sized(screen.size()))?;
        let canvas = Canvas::new(screen.to_panel(&pixel).rectangle(), &mut self.pixel).ok()?;
        self.depth = [0];
        let mut scene = Scene::on_canvas(canvas.with_depth(&mut self.depth).ok()?, screen, &mut self.commands).ok()?;
        scene.probe = Some(Probe { before: Scene::before_object, after: Scene::after_object });
        describe(&mut scene);
        scene.hit.object
    }
}
