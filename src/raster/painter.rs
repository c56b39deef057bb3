//! The seam between coverage and colour.

use bytemuck::Pod;

use super::fill_span;
use super::span::span;
use crate::hardware::Field;

/// Colours pixels from `N` values that vary across a triangle. A value is 16 bits with 16 more after the point.
///
/// A painter may pack several values into one lane; the arithmetic of the lanes that it never reads is compiled out.
pub trait Painter<W, const N: usize>: Copy {
    /// Whether [`paint`](Self::paint) always hides what is behind, so that depth can be settled first.
    const OPAQUE: bool = true;
    /// Whether [`paint`](Self::paint) is so few instructions that unrolling it pays.
    const IS_BRIEF: bool = false;
    /// Whether it is [seldom](super::seldom) run at all.
    const IS_SELDOM: bool = false;
    /// Whether it is often run with perspective.
    const IS_OFTEN_LARGE: bool = false;
    /// A bit for each lane that is in use once they are [packed](Self::pack), and is worth an accumulator.
    const LANES: u32 = (1 << N) - 1;
    /// Whether [`paint_all`](Self::paint_all) needs so few registers that it gains nothing by a function of its own.
    const IS_INLINED: bool = false;

    /// How far off each value may be without showing, on top of half a pixel's change.
    const SLACK: [u32; N] = [0; N];

    /// Packs values or gradients. It must be linear, since it is done once for a whole triangle.
    #[inline(always)]
    fn pack(&self, values: [i32; N]) -> [i32; N] {
        values
    }

    /// Adds constants to packed values, which packing itself cannot.
    #[inline(always)]
    fn seed(&self, lanes: [i32; N]) -> [i32; N] {
        lanes
    }

    /// Two fields of the first lane, whose sum [`paint`](Self::paint) gets in its place.
    #[inline(always)]
    fn fields(&self) -> Option<[Field; 2]> {
        None
    }

    /// Whether it wants to be told how the values change per pixel.
    #[inline(always)]
    fn minifies(&self) -> bool {
        false
    }

    /// Takes the change per pixel to the right and downwards, to choose a mipmap.
    #[inline(always)]
    fn minify(&mut self, _across: &[i32; N], _down: &[i32; N]) {}

    /// Colours a pixel, and says whether that hides what is behind.
    fn paint(&self, lanes: &[i32; N], pixel: &mut W) -> bool;

    /// Colours a run that is not depth-tested.
    #[inline(always)]
    fn paint_all(&self, pixels: &mut [W], lanes: [i32; N], step: [i32; N]) {
        span::<W, Self, N, false>(self, pixels, None, [lanes, step]);
    }
}

/// One colour.
#[derive(Clone, Copy)]
pub struct Solid<W>(pub W);

impl<W: Pod + Into<u32>> Painter<W, 0> for Solid<W> {
    const IS_BRIEF: bool = true;

    #[inline(always)]
    fn paint(&self, _: &[i32; 0], pixel: &mut W) -> bool {
        *pixel = self.0;
        true
    }

    #[inline(always)]
    fn paint_all(&self, pixels: &mut [W], _: [i32; 0], _: [i32; 0]) {
        fill_span(pixels, self.0);
    }
}
