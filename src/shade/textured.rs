//! Textures under grey light, where one multiply lights a texel.

use core::marker::PhantomData;

use super::blended::Blended;
use super::general::pair;
use super::plain::{Sun, any_level};
use super::surface::stored_uv;
use super::{Effect, Surface, TEXELS, palette, write_corners};
use crate::color::{Packed, PixelFormat, rgb};
use crate::frame::{Batch, RecordedFace};
use crate::geometry::Vertices;
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::raster::{Painter, Strip, keep_apart};
use crate::texture::{Sampler, Texels, Texture};

/// A way to read RGB565 texels from the first two lanes.
pub trait Source<'t>: Copy {
    /// `None` if the batch's texture is not of this kind.
    fn of(batch: &Batch<'t>) -> Option<Self>;

    #[inline(always)]
    fn pack(&self, uv: [i32; 2]) -> [i32; 2] {
        uv
    }

    #[inline(always)]
    fn minifies(&self) -> bool {
        false
    }

    #[inline(always)]
    fn minify(&mut self, _across: [i32; 2], _down: [i32; 2]) {}

    fn texel(&self, lanes: [i32; 2]) -> Option<u16>;

    /// Draws a face under one light of 0 to 63.
    #[inline(always)]
    fn fill<F: PixelFormat>(self, strip: &mut Strip<'_, F::Word>, face: &RecordedFace<'_>, light: u32) {
        match light {
            Packed::FULL_LIGHT => face.fill(strip, Unlit::<F, Self>(self, PhantomData)),
            light => face.fill(strip, EvenlyLit::<F, Self> { source: self, light, format: PhantomData }),
        }
    }
}

/// Finds a texel of a [plain](Texture::is_plain) texture from one lane: v in the high half, u in the low.
#[derive(Clone, Copy)]
pub struct Address {
    /// The whole texels of each coordinate.
    mask: u32,
    /// Copies u's whole texels to just below v's.
    pub factor: u32,
    pub down: u32,
    uv_shift: u32,
}

impl Address {
    #[inline(always)]
    fn new(texture: &Texture<'_>, uv_fraction_bits: u32) -> Self {
        let (columns, rows) = (u32::from(texture.width).max(2), u32::from(texture.height).max(2));
        let (column_step, row_step) = (0x1_0000 / columns, 0x1_0000 / rows);
        let mask = (0x1_0000 - row_step) << 16 | (0x1_0000 - column_step);
        Self { mask, factor: 1 + row_step, down: 32 - (columns * rows).ilog2(), uv_shift: 16 - uv_fraction_bits }
    }

    #[inline(always)]
    pub fn pack(&self, uv: [i32; 2]) -> [i32; 2] {
        pack_turns(uv, self.uv_shift)
    }

    #[inline(always)]
    pub fn index(&self, lane: i32) -> usize {
        ((lane as u32 & self.mask).wrapping_mul(self.factor) >> self.down) as usize
    }
}

/// Both coordinates in one lane, as fractions of the texture.
#[inline(always)]
fn pack_turns([u, v]: [i32; 2], uv_shift: u32) -> [i32; 2] {
    [pair(v << uv_shift, u << uv_shift), 0]
}

/// A plain RGB565 texture.
#[derive(Clone, Copy)]
pub struct Direct<'t>(Address, &'t [u16]);

impl<'t> Source<'t> for Direct<'t> {
    #[inline(always)]
    fn of(batch: &Batch<'t>) -> Option<Self> {
        let texture = batch.texture?;
        let Texels::Rgb565(texels) = texture.texels else { return None };
        Some(Self(Address::new(texture, batch.uv_fraction_bits()), texels))
    }

    #[inline(always)]
    fn pack(&self, uv: [i32; 2]) -> [i32; 2] {
        self.0.pack(uv)
    }

    #[inline(always)]
    fn texel(&self, [lane, _]: [i32; 2]) -> Option<u16> {
        self.1.get(self.0.index(lane)).copied()
    }
}

/// A plain paletted texture.
#[derive(Clone, Copy)]
pub struct Indexed<'t> {
    address: Address,
    indices: &'t [u8],
    palette: &'t [u16],
}

impl<'t> Source<'t> for Indexed<'t> {
    #[inline(always)]
    fn of(batch: &Batch<'t>) -> Option<Self> {
        let texture = batch.texture?;
        let Texels::Paletted { indices, palette } = texture.texels else { return None };
        Some(Self { address: Address::new(texture, batch.uv_fraction_bits()), indices, palette })
    }

    #[inline(always)]
    fn pack(&self, uv: [i32; 2]) -> [i32; 2] {
        self.address.pack(uv)
    }

    #[inline(always)]
    fn texel(&self, [lane, _]: [i32; 2]) -> Option<u16> {
        self.palette.get(usize::from(*self.indices.get(self.address.index(lane))?)).copied()
    }

    /// A large face has more pixels than the palette has colours, so the palette is lit instead.
    #[inline(always)]
    fn fill<F: PixelFormat>(self, strip: &mut Strip<'_, F::Word>, face: &RecordedFace<'_>, light: u32) {
        if face.has_perspective() {
            palette::fill::<F>(strip, face, self.address, self.indices, self.palette, light);
        } else {
            face.fill_affine(strip, EvenlyLit::<F, Self> { source: self, light, format: PhantomData });
        }
    }
}

/// The texels of a square of known size, whose shifts are constants and whose index needs no check.
#[derive(Clone, Copy)]
pub struct Tile<'t, const SIDE: usize>(&'t [[u8; SIDE]; SIDE]);

impl<'t, const SIDE: usize> Tile<'t, SIDE> {
    #[inline(always)]
    pub fn new(texels: &'t [u8]) -> Option<Self> {
        texels.as_chunks().0.first_chunk().map(Self)
    }

    /// The texel at a lane of an [`Address`].
    #[inline(always)]
    pub fn at(self, lane: i32) -> usize {
        let whole = |turns: i32| (turns as u32 >> (32 - SIDE.ilog2())) as usize;
        self.0[whole(lane)][whole(lane << 16)].into()
    }
}

/// A square paletted texture whose size is known.
#[derive(Clone, Copy)]
pub struct Square<'t, const SIDE: usize> {
    indices: Tile<'t, SIDE>,
    palette: &'t [u16],
    uv_shift: u32,
}

impl<'t, const SIDE: usize> Source<'t> for Square<'t, SIDE> {
    #[inline(always)]
    fn of(batch: &Batch<'t>) -> Option<Self> {
        let any = Indexed::of(batch)?;
        Some(Self { indices: Tile::new(any.indices)?, palette: any.palette, uv_shift: any.address.uv_shift })
    }

    #[inline(always)]
    fn pack(&self, uv: [i32; 2]) -> [i32; 2] {
        pack_turns(uv, self.uv_shift)
    }

    #[inline(always)]
    fn texel(&self, [lane, _]: [i32; 2]) -> Option<u16> {
        self.palette.get(self.indices.at(lane)).copied()
    }
}

/// Any texture.
impl<'t> Source<'t> for Sampler<'t> {
    #[inline(always)]
    fn of(batch: &Batch<'t>) -> Option<Self> {
        Some(Self::with_fraction_bits(batch.texture?, batch.uv_fraction_bits()))
    }

    #[inline(always)]
    fn minifies(&self) -> bool {
        self.has_mipmaps()
    }

    #[inline(always)]
    fn minify(&mut self, across: [i32; 2], down: [i32; 2]) {
        let footprint = |axis: usize| across[axis].unsigned_abs().max(down[axis].unsigned_abs());
        Sampler::minify(self, [footprint(0), footprint(1)]);
    }

    #[inline(always)]
    fn texel(&self, [u, v]: [i32; 2]) -> Option<u16> {
        self.at(u, v)
    }
}

/// Any texture, or white.
impl<'t> Source<'t> for Option<Sampler<'t>> {
    #[inline(always)]
    fn of(batch: &Batch<'t>) -> Option<Self> {
        Some(Sampler::of(batch))
    }

    #[inline(always)]
    fn minifies(&self) -> bool {
        self.as_ref().is_some_and(Sampler::has_mipmaps)
    }

    #[inline(always)]
    fn minify(&mut self, across: [i32; 2], down: [i32; 2]) {
        if let Some(sampler) = self {
            Source::minify(sampler, across, down);
        }
    }

    #[inline(always)]
    fn texel(&self, lanes: [i32; 2]) -> Option<u16> {
        match self {
            Some(sampler) => sampler.at(lanes[0], lanes[1]),
            None => Some(u16::MAX),
        }
    }
}

/// The methods by which a painter whose first two lanes are a [`Source`]'s hands them on.
macro_rules! texture_lanes {
    ($n:literal, $source:tt) => {
        #[inline(always)]
        fn pack(&self, mut values: [i32; $n]) -> [i32; $n] {
            [values[0], values[1]] = self.$source.pack([values[0], values[1]]);
            values
        }

        #[inline(always)]
        fn minifies(&self) -> bool {
            self.$source.minifies()
        }

        #[inline(always)]
        fn minify(&mut self, across: &[i32; $n], down: &[i32; $n]) {
            self.$source.minify([across[0], across[1]], [down[0], down[1]]);
        }
    };
}

#[derive(Clone, Copy)]
struct Unlit<F, S>(S, PhantomData<F>);

impl<'t, F: PixelFormat, S: Source<'t>> Painter<F::Word, 2> for Unlit<F, S> {
    texture_lanes!(2, 0);

    #[inline(always)]
    fn paint(&self, &lanes: &[i32; 2], pixel: &mut F::Word) -> bool {
        self.0.texel(lanes).map(|texel| *pixel = F::encode_565(texel)).is_some()
    }
}

/// `OFTEN_UNLIT` is for sprites and decals, which are not worth a second loop.
#[derive(Clone, Copy)]
struct EvenlyLit<F, S, const OFTEN_UNLIT: bool = false> {
    source: S,
    light: u32,
    format: PhantomData<F>,
}

impl<'t, F: PixelFormat, S: Source<'t>, const OFTEN_UNLIT: bool> Painter<F::Word, 2> for EvenlyLit<F, S, OFTEN_UNLIT> {
    texture_lanes!(2, source);

    #[inline(always)]
    fn paint(&self, &lanes: &[i32; 2], pixel: &mut F::Word) -> bool {
        let Some(texel) = self.source.texel(lanes) else { return false };
        *pixel = match OFTEN_UNLIT && self.light == Packed::FULL_LIGHT {
            true => F::encode_565(texel),
            false => F::encode_packed(Packed::lit_565(texel, self.light)),
        };
        true
    }
}

#[derive(Clone, Copy)]
struct SmoothlyLit<F, S>(S, PhantomData<F>);

impl<'t, F: PixelFormat, S: Source<'t>> Painter<F::Word, 3> for SmoothlyLit<F, S> {
    const SLACK: [u32; 3] = [0, 0, 768];
    texture_lanes!(3, 0);

    #[inline(always)]
    fn paint(&self, &[u, v, light]: &[i32; 3], pixel: &mut F::Word) -> bool {
        self.0
            .texel([u, v])
            .map(|texel| *pixel = F::encode_packed(Packed::lit_565(texel, light as u32 >> 26)))
            .is_some()
    }
}

/// Whether the material and lights multiply each channel of a texel alike, and by less than 2.
pub fn is_evenly_lit(surface: &Surface<'_>) -> bool {
    let is_gray = |[red, green, blue]: [i32; 3]| red == green && green == blue;
    let (color, lighting) = (rgb(surface.look.color), surface.lighting);
    let gray_light = lighting.one_color && is_gray(lighting.tint) && is_gray(lighting.lamps.ambient);
    let in_range = color[0] * (lighting.tint[0] + lighting.lamps.ambient[0]) <= 255 * 496;
    let uncolored = is_gray(color) && surface.meshlet.data.face_colors.is_empty() && !surface.has_vertex_colors();
    uncolored && (!surface.is_lit() || gray_light && in_range)
}

/// Takes a level to the light on a texel, in 6.10 and plus a half so that cutting it rounds.
struct Dimmer {
    darkest: i32,
    range: i32,
}

impl Dimmer {
    #[inline(always)]
    fn new(surface: &Surface<'_>) -> Self {
        let (lighting, gray) = (surface.lighting, rgb(surface.look.color)[0] * 257);
        let (ambient, tint) = if surface.is_lit() { (lighting.lamps.ambient[0], lighting.tint[0]) } else { (256, 0) };
        Self { darkest: ((gray * ambient) >> 9) + 512, range: (gray * tint) >> 9 }
    }

    #[inline(always)]
    fn light(&self, level: i32) -> u16 {
        (self.darkest + ((self.range * level) >> 15)) as u16
    }
}

#[inline(always)]
fn light(surface: &Surface<'_>, corner: Corner) -> u16 {
    Dimmer::new(surface).light(if surface.is_lit() { any_level(surface, corner) } else { 0 })
}

/// A kind of [`Source`].
pub trait Kind {
    type Source<'t>: Source<'t>;
}

impl Kind for Direct<'_> {
    type Source<'t> = Direct<'t>;
}

impl Kind for Indexed<'_> {
    type Source<'t> = Indexed<'t>;
}

impl<const SIDE: usize> Kind for Square<'_, SIDE> {
    type Source<'t> = Square<'t, SIDE>;
}

impl Kind for Sampler<'_> {
    type Source<'t> = Sampler<'t>;
}

impl Kind for Option<Sampler<'_>> {
    type Source<'t> = Option<Sampler<'t>>;
}

/// A texture under one light for each face with two values, or for each vertex with three.
pub struct Textured<K, const BLENDED: bool>(PhantomData<K>);

impl<F: PixelFormat, K: Kind, const BLENDED: bool> Effect<F, 2> for Textured<K, BLENDED> {
    const STRAIGHTNESS: Straightness = TEXELS;
    const TEXTURE_LANES: usize = 2;
    const SHADES_FACES: bool = true;

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 2] {
        surface.uv(corner)
    }

    #[inline(always)]
    fn face(surface: &Surface<'_>, triangle: u8) -> u32 {
        u32::from(light(surface, Corner { vertex: 0, triangle })) >> 10
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some(source) = K::Source::of(batch) else { return };
        batch.each(strip, |strip, face| match BLENDED {
            false => source.fill::<F>(strip, face, face.shade()),
            true => {
                let painter = EvenlyLit::<F, _, true> { source, light: face.shade(), format: PhantomData };
                face.fill(strip, Blended::<F, _>::new(painter, batch.blend()));
            }
        });
    }
}

impl<F: PixelFormat, K: Kind, const BLENDED: bool> Effect<F, 3> for Textured<K, BLENDED> {
    const STRAIGHTNESS: Straightness = TEXELS;
    const TEXTURE_LANES: usize = 2;

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; 3] {
        let [u, v] = surface.uv(corner);
        [u, v, light(surface, corner)]
    }

    #[inline(always)]
    fn corners(surface: &Surface<'_>, vertices: &Vertices, corners: &[Corner], words: &mut [u32]) {
        let (data, dimmer) = (&surface.meshlet.data, Dimmer::new(surface));
        match Sun::on(surface, data.normals).filter(|_| !surface.flat && !surface.look.sphere_map) {
            Some(sun) => write_corners(vertices, corners, words, |Corner { vertex, .. }| {
                let [u, v] = stored_uv(data.uvs, vertex);
                [u, v, dimmer.light(sun.level(vertex))]
            }),
            None => write_corners(vertices, corners, words, |corner| <Self as Effect<F, 3>>::corner(surface, corner)),
        }
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some(source) = K::Source::of(batch) else { return };
        batch.each(strip, |strip, face| {
            let painter = || SmoothlyLit::<F, _>(source, PhantomData);
            if BLENDED {
                face.fill(strip, Blended::<F, _>::new(painter(), batch.blend()));
            } else if face.has_perspective() {
                face.fill_perspective(strip, painter());
            } else if let Some(light) = even_light(face.values(2)) {
                face.fill_affine(strip, EvenlyLit::<F, _> { source, light, format: PhantomData });
            } else {
                face.fill_affine(strip, painter());
            }
        });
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
