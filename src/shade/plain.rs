//! Effects without texture: one colour a face, a table of shades, or three channels.

use core::marker::PhantomData;

use super::blended::Blended;
use super::general::pair;
use super::lighting::{FULL, Lit};
use super::{Effect, SHADES, Surface, write_corners, write_faces};
use crate::color::{Packed, PixelFormat, Rgb, channels, rgb};
use crate::frame::Batch;
use crate::geometry::Vertices;
use crate::geometry::corners::Corner;
use crate::geometry::faces::Candidate;
use crate::geometry::sieve::Straightness;
use crate::hardware::Field;
use crate::math::integer::dot;
use crate::mesh::Normal;
use crate::raster::{Painter, Solid, Strip};

/// One colour for each face.
pub struct Faces<const LIT: bool, const BLENDED: bool>;

impl<F: PixelFormat, const LIT: bool, const BLENDED: bool> Effect<F, 0> for Faces<LIT, BLENDED> {
    const SHADES_FACES: bool = true;

    #[inline(always)]
    fn corner(_: &Surface<'_>, _: Corner) -> [u16; 0] {
        []
    }

    #[inline(always)]
    fn face(surface: &Surface<'_>, triangle: u8) -> u32 {
        let color = surface.face_color(triangle);
        let corner = Corner { vertex: 0, triangle };
        F::encode(match LIT {
            // The same 64 steps as a table's, so that faces in one plane match whichever way their meshlets go.
            true if !F::DEEP && FaceShades::suits_light(surface) => {
                shade(surface, color, usize::from(shade_value(surface.level(corner)) >> 10))
            }
            true => surface.light(corner).on(color),
            false => color,
        })
        .into()
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        batch.each(strip, |strip, face| match BLENDED {
            false => face.fill(strip, Solid(F::word(face.shade()))),
            true => face.fill(strip, Blended::<F, _>::new(Solid(F::word(face.shade())), batch.blend())),
        });
    }
}

/// Looks the top bits of its one value up in a table of `STEPS` colours.
#[derive(Clone, Copy)]
pub struct Table<'t, W, const STEPS: usize>(pub &'t [W; STEPS]);

impl<W: Copy, const STEPS: usize> Table<'_, W, STEPS> {
    #[inline(always)]
    pub fn at(&self, lane: i32) -> W {
        self.0[(lane as u32 >> (32 - STEPS.ilog2())) as usize]
    }
}

impl<W: Copy, const STEPS: usize> Painter<W, 1> for Table<'_, W, STEPS> {
    const IS_BRIEF: bool = true;
    const SLACK: [u32; 1] = [65_536 / STEPS as u32];

    #[inline(always)]
    fn paint(&self, &[lane]: &[i32; 1], pixel: &mut W) -> bool {
        *pixel = self.at(lane);
        true
    }
}

/// The 32-bit words of a table of `steps` pixels.
pub const fn table_words<F: PixelFormat>(steps: usize) -> usize {
    steps * size_of::<F::Word>() / 4
}

/// The 1.15 level of one of a table's 64 steps.
#[inline(always)]
pub const fn level_of_step(step: usize) -> i32 {
    (step * ((1 << 15) / 63)) as i32
}

/// A colour at one of 64 levels of light, from the darkest to the brightest.
#[inline(always)]
fn shade(surface: &Surface<'_>, color: Rgb, step: usize) -> Rgb {
    Lit { diffuse: surface.diffuse_at(level_of_step(step)), specular: [0; 3] }.on(color)
}

/// Fills a table of 64 with the material's shades.
#[inline(never)]
pub fn write_shades<F: PixelFormat>(surface: &Surface<'_>, table: &mut [F::Word]) {
    let color = rgb(surface.look.color);
    table.iter_mut().enumerate().for_each(|(step, word)| *word = F::encode(shade(surface, color, step)));
}

/// A 1.15 level as the value that picks its shade of 64, with half a step to spare at each end.
#[inline(always)]
pub const fn shade_value(level: i32) -> u16 {
    (((level * 63) >> 5) + 512) as u16
}

/// One directional light on stored normals: [`Surface::level`] with all that does not change taken out of the loop.
pub struct Sun<'s> {
    normals: &'s [Normal],
    toward: [i32; 3],
}

impl<'s> Sun<'s> {
    #[inline(always)]
    pub fn on(surface: &Surface<'_>, normals: &'s [Normal]) -> Option<Self> {
        let toward = surface.lighting.lamps.first().toward;
        (surface.lighting.simple && !surface.back && !normals.is_empty()).then_some(Self { normals, toward })
    }

    #[inline(always)]
    pub fn level(&self, index: u8) -> i32 {
        let facing = self.normals.get(usize::from(index)).map_or(0, |normal| dot(normal.parts(), self.toward) >> 8);
        if facing as u32 >> 15 == 0 { facing } else { !(facing >> 31) & FULL }
    }
}

#[inline(never)]
pub fn any_level(surface: &Surface<'_>, corner: Corner) -> i32 {
    surface.level(corner)
}

/// Flat shading of a meshlet of one colour, with so many faces that a table of shades pays.
pub struct FaceShades;

impl FaceShades {
    fn suits_light(surface: &Surface<'_>) -> bool {
        surface.lighting.one_color && surface.look.highlight.strength == 0
    }

    pub fn suits(surface: &Surface<'_>) -> bool {
        let data = &surface.meshlet.data;
        data.triangles.len() >= 32 && data.face_colors.is_empty() && Self::suits_light(surface)
    }
}

impl<F: PixelFormat> Effect<F, 0> for FaceShades {
    const UNIFORM_WORDS: usize = table_words::<F>(64);
    const SHADES_FACES: bool = true;

    fn uniforms(surface: &Surface<'_>, words: &mut [u32]) {
        write_shades::<F>(surface, bytemuck::cast_slice_mut(words));
    }

    #[inline(always)]
    fn corner(_: &Surface<'_>, _: Corner) -> [u16; 0] {
        []
    }

    #[inline(always)]
    fn faces(surface: &Surface<'_>, faces: &[Candidate], words: &mut [u32]) {
        let step = |level: i32| u32::from(shade_value(level)) >> 10;
        match Sun::on(surface, surface.meshlet.data.face_normals) {
            Some(sun) => write_faces(faces, words, Some(|triangle| step(sun.level(triangle)))),
            None => {
                write_faces(faces, words, Some(|triangle| step(any_level(surface, Corner { vertex: 0, triangle }))))
            }
        }
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some(shades) = batch.uniforms::<[F::Word; 64]>() else { return };
        batch.each(strip, |strip, face| face.fill(strip, Solid(shades[face.shade() as usize % 64])));
    }
}

/// Gouraud shading under lights of one colour.
pub struct Shades;

impl<F: PixelFormat> Effect<F, 1> for Shades {
    const UNIFORM_WORDS: usize = table_words::<F>(64);

    fn uniforms(surface: &Surface<'_>, words: &mut [u32]) {
        write_shades::<F>(surface, bytemuck::cast_slice_mut(words));
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 1] {
        [shade_value(surface.level(corner))]
    }

    #[inline(always)]
    fn corners(surface: &Surface<'_>, vertices: &Vertices, corners: &[Corner], words: &mut [u32]) {
        match Sun::on(surface, surface.meshlet.data.normals).filter(|_| !surface.flat) {
            Some(sun) => write_corners(vertices, corners, words, |corner| [shade_value(sun.level(corner.vertex))]),
            None => write_corners(vertices, corners, words, |corner| [shade_value(any_level(surface, corner))]),
        }
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some(shades) = batch.uniforms::<[F::Word; 64]>() else { return };
        batch.each(strip, |strip, face| face.fill(strip, Table(shades)));
    }
}

/// Red and blue in one lane, and green in the next.
#[inline(always)]
pub fn pack_565([red, green, blue]: [i32; 3]) -> [i32; 3] {
    [pair(red, blue), green, 0]
}

/// Red and blue, from the first lane to their places in RGB565.
pub const FIELDS_565: [Field; 2] = [Field::new(32, 5, 11), Field::new(16, 5, 0)];

#[inline(always)]
pub const fn unpack_565([both, green, _]: [i32; 3]) -> u16 {
    (both as u32 | green as u32 >> 26 << 5) as u16
}

/// Steps three channels: red and blue in one lane, unless the format is deep.
#[derive(Clone, Copy)]
pub struct Gradient<F, const SELDOM: bool = false>(pub PhantomData<F>);

impl<F: PixelFormat, const SELDOM: bool> Painter<F::Word, 3> for Gradient<F, SELDOM> {
    const IS_SELDOM: bool = SELDOM;
    const IS_BRIEF: bool = !F::DEEP;
    const LANES: u32 = if F::DEEP { 0b111 } else { 0b11 };
    const SLACK: [u32; 3] = [768; 3];

    #[inline(always)]
    fn pack(&self, values: [i32; 3]) -> [i32; 3] {
        if F::DEEP { values } else { pack_565(values) }
    }

    #[inline(always)]
    fn fields(&self) -> Option<[Field; 2]> {
        (!F::DEEP).then_some(FIELDS_565)
    }

    #[inline(always)]
    fn paint(&self, &lanes: &[i32; 3], pixel: &mut F::Word) -> bool {
        *pixel = if F::DEEP { F::encode_packed(Packed::from_lanes(lanes)) } else { F::encode_565(unpack_565(lanes)) };
        true
    }
}

#[inline(never)]
fn light_face(surface: &Surface<'_>, corner: Corner, factors: &mut Rgb) {
    *factors = surface.face_factors(corner);
}

/// A finished colour at each vertex. `SELDOM` is for a material that needs it only under some lights.
pub struct Colors<const BLENDED: bool, const FOGGED: bool, const SELDOM: bool = false>;

impl<const BLENDED: bool, const FOGGED: bool, const SELDOM: bool> Colors<BLENDED, FOGGED, SELDOM> {
    #[inline(always)]
    fn values(surface: &Surface<'_>, corner: Corner, lit: Rgb) -> [u16; 3] {
        Packed::lanes(if FOGGED { surface.haze.over(lit, surface.distance(corner)) } else { lit })
    }
}

impl<F: PixelFormat, const BLENDED: bool, const FOGGED: bool, const SELDOM: bool> Effect<F, 3>
    for Colors<BLENDED, FOGGED, SELDOM>
{
    const IS_SELDOM: bool = SELDOM;
    /// In a larger face, a pair would drift past its margins.
    const STRAIGHTNESS: Straightness = Straightness { never: 512, ..SHADES };

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 3] {
        Self::values(surface, corner, surface.light(corner).on(surface.color(corner)))
    }

    /// Where only the mesh's own colours and the fog vary across a face, it is lit once for all its corners.
    #[inline(always)]
    fn corners(surface: &Surface<'_>, vertices: &Vertices, corners: &[Corner], words: &mut [u32]) {
        let has_colors = surface.has_vertex_colors();
        if !surface.has_one_light_a_face() || !(FOGGED || has_colors) || surface.look.highlight.strength != 0 {
            return write_corners(vertices, corners, words, |corner| <Self as Effect<F, 3>>::corner(surface, corner));
        }
        let (colors, mut lit) = (if has_colors { surface.meshlet.data.colors } else { &[] }, (u8::MAX, [0; 3]));
        write_corners(vertices, corners, words, |corner| {
            if lit.0 != corner.triangle {
                lit.0 = corner.triangle;
                light_face(surface, corner, &mut lit.1);
            }
            let own = colors.get(usize::from(corner.vertex)).unwrap_or(&[255; 3]);
            Self::values(surface, corner, channels(|c| ((i32::from(own[c]) * lit.1[c] + (1 << 15)) >> 16).min(255)))
        });
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        batch.each(strip, |strip, face| match BLENDED {
            false => face.fill(strip, Gradient::<F, SELDOM>(PhantomData)),
            true => face.fill(strip, Blended::<F, _>::new(Gradient::<F, SELDOM>(PhantomData), batch.blend())),
        });
    }
}
