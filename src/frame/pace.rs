//! How many rows to record at once, learnt from the frames before.

use core::ops::Range;

use super::arena::Arena;
use super::extents::{CELLS, cell_log2, cells_of};
use crate::color::PixelFormat;
use crate::raster::{fill, keep_apart};
use crate::screen::Screen;

/// A peak loses one part in so many each frame.
const FADING_FRAMES: u16 = 16;

/// How much memory each few rows has lately taken, by which the next passes are planned.
///
/// A [`Frame`](crate::Frame) keeps its own. Frames that share the passes of a picture [plan](crate::Frame::plan) them
/// by one, which [learns](Self::learn) from each.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    cell_log2: u32,
    /// What to plan for: the peaks, with guesses added where a pass has overflowed since.
    words: [u16; CELLS],
    /// The most that was counted, fading.
    peaks: [u16; CELLS],
}

impl Pace {
    /// For a scene of which nothing is known.
    pub const UNKNOWN: Self = Self { cell_log2: 0, words: [0; _], peaks: [0; _] };

    /// The same, for counting the rows of this screen.
    #[inline(always)]
    pub(super) const fn on(mut self, screen: &Screen) -> Self {
        self.cell_log2 = cell_log2(screen);
        self
    }

    /// Takes what `other` knows of some rows.
    #[inline(never)]
    pub fn learn(&mut self, other: &Self, rows: &Range<u32>) {
        self.cell_log2 = other.cell_log2;
        for cell in cells_of(rows, self.cell_log2) {
            // A call of `memcpy` would link the one for unaligned memory.
            keep_apart();
            (self.words[cell], self.peaks[cell]) = (other.words[cell], other.peaks[cell]);
        }
    }

    /// The bytes that the passes of a picture are expected to take together.
    pub fn memory_bytes(&self) -> usize {
        4 * self.words_of(&(0..(CELLS as u32) << self.cell_log2))
    }

    fn cells(&mut self, rows: &Range<u32>) -> &mut [u16] {
        self.words.get_mut(cells_of(rows, self.cell_log2)).unwrap_or_default()
    }

    #[inline(never)]
    fn words_of(&self, rows: &Range<u32>) -> usize {
        self.words.get(cells_of(rows, self.cell_log2)).unwrap_or_default().iter().map(|&words| usize::from(words)).sum()
    }

    /// Where the first of the fewest, evenly filled passes over `rows` ends, and the most rows that one could take.
    #[inline(never)]
    pub(super) fn first_pass(&self, rows: &Range<u32>, room: usize) -> [u32; 2] {
        // A pass that overflows is wasted, but so is one more than needed.
        let (total, safe_room) = (self.words_of(rows), room - room / 16);
        if total <= room - room / 32 {
            return [rows.end; 2];
        }
        let (share, mut words, mut ends) = (total / total.div_ceil(safe_room), 0, [rows.start; 2]);
        for cell in cells_of(rows, self.cell_log2) {
            let (end, is_short) = (((cell as u32 + 1) << self.cell_log2).min(rows.end), words < share);
            words += usize::from(self.words[cell % CELLS]);
            if words > safe_room {
                break;
            }
            ends = [if is_short { end } else { ends[0] }, end];
        }
        ends
    }

    /// Notes that `rows` took more than `room`, though not how much more.
    pub(super) fn overflowed(&mut self, rows: &Range<u32>, room: usize) {
        self.spread(rows, (room + room / 4).saturating_sub(self.words_of(rows)).max(room / 4));
    }

    /// The cells that start in `rows`. One that the pass before began keeps what that counted.
    fn own_cells(&self, rows: &Range<u32>) -> Range<usize> {
        cells_of(&(rows.start + (1 << self.cell_log2) - 1..rows.end), self.cell_log2)
    }

    /// Prepares to count `rows` afresh.
    #[inline(never)]
    pub(super) fn forget(&mut self, rows: &Range<u32>) {
        let cells = self.own_cells(rows);
        fill(self.words.get_mut(cells).unwrap_or_default(), 0);
    }

    /// Ends the counting of `rows`. Where earlier frames took more, the next may do so again.
    #[inline(never)]
    pub(super) fn hold_peaks(&mut self, rows: &Range<u32>) {
        for cell in self.own_cells(rows) {
            let peak = self.words[cell].max(self.peaks[cell] - self.peaks[cell].div_ceil(FADING_FRAMES));
            (self.words[cell], self.peaks[cell]) = (peak, peak);
        }
    }

    /// Adds the commands that were recorded for `rows`.
    #[inline(never)]
    pub(super) fn count<F: PixelFormat>(&mut self, arena: &Arena<'_, F>, rows: &Range<u32>, screen: &Screen) {
        let mut rowless = arena.used;
        // Where the words lie only matters to a frame that needs, or may soon need, two passes.
        if rows.len() < screen.panel_size().height as usize || arena.room() < arena.limit / 16 {
            for (header, _) in arena.commands().filter(|(header, _)| header.top < header.bottom) {
                let [top, bottom] = [header.top, header.bottom].map(|row| u32::from(row) >> screen.sampling);
                self.spread(&(top..bottom.max(top + 1)), header.length.into());
                rowless -= usize::from(header.length);
            }
        }
        self.spread(rows, rowless);
    }

    #[inline(never)]
    fn spread(&mut self, rows: &Range<u32>, words: usize) {
        let cells = self.cells(rows);
        let each = (words + cells.len() / 2) / cells.len().max(1);
        cells.iter_mut().for_each(|cell| *cell = (usize::from(*cell) + each).min(u16::MAX.into()) as u16);
    }
}
