//! Phong shading under any lights, with any other features.
//!
//! Along a visible run of an opaque face, the light is worked out every few pixels and interpolated between. The
//! pixels are closer where the normal turns quickly or the light changes much, down to every one.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::blended::Blended;
use super::general::{COLOR, Combining, DISTANCE, GLOSSY, channel_of, channel_value, coordinate_of, coordinate_value};
use super::haze::Haze;
use super::lighting::{Highlight, Lamps, Lit};
use super::plain::Gradient;
use super::source::Source;
use super::{Effect, Surface, TEXELS, local};
use crate::color::{Packed, PixelFormat, channels};
use crate::frame::{Batch, RecordedFace};
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::math::integer::normalize;
use crate::raster::plane::Plane;
use crate::raster::runs::Run;
use crate::raster::{Painter, Strip};
use crate::texture::Sampler;

/// Texture coordinates, the colour, the distance, the rest of the position, and the normal.
pub const VALUES: usize = 11;
const SIDEWAYS: usize = DISTANCE + 1;
const NORMAL: usize = SIDEWAYS + 2;

/// The most pixels from one that is lit to the next.
const FARTHEST: usize = 12;
/// `4,096 / n`.
const INVERSES: [u16; FARTHEST + 1] = [0, 4096, 2048, 1365, 1024, 819, 682, 585, 512, 455, 409, 372, 341];
/// The most that a channel may change between them, as a value: 24 in 255. A kink strays by a quarter of that.
const MOST_CHANGE: u32 = 24 * 128;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Surroundings {
    highlight: Highlight,
    /// The most that the normal's values may change between lit pixels, so that no highlight is missed.
    most_turn: u32,
    haze: Haze,
    lamps: Lamps,
}

/// The values of the lit colour, and then of the highlight.
type Shade = [i32; 6];

/// The lanes at the start of a run, and their step.
type Lanes = [[i32; VALUES]; 2];

#[inline(always)]
fn lane_at([first, step]: &Lanes, lane: usize, pixels: usize) -> i32 {
    first[lane].wrapping_add(step[lane].wrapping_mul(pixels as i32))
}

impl Surroundings {
    /// The light some `pixels` into a run.
    #[inline(never)]
    fn shade(&self, run: &Lanes, pixels: usize, shade: &mut Shade) {
        let lane = |lane: usize| lane_at(run, lane, pixels);
        let normal = unit(channels(|axis| (lane(NORMAL + axis) ^ i32::MIN) >> 16));
        let position =
            || [coordinate_of(lane(SIDEWAYS)), coordinate_of(lane(SIDEWAYS + 1)), coordinate_of(lane(DISTANCE))];
        let Lit { diffuse, specular } =
            self.lamps.light(normal, &self.highlight, |reach| Some(local::arrive(reach, position(), normal)));
        let color = |c: usize| channel_of((lane(COLOR + c) as u32 >> 16) as i32).max(0);
        let [red, green, blue] = channels(|c| channel_value((color(c) * diffuse[c] + 128) >> 8));
        let [more_red, more_green, more_blue] = channels(|c| channel_value(specular[c]));
        *shade = [red, green, blue, more_red, more_green, more_blue];
    }
}

/// A 2.14 normal that interpolation has shortened, at length 1 again.
#[inline(always)]
fn unit(normal: [i32; 3]) -> [i32; 3] {
    let square = |axis: usize| (normal[axis] * normal[axis]) as u32;
    let shortfall = (1 << 15) - ((square(0) + square(1) + square(2)) >> 13) as i32;
    if shortfall.unsigned_abs() > 1 << 11 {
        return normalize(normal).0;
    }
    // The first terms of the series for the inverse root.
    let scale = (1 << 16) + shortfall + ((3 * shortfall * shortfall) >> 17);
    channels(|axis| (normal[axis] * scale + (1 << 15)) >> 16)
}

#[derive(Clone, Copy)]
struct Illuminating<'t, F> {
    surroundings: &'t Surroundings,
    combining: Combining<F, Option<Sampler<'t>>>,
    /// Whether [`paint_bare`] serves.
    is_bare: bool,
}

/// Colours pixels without texture or fog, on the way from one shade to another that is `4,096 / inverse` away.
#[inline(never)]
fn paint_bare<F: PixelFormat>(pixels: &mut [F::Word], from: &Shade, to: &Shade, inverse: i32) {
    let lanes = |shade: &Shade| Packed::lanes(channels(|c| (channel_of(shade[c]) + channel_of(shade[3 + c])).min(255)));
    let (from, to) = (lanes(from), lanes(to));
    let step = channels(|c| ((i32::from(to[c]) - i32::from(from[c])) * inverse) << 4);
    let (gradient, first) = (Gradient::<F>(PhantomData), channels(|c| i32::from(from[c]) << 16));
    gradient.paint_all(pixels, gradient.pack(first), gradient.pack(step));
}

impl<F: PixelFormat> Illuminating<'_, F> {
    /// The lanes of [`Combining`], or their step, with a [`Shade`] in 16.16.
    #[inline(always)]
    fn combined(&self, lane: impl Fn(usize) -> i32, shade: impl Fn(usize) -> i32) -> [i32; GLOSSY] {
        let lanes = [lane(0), lane(1), shade(0), shade(1), shade(2), lane(DISTANCE), shade(3), shade(4), shade(5)];
        self.combining.pack(lanes)
    }

    /// [`paint_bare`] with a texture or fog, for pixels that are `start` steps into a run.
    #[inline(never)]
    fn paint_combined(&self, pixels: &mut [F::Word], run: &Lanes, start: usize, [from, to]: [&Shade; 2], inverse: i32) {
        let first = self.combined(|lane| lane_at(run, lane, start), |c| from[c] << 16);
        let change = self.combined(|lane| run[1][lane], |c| ((to[c] - from[c]) * inverse) << 4);
        self.combining.paint_all(pixels, first, change);
    }

    /// Colours a run of visible pixels.
    #[inline(never)]
    fn paint_run(&self, pixels: &mut [F::Word], run: &Lanes) {
        let ([_, step], surroundings) = (run, self.surroundings);
        let Some(last) = pixels.len().checked_sub(1) else { return };
        let turn = channels(|axis| (step[NORMAL + axis] >> 16).abs());
        let farthest = match last {
            0 | 1 => 1,
            _ => (surroundings.most_turn as usize / (turn[0] + turn[1] + turn[2] + 1) as usize).clamp(1, FARTHEST),
        };
        let (mut here, mut there, mut start, mut stride) = (&mut [0; 6], &mut [0; 6], 0, farthest);
        surroundings.shade(run, 0, here);
        loop {
            let length = stride.min(last - start);
            if length > 0 {
                surroundings.shade(run, start + length, there);
            }
            if length > 1 {
                let change = (0..6).fold(0, |most, c| most.max(there[c].abs_diff(here[c])));
                if change > MOST_CHANGE {
                    stride = length / 2;
                    continue;
                }
            }
            let (stop, inverse) = (start + length, i32::from(INVERSES[length.min(FARTHEST)]));
            let Some(part) = pixels.get_mut(start..stop + usize::from(stop == last)) else { return };
            if self.is_bare {
                paint_bare::<F>(part, here, there, inverse);
            } else {
                self.paint_combined(part, run, start, [here, there], inverse);
            }
            if stop == last {
                return;
            }
            (start, stride) = (stop, (stride + 1).min(farthest));
            core::mem::swap(&mut here, &mut there);
        }
    }

    /// Settles the depths of a face without perspective, and colours each run that shows. `run` is room for its lanes.
    #[inline(never)]
    fn fill_affine(&mut self, strip: &mut Strip<'_, F::Word>, face: &RecordedFace<'_>, run: &mut Lanes) {
        // Most materials leave many lanes the same all over.
        let mut varying = heapless::Vec::<(usize, Plane), VALUES>::new();
        for (lane, slack) in Self::SLACK.iter().enumerate() {
            let values @ [a, b, c, d] = face.values(lane);
            (run[0][lane], run[1][lane]) = (a << 16, 0);
            if (a ^ b) | (a ^ c) | (a ^ d) != 0 {
                _ = varying.push((lane, strip.setup.fitted_plane(values, *slack)));
            }
        }
        let (by_index, mut down) = (strip.setup.by_index(strip.setup.weights.origin()), [0; 2]);
        for (lane, plane) in &mut varying {
            _ = down.get_mut(*lane).map(|down| *down = plane.down);
            (run[1][*lane], *plane) = (plane.across, by_index(plane));
        }
        if self.minifies() {
            self.combining.source.minify([run[1][0], run[1][1]], down);
        }
        strip.each_visible(|pixels, Run { span: [start, end], row }| {
            varying.iter().for_each(|(lane, plane)| run[0][*lane] = plane.at(start.into(), row));
            self.paint_run(pixels.get_mut(start.into()..end.into()).unwrap_or_default(), run);
        });
    }
}

impl<F: PixelFormat> Painter<F::Word, VALUES> for Illuminating<'_, F> {
    const IS_SELDOM: bool = true;
    const LANES: u32 = 0;
    const IS_INLINED: bool = true;
    const SLACK: [u32; VALUES] = {
        let mut slack = [0; VALUES];
        (slack[COLOR], slack[COLOR + 1], slack[COLOR + 2]) = (384, 384, 384);
        (slack[NORMAL], slack[NORMAL + 1], slack[NORMAL + 2]) = (128, 128, 128);
        slack
    };

    #[inline(always)]
    fn minifies(&self) -> bool {
        self.combining.source.minifies()
    }

    #[inline(always)]
    fn minify(&mut self, across: &[i32; VALUES], down: &[i32; VALUES]) {
        self.combining.source.minify([across[0], across[1]], [down[0], down[1]]);
    }

    #[inline(never)]
    fn paint(&self, lanes: &[i32; VALUES], pixel: &mut F::Word) -> bool {
        let mut shade = [0; 6];
        self.surroundings.shade(&[*lanes, [0; VALUES]], 0, &mut shade);
        self.combining.paint(&self.combined(|lane| lanes[lane], |c| shade[c] << 16), pixel)
    }

    #[inline(always)]
    fn paint_all(&self, pixels: &mut [F::Word], lanes: [i32; VALUES], step: [i32; VALUES]) {
        self.paint_run(pixels, &[lanes, step]);
    }
}

/// [`VALUES`] at each vertex. A surface that is blended or has holes is lit at every pixel.
pub struct PerPixel<const BLENDED: bool>;

impl<F: PixelFormat, const BLENDED: bool> Effect<F, VALUES> for PerPixel<BLENDED> {
    const IS_SELDOM: bool = true;
    const STRAIGHTNESS: Straightness = TEXELS;
    const UNIFORM_WORDS: usize = size_of::<Surroundings>() / 4;

    fn uniforms(surface: &Surface<'_>, words: &mut [u32]) {
        let highlight = surface.look.highlight;
        // Between normals t radians apart, a highlight strays by strength * shininess * t² / 8.
        let sharpness = (highlight.strength as u32 * highlight.shininess).max(8 << 8);
        let most_turn = ((1 << 28) / sharpness).isqrt() * 8;
        let surroundings = Surroundings { highlight, most_turn, haze: surface.haze, lamps: surface.lighting.lamps };
        words.copy_from_slice(bytemuck::cast_slice(&[surroundings]));
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; VALUES] {
        let ([u, v], color, normal) = (surface.uv(corner), surface.color(corner), surface.normal(corner));
        let is_placed = surface.lighting.local.is_some() || surface.look.fog.is_some();
        let position = if is_placed { surface.position(corner) } else { [0; 3] };
        let (color, place) =
            (|c: usize| channel_value(color[c]) as u16, |axis: usize| coordinate_value(position[axis]));
        let normal = |axis: usize| normal[axis] as u16 ^ 0x8000;
        [u, v, color(0), color(1), color(2), place(2), place(0), place(1), normal(0), normal(1), normal(2)]
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some(surroundings) = batch.uniforms::<Surroundings>() else { return };
        let (sampler, haze) = (Sampler::of(batch), surroundings.haze);
        let is_bare = !F::DEEP && sampler.is_none() && !haze.exists();
        let run = &mut [[0; VALUES]; 2];
        let mut painter = Illuminating::<F> { surroundings, combining: Combining::new(sampler, haze), is_bare };
        batch.each(strip, |strip, face| {
            if BLENDED {
                face.fill(strip, Blended::<F, _>::new(painter, batch.blend()));
            } else if face.has_perspective() {
                face.fill_perspective(strip, painter);
            } else {
                painter.fill_affine(strip, face, run);
            }
        });
    }
}
