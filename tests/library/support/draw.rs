//! Each way to draw a world.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use microraster::{Bands, Canvas, Frame, PixelFormat, Renderer, Rotation, Screen, Stats};

use super::panel::{BusFault, Panel};
use super::world::World;

/// A [`Screen`]'s settings, which can be read back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    pub size: Size,
    pub rotation: Rotation,
    pub round: bool,
    pub antialiased: bool,
    pub painters_order: bool,
}

impl Setup {
    pub const fn new(width: u32, height: u32) -> Self {
        let (size, rotation) = (Size::new(width, height), Rotation::Deg0);
        Self { size, rotation, round: false, antialiased: false, painters_order: false }
    }

    pub fn screen(&self) -> Screen {
        let screen = Screen::new(self.size).rotated(self.rotation);
        let screen = if self.round { screen.round() } else { screen };
        let screen = if self.antialiased { screen.antialiased() } else { screen };
        if self.painters_order { screen.painters_order() } else { screen }
    }

    fn samples(&self, rows: u32) -> usize {
        (self.size.width * rows) as usize * if self.antialiased { 4 } else { 1 }
    }
}

pub trait Format: PixelFormat<Color: From<Rgb888> + std::fmt::Debug> {}
impl<F: PixelFormat<Color: From<Rgb888> + std::fmt::Debug>> Format for F {}

/// Memory that was used before.
pub fn dirty(bytes: usize) -> Vec<u32> {
    (0..bytes as u32 / 4).map(|index| (index + 1).wrapping_mul(0x9e37_79b1)).collect()
}

impl World {
    /// On one canvas, with memory to spare.
    pub fn draw<F: Format>(&self, setup: &Setup) -> (Panel<F::Color>, Stats) {
        self.on_canvases::<F>(setup, setup.size.height.max(1), 1 << 16)
    }

    pub fn on_canvases<F: Format>(&self, setup: &Setup, rows: u32, bytes: usize) -> (Panel<F::Color>, Stats) {
        let (mut panel, mut stats, built) = (Panel::new(setup.size), Stats::default(), self.build());
        let (mut pixels, mut depths) = (vec![F::word(77); setup.samples(rows)], vec![0xabcd; setup.samples(rows)]);
        for top in (0..setup.size.height).step_by(rows as usize) {
            let size = Size::new(setup.size.width, rows.min(setup.size.height - top));
            let new = if setup.antialiased { Canvas::<F>::antialiased } else { Canvas::<F>::new };
            let canvas = new(Rectangle::new(Point::new(0, top as i32), size), &mut pixels).unwrap();
            let mut canvas = if setup.painters_order { canvas } else { canvas.with_depth(&mut depths).unwrap() };
            stats += canvas.scene(setup.screen(), &mut dirty(bytes), |scene| built.describe(scene)).unwrap();
            panel.show(&canvas.resolve());
        }
        (panel, stats)
    }

    /// Through a [`Frame`] with `spare` bytes more than its least, drawing its bands from the bottom up.
    pub fn in_bands<F: Format>(&self, setup: &Setup, rows: u32, spare: usize) -> Panel<F::Color> {
        let (mut panel, built, screen) = (Panel::new(setup.size), self.build(), setup.screen());
        let (mut pixels, mut depths) = (vec![F::word(77); setup.samples(rows)], vec![0xabcd; setup.samples(rows)]);
        let mut memory = dirty(Frame::<F>::least_memory(&screen) + spare);
        let mut frame = Frame::<F>::new(screen, &mut memory).unwrap();
        while frame.rows().end < setup.size.height {
            assert!(!frame.record(frame.rows().end, |scene| built.describe(scene)).is_empty());
            let (mut bands, most) = (Bands::whole(&frame), screen.band_pixels(pixels.len(), depths.len()));
            for area in Vec::from_iter(std::iter::from_fn(|| bands.next_band(most))).into_iter().rev() {
                panel.show(&frame.draw(area, &mut pixels, &mut depths).unwrap());
            }
        }
        panel
    }

    pub fn render<F: Format>(
        &self,
        renderer: &mut Renderer<'_, F>,
        panel: &mut Panel<F::Color>,
    ) -> Result<Stats, BusFault> {
        let built = self.build();
        renderer.render(panel, |scene| built.describe(scene))
    }

    /// Through a new [`Renderer`] with `spare` bytes more than its least.
    pub fn rendered<F: Format>(&self, setup: &Setup, spare: usize) -> Panel<F::Color> {
        let (mut panel, mut memory) =
            (Panel::new(setup.size), dirty(Renderer::<F>::least_memory(&setup.screen()) + spare));
        self.render(&mut Renderer::<F>::new(setup.screen(), &mut memory).unwrap(), &mut panel).unwrap();
        panel
    }
}
