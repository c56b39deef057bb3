//! Large faces with a paletted texture under one light: the palette is lit instead of the pixels.

use super::even::Finish;
use super::source::{Source, texture_lanes};
use crate::color::PixelFormat;
use crate::frame::RecordedFace;
use crate::hardware::{Accumulator, Field};
use crate::raster::span::span;
use crate::raster::{Painter, Strip};

/// A way to find a texel's place in the palette.
pub trait Indices<'t>: Source<'t> {
    /// Whether [`index`](Self::index) leaves a loop enough registers for unrolling to pay.
    const IS_BRIEF: bool;

    fn index(&self, texel: i32) -> u8;

    fn palette(&self) -> &[u16];

    /// Colours a face with perspective, which has more pixels than the palette has colours.
    #[inline(never)]
    fn fill_from_palette<F: PixelFormat>(
        &self,
        strip: &mut Strip<'_, F::Word>,
        face: &RecordedFace<'_>,
        finish: impl Finish,
    ) {
        let Some(room) = strip.palette.take() else { return };
        let lit = room.get_or_insert_with(|| [F::word(0); 256]);
        for (lit, &color) in lit.iter_mut().zip(self.palette()) {
            *lit = finish.of::<F>(color);
        }
        face.fill_perspective(strip, LitPalette(*self, lit));
        strip.palette = Some(room);
    }
}

#[derive(Clone, Copy)]
struct LitPalette<'p, S, W>(S, &'p [W; 256]);

impl<'t, S: Indices<'t>, W: Copy> Painter<W, 2> for LitPalette<'_, S, W> {
    const IS_BRIEF: bool = S::IS_BRIEF;
    const IS_OFTEN_LARGE: bool = true;
    const IS_INLINED: bool = Accumulator::EXIST;
    texture_lanes!(2);

    #[inline(always)]
    fn paint(&self, &[texel, _]: &[i32; 2], pixel: &mut W) -> bool {
        *pixel = self.1[usize::from(self.0.index(texel))];
        true
    }

    #[inline(always)]
    fn paint_all(&self, pixels: &mut [W], lanes: [i32; 2], step: [i32; 2]) {
        span::<W, Self, 2, true>(self, pixels, None, [lanes, step]);
    }
}
