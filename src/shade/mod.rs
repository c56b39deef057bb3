//! What colour a surface is.
//!
//! An [`Effect`] has two halves. While a frame is recorded it turns each vertex into a few 16-bit values; while a band
//! is drawn it colours pixels from them through a [`Painter`](crate::raster::Painter). [`select`] picks the cheapest
//! effect that draws a surface right.

mod base;
mod blended;
mod even;
mod fogged;
mod general;
mod glints;
mod haze;
mod lighting;
mod local;
mod palette;
mod per_pixel;
mod phong;
mod plain;
pub mod select;
mod source;
mod surface;
mod textured;

pub use blended::Blended;
pub use lighting::{Highlight, Lighting, MAX_LAMPS};
pub use local::{LOCAL, Local};
pub use surface::{Custom, Surface};

use crate::color::PixelFormat;
use crate::frame::record::values::{INTERPOLATION, Interpolation};
use crate::frame::{Batch, Draw, FACE_WORDS, Job};
use crate::geometry::Vertices;
use crate::geometry::corners::Corner;
use crate::geometry::faces::{Candidate, vertex};
use crate::geometry::sieve::Straightness;
use crate::raster::{Place, Strip, seldom};

/// The most values of a recorded vertex.
pub const MAX_VALUES: usize = 12;

/// For shades: an error of up to a thirtieth of the difference between corners does not show, nor one of 6 in 255.
const SHADES: Straightness = Straightness { never: i32::MAX, counted: 12, faint: 12 };
/// For textures: an error of a third of a pixel does not show. Packed coordinates drift in a larger triangle.
pub const TEXELS: Straightness = Straightness { never: 64, counted: 64, faint: 0 };

/// A way to colour triangles, with `N` values at each vertex.
pub trait Effect<F: PixelFormat, const N: usize> {
    const STRAIGHTNESS: Straightness = SHADES;
    /// How many of the first values are texture coordinates, which may stray past their range without harm.
    const TEXTURE_LANES: usize = 0;
    /// The size of what [`uniforms`](Self::uniforms) writes: at most 128.
    const UNIFORM_WORDS: usize = 0;
    /// Whether [`face`](Self::face) is recorded.
    const SHADES_FACES: bool = false;

    /// Whether it mostly stands by for what a quicker effect cannot draw, and so is [`seldom`] run.
    const IS_SELDOM: bool = false;

    /// Writes what all the object's triangles of this material share.
    fn uniforms(_surface: &Surface<'_>, _words: &mut [u32]) {}

    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; N];

    fn face(_surface: &Surface<'_>, _triangle: u8) -> u32 {
        0
    }

    /// Writes each corner's place and values. An effect may have a quicker way to the same result.
    #[inline(always)]
    fn corners(surface: &Surface<'_>, vertices: &Vertices, corners: &[Corner], words: &mut [u32]) {
        write_corners(vertices, corners, words, |corner| Self::corner(surface, corner));
    }

    /// Writes each face and its word. An effect may have a quicker way to the same result.
    #[inline(always)]
    fn faces(surface: &Surface<'_>, faces: &[Candidate], words: &mut [u32]) {
        write_faces(faces, words, Self::SHADES_FACES.then_some(|triangle| Self::face(surface, triangle)));
    }

    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>);
}

/// An [`Effect`] as a value, so that the recorder is compiled once and unused effects are not linked.
pub struct Program<F: PixelFormat> {
    pub values: usize,
    pub texture_lanes: usize,
    pub interpolation: Option<&'static Interpolation>,
    pub straightness: Straightness,
    pub uniform_words: usize,
    pub uniforms: fn(&Surface<'_>, &mut [u32]),
    /// Writes each corner's place and values.
    pub corners: fn(&Surface<'_>, &Vertices, &[Corner], &mut [u32]),
    pub face_words: usize,
    pub faces: fn(&Surface<'_>, &[Candidate], &mut [u32]),
    pub draw: Draw<F>,
}

impl<F: PixelFormat> Program<F> {
    pub const fn of<E: Effect<F, N>, const N: usize>() -> &'static Self {
        const {
            &Self {
                values: N,
                texture_lanes: E::TEXTURE_LANES,
                interpolation: if N > 0 { Some(&INTERPOLATION) } else { None },
                straightness: E::STRAIGHTNESS,
                uniform_words: E::UNIFORM_WORDS,
                uniforms: E::uniforms,
                corners: shade_corners::<F, E, N>,
                face_words: FACE_WORDS + E::SHADES_FACES as usize,
                faces: shade_faces::<F, E, N>,
                draw: draw::<F, E, N>,
            }
        }
    }
}

fn shade_corners<F: PixelFormat, E: Effect<F, N>, const N: usize>(
    surface: &Surface<'_>,
    vertices: &Vertices,
    corners: &[Corner],
    words: &mut [u32],
) {
    if const { E::IS_SELDOM } {
        seldom(|| E::corners(surface, vertices, corners, words));
    } else {
        E::corners(surface, vertices, corners, words);
    }
}

fn shade_faces<F: PixelFormat, E: Effect<F, N>, const N: usize>(
    surface: &Surface<'_>,
    faces: &[Candidate],
    words: &mut [u32],
) {
    E::faces(surface, faces, words);
}

#[inline(always)]
fn write_faces(faces: &[Candidate], words: &mut [u32], shade: Option<impl Fn(u8) -> u32>) {
    for (candidate, recorded) in faces.iter().zip(words.chunks_exact_mut(FACE_WORDS + usize::from(shade.is_some()))) {
        [recorded[0], recorded[1]] = bytemuck::cast(candidate.face);
        if let Some(shade) = &shade {
            recorded[FACE_WORDS] = shade(candidate.triangle);
        }
    }
}

#[inline(always)]
fn write_corners<const N: usize>(
    vertices: &Vertices,
    corners: &[Corner],
    words: &mut [u32],
    mut values: impl FnMut(Corner) -> [u16; N],
) {
    for (&corner, recorded) in corners.iter().zip(words.chunks_exact_mut(Place::words_with(N))) {
        let (vertex, values) = (vertex(vertices, corner.vertex), values(corner));
        let value = |lane: usize| values.get(lane).copied().unwrap_or(0);
        [recorded[0], recorded[1]] =
            bytemuck::cast(Place { position: vertex.position, depth: vertex.depth, value: value(0) });
        (0..N / 2).for_each(|word| recorded[2 + word] = bytemuck::cast([value(2 * word + 1), value(2 * word + 2)]));
    }
}

fn draw<F: PixelFormat, E: Effect<F, N>, const N: usize>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    if const { E::IS_SELDOM } {
        seldom(|| read_and_draw::<F, E, N>(job, strip));
    } else {
        read_and_draw::<F, E, N>(job, strip);
    }
}

/// In one function, so that the size of a vertex is a constant where it is drawn.
#[inline(always)]
fn read_and_draw<F: PixelFormat, E: Effect<F, N>, const N: usize>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    if let Some(batch) = Batch::read(job, Place::words_with(N), E::SHADES_FACES) {
        E::draw(&batch, strip);
    }
}
