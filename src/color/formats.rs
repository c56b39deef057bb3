//! The pixel formats that store what the panel takes.

use embedded_graphics::geometry::Point;
use embedded_graphics::pixelcolor::raw::{RawU16, RawU24};
use embedded_graphics::pixelcolor::{Gray8, GrayColor, IntoStorage, Rgb565, Rgb666, Rgb888};

use super::packed::{add_565, spread};
use super::{Packed, PixelFormat, Rgb, Rgb444};

/// The nearest of the steps `0..=max` to a channel of 0 to 255.
#[inline(always)]
const fn narrow(channel: i32, max: i32) -> u32 {
    if max == 255 { channel as u32 } else { ((channel * (max * 257) + 32_896) >> 16) as u32 }
}

/// A channel of `0..=max` as 0 to 255.
#[inline(always)]
pub(super) const fn widen(channel: u32, max: u32) -> i32 {
    ((channel * (255 * 1024 / max) + 512) >> 10) as i32
}

/// The methods of a format with red, green and blue fields of these widths, red highest.
macro_rules! rgb_fields {
    ($word:ty, $red:literal, $green:literal, $blue:literal) => {
        type Word = $word;

        #[inline(always)]
        fn encode([red, green, blue]: Rgb) -> $word {
            let red = narrow(red, (1 << $red) - 1) << ($green + $blue);
            (red | narrow(green, (1 << $green) - 1) << $blue | narrow(blue, (1 << $blue) - 1)) as $word
        }

        #[inline(always)]
        fn decode(word: $word) -> Rgb {
            let field = |low: u32, max: u32| widen((u32::from(word) >> low) & max, max);
            [field($green + $blue, (1 << $red) - 1), field($blue, (1 << $green) - 1), field(0, (1 << $blue) - 1)]
        }

        #[inline(always)]
        fn word(bits: u32) -> $word {
            bits as $word
        }

        #[inline(always)]
        fn store(color: Self::Color) -> $word {
            color.into_storage()
        }
    };
}

impl PixelFormat for Rgb565 {
    type Color = Self;
    rgb_fields!(u16, 5, 6, 5);

    #[inline(always)]
    fn load(word: u16, _: Point) -> Self {
        RawU16::new(word).into()
    }

    #[inline(always)]
    fn encode_packed(color: Packed) -> u16 {
        color.to_565()
    }

    #[inline(always)]
    fn encode_565(texel: u16) -> u16 {
        texel
    }

    #[inline(always)]
    fn mix(under: u16, over: u16, share: u32) -> u16 {
        let share = (share + 4) >> 3;
        Packed::from_32nds(spread(over) * share + spread(under) * (32 - share)).to_565()
    }

    #[inline(always)]
    fn add(a: u16, b: u16) -> u16 {
        add_565(a, b)
    }

    #[inline(always)]
    fn mean([a, b, c, d]: [u16; 4]) -> u16 {
        Packed::from_32nds((spread(a) + spread(b) + spread(c) + spread(d)) * 8).to_565()
    }
}

/// RGB565 whose words hold the high byte first in memory, for a bus that sends a band as bytes.
#[derive(Clone, Copy, Debug)]
pub struct BigEndian565;

impl PixelFormat for BigEndian565 {
    type Color = Rgb565;
    type Word = u16;

    #[inline(always)]
    fn store(color: Rgb565) -> u16 {
        Rgb565::store(color).to_be()
    }

    #[inline(always)]
    fn load(word: u16, at: Point) -> Rgb565 {
        Rgb565::load(u16::from_be(word), at)
    }

    #[inline(always)]
    fn encode(color: Rgb) -> u16 {
        Rgb565::encode(color).to_be()
    }

    #[inline(always)]
    fn decode(word: u16) -> Rgb {
        Rgb565::decode(u16::from_be(word))
    }

    #[inline(always)]
    fn word(bits: u32) -> u16 {
        bits as u16
    }

    #[inline(always)]
    fn encode_packed(color: Packed) -> u16 {
        color.to_565().to_be()
    }

    #[inline(always)]
    fn encode_565(texel: u16) -> u16 {
        texel.to_be()
    }

    #[inline(always)]
    fn mix(under: u16, over: u16, share: u32) -> u16 {
        Rgb565::mix(u16::from_be(under), u16::from_be(over), share).to_be()
    }

    #[inline(always)]
    fn add(a: u16, b: u16) -> u16 {
        add_565(u16::from_be(a), u16::from_be(b)).to_be()
    }

    #[inline(always)]
    fn mean(samples: [u16; 4]) -> u16 {
        Rgb565::mean(samples.map(u16::from_be)).to_be()
    }
}

impl PixelFormat for Rgb444 {
    type Color = Self;
    rgb_fields!(u16, 4, 4, 4);

    #[inline(always)]
    fn load(word: u16, _: Point) -> Self {
        RawU16::new(word).into()
    }

    #[inline(always)]
    fn encode_packed(color: Packed) -> u16 {
        color.to_444()
    }

    #[inline(always)]
    fn encode_565(texel: u16) -> u16 {
        (texel >> 12) << 8 | (texel >> 3) & 0xf0 | (texel >> 1) & 0xf
    }

    #[inline(always)]
    fn mix(under: u16, over: u16, share: u32) -> u16 {
        // Blue and red are 20 bits apart, so that each has room for its product.
        let ends = |word: u16| (u32::from(word) << 12 | u32::from(word)) & 0xf0_000f;
        let mixed = |under: u32, over: u32, half: u32| (under * (256 - share) + over * share + half) >> 8;
        let (ends, green) =
            (mixed(ends(under), ends(over), 0x800_0080), mixed((under & 0xf0).into(), (over & 0xf0).into(), 0x800));
        ((ends >> 20) << 8 | green & 0xf0 | ends & 0xf) as u16
    }

    #[inline(always)]
    fn add(a: u16, b: u16) -> u16 {
        // As for RGB565.
        let (a, b) = (u32::from(a), u32::from(b));
        let carries = (a + b - ((a ^ b) & 0x111)) & 0x1110;
        ((a + b - carries) | (carries - (carries >> 4))) as u16
    }

    #[inline(always)]
    fn mean([a, b, c, d]: [u16; 4]) -> u16 {
        let spread = |word: u16| (u32::from(word) << 12 | u32::from(word)) & 0xf_0f0f;
        let mean = ((spread(a) + spread(b) + spread(c) + spread(d) + 0x2_0202) >> 2) & 0xf_0f0f;
        ((mean | mean >> 12) & 0xfff) as u16
    }
}

impl PixelFormat for Rgb666 {
    type Color = Self;
    rgb_fields!(u32, 6, 6, 6);
    const DEEP: bool = true;

    #[inline(always)]
    fn load(word: u32, _: Point) -> Self {
        RawU24::new(word).into()
    }
}

impl PixelFormat for Rgb888 {
    type Color = Self;
    rgb_fields!(u32, 8, 8, 8);
    const DEEP: bool = true;

    #[inline(always)]
    fn load(word: u32, _: Point) -> Self {
        RawU24::new(word).into()
    }
}

/// The methods of a format that is drawn as 8-bit grey, with the weights of ITU-R BT.601.
macro_rules! gray_word {
    () => {
        type Color = Self;
        type Word = u8;

        #[inline(always)]
        fn encode([red, green, blue]: Rgb) -> u8 {
            ((red * 77 + green * 150 + blue * 29 + 128) >> 8) as u8
        }

        #[inline(always)]
        fn decode(word: u8) -> Rgb {
            [word.into(); 3]
        }

        #[inline(always)]
        fn word(bits: u32) -> u8 {
            bits as u8
        }

        #[inline(always)]
        fn encode_packed(color: $crate::color::Packed) -> u8 {
            color.to_gray()
        }

        #[inline(always)]
        fn mix(under: u8, over: u8, share: u32) -> u8 {
            ((u32::from(under) * (256 - share) + u32::from(over) * share + 128) >> 8) as u8
        }

        #[inline(always)]
        fn add(a: u8, b: u8) -> u8 {
            a.saturating_add(b)
        }

        #[inline(always)]
        fn mean([a, b, c, d]: [u8; 4]) -> u8 {
            ((u32::from(a) + u32::from(b) + u32::from(c) + u32::from(d) + 2) >> 2) as u8
        }
    };
}
pub(super) use gray_word;

impl PixelFormat for Gray8 {
    gray_word!();
    const DEEP: bool = true;

    #[inline(always)]
    fn store(color: Self) -> u8 {
        color.luma()
    }

    #[inline(always)]
    fn load(word: u8, _: Point) -> Self {
        Self::new(word)
    }
}
