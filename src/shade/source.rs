//! The ways to read a texel, from the quickest to the most general.

use core::marker::PhantomData;

use super::even::{Finish, Finishing};
use super::general::pair;
use super::palette::Indices;
use crate::color::PixelFormat;
use crate::frame::{Batch, RecordedFace};
use crate::hardware::Field;
use crate::raster::Strip;
use crate::texture::{Sampler, Texels};

/// A way to read RGB565 texels from the first two lanes.
pub trait Source<'t>: Copy {
    /// Which of the two are in use once they are packed.
    const LANES: u32 = 0b01;
    /// Whether its large faces cost the same under any light.
    const LIGHTS_PALETTE: bool = false;

    /// `None` if the batch's texture is not of this kind.
    fn of(batch: &Batch<'t>) -> Option<Self>;

    /// `None` if it reads both coordinates as they are.
    fn address(&self) -> Option<Address>;

    #[inline(always)]
    fn pack(&self, uv: [i32; 2]) -> [i32; 2] {
        self.address().map_or(uv, |address| address.pack(uv))
    }

    #[inline(always)]
    fn fields(&self) -> Option<[Field; 2]> {
        self.address().map(|address| address.fields)
    }

    #[inline(always)]
    fn minifies(&self) -> bool {
        false
    }

    #[inline(always)]
    fn minify(&mut self, _across: [i32; 2], _down: [i32; 2]) {}

    /// With an [`address`](Self::address), the first lane is the texel's index.
    fn texel(&self, lanes: [i32; 2]) -> Option<u16>;

    /// Draws a face with perspective and without holes.
    #[inline(always)]
    fn fill_large<F: PixelFormat>(self, strip: &mut Strip<'_, F::Word>, face: &RecordedFace<'_>, finish: impl Finish) {
        face.fill_perspective(strip, Finishing::<F, _, _>(self, finish, PhantomData));
    }
}

/// The methods by which a painter of `$n` lanes hands the first two on to its first field, a [`Source`].
macro_rules! texture_lanes {
    ($n:literal) => {
        const LANES: u32 = S::LANES | ((1 << $n) - 1) & !0b11;

        #[inline(always)]
        fn fields(&self) -> Option<[Field; 2]> {
            self.0.fields()
        }

        #[inline(always)]
        fn pack(&self, mut values: [i32; $n]) -> [i32; $n] {
            [values[0], values[1]] = self.0.pack([values[0], values[1]]);
            values
        }

        #[inline(always)]
        fn minifies(&self) -> bool {
            self.0.minifies()
        }

        #[inline(always)]
        fn minify(&mut self, across: &[i32; $n], down: &[i32; $n]) {
            self.0.minify([across[0], across[1]], [down[0], down[1]]);
        }
    };
}

pub(super) use texture_lanes;

/// Finds a texel of a [tile](crate::Texture::is_tile) from one lane: v in the high half, u in the low.
#[derive(Clone, Copy)]
pub struct Address {
    /// The row and the column, which add up to the index.
    pub fields: [Field; 2],
    uv_shift: u32,
}

impl Address {
    #[inline(always)]
    fn new([columns, rows]: [u32; 2], uv_fraction_bits: u32) -> Self {
        let (column_bits, row_bits) = ((columns | 1).ilog2(), (rows | 1).ilog2());
        let field =
            |end: u32, bits: u32, place: u32| if bits == 0 { Field::NONE } else { Field::new(end, bits, place) };
        Self { fields: [field(32, row_bits, column_bits), field(16, column_bits, 0)], uv_shift: 16 - uv_fraction_bits }
    }

    /// Both coordinates in one lane, as fractions of the texture.
    #[inline(always)]
    pub fn pack(&self, [u, v]: [i32; 2]) -> [i32; 2] {
        [pair(v << self.uv_shift, u << self.uv_shift), 0]
    }
}

/// A plain RGB565 texture.
#[derive(Clone, Copy)]
pub struct Direct<'t>(Address, &'t [u16]);

impl<'t> Source<'t> for Direct<'t> {
    #[inline(always)]
    fn of(batch: &Batch<'t>) -> Option<Self> {
        let texture = batch.texture?;
        let Texels::Rgb565(texels) = texture.texels else { return None };
        Some(Self(Address::new(texture.level_size(0), batch.uv_fraction_bits()), texels))
    }

    #[inline(always)]
    fn address(&self) -> Option<Address> {
        Some(self.0)
    }

    #[inline(always)]
    fn texel(&self, [index, _]: [i32; 2]) -> Option<u16> {
        self.1.get(index as usize).copied()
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
    const LIGHTS_PALETTE: bool = true;

    #[inline(always)]
    fn of(batch: &Batch<'t>) -> Option<Self> {
        let texture = batch.texture?;
        let Texels::Paletted { indices, palette } = texture.texels else { return None };
        Some(Self { address: Address::new(texture.level_size(0), batch.uv_fraction_bits()), indices, palette })
    }

    #[inline(always)]
    fn address(&self) -> Option<Address> {
        Some(self.address)
    }

    #[inline(always)]
    fn texel(&self, [index, _]: [i32; 2]) -> Option<u16> {
        self.palette.get(usize::from(*self.indices.get(index as usize)?)).copied()
    }

    #[inline(always)]
    fn fill_large<F: PixelFormat>(self, strip: &mut Strip<'_, F::Word>, face: &RecordedFace<'_>, finish: impl Finish) {
        { self }.fill_from_palette::<F>(strip, face, finish);
    }
}

impl<'t> Indices<'t> for Indexed<'t> {
    const IS_BRIEF: bool = false;

    #[inline(always)]
    fn index(&self, texel: i32) -> u8 {
        self.indices[texel as usize]
    }

    #[inline(always)]
    fn palette(&self) -> &[u16] {
        self.palette
    }
}

/// A square paletted texture whose size is known, so that its shifts are constants and its index needs no check.
#[derive(Clone, Copy)]
pub struct Square<'t, const SIDE: usize> {
    indices: &'t [[u8; SIDE]; SIDE],
    palette: &'t [u16],
    uv_fraction_bits: u32,
}

impl<'t, const SIDE: usize> Source<'t> for Square<'t, SIDE> {
    const LIGHTS_PALETTE: bool = true;

    #[inline(always)]
    fn of(batch: &Batch<'t>) -> Option<Self> {
        let Texels::Paletted { indices, palette } = batch.texture?.texels else { return None };
        Some(Self {
            indices: indices.as_chunks().0.first_chunk()?,
            palette,
            uv_fraction_bits: batch.uv_fraction_bits(),
        })
    }

    #[inline(always)]
    fn address(&self) -> Option<Address> {
        Some(Address::new([SIDE as u32; 2], self.uv_fraction_bits))
    }

    #[inline(always)]
    fn texel(&self, [texel, _]: [i32; 2]) -> Option<u16> {
        self.palette.get(usize::from(self.index(texel))).copied()
    }

    #[inline(always)]
    fn fill_large<F: PixelFormat>(self, strip: &mut Strip<'_, F::Word>, face: &RecordedFace<'_>, finish: impl Finish) {
        { self }.fill_from_palette::<F>(strip, face, finish);
    }
}

impl<'t, const SIDE: usize> Indices<'t> for Square<'t, SIDE> {
    const IS_BRIEF: bool = true;

    #[inline(always)]
    fn index(&self, texel: i32) -> u8 {
        self.indices.as_flattened()[texel as usize % (SIDE * SIDE)]
    }

    #[inline(always)]
    fn palette(&self) -> &[u16] {
        self.palette
    }
}

/// A [tile](crate::Texture::is_tile) of either kind, with any holes and mipmaps.
#[derive(Clone, Copy)]
pub struct Tile<'t>(Address, Sampler<'t>);

impl<'t> Source<'t> for Tile<'t> {
    #[inline(always)]
    fn of(batch: &Batch<'t>) -> Option<Self> {
        Sampler::of(batch).map(|sampler| Self(Address::new(sampler.size, sampler.fraction_bits), sampler))
    }

    #[inline(always)]
    fn address(&self) -> Option<Address> {
        Some(self.0)
    }

    #[inline(always)]
    fn minifies(&self) -> bool {
        self.1.has_mipmaps()
    }

    #[inline(always)]
    fn minify(&mut self, across: [i32; 2], down: [i32; 2]) {
        if self.1.minify(across, down) {
            self.readdress();
        }
    }

    #[inline(always)]
    fn texel(&self, [index, _]: [i32; 2]) -> Option<u16> {
        self.1.numbered(index as usize)
    }

    #[inline(always)]
    fn fill_large<F: PixelFormat>(self, strip: &mut Strip<'_, F::Word>, face: &RecordedFace<'_>, finish: impl Finish) {
        match self.palette() {
            [] => face.fill_perspective(strip, Finishing::<F, _, _>(self, finish, PhantomData)),
            _ => { self }.fill_from_palette::<F>(strip, face, finish),
        }
    }
}

impl Tile<'_> {
    #[inline(never)]
    fn readdress(&mut self) {
        self.0 = Address::new(self.1.size, self.1.fraction_bits);
    }
}

impl<'t> Indices<'t> for Tile<'t> {
    const IS_BRIEF: bool = false;

    #[inline(always)]
    fn index(&self, texel: i32) -> u8 {
        self.1.indices[texel as usize]
    }

    #[inline(always)]
    fn palette(&self) -> &[u16] {
        self.1.palette
    }
}

/// Any texture.
impl<'t> Source<'t> for Sampler<'t> {
    const LANES: u32 = 0b11;

    #[inline(always)]
    fn address(&self) -> Option<Address> {
        None
    }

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
        Sampler::minify(self, across, down);
    }

    #[inline(always)]
    fn texel(&self, [u, v]: [i32; 2]) -> Option<u16> {
        self.at(u, v)
    }
}

/// Any texture, or white.
impl<'t> Source<'t> for Option<Sampler<'t>> {
    const LANES: u32 = 0b11;

    #[inline(always)]
    fn address(&self) -> Option<Address> {
        None
    }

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

impl Kind for Tile<'_> {
    type Source<'t> = Tile<'t>;
}

impl Kind for Sampler<'_> {
    type Source<'t> = Sampler<'t>;
}

impl Kind for Option<Sampler<'_>> {
    type Source<'t> = Option<Sampler<'t>>;
}
