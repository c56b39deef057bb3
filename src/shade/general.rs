//! The effect that draws any combination of features from the light at each vertex.

use core::marker::PhantomData;

use embedded_graphics::pixelcolor::Rgb565;

use super::blended::Blended;
use super::haze::Haze;
use super::lighting::Lit;
use super::source::{Kind, Source};
use super::{Effect, Surface, TEXELS};
use crate::color::{PixelFormat, Rgb, channels};
use crate::frame::Batch;
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::hardware::Field;
use crate::raster::{Painter, Strip};

/// How many values there are with texture coordinates and a lit colour, then with a distance, then with a highlight.
pub const TINTED: usize = 5;
pub const FOGGED: usize = 6;
pub const GLOSSY: usize = 9;

/// The first lane of each.
pub const COLOR: usize = 2;
pub const DISTANCE: usize = TINTED;
const HIGHLIGHT: usize = FOGGED;

/// A channel of 0 to 507 as a value, with a margin at each end.
#[inline(always)]
pub fn channel_value(channel: i32) -> i32 {
    channel.min(507) * 128 + 320
}

#[inline(always)]
pub fn channel_of(value: i32) -> i32 {
    (value >> 7) - 2
}

/// A coordinate of view space as a value.
#[inline(always)]
pub fn coordinate_value(coordinate: i32) -> u16 {
    ((coordinate + (1 << 14)) >> 15) as u16 ^ 0x8000
}

#[inline(always)]
pub fn coordinate_of(lane: i32) -> i32 {
    (lane ^ i32::MIN) >> 1
}

/// The whole parts of two lanes in one. They drift by far less than their margins in a triangle of [`TEXELS`].
#[inline(always)]
pub fn pair(high: i32, low: i32) -> i32 {
    (high.wrapping_add(0x8000) & !0xffff).wrapping_add(low.wrapping_add(0x8000) >> 16)
}

/// Multiplies a texel by a colour and, as far as there are lanes for them, adds a highlight and fades into fog.
///
/// Channels are worked out in 2^15ths of a step of RGB565, or of a 255th for a deep format.
#[derive(Clone, Copy)]
pub struct Combining<F, S> {
    pub source: S,
    has_fog: bool,
    haze: Haze,
    format: PhantomData<F>,
}

impl<F: PixelFormat, S> Combining<F, S> {
    const BITS: [u32; 3] = if F::DEEP { [8; 3] } else { [5, 6, 5] };

    #[inline(always)]
    pub fn new(source: S, mut haze: Haze) -> Self {
        haze.color = channels(|c| haze.color[c] * Self::steps(c) * 257 / 2 + (1 << 14));
        Self { source, has_fog: haze.exists(), haze, format: PhantomData }
    }

    #[inline(always)]
    const fn steps(channel: usize) -> i32 {
        (1 << Self::BITS[channel]) - 1
    }

    /// One channel of a texel under the values of its light and highlight.
    #[inline(always)]
    fn lit(channel: usize, texel: i32, light: i32, highlight: Option<i32>) -> i32 {
        if F::DEEP {
            // The margins would show.
            texel * (light - 256).max(0) + highlight.map_or(0, |value| (value - 320).max(0) << 8) + (1 << 14)
        } else {
            // The margins make up the rest of the half step that rounds.
            texel * light + highlight.map_or(1 << 13, |value| value * 31 * (Self::steps(channel) / 31))
        }
    }
}

impl<'t, F: PixelFormat, S: Source<'t>, const N: usize> Painter<F::Word, N> for Combining<F, S> {
    const IS_SELDOM: bool = true;
    const LANES: u32 =
        S::LANES | (0b11 << COLOR | 1 << HIGHLIGHT) & ((1 << N) - 1) | ((N == FOGGED) as u32) << DISTANCE;
    const SLACK: [u32; N] = {
        let mut slack = [0; N];
        (slack[COLOR], slack[COLOR + 1], slack[COLOR + 2]) = (384, 384, 384);
        slack
    };

    #[inline(always)]
    fn pack(&self, mut values: [i32; N]) -> [i32; N] {
        [values[0], values[1]] = self.source.pack([values[0], values[1]]);
        (values[COLOR], values[COLOR + 2]) = (pair(values[COLOR], values[COLOR + 2]), 0);
        if let [_, _, _, green, _, _, more_red, more_green, more_blue] = &mut values[..] {
            (*green, *more_red) = (pair(*green, *more_green), pair(*more_red, *more_blue));
            (*more_green, *more_blue) = (0, 0);
        }
        values
    }

    #[inline(always)]
    fn fields(&self) -> Option<[Field; 2]> {
        self.source.fields()
    }

    #[inline(always)]
    fn minifies(&self) -> bool {
        self.source.minifies()
    }

    #[inline(always)]
    fn minify(&mut self, across: &[i32; N], down: &[i32; N]) {
        self.source.minify([across[0], across[1]], [down[0], down[1]]);
    }

    #[inline(always)]
    fn paint(&self, lanes: &[i32; N], pixel: &mut F::Word) -> bool {
        let Some(texel) = self.source.texel([lanes[0], lanes[1]]) else { return false };
        let (high, low) = (|lane: i32| (lane as u32 >> 16) as i32, |lane: i32| lane & 0xffff);
        let texel: Rgb = match F::DEEP {
            true => Rgb565::decode(texel),
            false => [i32::from(texel) >> 11, (i32::from(texel) >> 5) & 63, i32::from(texel) & 31],
        };
        let light = [high(lanes[COLOR]), high(lanes[COLOR + 1]), low(lanes[COLOR])];
        let highlight = lanes.get(HIGHLIGHT).map(|&lane| [high(lane), low(lanes[COLOR + 1]), low(lane)]);
        let highlight = |channel: usize| highlight.map(|values| values[channel]);
        let mut color = [
            Self::lit(0, texel[0], light[0], highlight(0)),
            Self::lit(1, texel[1], light[1], highlight(1)),
            Self::lit(2, texel[2], light[2], highlight(2)),
        ];
        if (color[0] | color[1] >> (Self::BITS[1] - Self::BITS[0]) | color[2]) >> (15 + Self::BITS[0]) != 0 {
            core::hint::cold_path();
            color = channels(|c| color[c].min((1 << (15 + Self::BITS[c])) - 1));
        }
        if let Some(&distance) = lanes.get(DISTANCE).filter(|_| N == FOGGED || self.has_fog) {
            let share = self.haze.unclamped_share(coordinate_of(distance));
            if share > 0 {
                color = channels(|c| color[c] + ((self.haze.color[c] - color[c]) >> 8) * share.min(256));
            }
        }
        let [red, green, blue] = channels(|c| color[c] >> 15);
        *pixel = match F::DEEP {
            true => F::encode([red, green, blue]),
            false => F::encode_565((red << 11 | green << 5 | blue) as u16),
        };
        true
    }
}

/// [`TINTED`], [`FOGGED`] or [`GLOSSY`] values at each vertex.
pub struct PerVertex<K, const BLENDED: bool>(PhantomData<K>);

impl<F: PixelFormat, K: Kind, const BLENDED: bool, const N: usize> Effect<F, N> for PerVertex<K, BLENDED> {
    const STRAIGHTNESS: Straightness = TEXELS;
    const TEXTURE_LANES: usize = 2;
    const IS_SELDOM: bool = true;
    const UNIFORM_WORDS: usize = if N > DISTANCE { size_of::<Haze>() / 4 } else { 0 };

    fn uniforms(surface: &Surface<'_>, words: &mut [u32]) {
        words.copy_from_slice(bytemuck::cast_slice(&[surface.haze]));
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; N] {
        let (Lit { diffuse, specular }, color, [u, v]) =
            (surface.light(corner), surface.color(corner), surface.uv(corner));
        let lit = |c: usize| channel_value((color[c] * diffuse[c] + 128) >> 8) as u16;
        let more = |c: usize| channel_value(specular[c]) as u16;
        let distance = if N > DISTANCE && surface.look.fog.is_some() { surface.distance(corner) } else { 0 };
        let values = [u, v, lit(0), lit(1), lit(2), coordinate_value(distance), more(0), more(1), more(2)];
        values.first_chunk().copied().unwrap_or([0; N])
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let haze = if N > DISTANCE { batch.uniforms().copied() } else { Some(bytemuck::Zeroable::zeroed()) };
        let (Some(source), Some(haze)) = (K::Source::of(batch), haze) else { return };
        let painter = Combining::<F, _>::new(source, haze);
        batch.each(strip, |strip, face| match BLENDED {
            false => face.fill::<_, _, N>(strip, painter),
            true => face.fill::<_, _, N>(strip, Blended::<F, _>::new(painter, batch.blend())),
        });
    }
}
