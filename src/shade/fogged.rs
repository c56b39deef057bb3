//! Textures in fog under grey light, where two multiplies blend all three channels.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use embedded_graphics::pixelcolor::Rgb565;

use super::blended::Blended;
use super::even::{Finish, Finishing};
use super::general::coordinate_value;
use super::haze::Haze;
use super::source::{Kind, Source, texture_lanes};
use super::textured::{is_evenly_lit, lit_corner, write_lit_corners};
use super::{Effect, Surface, TEXELS};
use crate::color::{Packed, PixelFormat, spread};
use crate::frame::Batch;
use crate::geometry::Vertices;
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::hardware::{Field, divide};
use crate::math::integer::mul_fraction;
use crate::raster::span::span;
use crate::raster::{Painter, Strip};

/// A step of fog that is this many pixels wide is worth a loop of its own.
const SHORTEST_STEP: u32 = 5;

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

    /// In 32nds and 16.16, and not yet clamped.
    #[inline(always)]
    fn share(&self, distance: i32) -> i32 {
        self.slope.wrapping_mul((distance as u32 >> 16) as i32).wrapping_add(self.offset)
    }
}

/// One light of at most 1 and one share of fog, as the weight of a texel and what is added.
#[derive(Clone, Copy)]
struct Faded([u32; 2]);

impl Finish for Faded {
    #[inline(always)]
    fn of<F: PixelFormat>(self, texel: u16) -> F::Word {
        F::encode_packed(Packed::faded_565(texel, self.0))
    }
}

#[inline(never)]
fn paint_faded<'t, F: PixelFormat, S: Source<'t>>(
    pixels: &mut [F::Word],
    &source: &S,
    fade: &[u32; 2],
    line: &[[i32; 2]; 2],
) {
    Finishing::<F, _, _>(source, Faded(*fade), PhantomData).paint_all(pixels, line[0], line[1]);
}

#[derive(Clone, Copy)]
struct Fading<F, S>(S, Mist, PhantomData<F>);

impl<'t, F: PixelFormat, S: Source<'t>> Painter<F::Word, 4> for Fading<F, S> {
    const IS_OFTEN_LARGE: bool = true;
    const SLACK: [u32; 4] = [0, 0, 768, 0];
    texture_lanes!(4);

    #[inline(always)]
    fn paint(&self, &[u, v, light, distance]: &[i32; 4], pixel: &mut F::Word) -> bool {
        let Self(source, mist, _) = self;
        let Some(texel) = source.texel([u, v]) else { return false };
        let share = (mist.share(distance) >> 16).clamp(0, 32) as u32;
        *pixel = F::encode_packed(Packed::fogged_565(texel, light as u32 >> 16, mist.color, share));
        true
    }

    /// Under one light, fog that changes slowly is worked out once for each of its steps.
    #[inline(always)]
    fn paint_all(&self, mut pixels: &mut [F::Word], lanes: [i32; 4], step: [i32; 4]) {
        let (Self(source, mist, _), light) = (self, lanes[2] as u32 >> 16);
        let change = mul_fraction(step[3], mist.slope as u32);
        if step[2] != 0 || light >> 10 > Packed::FULL_LIGHT || change.unsigned_abs() > (1 << 16) / SHORTEST_STEP {
            return span::<F::Word, Self, 4, false>(self, pixels, None, [lanes, step]);
        }
        let (mut share, mut line) = (mist.share(lanes[3]), [[lanes[0], lanes[1]], [step[0], step[1]]]);
        while !pixels.is_empty() {
            let left = (if change < 0 { share } else { !share }) as u32 & 0xffff;
            let length = match change.unsigned_abs() {
                0 => pixels.len(),
                change => pixels.len().min(divide(left, change) as usize + 1),
            };
            let part;
            (part, pixels) = pixels.split_at_mut(length);
            paint_faded::<F, S>(
                part,
                source,
                &Packed::fade(light, mist.color, (share >> 16).clamp(0, 32) as u32),
                &line,
            );
            share = share.wrapping_add(change * length as i32);
            line[0] = [0, 1].map(|axis| line[0][axis].wrapping_add(line[1][axis].wrapping_mul(length as i32)));
        }
    }
}

#[inline(always)]
fn with_distance(surface: &Surface<'_>, corner: Corner, [u, v, light]: [u16; 3]) -> [u16; 4] {
    [u, v, light, coordinate_value(surface.distance(corner))]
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
        with_distance(surface, corner, lit_corner(surface, corner))
    }

    #[inline(always)]
    fn corners(surface: &Surface<'_>, vertices: &Vertices, corners: &[Corner], words: &mut [u32]) {
        write_lit_corners(surface, vertices, corners, words, |corner, lit| with_distance(surface, corner, lit));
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
