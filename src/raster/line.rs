//! Sub-pixel lines: one pixel for each pixel centre that the line passes along its longer axis, ends included.

use core::hint::black_box;

use super::inverse::INVERSES;
use super::unroll::count_down;
use super::{Bounds, Position, ShortPosition, ceil_pixel, keep_apart, ordered};
use crate::color::PixelFormat;

/// How many pixels are unrolled.
const ROUNDS: usize = 32;

/// A line along its longer axis, in pixels from the corner of some bounds.
#[derive(Clone, Copy)]
struct Walk {
    along: i32,
    /// How many pixels follow that one: -1 if it has none at all.
    last: i32,
    /// The other axis in 16.16, and its change for each pixel.
    across: i32,
    slope: i32,
}

impl Walk {
    /// From the first end and the way to the other, as (longer axis, other axis). Its length is below 2^15.
    ///
    /// The slope comes from the ends alone, so any bounds give the same pixels.
    #[inline(always)]
    fn new([from, side]: [i32; 2], [length, sideways]: [i32; 2]) -> Self {
        let slope = match INVERSES.get(length as usize) {
            Some(inverse) => (sideways * (inverse >> 8) as i32) >> 7,
            None => (sideways << 16) / (length & 0x7fff).max(1),
        };
        let (along, lead) = (ceil_pixel(from), -from & 15);
        Self { along, last: (length - lead) >> 4, across: ((side + 8) << 12) + ((slope * lead) >> 4), slope }
    }

    #[inline(always)]
    fn skip(&mut self, pixels: i32) {
        (self.along, self.last, self.across) =
            (self.along + pixels, self.last - pixels, self.across + self.slope * pixels);
    }

    /// Cuts it to `0..length` along and `0..width` across, and says whether any of it is left.
    #[inline(always)]
    fn cut(&mut self, length: i32, width: i32) -> bool {
        let (limit, mut first) = (width << 16, -self.along);
        self.last = self.last.min(length - 1 - self.along);
        if self.last >= 0 && (self.across as u32).max((self.across + self.slope * self.last) as u32) >= limit as u32 {
            let [enters, leaves] = self.steps_across(limit);
            (first, self.last) = (first.max(enters), self.last.min(leaves - 1));
        }
        let is_left = first.max(0) <= self.last;
        if is_left && first > 0 {
            self.skip(first);
        }
        is_left
    }

    /// After how many pixels it enters `0..limit` across, and after how many it leaves.
    #[inline(never)]
    fn steps_across(&self, limit: i32) -> [i32; 2] {
        let steps_past = |distance: i32| match self.slope.unsigned_abs() {
            _ if distance <= 0 => 0,
            0 => 1 << 16,
            slope => (distance as u32).div_ceil(slope).min(1 << 16) as i32,
        };
        let behind = if self.slope < 0 { limit - 1 - self.across } else { self.across };
        [steps_past(-behind), steps_past(limit - behind)]
    }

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

    /// The same for a line whose longer axis is x.
    #[inline(always)]
    fn paint_level<W: Copy>(self, pixels: &mut [W], stride: i32, color: W) {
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

/// Whether y is the longer axis, whether the ends were swapped, and the first end and the way on as [`Walk::new`] takes them.
#[inline(always)]
fn along_longer_axis(a: Position, b: Position) -> (bool, bool, Position, [i32; 2]) {
    let is_steep = a[0].abs_diff(b[0]) < a[1].abs_diff(b[1]);
    let (a, b) = if is_steep { ([a[1], a[0]], [b[1], b[0]]) } else { (a, b) };
    let (swapped, from, to) = if b[0] < a[0] { (true, b, a) } else { (false, a, b) };
    (is_steep, swapped, from, [to[0] - from[0], to[1] - from[1]])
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
            walk.paint_level(self.pixels, self.width, self.color);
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
        let (stride, color) = (self.width, self.color);
        let Some(pixels) = self.pixels.get_mut((if STEEP { along * stride } else { along }) as usize..) else { return };
        // Hiding what is left keeps it in memory, so that the pixels have every register.
        let left = &mut (pixels, last, across);
        black_box(&mut *left);
        while let (pixels, last @ 0.., across) = left {
            let (first, part) = (*last & -(ROUNDS as i32), *last % ROUNDS as i32);
            let part = Walk { along: 0, last: part, across: *across + slope * first, slope };
            *last = first - 1;
            let Some(pixels) = pixels.get_mut((if STEEP { first * stride } else { first }) as usize..) else { return };
            if STEEP {
                part.paint_steep(pixels, stride, color)
            } else {
                part.paint_level(pixels, stride, color)
            }
            keep_apart();
        }
    }
}

/// A line with a depth at each end.
pub struct Line {
    pub ends: [Position; 2],
    pub depths: [i32; 2],
    /// Moves it along its shorter axis, in sixteenths.
    pub nudge: i32,
}

impl Line {
    /// The nudges that make a line one pixel wide when a pixel is `2^sampling` samples.
    pub const fn nudges(sampling: u32) -> &'static [i32] {
        if sampling == 0 { &[0] } else { &[-8, 8] }
    }

    /// The ends from the corner of `bounds`.
    #[inline(always)]
    fn ends_in(&self, bounds: &Bounds) -> [Position; 2] {
        let [[ax, ay], [bx, by]] = self.ends;
        [[ax - bounds.left * 16, ay - bounds.top * 16], [bx - bounds.left * 16, by - bounds.top * 16]]
    }

    /// Calls `plot` with each pixel's index, its depth, and how far across it the line runs in 0.16.
    #[inline(always)]
    fn each(&self, bounds: &Bounds, nudge: i32, mut plot: impl FnMut(usize, u32, u32)) {
        let ([a, b], width, height) = (self.ends_in(bounds), bounds.width() as i32, bounds.height() as i32);
        let (is_steep, swapped, from, way) = along_longer_axis(a, b);
        let mut walk = Walk::new([from[0], from[1] + nudge], way);
        if !if is_steep { walk.cut(height, width) } else { walk.cut(width, height) } {
            return;
        }
        // Per sixteenth in 16.14, cut towards zero so that it never passes the far end.
        let (near_end, far_end) = (self.depths[usize::from(swapped)], self.depths[usize::from(!swapped)]);
        let step = ((far_end - near_end) << 14) / way[0].max(1);
        let mut depth = (near_end << 14) + step * (walk.along * 16 - from[0]);
        let (forward, sideways) = if is_steep { (width, 1) } else { (1, width) };
        let mut across = walk.across;
        for along in walk.along..walk.along + walk.last + 1 {
            plot((along * forward + (across >> 16) * sideways) as usize, depth as u32 >> 14, across as u32 & 0xffff);
            (across, depth) = (across + walk.slope, depth.wrapping_add(step << 4));
        }
    }

    /// Calls `paint` with each pixel that is nearer than `depths`, if there are any; it says whether to write depth.
    #[inline(always)]
    pub fn draw<W>(&self, pixels: &mut [W], depths: &mut [u16], bounds: &Bounds, paint: impl Fn(&mut W) -> bool) {
        self.each(bounds, self.nudge, |index, depth, _| match (pixels.get_mut(index), depths.get_mut(index)) {
            (Some(pixel), Some(stored)) => {
                if depth > u32::from(*stored) && paint(pixel) {
                    *stored = depth as u16;
                }
            }
            (pixel, _) => _ = pixel.map(&paint),
        });
    }

    /// Draws it antialiased: each step is shared between the two pixels that the line runs between.
    #[inline(never)]
    pub fn draw_smooth<F: PixelFormat>(
        &self,
        pixels: &mut [F::Word],
        depths: &[u16],
        bounds: &Bounds,
        color: F::Word,
        opacity: u32,
    ) {
        // Two walks half a pixel to either side, so that each is cut to the bounds on its own.
        for (nudge, flip) in [(-8, 0xffff), (8, 0)] {
            self.each(bounds, self.nudge + nudge, |index, depth, fraction| {
                if let Some(pixel) =
                    pixels.get_mut(index).filter(|_| depths.get(index).is_none_or(|&stored| depth > stored.into()))
                {
                    *pixel = F::mix(*pixel, color, ((fraction ^ flip) * opacity + (1 << 15)) >> 16);
                }
            });
        }
    }
}
