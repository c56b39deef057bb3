//! Cutting what is to be sent into rectangles.

use core::ops::Range;

use embedded_graphics::primitives::Rectangle;

use super::Frame;
use super::extents::{CELLS, Extent, Extents};
use crate::color::PixelFormat;
use crate::raster::Bounds;

/// Starting a band with few triangles costs about as much as sending this many pixels.
const BAND_COST: usize = 160;
/// Fewer pixels of background than this are quicker to clear than to send apart.
const LEAST_MARGINS: usize = 1024;
/// Looking further ahead than a band is likely to go would be wasted.
const MOST_CELLS_AT_ONCE: usize = 8;

/// The rectangles of a recorded frame that are still to be drawn and sent, from the top down.
#[derive(Clone, Debug)]
pub struct Bands {
    rows: Range<u32>,
    /// A band is ended rather than take in this many pixels that need not be sent.
    most_waste: usize,
    extents: Extents,
}

/// Some rows to send, cut into three rectangles side by side. Any of them may have no width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Band {
    /// The part to [draw](Frame::draw).
    pub drawn: Rectangle,
    /// The parts left and right of it, which are all [background](Frame::background) and need no buffer.
    pub margins: [Rectangle; 2],
}

/// The rows of a band, its columns, and those of them in which something is drawn.
struct Cut {
    rows: Range<u32>,
    sent: Extent,
    drawn: Extent,
}

impl Cut {
    fn rectangle(&self, left: u16, right: u16) -> Rectangle {
        Bounds { left: left.into(), top: self.rows.start as i32, right: right.into(), bottom: self.rows.end as i32 }
            .rectangle()
    }
}

impl Bands {
    /// Every pixel of the frame's rows that can be seen.
    pub fn whole<F: PixelFormat>(frame: &Frame<'_, F>) -> Self {
        let mut extents = Extents::new(frame.screen());
        extents.fill();
        Self::new(extents, frame)
    }

    #[inline(never)]
    pub(super) fn new<F: PixelFormat>(mut extents: Extents, frame: &Frame<'_, F>) -> Self {
        let screen = frame.screen();
        if screen.visible.is_some() {
            for (index, cell) in (0..).zip(&mut extents.cells) {
                let (top, bottom) = (index << extents.cell_log2, (index + 1) << extents.cell_log2);
                let [left, right] =
                    screen.visible_columns((screen.panel_size().height as i32 / 2).clamp(top, bottom - 1));
                *cell = cell.within(Extent { left: left as u16, right: right as u16 });
            }
        }
        // Each triangle that a band's edge cuts is set up twice.
        Self { rows: frame.rows(), most_waste: BAND_COST + frame.scene.arena.used / 4, extents }
    }

    /// The next band, of at most `max_pixels` but at least one row.
    pub fn next_band(&mut self, max_pixels: usize) -> Option<Rectangle> {
        self.cut(None, max_pixels).map(|cut| cut.rectangle(cut.sent.left, cut.sent.right))
    }

    /// The next band of `frame`, for a panel that can be sent one colour with no buffer. Only the part to draw is held
    /// to `max_pixels`.
    pub fn next_with_margins<F: PixelFormat>(&mut self, frame: &Frame<'_, F>, max_pixels: usize) -> Option<Band> {
        let cut = self.cut(Some(&frame.scene.extents), max_pixels)?;
        let (sent, rows) = (cut.sent, cut.rows.len());
        let Extent { left, right } = match cut.drawn.width() {
            0 => Extent { left: sent.right, ..sent },
            width if (sent.width() - width) * rows < LEAST_MARGINS && sent.width() * rows <= max_pixels => sent,
            _ => cut.drawn,
        };
        let margins = [cut.rectangle(sent.left, left), cut.rectangle(right, sent.right)];
        Some(Band { drawn: cut.rectangle(left, right), margins })
    }

    /// Takes the next rows. Without `drawn`, all that is sent counts as drawn.
    #[inline(never)]
    fn cut(&mut self, drawn: Option<&Extents>, max_pixels: usize) -> Option<Cut> {
        let (cell_log2, cells) = (self.extents.cell_log2, &self.extents.cells);
        let drawn_cells = drawn.map_or(cells, |drawn| &drawn.cells);
        let (mut top, mut sent, mut drawn, mut needed) = (self.rows.start, Extent::NONE, Extent::NONE, 0);
        while !self.rows.is_empty() {
            let (row, first) = (self.rows.start, (self.rows.start >> cell_log2) as usize % CELLS);
            let (cell, drawn_cell) = (cells[first], drawn_cells[first]);
            // Cells that are empty or full come in runs, which are taken together.
            let limit = (first + MOST_CELLS_AT_ONCE).min(CELLS);
            let unlike = (first + 1..limit).find(|&next| drawn_cells[next] != drawn_cell || cells[next] != cell);
            let end = ((unlike.unwrap_or(limit) as u32) << cell_log2).min(self.rows.end);
            let (drawn_cell, is_first) = (drawn_cell.within(cell), row == top);
            if cell.width() == 0 && is_first {
                (top, self.rows.start) = (end, end);
                continue;
            }
            let (wider_sent, wider_drawn) = (sent.joined(cell), drawn.joined(drawn_cell));
            let fitting_end = if wider_drawn.width() * (end - top) as usize <= max_pixels {
                end
            } else {
                top + (max_pixels / wider_drawn.width().max(1)).max(1) as u32
            };
            needed += cell.width() * fitting_end.saturating_sub(row) as usize;
            let is_another_kind = cell.width() == 0 || (drawn_cell == Extent::NONE) != (drawn == Extent::NONE);
            let is_wasteful = wider_sent.width() * (fitting_end - top) as usize > needed + self.most_waste;
            if !is_first && (is_another_kind || is_wasteful || fitting_end <= row) {
                break;
            }
            (sent, drawn, self.rows.start) = (wider_sent, wider_drawn, fitting_end);
            if fitting_end < end {
                break;
            }
        }
        (top < self.rows.start).then_some(Cut { rows: top..self.rows.start, sent, drawn })
    }
}
