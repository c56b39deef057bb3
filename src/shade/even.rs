//! Textures under one light for each face.

use core::marker::PhantomData;

use embedded_graphics::pixelcolor::Rgb565;

use super::blended::Blended;
use super::source::{Kind, Source, texture_lanes};
use super::textured::light;
use super::{Effect, Surface, TEXELS};
use crate::color::{Packed, PixelFormat, Rgb, channels};
use crate::frame::{Batch, RecordedFace};
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::hardware::Field;
use crate::raster::{Painter, Strip};

/// What a face makes of each of its texels.
pub trait Finish: Copy {
    const IS_SELDOM: bool = false;

    fn of<F: PixelFormat>(self, texel: u16) -> F::Word;
}

/// A [`Finish`] that is recorded as a face's word.
pub trait FaceLight: Finish {
    fn record(surface: &Surface<'_>, corner: Corner) -> u32;

    fn read(word: u32) -> Self;

    /// Whether it leaves texels as they are, and that is worth looking for.
    fn is_full(self) -> bool;
}

#[derive(Clone, Copy)]
struct Unlit;

impl Finish for Unlit {
    #[inline(always)]
    fn of<F: PixelFormat>(self, texel: u16) -> F::Word {
        F::encode_565(texel)
    }
}

/// A light of 0 to 63, which takes one multiply.
#[derive(Clone, Copy)]
pub struct Gray(pub u32);

impl Finish for Gray {
    #[inline(always)]
    fn of<F: PixelFormat>(self, texel: u16) -> F::Word {
        F::encode_packed(Packed::lit_565(texel, self.0))
    }
}

impl FaceLight for Gray {
    #[inline(always)]
    fn record(surface: &Surface<'_>, corner: Corner) -> u32 {
        u32::from(light(surface, corner)) >> 10
    }

    #[inline(always)]
    fn read(word: u32) -> Self {
        Self(word)
    }

    #[inline(always)]
    fn is_full(self) -> bool {
        self.0 == Packed::FULL_LIGHT
    }
}

/// What multiplies each channel, in ten bits; 256 is 1.
#[derive(Clone, Copy)]
pub struct Tint(Rgb);

impl Finish for Tint {
    const IS_SELDOM: bool = true;

    #[inline(always)]
    fn of<F: PixelFormat>(self, texel: u16) -> F::Word {
        let times = |texel: Rgb| channels(|c| (texel[c] * self.0[c] + 128) >> 8);
        if F::DEEP {
            let color = times(Rgb565::decode(texel));
            return F::encode(channels(|c| color[c].min(255)));
        }
        let texel = i32::from(texel);
        let [mut red, mut green, mut blue] = times([texel >> 11, (texel >> 5) & 63, texel & 31]);
        if (red | green >> 1 | blue) >> 5 != 0 {
            core::hint::cold_path();
            (red, green, blue) = (red.min(31), green.min(63), blue.min(31));
        }
        F::encode_565((red << 11 | green << 5 | blue) as u16)
    }
}

impl FaceLight for Tint {
    #[inline(never)]
    fn record(surface: &Surface<'_>, corner: Corner) -> u32 {
        let factors = surface.face_factors(corner);
        (0..3).rev().fold(0, |word, c| word << 10 | ((factors[c] + 128) >> 8).min(1023) as u32)
    }

    #[inline(always)]
    fn read(word: u32) -> Self {
        Self(channels(|c| (word >> (10 * c) & 1023) as i32))
    }

    #[inline(always)]
    fn is_full(self) -> bool {
        false
    }
}

/// For sprites and decals, which are often unlit but not worth a second loop.
#[derive(Clone, Copy)]
struct OrUnlit<L>(L);

impl<L: FaceLight> Finish for OrUnlit<L> {
    const IS_SELDOM: bool = L::IS_SELDOM;

    #[inline(always)]
    fn of<F: PixelFormat>(self, texel: u16) -> F::Word {
        if self.0.is_full() { Unlit.of::<F>(texel) } else { self.0.of::<F>(texel) }
    }
}

#[derive(Clone, Copy)]
pub struct Finishing<F, S, L>(pub S, pub L, pub PhantomData<F>);

impl<'t, F: PixelFormat, S: Source<'t>, L: Finish> Painter<F::Word, 2> for Finishing<F, S, L> {
    const IS_SELDOM: bool = L::IS_SELDOM;
    const IS_OFTEN_LARGE: bool = !L::IS_SELDOM;
    texture_lanes!(2);

    #[inline(always)]
    fn paint(&self, &lanes: &[i32; 2], pixel: &mut F::Word) -> bool {
        self.0.texel(lanes).map(|texel| *pixel = self.1.of::<F>(texel)).is_some()
    }
}

#[inline(always)]
fn fill<'t, F: PixelFormat>(
    source: impl Source<'t>,
    strip: &mut Strip<'_, F::Word>,
    face: &RecordedFace<'_>,
    finish: impl Finish,
) {
    if face.has_perspective() {
        core::hint::cold_path();
        source.fill_large::<F>(strip, face, finish);
    } else {
        face.fill_affine(strip, Finishing::<F, _, _>(source, finish, PhantomData));
    }
}

/// Texture coordinates at each vertex, and a light for each face.
pub struct EvenlyLit<K, L, const BLENDED: bool>(PhantomData<(K, L)>);

impl<F: PixelFormat, K: Kind, L: FaceLight, const BLENDED: bool> Effect<F, 2> for EvenlyLit<K, L, BLENDED> {
    const STRAIGHTNESS: Straightness = TEXELS;
    const TEXTURE_LANES: usize = 2;
    const SHADES_FACES: bool = true;
    const IS_SELDOM: bool = L::IS_SELDOM;

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 2] {
        surface.uv(corner)
    }

    #[inline(always)]
    fn face(surface: &Surface<'_>, triangle: u8) -> u32 {
        L::record(surface, Corner { vertex: 0, triangle })
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some(source) = K::Source::of(batch) else { return };
        batch.each(strip, |strip, face| match (BLENDED, L::read(face.shade())) {
            (false, light) if !K::Source::LIGHTS_PALETTE && light.is_full() => fill::<F>(source, strip, face, Unlit),
            (false, light) => fill::<F>(source, strip, face, light),
            (true, light) => {
                let painter = Finishing::<F, _, _>(source, OrUnlit(light), PhantomData);
                face.fill(strip, Blended::<F, _>::new(painter, batch.blend()));
            }
        });
    }
}
