//! From the values at a face's corners to their plane, in a few multiplies.

use bytemuck::Zeroable;

use super::plane::{Plane, sum_of_products};
use super::{ShortPosition, area_between};
use crate::hardware::divide;

/// The shares of a face's second and third corners in any value across it, from which its plane follows.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Weights {
    /// Counter-clockwise. A triangle's last is its first again.
    pub corners: [ShortPosition; 4],
    /// In 16.16, from the [`origin`](Self::origin). For a large triangle the gradients are not yet divided by the area.
    shares: [Plane; 2],
    /// The shares at the fourth corner, in 21.11. They are at most 5 in size, so a value there never wraps.
    fourth: [i32; 2],
    /// Zero for a small triangle; else `2^(16 + bits) / area`, from 2^15 to 2^16.
    inverse: u32,
    bits: u32,
}

impl Weights {
    /// The planes start at this position's pixel.
    #[inline(always)]
    pub const fn origin(&self) -> ShortPosition {
        self.corners[0]
    }

    #[inline(always)]
    pub fn is_quad(&self) -> bool {
        self.corners[3] != self.corners[0]
    }

    /// Whether it is over 64 pixels long, or too thin for the quick way.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.inverse != 0
    }

    #[inline(always)]
    pub fn drop_fourth(&mut self) {
        self.corners[3] = self.corners[0];
    }

    /// Takes the first three corners, once the fourth is set.
    ///
    /// A value is then off by less than 3; or in a triangle of under 64 pixels each way, by 1/256 of its range at worst.
    #[inline(never)]
    pub fn set(&mut self, a: ShortPosition, b: ShortPosition, c: ShortPosition) {
        [self.corners[0], self.corners[1], self.corners[2]] = [a, b, c];
        let is_within = |reach: u32| {
            let offset = |to: ShortPosition| to.0.wrapping_sub(a.0).wrapping_add(reach * 0x1_0001);
            (offset(b) | offset(c)) & !((2 * reach - 1) * 0x1_0001) == 0
        };
        let (first, second) = (a.to(b), a.to(c));
        let mut area = area_between(first, second) as u32;
        if !is_within(1024) || area.wrapping_sub(128) >> 18 != 0 {
            core::hint::cold_path();
            if !is_within(32) {
                return self.set_large();
            }
            // The least specks count for more, which only makes their gradients gentler.
            area = area.max(8);
        }
        // A side times this is below 2^31.
        let inverse = divide((1 << 28) - 1, area) as i32;
        let [x, y] = self.origin_offset();
        for (share, [across, down]) in self.shares.iter_mut().zip([[-second[1], second[0]], [first[1], -first[0]]]) {
            let (across, down) = ((across * inverse) >> 8, (down * inverse) >> 8);
            *share = Plane { start: (across * x + down * y) >> 4, across, down };
        }
        self.inverse = 0;
        if self.is_quad() {
            let [x, y] = a.to(self.corners[3]);
            self.fourth = self.shares.map(|share| sum_of_products(share.across, x, share.down, y) >> 9);
        }
    }

    /// From the first corner, in sixteenths.
    #[inline(always)]
    fn origin_offset(&self) -> [i32; 2] {
        let [x, y] = self.corners[0].position();
        [-(x & 15), -(y & 15)]
    }

    #[inline(never)]
    fn set_large(&mut self) {
        let [a, b, c, d] = self.corners;
        let (first, second, [x, y]) = (a.to(b), a.to(c), a.to(d));
        let area = (area_between(first, second) as u32).max(2);
        let zeros = area.leading_zeros();
        (self.inverse, self.bits) = (i32::MAX as u32 / ((area << zeros) >> 16 | 1 << 15), 31 - zeros);
        self.shares[0] = Plane { start: 0, across: -second[1], down: second[0] };
        self.shares[1] = Plane { start: 0, across: first[1], down: -first[0] };
        self.fourth = self.shares.map(|share| self.over_area(share.at(x, y)) >> 5);
    }

    /// In 16.16, for a large triangle.
    #[inline(always)]
    fn over_area(&self, sum: i32) -> i32 {
        let (whole, fraction) = (sum >> (self.bits & 31), (sum as u32).wrapping_shl(self.bits.wrapping_neg()) >> 16);
        whole.wrapping_mul(self.inverse as i32).wrapping_add(((fraction * self.inverse) >> 16) as i32)
    }

    /// The plane through a 16-bit value at each corner, in 16.16.
    #[inline(always)]
    pub fn plane(&self, [first, second, third]: [i32; 3]) -> Plane {
        let ([b, c], [to_b, to_c]) = (&self.shares, [second - first, third - first]);
        // For a large triangle these are twice an area in a box of 2^15 by 2^16, so they fit.
        let mut plane = Plane {
            start: sum_of_products(b.start, to_b, c.start, to_c).wrapping_add(first << 16),
            across: sum_of_products(b.across, to_b, c.across, to_c),
            down: sum_of_products(b.down, to_b, c.down, to_c),
        };
        if self.is_large() {
            core::hint::cold_path();
            let mut large = plane;
            self.divide(&mut large);
            plane = large;
        }
        plane
    }

    #[inline(never)]
    fn divide(&self, plane: &mut Plane) {
        let ([x, y], across, down) = (self.origin_offset(), self.over_area(plane.across), self.over_area(plane.down));
        *plane = Plane { start: Plane { across, down, ..*plane }.at(x, y), across: across << 4, down: down << 4 };
    }

    /// How much the plane of the first three values gives the fourth corner more than its own.
    #[inline(always)]
    pub fn excess(&self, [first, second, third, fourth]: [i32; 4]) -> i32 {
        first + (sum_of_products(self.fourth[0], second - first, self.fourth[1], third - first) >> 11) - fourth
    }
}
