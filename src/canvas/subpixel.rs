//! Places between pixels.

use embedded_graphics::geometry::Point;

use crate::raster::{MAX_SIDE, Position};

/// The farthest that a place is kept from the origin, so that the edge walker's differences fit 31 bits.
const REACH: i64 = 1 << 28;

/// A place on the screen in sixteenths of a pixel. Pixel (0, 0) runs from 0 to 16, with its centre at (8, 8).
///
/// A [`Point`] converts to its pixel's centre. A place more than 16 million pixels out is moved in towards the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Subpixel {
    x: i32,
    y: i32,
}

impl Subpixel {
    /// The place `x` sixteenths right of and `y` sixteenths below the screen's top left corner.
    pub const fn new(x: i32, y: i32) -> Self {
        Self::within_reach(x as i64, y as i64)
    }

    #[inline(always)]
    const fn within_reach(mut x: i64, mut y: i64) -> Self {
        while x.abs() > REACH || y.abs() > REACH {
            (x, y) = (x / 2, y / 2);
        }
        Self { x: x as i32, y: y as i32 }
    }

    /// In the rasterizer's coordinates, for `2^sampling` samples along a pixel.
    #[inline(always)]
    pub(super) const fn position(self, sampling: u32) -> Position {
        [(self.x << sampling) - 8, (self.y << sampling) - 8]
    }
}

impl From<Point> for Subpixel {
    #[inline(always)]
    fn from(Point { x, y }: Point) -> Self {
        if (x.unsigned_abs() | y.unsigned_abs()) < 1 << 23 {
            return Self { x: x * 16 + 8, y: y * 16 + 8 };
        }
        Self::within_reach(i64::from(x) * 16 + 8, i64::from(y) * 16 + 8)
    }
}

/// Whether the differences of two positions are below 2^15, which is what the quick ways to draw need.
#[inline(always)]
pub(super) fn in_guard_band([[a, b], [c, d]]: [Position; 2]) -> bool {
    const { assert!(MAX_SIDE * 16 + 512 <= 1 << 15) };
    ((a + 256) | (b + 256) | (c + 256) | (d + 256)) >> 15 == 0
}
