//! Sub-pixel lines: one pixel for each pixel centre that the line passes along its longer axis, ends included.

mod brush;
mod pen;

pub use brush::Brush;
pub use pen::Pen;

use super::ceil_pixel;
use super::inverse::INVERSES;

/// A line along its longer axis, in pixels from the corner of some bounds.
#[derive(Clone, Copy)]
struct Walk {
    along: i32,
    /// How many pixels follow that one: -1 if it has none at all.
    last: i32,
    /// The other axis in 16.16, and its change for each pixel.
    across: i32,
    slope: i32,
}

impl Walk {
    /// From the first end and the way to the other, as (longer axis, other axis). Its length is below 2^15.
    ///
    /// The slope comes from the ends alone, so any bounds give the same pixels.
    #[inline(always)]
    fn new([from, side]: [i32; 2], [length, sideways]: [i32; 2]) -> Self {
        let slope = match INVERSES.get(length as usize) {
            Some(inverse) => (sideways * (inverse >> 8) as i32) >> 7,
            None => (sideways << 16) / (length & 0x7fff).max(1),
        };
        let (along, lead) = (ceil_pixel(from), -from & 15);
        Self { along, last: (length - lead) >> 4, across: ((side + 8) << 12) + ((slope * lead) >> 4), slope }
    }

    #[inline(always)]
    fn skip(&mut self, pixels: i32) {
        (self.along, self.last, self.across) =
            (self.along + pixels, self.last - pixels, self.across + self.slope * pixels);
    }

    /// Cuts it to `0..length` along and `0..width` across, and says whether any of it is left.
    #[inline(always)]
    fn cut(&mut self, length: i32, width: i32) -> bool {
        let (limit, mut first) = (width << 16, -self.along);
        self.last = self.last.min(length - 1 - self.along);
        if self.last >= 0 && (self.across as u32).max((self.across + self.slope * self.last) as u32) >= limit as u32 {
            let [enters, leaves] = self.steps_across(limit);
            (first, self.last) = (first.max(enters), self.last.min(leaves - 1));
        }
        let is_left = first.max(0) <= self.last;
        if is_left && first > 0 {
            self.skip(first);
        }
        is_left
    }

    /// After how many pixels it enters `0..limit` across, and after how many it leaves.
    #[inline(never)]
    fn steps_across(&self, limit: i32) -> [i32; 2] {
        let steps_past = |distance: i32| match self.slope.unsigned_abs() {
            _ if distance <= 0 => 0,
            0 => 1 << 16,
            slope => (distance as u32).div_ceil(slope).min(1 << 16) as i32,
        };
        let behind = if self.slope < 0 { limit - 1 - self.across } else { self.across };
        [steps_past(-behind), steps_past(limit - behind)]
    }
}
