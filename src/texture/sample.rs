//! Reading any texture: every size, wrap, filter, key and mipmap.

use super::{Filter, Texels, Texture, Wrap};
use crate::color::Packed;

/// The RGB565 colour at a [`Sampler`]'s coordinates, unless there is a hole.
pub(super) type Sample = fn(&Sampler<'_>, i32, i32) -> Option<u16>;

/// One mipmap of a texture, laid out for the span loop.
///
/// Its coordinates are raised by 2^31, as lanes are, and the image is `2^(16 + fraction_bits)` wide and high in them.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sampler<'t> {
    pub fraction_bits: u32,
    /// A coordinate that is greater than this, as a signed number, is beyond a clamped edge.
    limits: [i32; 2],
    pub size: [u32; 2],
    /// The mipmap and those after it. One of the two is empty, so one check finds both the kind and the texel.
    colors: &'t [u16],
    pub indices: &'t [u8],
    pub palette: &'t [u16],
    /// No texel is this if there is no key.
    key: u32,
    filter: Filter,
    level: u8,
    texture: &'t Texture<'t>,
}

impl<'t> Sampler<'t> {
    pub fn new(texture: &'t Texture<'t>) -> Self {
        Self::with_fraction_bits(texture, 0)
    }

    #[inline(never)]
    pub fn with_fraction_bits(texture: &'t Texture<'t>, fraction_bits: u32) -> Self {
        let (colors, indices, palette): (&[u16], &[u8], &[u16]) = match texture.texels {
            Texels::Rgb565(colors) => (colors, &[], &[]),
            Texels::Paletted { indices, palette } => (&[], indices, palette),
        };
        let limit = |wrap: Wrap| match wrap {
            Wrap::Repeat => i32::MAX,
            Wrap::Clamp => i32::MAX.wrapping_add(0x1_0000 << fraction_bits),
        };
        Self {
            fraction_bits,
            limits: [limit(texture.wrap[0]), limit(texture.wrap[1])],
            size: texture.level_size(0),
            colors,
            indices,
            palette,
            key: texture.key.map_or(u32::MAX, u32::from),
            filter: texture.filter,
            texture,
            level: 0,
        }
    }

    pub fn has_mipmaps(&self) -> bool {
        self.texture.levels > 1
    }

    /// Takes the mipmap whose texels are nearest the size of a pixel, from the coordinates' change per pixel each way.
    /// Says whether that may be another than before.
    #[inline(always)]
    pub fn minify(&mut self, across: [i32; 2], down: [i32; 2]) -> bool {
        let along = |axis: usize, side: u16| {
            let footprint = across[axis].unsigned_abs().max(down[axis].unsigned_abs());
            (footprint >> (self.fraction_bits & 31)).min(1 << 19) * u32::from(side)
        };
        let texels = along(0, self.texture.width).max(along(1, self.texture.height));
        let is_other = self.level > 0 && !reaches(texels, self.level) || self.has_level(texels, self.level + 1);
        if is_other {
            self.take_level(texels);
        }
        is_other
    }

    #[inline(always)]
    fn has_level(&self, texels: u32, level: u8) -> bool {
        reaches(texels, level) && level < self.texture.levels
    }

    #[inline(never)]
    fn take_level(&mut self, texels: u32) {
        let (mut size, mut first) = (self.texture.level_size(0), 0);
        self.level = 0;
        while self.has_level(texels, self.level + 1) {
            (first, self.level) = (first + (size[0] * size[1]) as usize, self.level + 1);
            size = self.texture.level_size(self.level.into());
        }
        self.size = size;
        match self.texture.texels {
            Texels::Rgb565(colors) => self.colors = colors.get(first..).unwrap_or_default(),
            Texels::Paletted { indices, .. } => self.indices = indices.get(first..).unwrap_or_default(),
        }
    }

    /// The colour at coordinates that are not raised.
    #[inline(always)]
    pub fn sample(&self, u: i32, v: i32) -> Option<u16> {
        (self.texture.sample)(self, u ^ i32::MIN, v ^ i32::MIN)
    }

    /// The colour at a painter's lanes. The nearest texel is found without a call.
    #[inline(always)]
    pub fn at(&self, u: i32, v: i32) -> Option<u16> {
        if self.filter == Filter::Nearest {
            return nearest(self, u, v);
        }
        core::hint::cold_path();
        (self.texture.sample)(self, u, v)
    }

    /// A coordinate in 16.16 texels.
    #[inline(always)]
    fn place(&self, axis: usize, mut coordinate: i32) -> u32 {
        if coordinate > self.limits[axis] {
            coordinate >>= 31;
        }
        (coordinate as u32 >> self.fraction_bits & 0xffff) * self.size[axis]
    }

    #[inline(always)]
    fn texel(&self, column: u32, row: u32) -> Option<u16> {
        self.numbered((row * self.size[0] + column) as usize)
    }

    #[inline(always)]
    pub fn numbered(&self, index: usize) -> Option<u16> {
        match self.colors.get(index) {
            Some(&color) => (u32::from(color) != self.key).then_some(color),
            None => {
                let stored = self.indices.get(index).filter(|&&stored| u32::from(stored) != self.key)?;
                self.palette.get(usize::from(*stored)).copied()
            }
        }
    }

    /// A coordinate in 32nds of a texel, from the centre of the one before the first.
    #[inline(always)]
    fn between(&self, axis: usize, coordinate: i32) -> u32 {
        (self.place(axis, coordinate) + (1 << 15) + (1 << 10)) >> 11
    }

    /// The texels on either side of a coordinate from [`between`](Self::between).
    #[inline(always)]
    fn neighbors(&self, axis: usize, between: u32) -> [u32; 2] {
        let (second, size) = (between / 32, self.size[axis]);
        match (second == 0 || second == size, self.texture.wrap[axis]) {
            (false, _) => [second - 1, second],
            (true, Wrap::Repeat) => [size - 1, 0],
            (true, Wrap::Clamp) => [second.saturating_sub(1); 2],
        }
    }

    /// The four texels round a place, unless it is on the rim or there may be holes.
    #[inline(always)]
    fn inner_block(&self, x: u32, y: u32) -> Option<[u16; 4]> {
        #[inline(always)]
        fn block<T: Copy>(texels: &[T], first: usize, width: usize) -> Option<[T; 4]> {
            let _ = texels.get(first + width + 1)?;
            let (upper, lower) = (&texels[first..], &texels[first + width..]);
            Some([upper[0], upper[1], lower[0], lower[1]])
        }
        // The masks show the compiler that no sum wraps, and so that one check is enough.
        let (left, top, width) = ((x / 32).wrapping_sub(1), (y / 32).wrapping_sub(1), self.size[0] as u16 as u32);
        if left >= width.wrapping_sub(1) || top >= self.size[1] - 1 || self.key != u32::MAX {
            return None;
        }
        let (first, width) = (((top * width + left) & 0xfff_ffff) as usize, width as usize);
        if let Some(colors) = block(self.colors, first, width) {
            return Some(colors);
        }
        let [a, b, c, d] = block(self.indices, first, width)?;
        let color = |index: u8| self.palette.get(usize::from(index)).copied();
        Some([color(a)?, color(b)?, color(c)?, color(d)?])
    }

    /// A hole keeps the shape that it has unfiltered, and lends no colour to its rim.
    #[inline(never)]
    fn any_bilinear(&self, x: u32, y: u32) -> Option<u16> {
        let ([left, right], [top, bottom]) = (self.neighbors(0, x), self.neighbors(1, y));
        let texels =
            [self.texel(left, top), self.texel(right, top), self.texel(left, bottom), self.texel(right, bottom)];
        let nearest = texels[(x / 16 % 2 + y / 16 % 2 * 2) as usize]?;
        let color = |corner: usize| texels[corner].unwrap_or(nearest);
        Some(Packed::bilinear_565([color(0), color(1), color(2), color(3)], x % 32, y % 32))
    }
}

/// Whether a pixel that spans some 16.16 `texels` of the whole image is large enough for a mipmap after the first.
#[inline(always)]
fn reaches(texels: u32, level: u8) -> bool {
    // The square root of a half, in 16.16.
    texels >> (level & 31) >= 46_341
}

#[inline(always)]
pub(super) fn nearest(sampler: &Sampler<'_>, u: i32, v: i32) -> Option<u16> {
    sampler.texel(sampler.place(0, u) >> 16, sampler.place(1, v) >> 16)
}

pub(super) fn bilinear(sampler: &Sampler<'_>, u: i32, v: i32) -> Option<u16> {
    let (x, y) = (sampler.between(0, u), sampler.between(1, v));
    let Some(texels) = sampler.inner_block(x, y) else {
        core::hint::cold_path();
        return sampler.any_bilinear(x, y);
    };
    Some(Packed::bilinear_565(texels, x % 32, y % 32))
}
