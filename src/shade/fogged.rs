//! Textures in fog under grey light, where two multiplies blend all three channels.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use embedded_graphics::pixelcolor::Rgb565;

use super::blended::Blended;
use super::general::coordinate_value;
use super::haze::Haze;
use super::source::{Kind, Source};
use super::textured::{is_evenly_lit, light, texture_lanes};
use super::{Effect, Surface, TEXELS};
use crate::color::{Packed, PixelFormat, spread};
use crate::frame::Batch;
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::hardware::Field;
use crate::raster::{Painter, Strip};

/// A [`Haze`] for the whole part of a distance's value.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Mist {
    /// [Spread](spread).
    color: u32,
    /// The share of fog, in 32nds and 16.16, is `slope * distance + offset`, wrapping.
    slope: i32,
    offset: i32,
}

impl Mist {
    /// The fog must close in over at least 64 values, and then its share fits 31 bits.
    pub fn suits(surface: &Surface<'_>) -> bool {
        surface.haze.slope <= 1 << 19 && surface.haze.offset.abs() < 1 << 16 && is_evenly_lit(surface)
    }

    fn new(haze: &Haze) -> Self {
        let slope = (haze.slope + 8) >> 4;
        // Values are raised by 2^15, and cut short by a half on average. The last half rounds the share.
        let offset = (haze.offset << 13) - (slope << 15) + slope / 2 + (1 << 15);
        Self { color: spread(Rgb565::encode(haze.color)), slope, offset }
    }
}

#[derive(Clone, Copy)]
struct Fading<F, S>(S, Mist, PhantomData<F>);

impl<'t, F: PixelFormat, S: Source<'t>> Painter<F::Word, 4> for Fading<F, S> {
    const SLACK: [u32; 4] = [0, 0, 768, 0];
    texture_lanes!(4, 0);

    #[inline(always)]
    fn paint(&self, &[u, v, light, distance]: &[i32; 4], pixel: &mut F::Word) -> bool {
        let Self(source, Mist { color, slope, offset }, _) = self;
        let Some(texel) = source.texel([u, v]) else { return false };
        let share = slope.wrapping_mul((distance as u32 >> 16) as i32).wrapping_add(*offset) >> 16;
        *pixel = F::encode_packed(Packed::fogged_565(texel, light as u32 >> 16, *color, share.clamp(0, 32) as u32));
        true
    }
}

/// Texture coordinates, a light and a distance at each vertex.
pub struct Fogged<K, const BLENDED: bool>(PhantomData<K>);

impl<F: PixelFormat, K: Kind, const BLENDED: bool> Effect<F, 4> for Fogged<K, BLENDED> {
    const STRAIGHTNESS: Straightness = TEXELS;
    const TEXTURE_LANES: usize = 2;
    const UNIFORM_WORDS: usize = size_of::<Mist>() / 4;

    fn uniforms(surface: &Surface<'_>, words: &mut [u32]) {
        words.copy_from_slice(bytemuck::cast_slice(&[Mist::new(&surface.haze)]));
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 4] {
        let [u, v] = surface.uv(corner);
        [u, v, light(surface, corner), coordinate_value(surface.position(corner)[2])]
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let (Some(source), Some(&mist)) = (K::Source::of(batch), batch.uniforms()) else { return };
        let painter = Fading::<F, _>(source, mist, PhantomData);
        batch.each(strip, |strip, face| match BLENDED {
            false => face.fill(strip, painter),
            true => face.fill(strip, Blended::<F, _>::new(painter, batch.blend())),
        });
    }
}
