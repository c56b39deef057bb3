//! Large faces with a paletted texture under one light: the palette is lit instead of the pixels.

use super::source::Address;
use crate::color::{Packed, PixelFormat};
use crate::frame::RecordedFace;
use crate::hardware::{Accumulator, Field};
use crate::raster::span::span;
use crate::raster::{Painter, Strip};

/// A way to find a texel's place in the palette.
pub trait Indices: Copy {
    /// Whether [`index`](Self::index) leaves a loop enough registers for unrolling to pay.
    const IS_BRIEF: bool;

    fn address(&self) -> Address;

    fn index(&self, texel: i32) -> u8;

    fn palette(&self) -> &[u16];

    /// Colours a face with perspective under a light of 0 to 63.
    #[inline(never)]
    fn fill_large<F: PixelFormat>(&self, strip: &mut Strip<'_, F::Word>, face: &RecordedFace<'_>, light: u32) {
        let Some(room) = strip.palette.take() else { return };
        let lit = room.get_or_insert_with(|| [F::word(0); 256]);
        for (lit, &color) in lit.iter_mut().zip(self.palette()) {
            *lit = F::encode_packed(Packed::lit_565(color, light));
        }
        face.fill_perspective(strip, LitPalette(*self, lit));
        strip.palette = Some(room);
    }
}

#[derive(Clone, Copy)]
struct LitPalette<'t, I, W>(I, &'t [W; 256]);

impl<I: Indices, W: Copy> Painter<W, 2> for LitPalette<'_, I, W> {
    const IS_BRIEF: bool = I::IS_BRIEF;
    const IS_OFTEN_LARGE: bool = true;
    const LANES: u32 = 1;
    const IS_INLINED: bool = Accumulator::EXIST;

    #[inline(always)]
    fn fields(&self) -> Option<[Field; 2]> {
        Some(self.0.address().fields)
    }

    #[inline(always)]
    fn pack(&self, uv: [i32; 2]) -> [i32; 2] {
        self.0.address().pack(uv)
    }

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
