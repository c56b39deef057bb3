//! A canvas's pixels, rectangles and lines.

use embedded_graphics::geometry::{Point, Size};
use embedded_graphics::primitives::Rectangle;

use super::subpixel::in_guard_band;
use super::{Canvas, Subpixel};
use crate::color::PixelFormat;
use crate::raster::line::{Brush, Pen};
use crate::raster::plane::Plane;
use crate::raster::{Bounds, MAX_SIDE, Place, Position, ShortPosition, Solid, fill};

impl<F: PixelFormat> Canvas<'_, F> {
    /// Sets one pixel.
    #[inline]
    pub fn pixel(&mut self, point: Point, color: F::Color) {
        if self.sampling != 0 {
            self.rectangle(&Rectangle::new(point, Size::new(1, 1)), color);
        } else if let Some(index) = self.bounds.index_of(point) {
            self.pixels[index] = F::store(color);
        }
    }

    /// Sets one pixel, if `depth` is nearer than what is there.
    pub fn pixel_with_depth(&mut self, point: Point, depth: u16, color: F::Color) {
        self.rectangle_with_depth(&Rectangle::new(point, Size::new(1, 1)), depth, color);
    }

    /// Fills a rectangle.
    #[inline(never)]
    pub fn rectangle(&mut self, area: &Rectangle, color: F::Color) {
        let Some(part) = self.samples_of(area) else { return };
        self.bounds.rows_of(&part).for_each(|row| fill(&mut self.pixels[row], F::store(color)));
    }

    /// Fills the part of a rectangle in which `depth` is nearer than what is there.
    pub fn rectangle_with_depth(&mut self, area: &Rectangle, depth: u16, color: F::Color) {
        let Some(part) = self.samples_of(area) else { return };
        let depth = Plane { start: i32::from(depth) << 16, ..Plane::default() };
        let columns = [part.left, part.right].map(|x| (x - self.bounds.left) as u16);
        self.strips(part.top, part.bottom, |mut strip| {
            let stride = strip.setup.coverage.stride as u16;
            (0..)
                .zip(&mut *strip.setup.coverage.spans)
                .for_each(|(row, span)| *span = columns.map(|x| row * stride + x));
            strip.setup.rows = 0..strip.bounds().height();
            strip.setup.depth = depth;
            strip.paint_rows(Solid(F::store(color)), &[]);
        });
    }

    fn samples_of(&self, area: &Rectangle) -> Option<Bounds> {
        Some(self.area().overlap(&Bounds::of(area))?.scaled(self.sampling))
    }

    /// Draws a line one pixel wide, with both ends. Either way round gives the same pixels.
    #[inline]
    pub fn line(&mut self, from: impl Into<Subpixel>, to: impl Into<Subpixel>, color: F::Color) {
        let Some([from, to]) = self.ends([from.into(), to.into()], [0; 2]) else { return };
        if self.sampling == 0 {
            Pen::new(self.pixels, &self.bounds, F::store(color)).line(from.position, to.position);
        } else {
            Canvas::<F> { depths: &mut [], ..self.reborrow() }.tested_line([from, to], color);
        }
    }

    /// Draws the part of a line that is nearer than what is there. Each end is a place and a depth.
    pub fn line_with_depth(
        &mut self,
        from: (impl Into<Subpixel>, u16),
        to: (impl Into<Subpixel>, u16),
        color: F::Color,
    ) {
        if let Some(ends) = self.ends([from.0.into(), to.0.into()], [from.1, to.1]) {
            self.tested_line(ends, color);
        }
    }

    #[inline(never)]
    fn tested_line(&mut self, [from, to]: [Place; 2], color: F::Color) {
        let mut brush = Brush::new(self.pixels, self.depths, &self.bounds);
        brush.widened(self.sampling, |brush| brush.opaque([&from, &to], F::store(color)));
    }

    /// Draws an antialiased line, blended with what is there.
    pub fn smooth_line(&mut self, from: impl Into<Subpixel>, to: impl Into<Subpixel>, color: F::Color) {
        let Some([from, to]) = self.ends([from.into(), to.into()], [0; 2]) else { return };
        let mut brush = Brush::new(self.pixels, &mut [], &self.bounds);
        brush.widened(self.sampling, |brush| brush.smooth::<F>([&from, &to], F::store(color), 256));
    }

    /// The ends of what is left of a line in the guard band.
    #[inline(always)]
    fn ends(&self, [from, to]: [Subpixel; 2], depths: [u16; 2]) -> Option<[Place; 2]> {
        let mut line = Line { ends: [from.position(self.sampling), to.position(self.sampling)], depths };
        if !in_guard_band(line.ends) {
            line = cut_to_guard_band(line)?;
        }
        let end =
            |end: usize| Place { position: ShortPosition::new(line.ends[end]), depth: line.depths[end], value: 0 };
        Some([end(0), end(1)])
    }
}

struct Line {
    ends: [Position; 2],
    depths: [u16; 2],
}

/// Cuts a line to the largest screen, which is the same for every band.
#[cold]
fn cut_to_guard_band(mut line: Line) -> Option<Line> {
    const LIMITS: [i32; 2] = [-128, MAX_SIDE as i32 * 16 + 128];
    // In one order, and always from the uncut ends, so that rounding neither depends on direction nor adds up.
    if line.ends[0] > line.ends[1] {
        line.ends.reverse();
        line.depths.reverse();
    }
    let [from, to] = [0, 1].map(|end| [line.ends[end][0], line.ends[end][1], line.depths[end].into()]);
    let mut ends = [from, to];
    for axis in 0..2 {
        let length = i64::from(to[axis] - from[axis]);
        if ends.iter().all(|end| end[axis] < LIMITS[0]) || ends.iter().all(|end| end[axis] > LIMITS[1]) {
            return None;
        }
        for end in ends.iter_mut().filter(|end| !(LIMITS[0]..=LIMITS[1]).contains(&end[axis])) {
            let part = i64::from(end[axis].clamp(LIMITS[0], LIMITS[1]) - from[axis]);
            *end = core::array::from_fn(|i| from[i] + (i64::from(to[i] - from[i]) * part / length) as i32);
        }
    }
    let line = Line { ends: ends.map(|[x, y, _]| [x, y]), depths: ends.map(|[.., depth]| depth as u16) };
    in_guard_band(line.ends).then_some(line)
}
