//! Phong shading under one directional light, from tables. Faces that no highlight reaches are drawn as plain shades.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::base::{Base, Glow, Glowing, Paint};
use super::general::pair;
use super::glints::glint;
use super::lighting::FULL;
use super::plain::{Table, table_words};
use super::{Effect, Surface};
use crate::color::PixelFormat;
use crate::frame::Batch;
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::math::integer::{cross, dot, normalize};
use crate::raster::{Strip, fill, keep_apart};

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
    /// A narrower highlight falls between the table's steps.
    pub const MOST_SHININESS: u32 = 1024;
    /// A wider highlight cannot be found from the sine, and goes by the cosine.
    const LEAST_SHININESS: u32 = 12;
    /// The reach of such a one.
    const WIDE: i32 = 1 << 15;

    #[inline(never)]
    pub fn new(surface: &Surface<'_>) -> Self {
        let (lamps, highlight) = (&surface.lighting.lamps, &surface.look.highlight);
        let halfway = lamps.first().halfway;
        let first = normalize(cross(halfway, if halfway[0].abs() < 1 << 13 { [1, 0, 0] } else { [0, 1, 0] })).0;
        // cos^n is about exp(-n sin² / 2), and 1.39 is twice the logarithm of 2.
        let halvings = (highlight.strength as u32 / 2).checked_ilog2().unwrap_or(0);
        let square = ((halvings * 1420) << 10) / highlight.shininess.max(1);
        let is_wide = square != 0 && highlight.shininess < Self::LEAST_SHININESS;
        let reach = if is_wide { Self::WIDE } else { (square.min((1 << 20) - 1).isqrt() << 5) as i32 };
        Self { halfway, sideways: [first, cross(halfway, first).map(|part| part >> 14)], reach }
    }
}

/// After its base's values, a vertex has its normal's cosine to the light, and the normal in the [`Gloss`] axes.
///
/// `MATT` counts the values up to that cosine, and `SHINING` all but the last.
pub struct Phong<B, const MATT: usize, const SHINING: usize>(PhantomData<B>);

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
    /// Takes a squared sine in 1.15 to an index of `glints` in 16.16. Zero for a wide highlight.
    scale: u32,
}

/// Lowers both values of a [`pair`] to signed numbers.
#[inline(always)]
const fn signed(both: i32) -> i32 {
    both.wrapping_sub(i32::MIN | 0x8000)
}

/// The square, in 8.24, of the signed cosine at the top of a lane.
#[inline(always)]
const fn square(lane: i32) -> u32 {
    ((lane >> 19) * (lane >> 19)) as u32
}

impl<F: PixelFormat> Shining<'_, F> {
    /// Adds the glint at an index in 16.16, where the cosine to the light, as a value in 16.16, is positive.
    #[inline(always)]
    fn with_glint(&self, color: F::Word, facing: i32, index: u32) -> F::Word {
        match self.glints.get((index >> 16) as usize) {
            Some(&glint) if facing < 0 => F::add(color, glint),
            _ => color,
        }
    }
}

/// Both sideways cosines are in the second lane, signed.
impl<F: PixelFormat> Glow<F, 3> for Shining<'_, F> {
    const IS_BRIEF: bool = true;
    const LANES: u32 = 0b11;
    const SLACK: [u32; 3] = [768, 256, 256];

    #[inline(always)]
    fn pack(&self, [facing, a, b]: [i32; 3]) -> [i32; 3] {
        [facing, pair(a, b), 0]
    }

    #[inline(always)]
    fn seed(&self, [facing, sideways, _]: [i32; 3]) -> [i32; 3] {
        [facing, signed(sideways), 0]
    }

    #[inline(always)]
    fn color(&self, [facing, sideways, _]: [i32; 3], shaded: impl FnOnce(F::Word) -> F::Word) -> F::Word {
        let sine_square = (square(sideways) + square(sideways << 16)) >> 9;
        self.with_glint(shaded(Table(self.shades).at(facing)), facing, sine_square * self.scale)
    }
}

/// For a face so curved that its interpolated normal must be brought back to length 1. Its lanes are two signed pairs.
#[derive(Clone, Copy)]
struct Normalizing<'t, F: PixelFormat>(Shining<'t, F>);

impl<F: PixelFormat> Glow<F, 4> for Normalizing<'_, F> {
    const LANES: u32 = 0b11;
    const SLACK: [u32; 4] = [768, 256, 256, 768];

    #[inline(always)]
    fn pack(&self, [facing, a, b, c]: [i32; 4]) -> [i32; 4] {
        [pair(c, facing), pair(a, b), 0, 0]
    }

    #[inline(always)]
    fn seed(&self, [ahead, sideways, ..]: [i32; 4]) -> [i32; 4] {
        [signed(ahead), signed(sideways), 0, 0]
    }

    #[inline(always)]
    fn color(&self, [ahead, sideways, ..]: [i32; 4], shaded: impl FnOnce(F::Word) -> F::Word) -> F::Word {
        let off_axis = square(sideways) + square(sideways << 16);
        let inverse = u32::from(INVERSE_ROOTS[((off_axis + square(ahead)) >> 17) as usize & 255]);
        let mut facing = (i32::from(ahead as i16) * inverse as i32) >> 12;
        if facing != i32::from(facing as i16) {
            core::hint::cold_path();
            facing = (facing >> 31) ^ 0x7fff;
        }
        let facing = (facing << 16) ^ i32::MIN;
        let color = shaded(Table(self.0.shades).at(facing));
        let sine_square = ((((off_axis >> 9) * inverse) >> 12) * inverse) >> 12;
        if ahead <= 0 || sine_square >> 16 != 0 {
            return color;
        }
        if self.0.scale != 0 {
            return self.0.with_glint(color, facing, sine_square * self.0.scale);
        }
        let shortfall = (1u32 << 15).saturating_sub(((ahead >> 16) as u32 * inverse) >> 12);
        self.0.with_glint(color, facing, shortfall * (2 * GLINTS as u32))
    }
}

impl<F: PixelFormat, B: Base, const MATT: usize, const SHINING: usize, const N: usize> Effect<F, N>
    for Phong<B, MATT, SHINING>
{
    /// In a larger triangle, pairs would drift past their margins. A cosine spans twice the range of a shade.
    const STRAIGHTNESS: Straightness =
        if B::TEXTURE_LANES > 0 { B::STRAIGHTNESS } else { Straightness { never: 128, faint: 11, ..B::STRAIGHTNESS } };
    const TEXTURE_LANES: usize = B::TEXTURE_LANES;
    const UNIFORM_WORDS: usize = 1 + table_words::<F>(SHADES + GLINTS);

    fn uniforms(surface: &Surface<'_>, words: &mut [u32]) {
        let [scale, tables @ ..] = words else { return };
        let (shades, glints) = bytemuck::cast_slice_mut::<u32, F::Word>(tables).split_at_mut(SHADES);
        B::write_shades::<F>(surface, &mut shades[SHADES / 2..]);
        let darkest = shades[SHADES / 2];
        shades[..SHADES / 2].fill(darkest);
        *scale = write_glints::<F>(surface, glints);
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; N] {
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
        B::values(surface, corner, [value(facing), value(a), value(b), value(ahead) & !BEYOND | beyond])
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some((&scale, tables)) = batch.uniform_words().split_first() else { return };
        let Some((shades, rest)) = bytemuck::cast_slice(tables).split_first_chunk() else { return };
        let (Some(glints), Some(paint)) = (rest.first_chunk(), B::paint(batch)) else { return };
        let glow = Shining::<F> { shades, glints, scale };
        batch.each(strip, |strip, face| {
            let c = face.values(SHINING);
            let is_matt = c[0] & c[1] & c[2] & c[3] & i32::from(BEYOND) != 0 || (c[0] | c[1] | c[2] | c[3]) < 0x8000;
            let limit = if is_matt { VERY_CURVED } else { CURVED };
            let is_curved =
                strays(c, limit) || strays(face.values(MATT), limit) || strays(face.values(MATT + 1), limit);
            if is_matt && !is_curved {
                if !paint.fill_evenly::<F, _>(strip, face, Table(shades)) {
                    face.fill::<_, _, MATT>(strip, Glowing::<F, B, _, 1>::new(paint, Table(shades)));
                }
            } else if is_curved || face.has_perspective() || scale == 0 {
                face.fill::<_, _, N>(strip, Glowing::<F, B, _, 4>::new(paint, Normalizing(glow)));
            } else {
                face.fill_affine::<_, _, SHINING>(strip, Glowing::<F, B, _, 3>::new(paint, glow));
            }
        });
    }
}

/// Fills the table of glints, and returns its [scale](Shining::scale).
#[inline(never)]
fn write_glints<F: PixelFormat>(surface: &Surface<'_>, glints: &mut [F::Word]) -> u32 {
    let is_wide = surface.gloss.reach == Gloss::WIDE;
    if surface.gloss.reach == 0 {
        fill(glints, F::encode([0; 3]));
        return 1 << 16;
    }
    // Sines of 127/128 squared, in 1.15.
    let square = ((surface.gloss.reach * surface.gloss.reach) as u32 >> 15).max(256);
    let mut cosine = FULL as u32;
    for (index, word) in glints.iter_mut().enumerate() {
        let rest = (1 << 15) - square * (2 * index as u32 + 1) / (2 * GLINTS as u32);
        // The cosine falls slowly, so one of Newton's steps from the last keeps up with it.
        cosine = if is_wide { rest } else { (cosine + (rest << 15) / cosine) / 2 + 1 };
        *word = glint::<F>(surface, surface.look.highlight.share(cosine.min(FULL as u32) as i32));
    }
    if is_wide { 0 } else { ((GLINTS as u32) << 16) / (square - square / 64) }
}
