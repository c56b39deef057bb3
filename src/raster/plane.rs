//! Values that vary linearly across a triangle.
//!
//! All of it wraps: a sliver's gradient can overflow, and the sum at a pixel inside the sliver is still right.

use bytemuck::{Pod, Zeroable};

use super::{MAX_SIDE, Position, wide_area};
use crate::math::Scaled;

/// A value at some pixel, and its change per pixel to the right and downwards.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    pub start: i32,
    pub across: i32,
    pub down: i32,
}

/// `a * b + c * d`, wrapping.
#[inline(always)]
pub const fn sum_of_products(a: i32, b: i32, c: i32, d: i32) -> i32 {
    a.wrapping_mul(b).wrapping_add(c.wrapping_mul(d))
}

impl Plane {
    /// The value this many pixels right of and below the start.
    #[inline(always)]
    pub const fn at(&self, columns: i32, rows: i32) -> i32 {
        self.start.wrapping_add(sum_of_products(self.across, columns, self.down, rows))
    }
}

/// Planes through 31-bit values, for a triangle of any size: slower than [`Weights`](super::weights::Weights), and good to about 24 bits.
pub struct ExactPlanes {
    /// The pixel at which the planes start.
    pub origin: [i32; 2],
    sides: [i64; 4],
    to_origin: [Scaled; 2],
    per_pixel: Scaled,
}

impl ExactPlanes {
    /// The pixel at which the planes of a triangle start: its first corner's, brought onto the largest screen.
    pub fn origin(first: Position) -> [i32; 2] {
        first.map(|position| (position >> 4).clamp(0, MAX_SIDE as i32))
    }

    #[inline(never)]
    pub fn new(corners @ &[a, b, c]: &[Position; 3]) -> Self {
        let origin = Self::origin(a);
        Self {
            origin,
            sides: [a[1] - c[1], c[0] - a[0], b[1] - a[1], a[0] - b[0]].map(i64::from),
            to_origin: [0, 1].map(|axis| Scaled::new(origin[axis] * 16 - a[axis], -4)),
            per_pixel: Scaled::wide(wide_area(corners)).inverse().shifted(4),
        }
    }

    /// The plane through values that differ by less than 2^31, times `2^up`.
    #[inline(never)]
    pub fn plane(&self, [first, second, third]: [i32; 3], up: i32) -> Plane {
        let (b, c) = (i64::from(second) - i64::from(first), i64::from(third) - i64::from(first));
        let mut start = first << up;
        let [across, down] = [0, 1].map(|axis| {
            let gradient = Scaled::wide(self.sides[axis] * b + self.sides[axis + 2] * c) * self.per_pixel.shifted(up);
            start = start.wrapping_add((gradient * self.to_origin[axis]).wrapping_round());
            gradient.wrapping_round()
        });
        Plane { start, across, down }
    }
}
