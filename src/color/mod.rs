//! Pixel formats. Shading works in red, green and blue; a [`PixelFormat`] turns that into what a panel takes.

mod dither;
mod formats;
mod packed;
mod rgb444;

use bytemuck::Pod;
pub use dither::Dithered;
use embedded_graphics::geometry::Point;
use embedded_graphics::pixelcolor::{PixelColor, Rgb888, RgbColor};
pub use formats::BigEndian565;
pub use packed::Packed;
pub(crate) use packed::spread;
pub use rgb444::Rgb444;

/// Red, green and blue, where 255 is full. Light can take a value past that until it is clamped.
pub type Rgb = [i32; 3];

pub(crate) fn rgb(color: Rgb888) -> Rgb {
    [color.r().into(), color.g().into(), color.b().into()]
}

/// `f` of each channel's number. Unlike `array::map`, this always unrolls.
#[inline(always)]
pub(crate) fn channels(mut f: impl FnMut(usize) -> i32) -> Rgb {
    [f(0), f(1), f(2)]
}

/// `a * b / 255`, to the nearest.
#[inline(always)]
pub(crate) fn modulate(a: Rgb, b: Rgb) -> Rgb {
    channels(|c| (a[c] * b[c] * 257 + (1 << 15)) >> 16)
}

/// `share` 256ths of the way from `from` to `to`.
#[inline(always)]
pub(crate) fn mix(from: Rgb, to: Rgb, share: i32) -> Rgb {
    channels(|c| from[c] + (((to[c] - from[c]) * share + 128) >> 8))
}

/// How pixels are kept in a buffer, and which embedded-graphics colour they stand for.
///
/// | format | word | holds |
/// | --- | --- | --- |
/// | `Rgb565`, [`BigEndian565`], [`Rgb444`] | `u16` | what the panel takes |
/// | `Rgb666`, `Rgb888` | `u32` | the colour's raw value |
/// | `Gray8`, `Gray4`, `BinaryColor` | `u8` | grey; the last two are dithered on the way out |
/// | [`Dithered`] | `u32` | 24-bit colour, dithered on the way out |
///
/// The hidden methods are the library's own, so it is not for other crates to implement.
pub trait PixelFormat: Copy + Send + Sync + 'static {
    /// The colour of 2D drawing and of the display.
    type Color: PixelColor + Send + Sync;
    /// One pixel in a buffer.
    type Word: Pod + Eq + Into<u32> + Send + Sync + core::fmt::Debug;

    /// Whether it shows more than 6 bits a channel, so that 64-step tables would band.
    #[doc(hidden)]
    const DEEP: bool = false;

    /// The word for a colour.
    fn store(color: Self::Color) -> Self::Word;

    /// The colour that a word shows at a place on the screen.
    fn load(word: Self::Word, at: Point) -> Self::Color;

    /// The nearest word to a colour of 0 to 255.
    #[doc(hidden)]
    fn encode(color: Rgb) -> Self::Word;

    #[doc(hidden)]
    fn decode(word: Self::Word) -> Rgb;

    /// The word in the low bits of `bits`.
    #[doc(hidden)]
    fn word(bits: u32) -> Self::Word;

    #[doc(hidden)]
    #[inline(always)]
    fn encode_packed(color: Packed) -> Self::Word {
        Self::encode(color.to_rgb())
    }

    #[doc(hidden)]
    #[inline(always)]
    fn encode_565(texel: u16) -> Self::Word {
        Self::encode_packed(Packed::lit_565(texel, Packed::FULL_LIGHT))
    }

    /// `share` 256ths of `over` on `under`.
    #[doc(hidden)]
    #[inline(always)]
    fn mix(under: Self::Word, over: Self::Word, share: u32) -> Self::Word {
        Self::encode(mix(Self::decode(under), Self::decode(over), share as i32))
    }

    /// The saturating sum.
    #[doc(hidden)]
    #[inline(always)]
    fn add(a: Self::Word, b: Self::Word) -> Self::Word {
        let (a, b) = (Self::decode(a), Self::decode(b));
        Self::encode(channels(|c| (a[c] + b[c]).min(255)))
    }

    /// The mean of four samples.
    #[doc(hidden)]
    #[inline(always)]
    fn mean([a, b, c, d]: [Self::Word; 4]) -> Self::Word {
        let (a, b, c, d) = (Self::decode(a), Self::decode(b), Self::decode(c), Self::decode(d));
        Self::encode(channels(|i| (a[i] + b[i] + c[i] + d[i] + 2) >> 2))
    }
}

/// How a translucent surface combines with what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// Hides what is behind.
    Opaque,
    /// Covers this many 255ths of what is behind.
    Alpha(u8),
    /// Adds its light to what is behind.
    Add,
}

impl Blend {
    /// As one number for a recorded frame: a share of 0 to 256, or one of the two after.
    pub(crate) const fn code(self) -> u32 {
        match self {
            Self::Alpha(alpha) => alpha as u32 + (alpha as u32 >> 7),
            Self::Add => Self::ADD,
            Self::Opaque => Self::OPAQUE,
        }
    }

    pub(crate) const ADD: u32 = 257;
    pub(crate) const OPAQUE: u32 = 258;

    /// Combines by a translucent [`code`](Self::code).
    #[inline(always)]
    pub(crate) fn apply<F: PixelFormat>(code: u32, under: F::Word, over: F::Word) -> F::Word {
        if code > 256 { F::add(under, over) } else { F::mix(under, over, code) }
    }
}
