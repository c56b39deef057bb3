//! The edge walker: which pixels a triangle or quadrilateral covers, exactly, by the top-left rule.
//!
//! An edge crosses a row at a multiple of 1 / (16 rise) of a pixel, where the rise is in sixteenths. So a crossing that
//! is stepped in fixed point, and falls short by less than that, still rounds up to the exact pixel.

use core::ops::Range;

use super::inverse::INVERSES;
use super::long_edge::LongEdge;
use super::position::unpack;
use super::{Bounds, ShortPosition, keep_apart, range};

/// The most rows that are walked at once.
pub const STRIP_ROWS: usize = 64;

/// An index into a strip has this many bits, and leaves the rest of a word for a fraction.
const INDEX_BITS: u32 = 14;
const FRACTION_BITS: u32 = 32 - INDEX_BITS;

/// An edge with less rise than this, and less than [`WIDEST`] pixels of run, gets its slope from [`INVERSES`].
/// That leaves it under 3 of its last bit short.
const TABLED: u8 = u8::MAX;
const WIDEST: i32 = 510;
/// With less rise than this, and less than 2,048 of run, a slope that is under 1 short is enough.
const SHORT: i32 = 496;

/// Where a row's pixels start and end, as indices into the strip.
pub type Span = [u16; 2];

/// The spans of one convex polygon in one strip. The busiest fields come first, in reach of short offsets.
#[repr(C)]
pub struct Coverage<'a> {
    /// [`TABLED`] if no edge is too wide or needs cutting at the sides, else zero.
    uncut_rise: u8,
    /// One for each row of the strip.
    pub spans: &'a mut [Span],
    pub stride: i32,
    /// The stride in fixed point.
    row: i32,
    /// Added to a raised x in fixed point, this gives the column of the strip that is at or after it.
    to_column: i32,
    /// Taken from a [`ShortPosition`], this leaves the row that is at or after it in the top 12 bits.
    to_row: u32,
    /// The strip's first pixel.
    pub corner: ShortPosition,
    /// On a round panel, the columns of each row that can be seen.
    pub visible: &'a [[u16; 2]],
    pub bounds: Bounds,
}

impl<'a> Coverage<'a> {
    /// For as many rows from the top of `area` as there are `spans`, and as indices reach.
    #[inline(always)]
    pub fn new(area: &Bounds, spans: &'a mut [Span]) -> Self {
        let mut rows = area.height().min(spans.len());
        while (rows * area.width()) >> INDEX_BITS != 0 {
            // Even, so that no pixel of 2x2 samples is parted.
            rows = (rows - rows / 4) & !1;
        }
        Self {
            uncut_rise: 0,
            spans: &mut spans[..rows],
            stride: area.width() as i32,
            row: (area.width() as i32) << FRACTION_BITS,
            to_column: ((16 - ShortPosition::RAISE - area.left * 16) << (FRACTION_BITS - 4)).wrapping_sub(1),
            to_row: ((ShortPosition::RAISE + area.top * 16 - 15) as u32) << 16,
            corner: ShortPosition::new([area.left * 16, area.top * 16]),
            visible: &[],
            bounds: Bounds { bottom: area.top + rows as i32, ..*area },
        }
    }

    /// Says that the next polygons stay within some columns, so that their edges may not need cutting.
    #[inline(always)]
    pub fn expect(&mut self, left: i32, right: i32) {
        self.uncut_rise = if self.holds(left, right) && right - left < WIDEST { TABLED } else { 0 };
    }

    /// Whether the columns `left..right` need no cutting.
    #[inline(always)]
    pub fn holds(&self, left: i32, right: i32) -> bool {
        left >= self.bounds.left && right <= self.bounds.right
    }

    #[inline(always)]
    fn in_strip(&self, corner: ShortPosition) -> i32 {
        corner.0.wrapping_sub(self.to_row) as i32
    }

    /// The rows of the strip among `from..to`, which count from its first.
    #[inline(always)]
    pub fn rows_among(&self, mut from: i32, mut to: i32) -> Range<usize> {
        if from < 0 {
            core::hint::cold_path();
            keep_apart();
            from = 0;
        }
        if to as usize > self.spans.len() {
            core::hint::cold_path();
            keep_apart();
            to = if to < 0 { 0 } else { self.spans.len() as i32 };
        }
        from as usize..to as usize
    }

    /// The rows of the strip in which a polygon has spans.
    #[inline(always)]
    pub fn rows_of(&self, corners: [ShortPosition; 4]) -> Range<usize> {
        let [top, bottom] = range(corners);
        self.rows_among(self.in_strip(top) >> 20, self.in_strip(bottom) >> 20)
    }

    /// Finds the spans of a convex polygon that runs counter-clockwise. A triangle's last corner is its first again.
    ///
    /// An edge that runs down bounds its rows on the left and one that runs up on the right, so nothing is sorted.
    #[inline(always)]
    pub fn walk(&mut self, &[a, b, c, d]: &[ShortPosition; 4]) {
        self.edge(a, b);
        self.edge(b, c);
        self.edge(c, d);
        if d != a {
            self.edge(d, a);
        }
    }

    /// Writes one side of the spans of the rows between two corners.
    #[inline(never)]
    fn edge(&mut self, from: ShortPosition, to: ShortPosition) {
        let (from, to) = (self.in_strip(from), self.in_strip(to));
        if (from ^ to) >> 20 == 0 {
            return;
        }
        keep_apart();
        if from < to { self.side::<0>(from, to) } else { self.side::<1>(to, from) }
    }

    #[inline(always)]
    fn side<const SIDE: usize>(&mut self, upper: i32, lower: i32) {
        let [run, rise] = unpack(lower - upper);
        if (rise as u32) < u32::from(self.uncut_rise) {
            const DOWN: u32 = 31 - FRACTION_BITS;
            let inverse = INVERSES[rise as usize];
            let fraction = (run * (inverse % (1 << DOWN)) as i32) >> DOWN;
            return self.short_edge(upper, lower, run * (inverse >> DOWN) as i32 + fraction - 1, SIDE);
        }
        self.any_edge(upper, lower, SIDE);
    }

    /// For a `slope` in fixed point that is not too high.
    #[inline(always)]
    fn short_edge(&mut self, upper: i32, lower: i32, slope: i32, side: usize) {
        let (mut from, mut to, step) = (upper >> 20, lower >> 20, self.row.wrapping_add(slope));
        keep_apart();
        let column = ((upper & 0xffff) << (FRACTION_BITS - 4)).wrapping_add(self.to_column);
        let mut index = column.wrapping_add(slope.wrapping_mul(!upper >> 16 & 15) >> 4);
        if from >= 0 {
            index = index.wrapping_add(self.row.wrapping_mul(from));
        } else {
            core::hint::cold_path();
            (index, from) = (index.wrapping_sub(slope.wrapping_mul(from)), 0);
        }
        keep_apart();
        if to as usize > self.spans.len() {
            core::hint::cold_path();
            if to < 0 {
                return;
            }
            to = self.spans.len() as i32;
        }
        if from as usize >= to as usize {
            return;
        }
        for span in &mut self.spans[..to as usize][from as usize..] {
            (span[side & 1], index) = ((index as u32 >> FRACTION_BITS) as u16, index.wrapping_add(step));
        }
    }

    #[inline(never)]
    fn any_edge(&mut self, upper: i32, lower: i32, side: usize) {
        let [run, rise] = unpack(lower - upper);
        if lower >> 20 <= 0 || upper >> 20 >= (lower >> 20).min(self.spans.len() as i32) {
            return;
        }
        let x = (upper & 0xffff) - ShortPosition::RAISE - self.bounds.left * 16;
        let is_inside = self.uncut_rise != 0 || (x as u32).max((x + run) as u32) <= self.stride as u32 * 16;
        keep_apart();
        if is_inside && (1..SHORT).contains(&rise) {
            keep_apart();
            if (run + 2048) as u32 >> 12 == 0 {
                return self.short_edge(upper, lower, (run << FRACTION_BITS) / rise + (run >> 31), side);
            }
        }
        let rows = self.rows_among(upper >> 20, lower >> 20);
        let (descent, stride) = (rows.start as i32 * 16 + 15 - (upper >> 16), self.stride);
        let (steps, Some(spans)) = ([rows.start as i32 * stride, stride], self.spans.get_mut(rows)) else { return };
        if x.max(x + run) <= 0 || x.min(x + run) >= stride * 16 {
            return LongEdge::upright(if x > 0 { stride } else { 0 }).write(spans, side, steps);
        }
        let edge = LongEdge::new(x, run, rise, descent);
        if is_inside { edge.write(spans, side, steps) } else { edge.write_cut(spans, side, steps) }
    }

    /// Keeps the spans of some rows to what a round panel shows.
    #[cold]
    #[inline(never)]
    pub fn hide_corners(&mut self, rows: Range<usize>) {
        for (row, (span, visible)) in
            self.spans.iter_mut().zip(self.visible).enumerate().take(rows.end).skip(rows.start)
        {
            let [left, right] = visible.map(|column| (row * self.stride as usize) as u16 + column);
            *span = [span[0].max(left), span[1].min(right)];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strip_of_any_width_has_whole_antialiased_pixels_and_indices_that_fit() {
        for right in 1..=crate::raster::MAX_SIDE as i32 {
            let bounds =
                Coverage::new(&Bounds { left: 0, top: 0, right, bottom: 100 }, &mut [[0; 2]; STRIP_ROWS]).bounds;
            assert!(
                bounds.height() >= 2 && bounds.height().is_multiple_of(2) && bounds.pixel_count() < 1 << INDEX_BITS,
                "{right}"
            );
        }
    }

    #[test]
    fn every_way_to_step_an_edge_is_exact_up_to_its_limit() {
        let area = Bounds { left: 100, top: 100, right: 420, bottom: 140 };
        let runs = (-300..300).step_by(7).chain([-2559, -2049, -2048, 2047, 2048, 2299]);
        for (rise, run) in (1..SHORT + 40).flat_map(|rise| runs.clone().map(move |run| (rise, run))) {
            for [x, y] in [[4160, 1600], [4161, 1615], [4175, 1601], [4167, 1500]] {
                let corners = [[x, y], [x + run, y + rise], [x + 2300, y]];
                let (mut spans, mut exact) = ([[0; 2]; STRIP_ROWS], [[0; 2]; STRIP_ROWS]);
                let mut coverage = Coverage::new(&area, &mut spans);
                coverage.expect(area.left, area.right);
                coverage.walk(&[0, 1, 2, 0].map(|corner| ShortPosition::new(corners[corner])));
                Coverage::new(&area, &mut exact).walk_wide(&corners);
                assert_eq!(spans, exact, "{corners:?}");
            }
        }
    }
}
