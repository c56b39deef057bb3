//! Places on the screen, in sixteenths of a pixel.

use bytemuck::{Pod, Zeroable};

/// x and y.
pub type Position = [i32; 2];

/// A [`Position`] in the guard band, in one register: y above x, each raised so that it is not negative.
///
/// They compare by y and then by x, and two of them are less than 2^15 apart each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct ShortPosition(pub u32);

impl ShortPosition {
    /// What each coordinate is raised by.
    pub const RAISE: i32 = 1 << 14;

    #[inline(always)]
    pub const fn new([x, y]: Position) -> Self {
        Self(((y + Self::RAISE) << 16).wrapping_add(x + Self::RAISE) as u32)
    }

    #[inline(always)]
    pub const fn position(self) -> Position {
        [(self.0 & 0xffff) as i32 - Self::RAISE, (self.0 >> 16) as i32 - Self::RAISE]
    }

    /// The way from here to `other`.
    #[inline(always)]
    pub const fn to(self, other: Self) -> [i32; 2] {
        unpack(other.0.wrapping_sub(self.0) as i32)
    }
}

/// The x and y of a difference of [`ShortPosition`]s.
#[inline(always)]
pub const fn unpack(difference: i32) -> [i32; 2] {
    let x = difference as i16 as i32;
    [x, (difference - x) >> 16]
}

/// The first pixel whose centre is at or after `position`.
#[inline(always)]
pub const fn ceil_pixel(position: i32) -> i32 {
    (position + 15) >> 4
}

/// Twice the area of the triangle with these sides from one corner: positive if it runs counter-clockwise on screen.
#[inline(always)]
pub const fn area_between(first: [i32; 2], second: [i32; 2]) -> i32 {
    second[0] * first[1] - first[0] * second[1]
}

/// [`area_between`] its sides, for a triangle whose extent is below 2^15.
#[inline(always)]
pub const fn area(&[a, b, c]: &[Position; 3]) -> i32 {
    area_between([b[0] - a[0], b[1] - a[1]], [c[0] - a[0], c[1] - a[1]])
}

/// [`area`] for an extent of up to 2^30.
pub fn wide_area(&[a, b, c]: &[Position; 3]) -> i64 {
    i64::from(c[0] - a[0]) * i64::from(b[1] - a[1]) - i64::from(b[0] - a[0]) * i64::from(c[1] - a[1])
}

/// The lesser and the greater, by one branch.
#[inline(always)]
pub fn ordered<T: Ord>(a: T, b: T) -> [T; 2] {
    if a <= b {
        return [a, b];
    }
    super::keep_apart();
    [b, a]
}

/// The least and the greatest.
#[inline(always)]
pub fn range<T: Ord + Copy>([a, b, c, d]: [T; 4]) -> [T; 2] {
    let (first, second) = (ordered(a, c), ordered(b, d));
    [first[0].min(second[0]), first[1].max(second[1])]
}
