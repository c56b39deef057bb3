//! Images for surfaces.

mod sample;

use embedded_graphics::geometry::Size;
pub(crate) use sample::Sampler;

use crate::Error;

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The texels of the edge.
    Clamp,
}

/// How a texture is read between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// The nearest texel.
    #[default]
    Nearest,
    /// A blend of the nearest four.
    Bilinear,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Texels<'a> {
    Rgb565(&'a [u16]),
    Paletted { indices: &'a [u8], palette: &'a [u16] },
}

/// An image of any size up to 4,096 texels a side, row by row from the top left, in flash or RAM.
///
/// Mipmaps follow the image in the same slice. Each has half the sides of the last, rounded down and at least 1,
/// and there may be any number down to 1x1. They are used whenever they are there.
///
/// Fastest is a repeating, nearest texture whose sides are powers of two up to 256, with no key or mipmaps.
#[derive(Clone, Copy, Debug)]
pub struct Texture<'a> {
    pub(crate) texels: Texels<'a>,
    pub(crate) width: u16,
    pub(crate) height: u16,
    /// The image and its mipmaps.
    pub(crate) levels: u8,
    pub(crate) wrap: [Wrap; 2],
    /// The filter's code, so that firmware links only the one that it uses.
    sample: sample::Sample,
    filter: Filter,
    pub(crate) key: Option<u16>,
}

impl<'a> Texture<'a> {
    /// The longest side.
    pub const MAX_SIDE: u32 = 4096;

    /// A texture of RGB565 texels, with red in the top bits.
    ///
    /// # Errors
    /// If the size is out of range, or `texels` is not the image and a whole number of mipmaps.
    pub const fn rgb565(size: Size, texels: &'a [u16]) -> Result<Self, Error> {
        Self::new(size, Texels::Rgb565(texels), texels.len())
    }

    /// A texture of indices into a palette of up to 256 RGB565 colours.
    ///
    /// # Errors
    /// As [`rgb565`](Self::rgb565), and if an index is past the palette's end.
    pub const fn paletted(size: Size, indices: &'a [u8], palette: &'a [u16]) -> Result<Self, Error> {
        if palette.is_empty() || palette.len() > 256 {
            return Err(Error::Palette);
        }
        // Sixteen a step, since the compiler limits how many steps a constant may take.
        let colors = palette.len() as u8;
        let (mut chunks, mut rest) =
            if palette.len() == 256 { (&[] as _, &[] as _) } else { indices.as_chunks::<16>() };
        while let [[a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p], others @ ..] = chunks {
            let first = (*a < colors) & (*b < colors) & (*c < colors) & (*d < colors);
            let second = (*e < colors) & (*f < colors) & (*g < colors) & (*h < colors);
            let third = (*i < colors) & (*j < colors) & (*k < colors) & (*l < colors);
            let fourth = (*m < colors) & (*n < colors) & (*o < colors) & (*p < colors);
            if !(first & second & third & fourth) {
                return Err(Error::Palette);
            }
            chunks = others;
        }
        while let [index, others @ ..] = rest {
            if *index >= colors {
                return Err(Error::Palette);
            }
            rest = others;
        }
        Self::new(size, Texels::Paletted { indices, palette }, indices.len())
    }

    const fn new(size: Size, texels: Texels<'a>, count: usize) -> Result<Self, Error> {
        if size.width == 0 || size.height == 0 || size.width > Self::MAX_SIDE || size.height > Self::MAX_SIDE {
            return Err(Error::TextureSize);
        }
        let (width, height) = (size.width as u16, size.height as u16);
        let mut texture = Self {
            texels,
            width,
            height,
            levels: 0,
            wrap: [Wrap::Repeat; 2],
            sample: sample::nearest,
            filter: Filter::Nearest,
            key: None,
        };
        let mut total = 0;
        while (width | height) >> texture.levels != 0 {
            let [width, height] = texture.level_size(texture.levels as u32);
            total += (width * height) as usize;
            texture.levels += 1;
            if total == count {
                return Ok(texture);
            }
        }
        Err(Error::TexelCount)
    }

    /// Sets what lies beyond the left and right edges, and beyond the top and bottom.
    pub const fn wrap(self, across: Wrap, down: Wrap) -> Self {
        Self { wrap: [across, down], ..self }
    }

    /// Sets how it is read between texels.
    pub const fn filter(self, filter: Filter) -> Self {
        let sample = match filter {
            Filter::Nearest => sample::nearest,
            Filter::Bilinear => sample::bilinear,
        };
        Self { sample, filter, ..self }
    }

    /// Leaves holes where a texel, as stored, is `key`: an RGB565 value or a palette index.
    pub const fn color_key(self, key: u16) -> Self {
        Self { key: Some(key), ..self }
    }

    /// The size of the image.
    pub const fn size(&self) -> Size {
        Size::new(self.width as u32, self.height as u32)
    }

    /// Whether a texel's index is just the top bits of its coordinates.
    pub(crate) const fn is_tile(&self) -> bool {
        const fn fits(side: u16) -> bool {
            side.is_power_of_two() && side <= 256
        }
        matches!((self.wrap, self.filter), ([Wrap::Repeat, Wrap::Repeat], Filter::Nearest))
            && fits(self.width)
            && fits(self.height)
    }

    /// Whether it is a [tile](Self::is_tile) without holes or mipmaps.
    pub(crate) const fn is_plain(&self) -> bool {
        self.is_tile() && self.key.is_none() && self.levels == 1
    }

    pub(crate) const fn level_size(&self, level: u32) -> [u32; 2] {
        let (width, height) = (self.width as u32 >> level, self.height as u32 >> level);
        [width + (width == 0) as u32, height + (height == 0) as u32]
    }
}
