//! Gouraud shading with a highlight under one directional light: a shade and a glint, each from a table.

use core::marker::PhantomData;

use super::base::{Base, Glow, Glowing, Paint};
use super::lighting::{FULL, cosine};
use super::plain::{Table, shade_value, table_words};
use super::{Effect, Surface};
use crate::color::{PixelFormat, channels};
use crate::frame::Batch;
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::raster::Strip;

/// The highlight's colour at a share; 256 is 1.
pub fn glint<F: PixelFormat>(surface: &Surface<'_>, share: i32) -> F::Word {
    let color = surface.lighting.lamps.first().color;
    F::encode(channels(|c| ((color[c] * share + 128) >> 8).min(255)))
}

/// A face that no highlight reaches is drawn from its first `MATT` values: all but the last.
pub struct Glints<B, const MATT: usize>(PhantomData<B>);

#[derive(Clone, Copy)]
struct Glinting<'t, W>(&'t [[W; 64]; 2]);

impl<F: PixelFormat> Glow<F, 2> for Glinting<'_, F::Word> {
    const SLACK: [u32; 2] = [1024; 2];

    #[inline(always)]
    fn color(&self, [shade, glint]: [i32; 2], shaded: impl FnOnce(F::Word) -> F::Word) -> F::Word {
        F::add(shaded(Table(&self.0[0]).at(shade)), Table(&self.0[1]).at(glint))
    }
}

impl<F: PixelFormat, B: Base, const MATT: usize, const N: usize> Effect<F, N> for Glints<B, MATT> {
    const STRAIGHTNESS: Straightness = B::STRAIGHTNESS;
    const TEXTURE_LANES: usize = B::TEXTURE_LANES;
    const UNIFORM_WORDS: usize = table_words::<F>(128);

    fn uniforms(surface: &Surface<'_>, words: &mut [u32]) {
        let (shades, glints) = bytemuck::cast_slice_mut(words).split_at_mut(64);
        B::write_shades::<F>(surface, shades);
        for (step, word) in glints.iter_mut().enumerate() {
            *word = glint::<F>(surface, (surface.look.highlight.strength * step as i32 * 1040) >> 16);
        }
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; N] {
        let (normal, lamp) = (surface.inline_normal(corner), surface.lighting.lamps.first());
        let facing = cosine(normal, lamp.toward);
        let unit = super::Highlight { strength: FULL, ..surface.look.highlight };
        let cosine = cosine(normal, lamp.halfway);
        let glint = if facing > 0 && unit.may_reach(cosine) { unit.share(cosine) } else { 0 };
        B::values(surface, corner, [shade_value(facing.max(0)), shade_value(glint)])
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let (Some(tables), Some(paint)) = (batch.uniforms::<[[F::Word; 64]; 2]>(), B::paint(batch)) else { return };
        batch.each(strip, |strip, face| {
            let [a, b, c, d] = face.values(MATT);
            let is_matt = (a | b | c | d) < 1024;
            if is_matt && !face.has_perspective() {
                face.fill_affine::<_, _, MATT>(strip, Glowing::<F, B, _, 1>::new(paint, Table(&tables[0])));
            } else if !(is_matt && paint.fill_evenly::<F, _>(strip, face, Table(&tables[0]))) {
                face.fill::<_, _, N>(strip, Glowing::<F, B, _, 2>::new(paint, Glinting(tables)));
            }
        });
    }
}
