//! The spans of a triangle that reaches far past the guard band, which only a canvas is given.

use super::{Coverage, Position, ceil_pixel};

impl Coverage<'_> {
    /// [`walk`](Self::walk) for corners that are less than 2^30 apart.
    #[cold]
    pub fn walk_wide(&mut self, corners: &[Position; 3]) {
        let [a, b, c] = corners.map(|[x, y]| [x - self.bounds.left * 16, y - self.bounds.top * 16]);
        let height = self.spans.len() as i32;
        let row_of = |[_, y]: Position| ceil_pixel(y).clamp(0, height) as usize;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (upper, lower, side) = if from[1] < to[1] { (from, to, 0) } else { (to, from, 1) };
            let rows = row_of(upper)..row_of(lower);
            if rows.is_empty() {
                continue;
            }
            // The crossing is in sixteenths, as a quotient and a remainder of the rise.
            let (run, rise) = (i64::from(lower[0] - upper[0]), i64::from(lower[1] - upper[1]));
            let divided = |dividend: i64| (dividend.div_euclid(rise), dividend.rem_euclid(rise));
            let (step, step_remainder) = divided(run * 16);
            let (mut offset, mut remainder) = divided(run * i64::from(rows.start as i32 * 16 - upper[1]) + rise - 1);
            for row in rows {
                let column = ((i64::from(upper[0]) + offset + 15) >> 4).clamp(0, self.stride.into());
                self.spans[row][side] = (row as i32 * self.stride + column as i32) as u16;
                (offset, remainder) = (offset + step, remainder + step_remainder);
                if remainder >= rise {
                    (offset, remainder) = (offset + 1, remainder - rise);
                }
            }
        }
    }
}
