//! Lines with a depth at each end, which may be tested, blended or antialiased.

use super::Walk;
use crate::color::PixelFormat;
use crate::raster::{Bounds, Place, ShortPosition, keep_apart};

/// A line of fewer pixels than this is cheaper to skip pixel by pixel above and below the bounds than to cut.
const SHORT: i32 = 16;

/// Draws lines into the pixels of some bounds, where they are nearer than any depths.
#[repr(C)]
pub struct Brush<'b, W> {
    /// Whether the lines stay between the bounds' left and right sides.
    pub is_between_sides: bool,
    /// Moves a line along its shorter axis, in sixteenths.
    pub nudge: i32,
    pixels: &'b mut [W],
    depths: &'b mut [u16],
    width: i32,
    height: i32,
    corner: ShortPosition,
}

impl<'b, W: Copy> Brush<'b, W> {
    #[inline(always)]
    pub fn new(pixels: &'b mut [W], depths: &'b mut [u16], bounds: &Bounds) -> Self {
        let (width, height) = (bounds.width() as i32, bounds.height() as i32);
        let corner = ShortPosition::new([bounds.left * 16, bounds.top * 16]);
        Self { is_between_sides: false, nudge: 0, pixels, depths, width, height, corner }
    }

    /// Calls `draw` with each nudge that makes a line one pixel wide, when a pixel is `2^sampling` samples.
    #[inline(always)]
    pub fn widened(&mut self, sampling: u32, mut draw: impl FnMut(&mut Self)) {
        for &nudge in if sampling == 0 { &[0][..] } else { &[-8, 8] } {
            self.nudge = nudge;
            draw(self);
        }
    }

    #[inline(always)]
    pub fn opaque(&mut self, ends: [&Place; 2], color: W) {
        self.line::<true>(ends, move |pixel, _| *pixel = color);
    }

    /// Calls `blend` with each pixel, and leaves the depths as they are.
    #[inline(always)]
    pub fn translucent(&mut self, ends: [&Place; 2], blend: impl Fn(&mut W) + Copy) {
        self.line::<false>(ends, move |pixel, _| blend(pixel));
    }

    /// Shares each step between the two pixels that the line runs between. `opacity` is in 256ths.
    #[inline(never)]
    pub fn smooth<F: PixelFormat<Word = W>>(&mut self, ends: [&Place; 2], color: W, opacity: u32) {
        // Two walks half a pixel to either side, so that each is cut to the bounds on its own.
        let middle = self.nudge;
        for (nudge, flip) in [(-8, 0xffff), (8, 0)] {
            self.nudge = middle + nudge;
            self.line::<false>(ends, move |pixel, fraction| {
                *pixel = F::mix(*pixel, color, ((fraction ^ flip) * opacity + (1 << 15)) >> 16);
            });
        }
        self.nudge = middle;
    }

    /// Calls `paint` with each pixel that is in front, and how far across it the line runs in 0.16.
    #[inline(always)]
    fn line<const OPAQUE: bool>(&mut self, [mut from, mut to]: [&Place; 2], paint: impl Fn(&mut W, u32)) {
        let [run, rise] = from.position.to(to.position);
        let is_steep = run * run < rise * rise;
        if if is_steep { rise } else { run } < 0 {
            keep_apart();
            (from, to) = (to, from);
        }
        if is_steep {
            self.along::<true, OPAQUE>(from, to, paint)
        } else {
            self.along::<false, OPAQUE>(from, to, paint)
        }
    }

    /// For ends in the order of the longer axis, which with `STEEP` is y.
    #[inline(never)]
    fn along<const STEEP: bool, const OPAQUE: bool>(&mut self, from: &Place, to: &Place, paint: impl Fn(&mut W, u32)) {
        let turned = |[x, y]: [i32; 2]| if STEEP { [y, x] } else { [x, y] };
        let ([start, side], way) = (turned(self.corner.to(from.position)), turned(from.position.to(to.position)));
        // Per sixteenth in 16.14, cut towards zero so that it never passes the far end.
        let step = ((i32::from(to.depth) - i32::from(from.depth)) << 14) / (way[0] & 0x7fff).max(1);
        let mut walk = Walk::new([start, side + self.nudge], way);
        if !self.is_between_sides || walk.last >= SHORT {
            core::hint::cold_path();
            let (mut whole, [length, width]) = (walk, turned([self.width, self.height]));
            if !whole.cut_apart(length, width) {
                return;
            }
            walk = whole;
        }
        let (mut depth, steps) = (
            (i32::from(from.depth) << 14).wrapping_add(step.wrapping_mul(walk.along * 16 - start)),
            turned([1, self.width]),
        );
        let pixels = &mut *self.pixels;
        let Some(depths) = self.depths.get_mut(..pixels.len()) else {
            return walk.each(steps, |index, fraction| _ = pixels.get_mut(index).map(|pixel| paint(pixel, fraction)));
        };
        walk.each(steps, |index, fraction| {
            let whole = depth as u32 >> 14;
            if index < pixels.len() && whole > u32::from(depths[index]) {
                if OPAQUE {
                    depths[index] = whole as u16;
                }
                paint(&mut pixels[index], fraction);
            }
            depth = depth.wrapping_add(step << 4);
        });
    }
}

impl Walk {
    /// Calls `plot` with each pixel's index and how far across it the line runs, from the steps of the two axes.
    #[inline(always)]
    fn each(mut self, [forward, sideways]: [i32; 2], mut plot: impl FnMut(usize, u32)) {
        let (mut base, end) = (self.along * forward, (self.along + self.last + 1) * forward);
        while base < end {
            plot((base + (self.across >> 16) * sideways) as usize, self.across as u32 & 0xffff);
            (base, self.across) = (base + forward, self.across + self.slope);
        }
    }

    #[inline(never)]
    fn cut_apart(&mut self, length: i32, width: i32) -> bool {
        self.cut(length, width)
    }
}
