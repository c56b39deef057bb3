//! Immediate drawing into the caller's slices.

mod shapes;
mod subpixel;
mod target;
mod triangles;

use core::cell::Cell;

use embedded_graphics::geometry::Point;
use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::primitives::Rectangle;
pub use subpixel::Subpixel;
pub(crate) use target::visible_colors;

use crate::Error;
use crate::color::PixelFormat;
use crate::raster::{Bounds, Coverage, MAX_SIDE, STRIP_ROWS, Setup, Strip, fill};

/// Pixels, and perhaps depths, for a whole screen or any rectangle of it. Drawing takes effect at once.
///
/// Coordinates are the screen's, so a band draws the same pixels as the whole. Any coordinate is legal. Depths are 16
/// bits: greater is nearer, 0 is empty, and a tie goes to what was drawn first.
///
/// ```
/// use embedded_graphics::{pixelcolor::Rgb565, prelude::*, primitives::Rectangle};
/// use microraster::Canvas;
///
/// let mut pixels = [0; 16 * 16];
/// let mut canvas = Canvas::<Rgb565>::new(Rectangle::new(Point::zero(), Size::new(16, 16)), &mut pixels)?;
/// canvas.triangle([Point::new(1, 1), Point::new(14, 3), Point::new(5, 14)], Rgb565::RED);
/// assert_eq!(canvas.color_at(Point::new(6, 6)), Some(Rgb565::RED));
/// # Ok::<(), microraster::Error>(())
/// ```
#[derive(Debug)]
pub struct Canvas<'a, F: PixelFormat = Rgb565> {
    pub(crate) pixels: &'a mut [F::Word],
    /// As long as `pixels`, or empty.
    pub(crate) depths: &'a mut [u16],
    /// In samples.
    pub(crate) bounds: Bounds,
    /// 1 if a pixel is 2x2 samples, else 0.
    pub(crate) sampling: u32,
}

impl<'a, F: PixelFormat> Canvas<'a, F> {
    /// A canvas for `area` of the screen, row by row in the start of `pixels`, which keep their contents.
    ///
    /// # Errors
    /// If `pixels` is too short, or the area is not within 2,000 pixels right of and below the origin.
    pub fn new(area: Rectangle, pixels: &'a mut [F::Word]) -> Result<Self, Error> {
        Self::sampled(Bounds::of(&area), pixels, 0)
    }

    /// A canvas with four samples a pixel, which smooths every edge without seams. [`resolve`](Self::resolve) it last.
    ///
    /// # Errors
    /// If `pixels` is shorter than four times the area, or that is not within 1,000 pixels of the origin.
    pub fn antialiased(area: Rectangle, pixels: &'a mut [F::Word]) -> Result<Self, Error> {
        Self::sampled(Bounds::of(&area), pixels, 1)
    }

    pub(crate) fn sampled(area: Bounds, pixels: &'a mut [F::Word], sampling: u32) -> Result<Self, Error> {
        if area.left < 0 || area.top < 0 || area.right.max(area.bottom) > (MAX_SIDE >> sampling) as i32 {
            return Err(Error::ScreenTooLarge);
        }
        let bounds = area.scaled(sampling);
        let pixels = pixels.get_mut(..bounds.pixel_count()).ok_or(Error::BufferTooSmall)?;
        Ok(Self { pixels, depths: &mut [], bounds, sampling })
    }

    /// Adds a depth buffer, which keeps its contents.
    ///
    /// # Errors
    /// If `depths` has fewer entries than the canvas has pixels or samples.
    pub fn with_depth(self, depths: &'a mut [u16]) -> Result<Self, Error> {
        Ok(Self { depths: depths.get_mut(..self.pixels.len()).ok_or(Error::BufferTooSmall)?, ..self })
    }

    /// Averages an antialiased canvas's samples into pixels, at the start of the same slice, and drops its depths.
    pub fn resolve(self) -> Self {
        if self.sampling == 0 {
            return self;
        }
        let (bounds, count) = (self.area(), self.pixels.len() / 4);
        average::<F>(Cell::from_mut(self.pixels).as_slice_of_cells(), self.bounds.width());
        Self { pixels: &mut self.pixels[..count], depths: &mut [], bounds, sampling: 0 }
    }

    /// The pixels as stored, row by row.
    pub fn words(&self) -> &[F::Word] {
        self.pixels
    }

    /// The colours row by row, as `fill_contiguous` takes them.
    pub fn colors(&self) -> impl Iterator<Item = F::Color> + use<'_, 'a, F> {
        let (Bounds { left, right, top, .. }, mut x) = (self.bounds, self.bounds.left);
        let mut y = top;
        self.pixels.iter().map(move |&word| {
            let color = F::load(word, Point::new(x, y));
            x += 1;
            if x == right {
                (x, y) = (left, y + 1);
            }
            color
        })
    }

    /// The colour of a pixel, if it is on the canvas.
    pub fn color_at(&self, point: Point) -> Option<F::Color> {
        Some(F::load(self.pixels[self.first_sample(point)?], point))
    }

    /// The depth of a pixel, if it is on a canvas that has depths.
    pub fn depth_at(&self, point: Point) -> Option<u16> {
        self.depths.get(self.first_sample(point)?).copied()
    }

    /// Fills the canvas with `color`, and empties its depths. `DrawTarget::clear` does the same, and returns a `Result`.
    pub fn background(&mut self, color: F::Color) {
        fill(self.pixels, F::store(color));
        self.clear_depth();
    }

    /// Empties the depths, so that what is drawn next goes over everything.
    pub fn clear_depth(&mut self) {
        fill(self.depths, 0);
    }

    /// The area in pixels.
    pub(crate) fn area(&self) -> Bounds {
        self.bounds.halved(self.sampling)
    }

    fn first_sample(&self, point: Point) -> Option<usize> {
        self.area().index_of(point)?;
        self.bounds.index_of(point * (1 << self.sampling))
    }

    pub(crate) fn reborrow(&mut self) -> Canvas<'_, F> {
        Canvas { pixels: self.pixels, depths: self.depths, bounds: self.bounds, sampling: self.sampling }
    }

    /// Calls `draw` with each strip that the rows of samples `top..bottom` make.
    #[inline(always)]
    pub(crate) fn strips(&mut self, top: i32, bottom: i32, mut draw: impl FnMut(Strip<'_, F::Word>)) {
        self.parts(top, bottom, |coverage, pixels, depths| {
            draw(Strip { setup: Setup::new(coverage), pixels, depths, deferred: None, palette: None })
        });
    }

    /// The same with only each strip's coverage, pixels and depths.
    #[inline(always)]
    fn parts(&mut self, top: i32, bottom: i32, mut draw: impl FnMut(Coverage<'_>, &mut [F::Word], &mut [u16])) {
        let mut rest = Bounds { top: top.max(self.bounds.top), bottom: bottom.min(self.bounds.bottom), ..self.bounds };
        if rest.top >= rest.bottom || self.pixels.is_empty() {
            return;
        }
        // Clearing the longer table, or calling `memset` for the shorter, would slow a small triangle.
        let spans: &mut [u32] =
            if rest.height() <= STRIP_ROWS / 4 { &mut [1; STRIP_ROWS / 4] } else { &mut [0; STRIP_ROWS] };
        let spans = bytemuck::cast_slice_mut(spans);
        while rest.top < rest.bottom {
            let coverage = Coverage::new(&rest, spans);
            let first = (rest.top - self.bounds.top) as usize * rest.width();
            let samples = first..first + coverage.bounds.pixel_count();
            rest.top = coverage.bounds.bottom;
            let depths = self.depths.get_mut(samples.clone()).unwrap_or_default();
            draw(coverage, &mut self.pixels[samples], depths);
        }
    }
}

/// Writes the mean of each 2x2 samples, in rows of `stride`, over the first of them.
fn average<F: PixelFormat>(mut samples: &[Cell<F::Word>], stride: usize) {
    let mut pixels = samples.iter();
    while let (Some(above @ [_, ..]), Some(below)) = (samples.split_off(..stride), samples.split_off(..stride)) {
        for (([a, b], [c, d]), pixel) in above.as_chunks().0.iter().zip(below.as_chunks().0).zip(&mut pixels) {
            let (a, b, c, d) = (a.get(), b.get(), c.get(), d.get());
            pixel.set(if a == b && a == c && a == d { a } else { F::mean([a, b, c, d]) });
        }
    }
}
