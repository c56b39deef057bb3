//! Edges of any size in the guard band, stepped by quotient and remainder.

use super::{Span, keep_apart};

/// The column or index at which an edge crosses a row, and its step.
#[derive(Clone, Copy)]
pub struct LongEdge {
    whole: i32,
    step: i32,
    /// The remainder less the divisor.
    deficit: i32,
    step_remainder: i32,
    divisor: i32,
}

impl LongEdge {
    /// The columns from `descent` sixteenths below an end at `x`.
    #[inline(always)]
    pub fn new(x: i32, run: i32, rise: i32, descent: i32) -> Self {
        let divisor = ((rise - 1) & 0x7fff) * 16 + 16;
        let divided = |dividend: i32| {
            let quotient = ((dividend ^ (dividend >> 31)) as u32 / divisor as u32) as i32 ^ (dividend >> 31);
            (quotient, dividend - quotient * divisor)
        };
        // The run and the descent are below 2^15.
        let ((offset, remainder), (step, step_remainder)) =
            (divided(run * descent + (x & 15) * rise - 1), divided(run * 16));
        Self { whole: (x >> 4) + offset + 1, step, deficit: remainder - divisor, step_remainder, divisor }
    }

    /// An edge that stays in one column.
    #[inline(always)]
    pub fn upright(column: i32) -> Self {
        Self { whole: column, step: 0, deficit: -1, step_remainder: 0, divisor: 0 }
    }

    #[inline(always)]
    fn descend(&mut self) {
        keep_apart();
        (self.whole, self.deficit) = (self.whole.wrapping_add(self.step), self.deficit + self.step_remainder);
        if self.deficit >= 0 {
            keep_apart();
            (self.whole, self.deficit) = (self.whole.wrapping_add(1), self.deficit - self.divisor);
        }
    }

    /// Writes one side of some spans, from the index of the first one's row. The edge stays within the rows.
    #[inline(never)]
    pub fn write(&self, spans: &mut [Span], side: usize, [row_start, stride]: [i32; 2]) {
        let mut edge = Self { whole: self.whole + row_start, step: self.step + stride, ..*self };
        for span in spans {
            span[side & 1] = edge.whole as u16;
            edge.descend();
        }
    }

    /// The same for an edge that may leave them at either side.
    #[inline(never)]
    pub fn write_cut(&self, spans: &mut [Span], side: usize, [mut row_start, stride]: [i32; 2]) {
        let mut edge = *self;
        for span in spans {
            (span[side & 1], row_start) = ((row_start + edge.whole.max(0).min(stride)) as u16, row_start + stride);
            edge.descend();
        }
    }
}
