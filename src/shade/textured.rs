//! Textures under grey light at each vertex, where one multiply lights a texel.

use core::marker::PhantomData;

use super::blended::Blended;
use super::even::{Finish, Finishing, Gray};
use super::plain::{Sun, any_level};
use super::source::{Kind, Source, texture_lanes};
use super::surface::stored_uv;
use super::{Effect, Surface, TEXELS, write_corners};
use crate::color::{PixelFormat, Rgb, rgb};
use crate::frame::{Batch, RecordedFace};
use crate::geometry::Vertices;
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::hardware::Field;
use crate::raster::{Painter, Strip, keep_apart};

#[derive(Clone, Copy)]
struct SmoothlyLit<F, S>(S, PhantomData<F>);

impl<'t, F: PixelFormat, S: Source<'t>> Painter<F::Word, 3> for SmoothlyLit<F, S> {
    const SLACK: [u32; 3] = [0, 0, 768];
    texture_lanes!(3);

    #[inline(always)]
    fn paint(&self, &[u, v, light]: &[i32; 3], pixel: &mut F::Word) -> bool {
        self.0.texel([u, v]).map(|texel| *pixel = Gray(light as u32 >> 26).of::<F>(texel)).is_some()
    }
}

fn is_gray([red, green, blue]: Rgb) -> bool {
    red == green && green == blue
}

/// Whether the material and lights multiply each channel of a texel alike, and by less than 2.
pub fn is_evenly_lit(surface: &Surface<'_>) -> bool {
    let color = rgb(surface.look.color);
    let uncolored = is_gray(color) && surface.meshlet.data.face_colors.is_empty() && !surface.has_vertex_colors();
    uncolored && (!surface.is_lit() || Dimmer::serves(surface, color[0]))
}

/// Takes a level to the light on a texel, in 6.10 and plus a half so that cutting it rounds.
pub struct Dimmer {
    darkest: i32,
    range: i32,
}

impl Dimmer {
    /// Whether the lights are grey, and multiply a grey of 0 to 255 to less than twice white.
    pub fn serves(&Surface { lighting, .. }: &Surface<'_>, gray: i32) -> bool {
        let in_range = gray * (lighting.tint[0] + lighting.lamps.ambient[0]) <= 255 * 496;
        lighting.one_color && is_gray(lighting.tint) && is_gray(lighting.lamps.ambient) && in_range
    }

    #[inline(always)]
    pub fn new(surface: &Surface<'_>) -> Self {
        Self::on(surface, rgb(surface.look.color)[0])
    }

    /// For another grey than the material's.
    #[inline(always)]
    pub fn on(surface: &Surface<'_>, gray: i32) -> Self {
        let (lighting, gray) = (surface.lighting, gray * 257);
        let (ambient, tint) = if surface.is_lit() { (lighting.lamps.ambient[0], lighting.tint[0]) } else { (256, 0) };
        Self { darkest: ((gray * ambient) >> 9) + 512, range: (gray * tint) >> 9 }
    }

    #[inline(always)]
    pub fn light(&self, level: i32) -> u16 {
        (self.darkest + ((self.range * level) >> 15)) as u16
    }
}

/// A [`Dimmer`]'s light at a corner.
#[inline(always)]
pub fn light(surface: &Surface<'_>, corner: Corner) -> u16 {
    Dimmer::new(surface).light(if surface.is_lit() { any_level(surface, corner) } else { 0 })
}

/// Texture coordinates and a [`light`].
#[inline(always)]
pub fn lit_corner(surface: &Surface<'_>, corner: Corner) -> [u16; 3] {
    let [u, v] = surface.uv(corner);
    [u, v, light(surface, corner)]
}

/// Writes the `values` that each corner gets from its [`lit_corner`].
#[inline(always)]
pub fn write_lit_corners<const N: usize>(
    surface: &Surface<'_>,
    vertices: &Vertices,
    corners: &[Corner],
    words: &mut [u32],
    values: impl Fn(Corner, [u16; 3]) -> [u16; N],
) {
    let (data, dimmer) = (&surface.meshlet.data, Dimmer::new(surface));
    match Sun::on(surface, data.normals).filter(|_| !surface.flat && !surface.look.sphere_map) {
        Some(sun) => write_corners(vertices, corners, words, |corner| {
            let [u, v] = stored_uv(data.uvs, corner.vertex);
            values(corner, [u, v, dimmer.light(sun.level(corner.vertex))])
        }),
        None => write_corners(vertices, corners, words, |corner| values(corner, lit_corner(surface, corner))),
    }
}

/// Texture coordinates and a light at each vertex.
pub struct Textured<K, const BLENDED: bool>(PhantomData<K>);

impl<F: PixelFormat, K: Kind, const BLENDED: bool> Effect<F, 3> for Textured<K, BLENDED> {
    const STRAIGHTNESS: Straightness = TEXELS;
    const TEXTURE_LANES: usize = 2;

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 3] {
        lit_corner(surface, corner)
    }

    #[inline(always)]
    fn corners(surface: &Surface<'_>, vertices: &Vertices, corners: &[Corner], words: &mut [u32]) {
        write_lit_corners(surface, vertices, corners, words, |_, values| values);
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some(source) = K::Source::of(batch) else { return };
        batch.each(strip, |strip, face| {
            let painter = || SmoothlyLit::<F, _>(source, PhantomData);
            if BLENDED {
                face.fill(strip, Blended::<F, _>::new(painter(), batch.blend()));
            } else if face.has_perspective() {
                core::hint::cold_path();
                fill_large::<F>(&{ source }, strip, &{ *face });
            } else if let Some(light) = even_light(face.values(2)) {
                face.fill_affine(strip, Finishing::<F, _, _>(source, Gray(light), PhantomData));
            } else {
                face.fill_affine(strip, painter());
            }
        });
    }
}

/// Draws a face with perspective. It is lent copies, so that small faces keep the originals in registers.
#[inline(never)]
fn fill_large<'t, F: PixelFormat>(&source: &impl Source<'t>, strip: &mut Strip<'_, F::Word>, face: &RecordedFace<'_>) {
    match even_light(face.values(2)) {
        Some(light) => source.fill_large::<F>(strip, face, Gray(light)),
        None => face.fill_perspective(strip, SmoothlyLit::<F, _>(source, PhantomData)),
    }
}

/// One light for a face, if every corner's is within about half a step of it.
#[inline(always)]
fn even_light([a, b, c, d]: [i32; 4]) -> Option<u32> {
    let middle = (a + c) >> 1;
    let is_near = |light: i32| {
        keep_apart();
        (light - middle + 640) as u32 <= 2 * 640
    };
    (is_near(a) && is_near(b) && is_near(d)).then_some(middle as u32 >> 10)
}
