//! Light from tables, on a plain colour, a texture or the mesh's own colours.
//!
//! On a plain colour the table of shades holds finished pixels. On the others it holds the light, which must be grey.

use core::array::from_fn;
use core::marker::PhantomData;

use super::even::{Finish, Gray};
use super::plain::{FIELDS_565, Table, level_of_step, pack_565, unpack_565, write_shades};
use super::source::{Kind, Source};
use super::textured::{Dimmer, is_evenly_lit};
use super::{SHADES, Surface, TEXELS};
use crate::color::{Packed, PixelFormat};
use crate::frame::{Batch, RecordedFace};
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::hardware::Field;
use crate::raster::{Painter, Strip};

/// What is lit. Its values come first, and are padded to three here.
pub trait Base: Sized {
    const VALUES: usize;
    const TEXTURE_LANES: usize = 0;
    const STRAIGHTNESS: Straightness = SHADES;
    const SLACK: u32 = 0;
    type Paint<'t>: Paint;

    fn suits(surface: &Surface<'_>) -> bool;

    /// Fills a table of 64, from the darkest to the brightest.
    fn write_shades<F: PixelFormat>(surface: &Surface<'_>, table: &mut [F::Word]);

    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 3];

    fn paint<'t>(batch: &Batch<'t>) -> Option<Self::Paint<'t>>;

    /// A corner's values, followed by those of its light.
    #[inline(always)]
    fn values<const K: usize, const N: usize>(surface: &Surface<'_>, corner: Corner, light: [u16; K]) -> [u16; N] {
        joined::<Self, _, K, N>(Self::corner(surface, corner), light)
    }
}

/// A [`Base`] while it is drawn. The methods are a [`Painter`]'s.
pub trait Paint: Copy {
    const LANES: u32;

    fn fields(&self) -> Option<[Field; 2]>;

    #[inline(always)]
    fn pack(&self, values: [i32; 3]) -> [i32; 3] {
        values
    }

    #[inline(always)]
    fn minifies(&self) -> bool {
        false
    }

    #[inline(always)]
    fn minify(&mut self, _across: [i32; 3], _down: [i32; 3]) {}

    /// The colour under an entry of the table of shades.
    fn shaded<F: PixelFormat>(&self, lanes: [i32; 3], shade: F::Word) -> F::Word;

    /// Draws a face with perspective that has one shade all over, if there is a quicker way for that. Says whether it did.
    #[inline(always)]
    fn fill_evenly<F: PixelFormat, const STEPS: usize>(
        self,
        _strip: &mut Strip<'_, F::Word>,
        _face: &RecordedFace<'_>,
        _shades: Table<'_, F::Word, STEPS>,
    ) -> bool {
        false
    }
}

/// The material's colour.
#[derive(Clone, Copy)]
pub struct Plain;

impl Base for Plain {
    const VALUES: usize = 0;
    type Paint<'t> = Self;

    fn suits(surface: &Surface<'_>) -> bool {
        surface.meshlet.data.face_colors.is_empty()
    }

    fn write_shades<F: PixelFormat>(surface: &Surface<'_>, table: &mut [F::Word]) {
        write_shades::<F>(surface, table);
    }

    #[inline(always)]
    fn corner(_: &Surface<'_>, _: Corner) -> [u16; 3] {
        [0; 3]
    }

    #[inline(always)]
    fn paint<'t>(_: &Batch<'t>) -> Option<Self> {
        Some(Self)
    }
}

impl Paint for Plain {
    const LANES: u32 = 0;

    #[inline(always)]
    fn fields(&self) -> Option<[Field; 2]> {
        None
    }

    #[inline(always)]
    fn shaded<F: PixelFormat>(&self, _: [i32; 3], shade: F::Word) -> F::Word {
        shade
    }
}

fn write_lights<F: PixelFormat>(dimmer: &Dimmer, table: &mut [F::Word]) {
    for (step, word) in table.iter_mut().enumerate() {
        *word = F::word(u32::from(dimmer.light(level_of_step(step))) >> 10);
    }
}

/// The material's colour times those of the faces and vertices.
#[derive(Clone, Copy)]
pub struct Colored;

impl Base for Colored {
    const VALUES: usize = 3;
    const SLACK: u32 = 768;
    type Paint<'t> = Self;

    fn suits(surface: &Surface<'_>) -> bool {
        Dimmer::serves(surface, 255)
    }

    fn write_shades<F: PixelFormat>(surface: &Surface<'_>, table: &mut [F::Word]) {
        write_lights::<F>(&Dimmer::on(surface, 255), table);
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 3] {
        Packed::lanes(surface.color(corner))
    }

    #[inline(always)]
    fn paint<'t>(_: &Batch<'t>) -> Option<Self> {
        Some(Self)
    }
}

impl Paint for Colored {
    const LANES: u32 = 0b11;

    #[inline(always)]
    fn fields(&self) -> Option<[Field; 2]> {
        Some(FIELDS_565)
    }

    #[inline(always)]
    fn pack(&self, values: [i32; 3]) -> [i32; 3] {
        pack_565(values)
    }

    #[inline(always)]
    fn shaded<F: PixelFormat>(&self, lanes: [i32; 3], light: F::Word) -> F::Word {
        Gray(light.into()).of::<F>(unpack_565(lanes))
    }
}

/// A texture without holes.
impl<K: Kind> Base for K {
    const VALUES: usize = 2;
    const TEXTURE_LANES: usize = 2;
    const STRAIGHTNESS: Straightness = TEXELS;
    type Paint<'t> = Texels<K::Source<'t>>;

    fn suits(surface: &Surface<'_>) -> bool {
        is_evenly_lit(surface)
    }

    fn write_shades<F: PixelFormat>(surface: &Surface<'_>, table: &mut [F::Word]) {
        write_lights::<F>(&Dimmer::new(surface), table);
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 3] {
        let [u, v] = surface.uv(corner);
        [u, v, 0]
    }

    #[inline(always)]
    fn paint<'t>(batch: &Batch<'t>) -> Option<Self::Paint<'t>> {
        K::Source::of(batch).map(Texels)
    }
}

#[derive(Clone, Copy)]
pub struct Texels<S>(S);

impl<'t, S: Source<'t>> Paint for Texels<S> {
    const LANES: u32 = S::LANES;

    #[inline(always)]
    fn fields(&self) -> Option<[Field; 2]> {
        self.0.fields()
    }

    #[inline(always)]
    fn pack(&self, [u, v, _]: [i32; 3]) -> [i32; 3] {
        let [u, v] = self.0.pack([u, v]);
        [u, v, 0]
    }

    #[inline(always)]
    fn minifies(&self) -> bool {
        self.0.minifies()
    }

    #[inline(always)]
    fn minify(&mut self, across: [i32; 3], down: [i32; 3]) {
        self.0.minify([across[0], across[1]], [down[0], down[1]]);
    }

    #[inline(always)]
    fn shaded<F: PixelFormat>(&self, [u, v, _]: [i32; 3], light: F::Word) -> F::Word {
        Gray(light.into()).of::<F>(self.0.texel([u, v]).unwrap_or(0))
    }

    #[inline(always)]
    fn fill_evenly<F: PixelFormat, const STEPS: usize>(
        self,
        strip: &mut Strip<'_, F::Word>,
        face: &RecordedFace<'_>,
        shades: Table<'_, F::Word, STEPS>,
    ) -> bool {
        let light = |corner: usize| shades.at(face.values(2)[corner] << 16);
        let is_even = face.has_perspective() && (1..4).all(|corner| light(corner) == light(0));
        if is_even {
            self.0.fill_large::<F>(strip, face, Gray(light(0).into()));
        }
        is_even
    }
}

/// Looks the light at a pixel up from `K` values. The rest is as for a [`Painter`].
pub trait Glow<F: PixelFormat, const K: usize>: Copy {
    const IS_BRIEF: bool = false;
    const LANES: u32 = (1 << K) - 1;
    const SLACK: [u32; K];

    #[inline(always)]
    fn pack(&self, values: [i32; K]) -> [i32; K] {
        values
    }

    #[inline(always)]
    fn seed(&self, lanes: [i32; K]) -> [i32; K] {
        lanes
    }

    /// What `shaded` makes of an entry of the table of shades, with any highlight added.
    fn color(&self, lanes: [i32; K], shaded: impl FnOnce(F::Word) -> F::Word) -> F::Word;
}

impl<F: PixelFormat, const STEPS: usize> Glow<F, 1> for Table<'_, F::Word, STEPS> {
    const IS_BRIEF: bool = true;
    const SLACK: [u32; 1] = <Self as Painter<F::Word, 1>>::SLACK;

    #[inline(always)]
    fn color(&self, [lane]: [i32; 1], shaded: impl FnOnce(F::Word) -> F::Word) -> F::Word {
        shaded(self.at(lane))
    }
}

/// Paints a base under a glow of `K` values.
pub struct Glowing<'t, F, B: Base, G, const K: usize>(B::Paint<'t>, G, PhantomData<F>);

impl<F, B: Base, G: Copy, const K: usize> Copy for Glowing<'_, F, B, G, K> {}

impl<F, B: Base, G: Copy, const K: usize> Clone for Glowing<'_, F, B, G, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'t, F, B: Base, G, const K: usize> Glowing<'t, F, B, G, K> {
    #[inline(always)]
    pub fn new(paint: B::Paint<'t>, glow: G) -> Self {
        Self(paint, glow, PhantomData)
    }

    #[inline(always)]
    fn parted<const N: usize>(lanes: &[i32; N]) -> ([i32; 3], [i32; K]) {
        (from_fn(|lane| if lane < B::VALUES { lanes[lane] } else { 0 }), from_fn(|lane| lanes[B::VALUES + lane]))
    }
}

/// The values of a base, and then `second`.
#[inline(always)]
fn joined<B: Base, T: Copy, const K: usize, const N: usize>(first: [T; 3], second: [T; K]) -> [T; N] {
    from_fn(|lane| if lane < B::VALUES { first[lane] } else { second[lane - B::VALUES] })
}

impl<F: PixelFormat, B: Base, G: Glow<F, K>, const K: usize, const N: usize> Painter<F::Word, N>
    for Glowing<'_, F, B, G, K>
{
    const IS_BRIEF: bool = B::VALUES == 0 && G::IS_BRIEF;
    const LANES: u32 = <B::Paint<'_>>::LANES | G::LANES << B::VALUES;
    const SLACK: [u32; N] = {
        assert!(N == B::VALUES + K);
        let (mut slack, glow) = ([B::SLACK; N], G::SLACK);
        slack.split_at_mut(B::VALUES).1.copy_from_slice(&glow);
        slack
    };

    #[inline(always)]
    fn pack(&self, values: [i32; N]) -> [i32; N] {
        let (base, light) = Self::parted(&values);
        joined::<B, _, K, N>(self.0.pack(base), self.1.pack(light))
    }

    #[inline(always)]
    fn seed(&self, lanes: [i32; N]) -> [i32; N] {
        let (base, light) = Self::parted(&lanes);
        joined::<B, _, K, N>(base, self.1.seed(light))
    }

    #[inline(always)]
    fn fields(&self) -> Option<[Field; 2]> {
        self.0.fields()
    }

    #[inline(always)]
    fn minifies(&self) -> bool {
        self.0.minifies()
    }

    #[inline(always)]
    fn minify(&mut self, across: &[i32; N], down: &[i32; N]) {
        self.0.minify(Self::parted(across).0, Self::parted(down).0);
    }

    #[inline(always)]
    fn paint(&self, lanes: &[i32; N], pixel: &mut F::Word) -> bool {
        let (base, light) = Self::parted(lanes);
        *pixel = self.1.color(
            light,
            #[inline(always)]
            |shade| self.0.shaded::<F>(base, shade),
        );
        true
    }
}
