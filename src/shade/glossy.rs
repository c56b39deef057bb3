//! Highlights under one directional light, from tables. Faces that no highlight reaches are drawn as plain shades.

use bytemuck::{Pod, Zeroable};

use super::general::pair;
use super::lighting::{FULL, cosine};
use super::plain::{Table, shade_value, table_words, write_shades};
use super::{Effect, Surface};
use crate::color::{PixelFormat, channels};
use crate::frame::Batch;
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::math::integer::{cross, dot, normalize};
use crate::raster::{Painter, Strip, keep_apart};

/// The highlight's colour at a share; 256 is 1.
fn glint<F: PixelFormat>(surface: &Surface<'_>, share: i32) -> F::Word {
    let color = surface.lighting.lamps.first().color;
    F::encode(channels(|c| ((color[c] * share + 128) >> 8).min(255)))
}

/// Gouraud shading with a highlight: a shade and a glint, each from a table.
pub struct Glints;

#[derive(Clone, Copy)]
struct Glinting<'t, F: PixelFormat>(&'t [[F::Word; 64]; 2]);

impl<F: PixelFormat> Painter<F::Word, 2> for Glinting<'_, F> {
    const SLACK: [u32; 2] = [1024; 2];

    #[inline(always)]
    fn paint(&self, &[shade, glint]: &[i32; 2], pixel: &mut F::Word) -> bool {
        *pixel = F::add(Table(&self.0[0]).at(shade), Table(&self.0[1]).at(glint));
        true
    }
}

impl<F: PixelFormat> Effect<F, 2> for Glints {
    const UNIFORM_WORDS: usize = table_words::<F>(128);

    fn uniforms(surface: &Surface<'_>, words: &mut [u32]) {
        let (shades, glints) = bytemuck::cast_slice_mut(words).split_at_mut(64);
        write_shades::<F>(surface, shades);
        for (step, word) in glints.iter_mut().enumerate() {
            *word = glint::<F>(surface, (surface.look.highlight.strength * step as i32 * 1040) >> 16);
        }
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 2] {
        let (normal, lamp) = (surface.inline_normal(corner), surface.lighting.lamps.first());
        let facing = cosine(normal, lamp.toward);
        let unit = super::Highlight { strength: FULL, ..surface.look.highlight };
        let cosine = cosine(normal, lamp.halfway);
        let glint = if facing > 0 && unit.may_reach(cosine) { unit.share(cosine) } else { 0 };
        [shade_value(facing.max(0)), shade_value(glint)]
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some(tables) = batch.uniforms::<[[F::Word; 64]; 2]>() else { return };
        batch.each(strip, |strip, face| match face.values(1) {
            [a, b, c, d] if (a | b | c | d) < 1024 && !face.has_perspective() => {
                face.fill_affine(strip, Table(&tables[0]))
            }
            _ => face.fill(strip, Glinting::<F>(tables)),
        });
    }
}

/// Three axes about the halfway direction, in 2.14, and how far the highlight reaches from it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Gloss {
    halfway: [i32; 3],
    sideways: [[i32; 3]; 2],
    /// The sine, in 1.15, of the angle at which the highlight has faded to about 2 in 255; 0 for no highlight.
    reach: i32,
}

impl Gloss {
    /// A wider highlight cannot be found from the sine alone, and a narrower one falls between the table's steps.
    pub const SHININESS: core::ops::RangeInclusive<u32> = 12..=1024;

    #[inline(never)]
    pub fn new(surface: &Surface<'_>) -> Self {
        let (lamps, highlight) = (&surface.lighting.lamps, &surface.look.highlight);
        let halfway = lamps.first().halfway;
        let first = normalize(cross(halfway, if halfway[0].abs() < 1 << 13 { [1, 0, 0] } else { [0, 1, 0] })).0;
        // cos^n is about exp(-n sin² / 2), and 1.39 is twice the logarithm of 2.
        let halvings = (highlight.strength as u32 / 2).checked_ilog2().unwrap_or(0);
        let square = ((halvings * 1420) << 10) / highlight.shininess.max(1);
        let reach = (square.min(1 << 20).isqrt() << 5) as i32;
        Self { halfway, sideways: [first, cross(halfway, first).map(|part| part >> 14)], reach }
    }
}

/// Phong shading. A vertex has its normal's cosine to the light, and the normal in the [`Gloss`] axes.
pub struct Phong;

/// The tables of [`Phong`].
const SHADES: usize = 128;
const GLINTS: usize = 112;

/// Where a vertex is from the highlight: beyond it along each sideways axis in each direction.
const BEYOND: u16 = 15;

/// Where corners' normals differ by more than this in some axis, about 20 degrees, a highlight shows that
/// interpolation has shortened them. Away from one it takes about 30 degrees.
const CURVED: i32 = 11_000;
const VERY_CURVED: i32 = 16_384;

/// Whether a corner's value is more than `limit` from the first's.
#[inline(always)]
fn strays([a, b, c, d]: [i32; 4], limit: i32) -> bool {
    let strays = |other: i32| {
        keep_apart();
        (other - a + limit) as u32 > 2 * limit as u32
    };
    strays(c) || strays(b) || strays(d)
}

/// `1 / sqrt(x)` in 4.12, where `x` is the middle of one of the 128ths.
const INVERSE_ROOTS: [u16; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 {
        table[index] = ((256u64 << 24) / (2 * index as u64 + 1)).isqrt().saturating_sub(1) as u16;
        index += 1;
    }
    table
};

#[derive(Clone, Copy)]
struct Shining<'t, F: PixelFormat> {
    shades: &'t [F::Word; SHADES],
    glints: &'t [F::Word; GLINTS],
    /// Takes a squared sine in 1.15 to an index of `glints` in 16.16.
    scale: u32,
}

/// The square, in 8.24, of the signed cosine at the top of a lane.
#[inline(always)]
const fn square(lane: i32) -> u32 {
    ((lane >> 19) * (lane >> 19)) as u32
}

impl<F: PixelFormat> Shining<'_, F> {
    /// The colour at a cosine to the light, as a value in 16.16, and a squared sine of up to 2 in 1.15.
    #[inline(always)]
    fn color(&self, facing: i32, sine_square: u32) -> F::Word {
        let shade = Table(self.shades).at(facing);
        match self.glints.get(((sine_square * self.scale) >> 16) as usize) {
            Some(&glint) if facing < 0 => F::add(shade, glint),
            _ => shade,
        }
    }
}

/// Both sideways cosines are in the second lane, signed.
impl<F: PixelFormat> Painter<F::Word, 3> for Shining<'_, F> {
    const IS_BRIEF: bool = true;
    const LANES: usize = 2;
    const SLACK: [u32; 3] = [768, 256, 256];

    #[inline(always)]
    fn pack(&self, [facing, a, b]: [i32; 3]) -> [i32; 3] {
        [facing, pair(a, b), 0]
    }

    #[inline(always)]
    fn seed(&self, [facing, sideways, _]: [i32; 3], step: [i32; 3]) -> ([i32; 3], [i32; 3]) {
        ([facing, sideways ^ (i32::MIN | 0x8000), 0], step)
    }

    #[inline(always)]
    fn paint(&self, &[facing, sideways, _]: &[i32; 3], pixel: &mut F::Word) -> bool {
        *pixel = self.color(facing, (square(sideways) + square(sideways << 16)) >> 9);
        true
    }
}

/// For a face so curved that its interpolated normal must be brought back to length 1. Its lanes are two signed pairs.
#[derive(Clone, Copy)]
struct Normalizing<'t, F: PixelFormat>(Shining<'t, F>);

impl<F: PixelFormat> Painter<F::Word, 4> for Normalizing<'_, F> {
    const SLACK: [u32; 4] = [768, 256, 256, 768];

    #[inline(always)]
    fn pack(&self, [facing, a, b, c]: [i32; 4]) -> [i32; 4] {
        [pair(c, facing), pair(a, b), 0, 0]
    }

    #[inline(always)]
    fn seed(&self, [ahead, sideways, ..]: [i32; 4], step: [i32; 4]) -> ([i32; 4], [i32; 4]) {
        ([ahead ^ (i32::MIN | 0x8000), sideways ^ (i32::MIN | 0x8000), 0, 0], step)
    }

    #[inline(always)]
    fn paint(&self, &[ahead, sideways, ..]: &[i32; 4], pixel: &mut F::Word) -> bool {
        let off_axis = square(sideways) + square(sideways << 16);
        let inverse = u32::from(INVERSE_ROOTS[((off_axis + square(ahead)) >> 17) as usize & 255]);
        let mut facing = (i32::from(ahead as i16) * inverse as i32) >> 12;
        if facing != i32::from(facing as i16) {
            core::hint::cold_path();
            facing = (facing >> 31) ^ 0x7fff;
        }
        let sine_square = ((((off_axis >> 9) * inverse) >> 12) * inverse) >> 12;
        *pixel = match ahead > 0 && sine_square >> 16 == 0 {
            true => self.0.color((facing << 16) ^ i32::MIN, sine_square),
            false => Table(self.0.shades).at((facing << 16) ^ i32::MIN),
        };
        true
    }
}

impl<F: PixelFormat> Effect<F, 4> for Phong {
    /// In a larger triangle, pairs would drift past their margins.
    const STRAIGHTNESS: Straightness = Straightness { never: 128, ..super::SHADES };
    const UNIFORM_WORDS: usize = 1 + table_words::<F>(SHADES + GLINTS);

    fn uniforms(surface: &Surface<'_>, words: &mut [u32]) {
        let [scale, tables @ ..] = words else { return };
        let (shades, glints) = bytemuck::cast_slice_mut::<u32, F::Word>(tables).split_at_mut(SHADES);
        write_shades::<F>(surface, &mut shades[SHADES / 2..]);
        let darkest = shades[SHADES / 2];
        shades[..SHADES / 2].fill(darkest);

        // Sines of 127/128 squared, in 1.15.
        let square = ((surface.gloss.reach * surface.gloss.reach) as u32 >> 15).max(256);
        *scale = ((GLINTS as u32) << 16) / (square - square / 64);
        let mut cosine = FULL as u32;
        for (index, word) in glints.iter_mut().enumerate() {
            // The cosine falls slowly, so one of Newton's steps from the last keeps up with it.
            let sine_square = square * (2 * index as u32 + 1) / (2 * GLINTS as u32);
            cosine = (cosine + (((1 << 15) - sine_square) << 15) / cosine) / 2 + 1;
            *word = glint::<F>(surface, surface.look.highlight.share(cosine.min(FULL as u32) as i32));
        }
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 4] {
        let (normal, gloss) = (surface.inline_normal(corner), &surface.gloss);
        // 127/128 leaves a margin at each end for the errors of the normal and the gradients.
        let along = |axis: [i32; 3]| {
            let cosine = ((dot(normal, axis) >> 13) * 127) >> 7;
            if (cosine + 32_600) as u32 > 2 * 32_600 {
                core::hint::cold_path();
                return cosine.signum() * 32_600;
            }
            cosine
        };
        let (a, b, reach) = (along(gloss.sideways[0]), along(gloss.sideways[1]), gloss.reach);
        let sides = |sine: i32| (reach - sine) as u32 >> 31 | ((reach + sine) as u32 >> 31) << 1;
        let beyond = if reach == 0 { BEYOND } else { (sides(a) | sides(b) << 2) as u16 };
        let (facing, ahead) = (along(surface.lighting.lamps.first().toward), along(gloss.halfway));
        let value = |cosine: i32| cosine as u16 ^ 0x8000;
        [value(facing), value(a), value(b), value(ahead) & !BEYOND | beyond]
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some((&scale, tables)) = batch.uniform_words().split_first() else { return };
        let Some((shades, rest)) = bytemuck::cast_slice(tables).split_first_chunk() else { return };
        let Some(glints) = rest.first_chunk() else { return };
        let painter = Shining::<F> { shades, glints, scale };
        batch.each(strip, |strip, face| {
            let c = face.values(3);
            let is_matt = c[0] & c[1] & c[2] & c[3] & i32::from(BEYOND) != 0 || (c[0] | c[1] | c[2] | c[3]) < 0x8000;
            let limit = if is_matt { VERY_CURVED } else { CURVED };
            let is_curved = strays(c, limit) || strays(face.values(1), limit) || strays(face.values(2), limit);
            if is_matt && !is_curved {
                face.fill(strip, Table(shades));
            } else if is_curved || face.has_perspective() {
                face.fill(strip, Normalizing(painter));
            } else {
                face.fill_affine(strip, painter);
            }
        });
    }
}
