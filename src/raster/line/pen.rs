//! Opaque lines that are one sample wide, and not depth-tested.

use core::hint::black_box;

use super::Walk;
use crate::raster::unroll::count_down;
use crate::raster::{Bounds, Position, ShortPosition, keep_apart, ordered};

/// How many pixels are unrolled.
const ROUNDS: usize = 32;

impl Walk {
    /// Sets up to [`ROUNDS`] pixels of a line whose longer axis is y, unless their indices are outside `pixels`.
    #[inline(always)]
    fn paint_steep<W: Copy>(self, pixels: &mut [W], stride: i32, color: W) {
        // The whole index is in one 16.16 number.
        let mut index = self.along.wrapping_mul(stride << 16).wrapping_add(self.across);
        let step = (stride << 16).wrapping_add(self.slope);
        count_down!(_round from self.last as usize, of ROUNDS => {
            set(pixels, index as u32 as usize >> 16, color);
            index = index.wrapping_add(step);
        });
    }

    /// The same for up to `ROUNDS` of a line whose longer axis is x.
    #[inline(always)]
    fn paint_level<W: Copy, const ROUNDS: usize>(self, pixels: &mut [W], stride: i32, color: W) {
        let Some(pixels) = pixels.get_mut(self.along as usize..) else { return };
        let mut row = self.across + self.slope * (self.last + 1);
        count_down!(column from self.last as usize, of ROUNDS => {
            row -= self.slope;
            set(pixels, (row >> 16).wrapping_mul(stride).wrapping_add(column as i32) as usize, color);
        });
    }
}

#[inline(always)]
fn set<W>(pixels: &mut [W], index: usize, color: W) {
    if let Some(pixel) = pixels.get_mut(index) {
        *pixel = color;
    }
}

/// Draws lines of one colour into the pixels of some bounds.
#[repr(C)]
pub struct Pen<'p, W> {
    color: W,
    pixels: &'p mut [W],
    width: i32,
    height: i32,
    corner: ShortPosition,
}

type Way<'p, W> = fn(&mut Pen<'p, W>, ShortPosition, i32, i32);

impl<'p, W: Copy> Pen<'p, W> {
    #[inline(always)]
    pub fn new(pixels: &'p mut [W], bounds: &Bounds, color: W) -> Self {
        let corner = ShortPosition::new([bounds.left * 16, bounds.top * 16]);
        Self { color, pixels, width: bounds.width() as i32, height: bounds.height() as i32, corner }
    }

    /// Whether [`line_between_sides`](Self::line_between_sides) serves: indices must stay apart in 16 bits.
    pub fn takes_short_lines(&self) -> bool {
        self.width * (self.height + ROUNDS as i32 + 4) <= 1 << 16
    }

    /// Draws a line that is within a pixel of the bounds' rows, and stays between their left and right sides.
    ///
    /// A short line is cheaper to skip pixel by pixel above and below the bounds than to cut.
    #[inline(always)]
    pub fn line_between_sides(&mut self, upper: ShortPosition, lower: ShortPosition) {
        self.by_longer_axis(upper, lower, Self::steep, Self::level);
    }

    /// Calls one of two ways to draw with the first end along the longer axis, the length, and the way sideways.
    #[inline(always)]
    fn by_longer_axis(&mut self, upper: ShortPosition, lower: ShortPosition, steep: Way<'p, W>, level: Way<'p, W>) {
        let [run, rise] = upper.to(lower);
        if run >= rise {
            level(self, upper, run, rise);
        } else if run + rise > 0 {
            keep_apart();
            steep(self, upper, rise, run);
        } else {
            level(self, lower, -run, -rise);
        }
    }

    /// x is not negative, so it borrows nothing from y.
    #[inline(always)]
    fn inside(&self, position: ShortPosition) -> Position {
        let from_corner = position.0.wrapping_sub(self.corner.0) as i32;
        [from_corner & 0xffff, from_corner >> 16]
    }

    #[inline(never)]
    fn steep(&mut self, from: ShortPosition, length: i32, sideways: i32) {
        if length as usize >= 16 * ROUNDS {
            return self.long_steep(from, length, sideways);
        }
        let [x, y] = self.inside(from);
        let walk = Walk::new([y, x], [length, sideways]);
        if walk.last >= 0 {
            walk.paint_steep(self.pixels, self.width, self.color);
        }
    }

    #[inline(never)]
    fn level(&mut self, from: ShortPosition, length: i32, sideways: i32) {
        if length as usize >= 16 * ROUNDS {
            return self.long_level(from, length, sideways);
        }
        let walk = Walk::new(self.inside(from), [length, sideways]);
        if walk.last >= 0 {
            walk.paint_level::<W, ROUNDS>(self.pixels, self.width, self.color);
        }
    }

    /// Draws any line in the guard band.
    #[inline(always)]
    pub fn line(&mut self, a: ShortPosition, b: ShortPosition) {
        let [upper, lower] = ordered(a, b);
        self.by_longer_axis(upper, lower, Self::long_steep, Self::long_level);
    }

    #[inline(never)]
    fn long_steep(&mut self, from: ShortPosition, length: i32, sideways: i32) {
        let [x, y] = self.corner.to(from);
        let mut walk = Walk::new([y, x], [length, sideways]);
        if walk.cut(self.height, self.width) {
            self.in_parts::<true>(&walk);
        }
    }

    #[inline(never)]
    fn long_level(&mut self, from: ShortPosition, length: i32, sideways: i32) {
        let mut walk = Walk::new(self.corner.to(from), [length, sideways]);
        if walk.cut(self.width, self.height) {
            self.in_parts::<false>(&walk);
        }
    }

    /// Paints a line that has been cut, from its end back.
    #[inline(never)]
    fn in_parts<const STEEP: bool>(&mut self, &Walk { along, last, across, slope }: &Walk) {
        let (stride, color, most) = (self.width, self.color, if STEEP { ROUNDS } else { 2 * ROUNDS } as i32);
        let Some(pixels) = self.pixels.get_mut((if STEEP { along * stride } else { along }) as usize..) else { return };
        // Hiding what is left keeps it in memory, so that the pixels have every register.
        let left = &mut (pixels, last, across);
        black_box(&mut *left);
        while let (pixels, last @ 0.., across) = left {
            let (first, part) = (*last & -most, *last % most);
            let part = Walk { along: 0, last: part, across: *across + slope * first, slope };
            *last = first - 1;
            let Some(pixels) = pixels.get_mut((if STEEP { first * stride } else { first }) as usize..) else { return };
            if STEEP {
                part.paint_steep(pixels, stride, color)
            } else {
                part.paint_level::<W, { 2 * ROUNDS }>(pixels, stride, color)
            }
            keep_apart();
        }
    }
}
