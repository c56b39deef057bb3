//! How much fog lies before a surface.

use bytemuck::{Pod, Zeroable};

use super::Surface;
use crate::color::{Rgb, channels, mix, rgb};
use crate::math::Scaled;
use crate::math::integer::mul_high;
use crate::mesh::Meshlet;

/// Linear fog over an object's view space.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Haze {
    pub color: Rgb,
    /// The share of fog, in 256ths, is `slope * z / 2^32 + offset`.
    pub slope: i32,
    pub offset: i32,
}

impl Haze {
    pub fn exists(&self) -> bool {
        self.slope | self.offset != 0
    }

    #[inline(always)]
    pub fn unclamped_share(&self, z: i32) -> i32 {
        mul_high(z, self.slope) + self.offset
    }

    /// A colour of 0 to 255 as seen from `z` away.
    #[inline(always)]
    pub fn over(&self, color: Rgb, z: i32) -> Rgb {
        match self.unclamped_share(z) {
            ..=0 => color,
            share => mix(color, self.color, share.min(256)),
        }
    }
}

impl Surface<'_> {
    /// Whether fog at the vertices is right: it must not start or end well inside a triangle.
    #[inline(never)]
    pub fn has_even_fog(&self) -> bool {
        let is_even = |near: i32, far: i32| far - near <= 48 || far <= 0 || near >= 256 || near >= 0 && far <= 256;
        let ([near, far], data) = (self.placed.distances(self.meshlet), &self.meshlet.data);
        if is_even(self.haze.unclamped_share(near), self.haze.unclamped_share(far)) {
            return true;
        }
        let mut shares = [0i16; Meshlet::MAX_VERTICES];
        for (share, position) in shares.iter_mut().zip(data.positions) {
            *share = self.haze.unclamped_share(self.placed.distance(position)).clamp(-512, 768) as i16;
        }
        data.triangles.iter().all(|triangle| {
            let [a, b, c] = channels(|corner| shares[usize::from(triangle.corners[corner]) % shares.len()].into());
            is_even(a.min(b).min(c), a.max(b).max(c))
        })
    }

    /// Whether any of the meshlet may lie past the start of the material's fog.
    #[inline(never)]
    pub fn reaches_fog(&mut self) -> bool {
        self.gather_fog();
        self.haze.unclamped_share(self.placed.distances(self.meshlet)[1]) > 0
    }

    /// Works out [`haze`](Self::haze) from the material's fog.
    #[inline(never)]
    pub fn gather_fog(&mut self) {
        let Some(fog) = &self.look.fog else { return };
        let per_bit =
            Scaled::int(256) / Scaled::wide((i64::from(fog.end.to_bits()) - i64::from(fog.start.to_bits())).max(1));
        // Fog that closes in within 2^10 of the object's units is spread over that many.
        let per_bit = per_bit.shifted((30 - 16 - self.placed.unit_log2 - per_bit.bits()).min(0));
        let offset = -(per_bit * Scaled::int(fog.start.to_bits())).round().clamp(-1 << 29, 1 << 29);
        self.haze = Haze { color: rgb(fog.color), slope: per_bit.shifted(16 + self.placed.unit_log2).round(), offset };
    }
}
