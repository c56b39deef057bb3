//! Depths that are not written until something needs them pixel by pixel.
//!
//! Large faces come near to far, so that each mostly fills gaps and is hidden elsewhere. While that holds, a row is a
//! list of pieces that each lie in one plane, and a span is tested against a piece by its two ends. The list lives in
//! the row's own depths: the last of a piece holds its length and its plane.

use core::ops::Range;

use super::plane::Plane;
use super::runs::{Run, Runs};
use super::{STRIP_ROWS, Span, fill, keep_apart};

const PLANE_BITS: u32 = 6;
/// A length has the rest of 16 bits.
pub const WIDEST: usize = u16::MAX as usize >> PLANE_BITS;
/// In place of the index of a plane.
const GAP: usize = 0;

/// [`Deferred::settle`]. As a pointer, it is linked only where faces have values to correct for perspective.
pub type Settle = fn(&mut Deferred, &mut [u16], Range<usize>);

/// The deferred depths of one strip.
#[repr(C)]
pub struct Deferred {
    width: usize,
    /// How many rows are lists.
    pub listed_rows: usize,
    pub settle: Settle,
    /// The face that is being drawn, and its index in `planes`.
    newest: (Plane, usize),
    is_listed: [bool; STRIP_ROWS],
    /// [By index and row](super::Setup::by_index).
    planes: heapless::Vec<Plane, { 1 << PLANE_BITS }>,
}

#[inline(always)]
fn link(length: usize, plane: usize) -> u16 {
    (length << PLANE_BITS | plane) as u16
}

/// The start and the plane of the piece that ends at `end`.
#[inline(always)]
fn follow(link: u16, end: usize) -> (usize, usize) {
    (end.wrapping_sub(usize::from(link) >> PLANE_BITS), usize::from(link) % (1 << PLANE_BITS))
}

impl Deferred {
    #[inline(always)]
    pub fn new(settle: Settle) -> Self {
        let (newest, planes) = Default::default();
        Self { width: 0, listed_rows: 0, settle, newest, is_listed: [true; _], planes }
    }

    /// Empties the rows of a strip, whatever they hold. They are not wider than [`WIDEST`].
    pub fn start(&mut self, depths: &mut [u16], width: usize) {
        (self.width, self.listed_rows) = (width, 0);
        self.planes.clear();
        _ = self.planes.push(Plane::default());
        for is_listed in &mut self.is_listed {
            let Some(last) = depths.get_mut((self.listed_rows + 1) * width - 1) else { break };
            (*last, *is_listed, self.listed_rows) = (link(width, GAP), true, self.listed_rows + 1);
        }
    }

    /// Writes out the depths of those of some rows that are still lists.
    pub fn settle(&mut self, depths: &mut [u16], rows: Range<usize>) {
        for row in rows.filter(|&row| core::mem::take(&mut self.is_listed[row % STRIP_ROWS])) {
            self.listed_rows -= 1;
            let mut end = (row + 1) * self.width;
            while end > row * self.width {
                let (start, plane) = follow(depths[end - 1], end);
                let piece = &mut depths[start..end];
                match self.planes.get(plane).filter(|_| plane != GAP) {
                    Some(plane) => write_out(piece, plane.at(start as i32, row as i32), plane.across),
                    None => fill(piece, 0),
                }
                end = start;
            }
        }
    }

    /// Takes on a face in some rows.
    pub fn admit(&mut self, depths: &mut [u16], depth: Plane, rows: Range<usize>) {
        self.newest = (depth, self.planes.len());
        if self.planes.push(depth).is_err() {
            self.settle(depths, rows);
        }
    }

    #[inline(always)]
    pub fn is_listed(&self, row: usize) -> bool {
        self.is_listed[row % STRIP_ROWS]
    }

    /// Gives the newest face the gaps in its spans from `row` on, and adds them to `runs`.
    ///
    /// It stops at a row that is no list, at a piece that may not hide the face, or when `runs` is full, and returns
    /// that row. The end of its span then says what is left.
    #[inline(never)]
    pub fn take_gaps(&self, depths: &mut [u16], spans: &mut [Span], mut row: usize, runs: &mut Runs) -> usize {
        let spans = spans.get_mut(..spans.len().min(STRIP_ROWS)).unwrap_or_default();
        while let Some(span) = spans.get_mut(row).filter(|_| self.is_listed[row]) {
            let ([start, mut end], mut right) = (span.map(usize::from), (row + 1) * self.width);
            while start < end {
                let (last, left, plane) = loop {
                    let Some(last) = depths.get_mut(right.wrapping_sub(1)) else { return stop(span, end, row) };
                    match follow(*last, right) {
                        (left, plane) if left < end => break (last, left, plane),
                        (left, _) => right = left,
                    }
                };
                keep_apart();
                let first = left.max(start);
                if plane == GAP {
                    if runs.is_full() {
                        return stop(span, end, row);
                    }
                    *last = link(right - end, GAP);
                    _ = runs.push(Run { span: [first as u16, end as u16], row: row as i32 });
                    keep_apart();
                    if let Some(last) = depths.get_mut(end - 1) {
                        *last = link(end - first, self.newest.1);
                    }
                    keep_apart();
                    if left < first
                        && let Some(last) = depths.get_mut(first - 1)
                    {
                        *last = link(first - left, GAP);
                    }
                } else if !self.is_hidden(plane, row as i32, first as i32, end as i32 - 1) {
                    return stop(span, end, row);
                }
                (end, right) = (left, left);
                keep_apart();
            }
            row += 1;
        }
        row
    }

    /// Whether the newest face is no nearer than a plane at two indices, and so at all between.
    #[inline(always)]
    fn is_hidden(&self, plane: usize, row: i32, first: i32, last: i32) -> bool {
        let (new, Some(old)) = (&self.newest.0, self.planes.get(plane)) else { return false };
        let (old_first, new_first) = (old.at(first, row), new.at(first, row));
        if new_first as u32 > old_first as u32 {
            return false;
        }
        let at_last = |start: i32, plane: &Plane| start.wrapping_add(plane.across.wrapping_mul(last - first)) as u32;
        at_last(new_first, new) <= at_last(old_first, old)
    }
}

#[inline(always)]
fn stop(span: &mut Span, end: usize, row: usize) -> usize {
    core::hint::cold_path();
    span[1] = end as u16;
    row
}

#[inline(never)]
fn write_out(depths: &mut [u16], mut depth: i32, step: i32) {
    let mut write = |stored: &mut u16| (*stored, depth) = ((depth >> 16) as u16, depth.wrapping_add(step));
    let (blocks, rest) = depths.as_chunks_mut::<8>();
    blocks.iter_mut().for_each(|block| block.iter_mut().for_each(&mut write));
    rest.iter_mut().for_each(write);
}
