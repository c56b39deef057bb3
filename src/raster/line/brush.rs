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
    nudge: i32,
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
        self.line::<true, 1>(ends, move |pixel, _| *pixel = color);
    }

    /// Calls `blend` with each pixel, and leaves the depths as they are.
    #[inline(always)]
    pub fn translucent(&mut self, ends: [&Place; 2], blend: impl Fn(&mut W) + Copy) {
        self.line::<false, 1>(ends, move |pixel, _| blend(pixel));
    }

    /// Shares each step between the two pixels that the line runs between. `opacity` is in 256ths.
    #[inline(always)]
    pub fn smooth<F: PixelFormat<Word = W>>(&mut self, ends: [&Place; 2], color: W, opacity: u32) {
        self.line::<false, 2>(ends, move |pixel, share| {
            *pixel = F::mix(*pixel, color, (share * opacity + (1 << 15)) >> 16);
        });
    }

    /// Calls `paint` with those of each step's `WIDTH` pixels that are in front, and of two with their shares in 0.16.
    #[inline(always)]
    fn line<const OPAQUE: bool, const WIDTH: i32>(
        &mut self,
        [mut from, mut to]: [&Place; 2],
        paint: impl Fn(&mut W, u32),
    ) {
        let [run, rise] = from.position.to(to.position);
        let is_steep = run * run < rise * rise;
        if if is_steep { rise } else { run } < 0 {
            keep_apart();
            (from, to) = (to, from);
        }
        if is_steep {
            self.along::<true, OPAQUE, WIDTH>(from, to, &paint)
        } else {
            self.along::<false, OPAQUE, WIDTH>(from, to, &paint)
        }
    }

    /// For ends in the order of the longer axis, which with `STEEP` is y.
    #[inline(never)]
    fn along<const STEEP: bool, const OPAQUE: bool, const WIDTH: i32>(
        &mut self,
        from: &Place,
        to: &Place,
        paint: &impl Fn(&mut W, u32),
    ) {
        let turned = |[x, y]: [i32; 2]| if STEEP { [y, x] } else { [x, y] };
        let ([start, side], way) = (turned(self.corner.to(from.position)), turned(from.position.to(to.position)));
        // The walk is of the last of the pixels across.
        let mut walk = Walk::new([start, side + self.nudge + 8 * (WIDTH - 1)], way);
        if !self.is_between_sides || walk.last >= SHORT {
            core::hint::cold_path();
            let (mut whole, [length, width]) = (walk, turned([self.width, self.height]));
            if !whole.cut_apart(length, width + WIDTH - 1) {
                return;
            }
            walk = whole;
        }
        let (pixels, stride) = (&mut *self.pixels, self.width);
        let Some(depths) = self.depths.get_mut(..pixels.len()) else {
            return walk.each::<STEEP, WIDTH>(stride, [0; 2], |index, share, _| {
                _ = pixels.get_mut(index).map(|pixel| paint(pixel, share));
            });
        };
        // Per sixteenth in 16.14, cut towards zero so that it never passes the far end.
        let step = ((i32::from(to.depth) - i32::from(from.depth)) << 14) / (way[0] & 0x7fff).max(1);
        let first = (i32::from(from.depth) << 14).wrapping_add(step.wrapping_mul(walk.along * 16 - start));
        walk.each::<STEEP, WIDTH>(stride, [first, step << 4], |index, share, depth| {
            let whole = depth as u32 >> 14;
            if index < pixels.len() && whole > u32::from(depths[index]) {
                if OPAQUE {
                    depths[index] = whole as u16;
                }
                paint(&mut pixels[index], share);
            }
        });
    }
}

impl Walk {
    /// Calls `plot` with each pixel's index, share and depth. `depth` comes with its step.
    #[inline(always)]
    fn each<const STEEP: bool, const WIDTH: i32>(
        mut self,
        stride: i32,
        [mut depth, step]: [i32; 2],
        mut plot: impl FnMut(usize, u32, i32),
    ) {
        let [forward, sideways] = if STEEP { [stride, 1] } else { [1, stride] };
        let (mut base, end) = (self.along * forward, (self.along + self.last + 1) * forward);
        while base < end {
            let (whole, fraction) = (self.across >> 16, self.across as u32 & 0xffff);
            let index = base + whole * sideways;
            // One of two may be past the end of its row, where it would show in the next.
            if WIDTH == 2 && (!STEEP || whole != 0) {
                plot((index - sideways) as usize, fraction ^ 0xffff, depth);
            }
            if WIDTH == 1 || !STEEP || whole != stride {
                plot(index as usize, fraction, depth);
            }
            (base, self.across, depth) = (base + forward, self.across + self.slope, depth.wrapping_add(step));
        }
    }

    #[inline(never)]
    fn cut_apart(&mut self, length: i32, width: i32) -> bool {
        self.cut(length, width)
    }
}
