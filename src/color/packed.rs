//! Three channels in one word, so that one add or multiply serves them all.

use super::Rgb;

/// The whole parts of a spread RGB565 colour: `.....GGGGGG.....RRRRR......BBBBB`.
const SPREAD: u32 = 0x07e0_f81f;
/// The lowest bit of each spread channel.
const ONES: u32 = 0x0020_0801;

/// An RGB565 colour with five more bits under each channel: `GGGGGGgggggRRRRRrrrrr.BBBBBbbbbb`.
///
/// Each channel carries half a step extra, so cutting off the fraction rounds, and small errors cannot wrap.
#[derive(Clone, Copy, Debug)]
pub struct Packed(pub(crate) u32);

#[inline(always)]
pub(crate) const fn spread(color: u16) -> u32 {
    (color as u32 | (color as u32) << 16) & SPREAD
}

/// The saturating sum of two RGB565 colours.
#[inline(always)]
pub(super) const fn add_565(a: u16, b: u16) -> u16 {
    let (a, b) = (a as u32, b as u32);
    // With each channel's sum made even, its lowest bit is the carry from the channel below.
    let carries = (a + b - ((a ^ b) & 0x0821)) & 0x1_0820;
    if carries == 0 {
        return (a + b) as u16;
    }
    // Green is a bit wider than the others, so its fill needs the second shift.
    ((a + b - carries) | (carries - (carries >> 5)) | (carries >> 6) & 0x20) as u16
}

impl Packed {
    /// The light level that leaves a texel as it is.
    pub(crate) const FULL_LIGHT: u32 = 32;

    /// A texel under a light of 0 to 64.
    #[inline(always)]
    pub(crate) const fn lit_565(texel: u16, light: u32) -> Self {
        if light <= Self::FULL_LIGHT {
            return Self::from_32nds(spread(texel).wrapping_mul(light));
        }
        core::hint::cold_path();
        let excess = Self::from_32nds(spread(texel).wrapping_mul(light - Self::FULL_LIGHT));
        Self::from_32nds(spread(add_565(texel, excess.to_565())) << 5)
    }

    /// A texel under a light in 6.10 with a half added, behind `share` 32nds of a [spread] fog.
    #[inline(always)]
    pub(crate) const fn fogged_565(mut texel: u16, mut light: u32, fog: u32, share: u32) -> Self {
        if light >> 10 > Self::FULL_LIGHT {
            core::hint::cold_path();
            (texel, light) = (Self::lit_565(texel, light >> 10).to_565(), (Self::FULL_LIGHT << 10) + 512);
        }
        Self::faded_565(texel, Self::fade(light, fog, share))
    }

    /// What multiplies a spread texel in fog and what is then added, for a light of at most 1.
    #[inline(always)]
    pub(crate) const fn fade(light: u32, fog: u32, share: u32) -> [u32; 2] {
        // What the fog takes of the half is put back, so that the weight rounds; the two add up to 32 at most.
        [(light * (32 - share) + share * 512) >> 15, Self::from_32nds(fog.wrapping_mul(share)).0]
    }

    #[inline(always)]
    pub(crate) const fn faded_565(texel: u16, [weight, added]: [u32; 2]) -> Self {
        Self(spread(texel).wrapping_mul(weight).wrapping_add(added))
    }

    /// The blend of four RGB565 texels, at `across` and `down` 32nds from the first.
    #[inline(always)]
    pub(crate) const fn bilinear_565([a, b, c, d]: [u16; 4], across: u32, down: u32) -> u16 {
        let both = (across * down + 16) >> 5;
        let sides = spread(b) * (across - both) + spread(c) * (down - both);
        Self::from_32nds(spread(a) * (32 + both - across - down) + sides + spread(d) * both).to_565()
    }

    /// From spread colours whose weights add up to 32.
    #[inline(always)]
    pub(super) const fn from_32nds(sum: u32) -> Self {
        Self(sum.wrapping_add(16 * ONES))
    }

    /// A colour of 0 to 255 as three 16-bit values to interpolate.
    #[inline(always)]
    pub(crate) const fn lanes([red, green, blue]: Rgb) -> [u16; 3] {
        [(red * 249 + 1024) as u16, (green * 253 + 512) as u16, (blue * 249 + 1024) as u16]
    }

    /// From [`lanes`](Self::lanes) in 16.16.
    #[inline(always)]
    pub(crate) const fn from_lanes([red, green, blue]: [i32; 3]) -> Self {
        Self((green as u32 >> 21) << 21 | (red as u32 >> 21) << 10 | blue as u32 >> 22)
    }

    #[inline(always)]
    pub(super) const fn to_565(self) -> u16 {
        let whole = (self.0 >> 5) & SPREAD;
        (whole | whole >> 16) as u16
    }

    #[inline(always)]
    pub(super) const fn to_444(self) -> u16 {
        ((self.0 >> 9) & 0xf00 | (self.0 >> 28) << 4 | (self.0 << 22) >> 28) as u16
    }

    /// As 8-bit grey, with the weights of ITU-R BT.601.
    #[inline(always)]
    pub(super) const fn to_gray(self) -> u8 {
        let (red, green, blue) = ((self.0 << 11) >> 22, self.0 >> 21, (self.0 << 22) >> 22);
        let half_steps = 16 * (5067 + 4857 + 1908);
        let gray = (red * 5067 + green * 4857 + blue * 1908 + (1 << 15)).saturating_sub(half_steps) >> 16;
        if gray > 255 { 255 } else { gray as u8 }
    }

    #[inline(always)]
    pub(crate) fn to_rgb(self) -> Rgb {
        let channel = |field: u32, scale: i32| ((field as i32 - 16) * scale + (1 << 13)) >> 14;
        let (red, green, blue) = ((self.0 << 11) >> 22, self.0 >> 21, (self.0 << 22) >> 22);
        [channel(red, 4212), channel(green, 2072), channel(blue, 4212)].map(|value| value.clamp(0, 255))
    }
}

#[cfg(test)]
mod tests {
    use embedded_graphics::pixelcolor::{Gray8, Rgb565};

    use super::*;
    use crate::color::{PixelFormat, Rgb444};

    /// Checks `got` against `right` of each channel of pairs of words, whose channels have these places and maxima.
    fn each_channel(fields: [(u32, u16); 3], got: impl Fn(u16, u16) -> u16, right: impl Fn(u16, u16, u16) -> u16) {
        let all = fields.iter().map(|(low, max)| max << low).sum();
        for (a, b) in (0..=all).step_by(7).flat_map(|a| (0..=all).step_by(331).map(move |b| (a, b))) {
            let right: u16 = fields.iter().map(|&(low, max)| right(a >> low & max, b >> low & max, max) << low).sum();
            assert_eq!(got(a, b), right, "{a:#x}, {b:#x}");
        }
    }

    #[test]
    fn whole_words_add_and_mix_as_their_channels_do() {
        let (fields_565, fields_444) = ([(11, 31), (5, 63), (0, 31)], [(8, 15), (4, 15), (0, 15)]);
        each_channel(fields_565, Rgb565::add, |a, b, max| (a + b).min(max));
        each_channel(fields_444, Rgb444::add, |a, b, max| (a + b).min(max));
        each_channel(fields_444, |a, b| Rgb444::mix(a, b, 96), |a, b, _| (5 * a + 3 * b + 4) / 8);
        each_channel(fields_444, |a, b| Rgb444::mean([a, b, b, b]), |a, b, _| (a + 3 * b + 2) / 4);
        each_channel(fields_565, |a, _| Packed::lit_565(a, 40).to_565(), |a, _, max| ((5 * a + 2) / 4).min(max));
    }

    #[test]
    fn white_in_white_fog_never_wraps() {
        for (light, share) in (0..1 << 16).step_by(16).flat_map(|light| (0..=32).map(move |share| (light, share))) {
            let red = u32::from(Packed::fogged_565(u16::MAX, light, spread(u16::MAX), share).to_565() >> 11);
            let lit = (light.saturating_sub(512) * 31 / 32).min(31 << 10);
            assert!((red << 15).abs_diff(lit * (32 - share) + (31 << 10) * share) <= 1 << 15, "{light}, {share}");
        }
    }

    #[test]
    fn a_texel_becomes_the_grey_of_its_colour() {
        assert_eq!([0, u16::MAX].map(Gray8::encode_565), [0, 255]);
        for texel in 0..=u16::MAX {
            assert!(Gray8::encode_565(texel).abs_diff(Gray8::encode(Rgb565::decode(texel))) <= 1, "{texel:#x}");
        }
    }
}
