//! Large faces with a paletted texture under one light: the palette is lit instead of the pixels.

use super::source::{Address, Tile};
use crate::color::{Packed, PixelFormat};
use crate::frame::RecordedFace;
use crate::raster::span::{span, unrolled_span};
use crate::raster::{Painter, Strip};

/// Colours a face with perspective under a light of 0 to 32.
#[inline(never)]
pub fn fill<F: PixelFormat>(
    strip: &mut Strip<'_, F::Word>,
    face: &RecordedFace<'_>,
    address: Address,
    indices: &[u8],
    palette: &[u16],
    light: u32,
) {
    let mut lit = [F::word(0); 256];
    for (lit, &color) in lit.iter_mut().zip(palette) {
        *lit = F::encode_packed(Packed::lit_565(color, light));
    }
    let paint_run = match (indices.len(), address.factor) {
        (0x100, 0x1001) => paint_square::<_, 16>,
        (0x400, 0x801) => paint_square::<_, 32>,
        (0x1000, 0x401) => paint_square::<_, 64>,
        (0x4000, 0x201) => paint_square::<_, 128>,
        _ => paint_any,
    };
    face.fill_perspective(strip, LitPalette { address, indices, palette: &lit, paint_run });
}

#[derive(Clone, Copy)]
struct LitPalette<'t, W> {
    address: Address,
    indices: &'t [u8],
    palette: &'t [W; 256],
    paint_run: fn(&mut [W], &LitPalette<'_, W>, &[i32; 2]),
}

impl<W: Copy> Painter<W, 2> for LitPalette<'_, W> {
    const PAINTS_APART: bool = true;

    #[inline(always)]
    fn pack(&self, uv: [i32; 2]) -> [i32; 2] {
        self.address.pack(uv)
    }

    #[inline(always)]
    fn paint(&self, &[lane, _]: &[i32; 2], pixel: &mut W) -> bool {
        *pixel = self.palette[usize::from(self.indices[self.address.index(lane)])];
        true
    }

    #[inline(always)]
    fn paint_all(&self, pixels: &mut [W], [lane, _]: [i32; 2], [step, _]: [i32; 2]) {
        (self.paint_run)(pixels, self, &[lane, step]);
    }
}

fn paint_any<W: Copy>(pixels: &mut [W], painter: &LitPalette<'_, W>, &[lane, step]: &[i32; 2]) {
    span::<W, _, 2, false>(&{ *painter }, pixels, &mut [], [0; 2], [lane, 0], [step, 0]);
}

/// A square texture whose size is known: the loop then fits the registers, and takes half the time.
#[derive(Clone, Copy)]
struct Square<'t, W, const SIDE: usize>(Tile<'t, SIDE>, &'t [W; 256]);

impl<W: Copy, const SIDE: usize> Painter<W, 1> for Square<'_, W, SIDE> {
    #[inline(always)]
    fn paint(&self, &[lane]: &[i32; 1], pixel: &mut W) -> bool {
        *pixel = self.1[self.0.at(lane)];
        true
    }
}

fn paint_square<W: Copy, const SIDE: usize>(pixels: &mut [W], painter: &LitPalette<'_, W>, &[lane, step]: &[i32; 2]) {
    if let Some(indices) = Tile::<SIDE>::new(painter.indices) {
        unrolled_span(&Square(indices, painter.palette), pixels, [lane], [step]);
    }
}
