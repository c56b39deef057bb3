//! The scene as an embedded-graphics `DrawTarget`.
//!
//! Drawables do all their work even for pixels off the target, so they run once and what they draw is recorded:
//! rectangles, cells of scattered pixels such as a glyph's, and blocks of an image.

mod blocks;
mod cells;
mod plotter;

use core::convert::Infallible;

use embedded_graphics::Pixel;
use embedded_graphics::draw_target::DrawTarget;
use embedded_graphics::geometry::{OriginDimensions, Size};
use embedded_graphics::primitives::Rectangle;

pub(super) use self::cells::Run;
use super::{Job, Scene};
use crate::color::PixelFormat;
use crate::raster::{Bounds, Strip, fill};

impl<F: PixelFormat> Scene<'_, F> {
    /// The part of the picture that is being recorded.
    fn picture_window(&self) -> Bounds {
        self.screen.to_picture(&self.window.halved(self.screen.sampling))
    }

    /// Notes that a part of the picture is drawn in, and returns its samples.
    fn mark(&mut self, area: &Bounds) -> Bounds {
        let samples = self.screen.to_panel(area).scaled(self.screen.sampling);
        self.extents.mark(&samples);
        samples
    }
}

impl<F: PixelFormat> OriginDimensions for Scene<'_, F> {
    fn size(&self) -> Size {
        self.screen.size()
    }
}

impl<F: PixelFormat> DrawTarget for Scene<'_, F> {
    type Color = F::Color;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<F::Color>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        if !self.overflowed {
            self.push_pixels(pixels.into_iter());
        }
        Ok(())
    }

    fn fill_contiguous<I: IntoIterator<Item = F::Color>>(
        &mut self,
        area: &Rectangle,
        colors: I,
    ) -> Result<(), Infallible> {
        if let Some(part) = self.picture_window().overlap(&Bounds::of(area)).filter(|_| !self.overflowed) {
            self.push_image(area, &part, colors.into_iter());
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: F::Color) -> Result<(), Infallible> {
        if let Some(part) = self.picture_window().overlap(&Bounds::of(area)) {
            let samples = self.mark(&part);
            if let Some([sides, rows, word]) = self.push(draw_rectangle::<F>, &samples, 3) {
                (*sides, *rows) =
                    ((samples.left << 16 | samples.right) as u32, (samples.top << 16 | samples.bottom) as u32);
                *word = F::store(color).into();
            }
        }
        Ok(())
    }

    fn clear(&mut self, color: F::Color) -> Result<(), Infallible> {
        self.background(color);
        Ok(())
    }
}

fn draw_rectangle<F: PixelFormat>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    let &[sides, rows, word] = job.body else { return };
    let samples = Bounds {
        left: sides as i32 >> 16,
        right: sides as i32 & 0xffff,
        top: rows as i32 >> 16,
        bottom: rows as i32 & 0xffff,
    };
    if let Some(part) = strip.bounds().overlap(&samples) {
        strip.bounds().rows_of(&part).for_each(|row| fill(&mut strip.pixels[row], F::word(word)));
    }
}
