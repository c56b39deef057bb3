//! Scattered pixels, such as a glyph's, in small squares of one colour.

use embedded_graphics::Pixel;
use embedded_graphics::geometry::Point;

use super::plotter::Plotter;
use crate::color::PixelFormat;
use crate::frame::arena::{Binding, HEADER_WORDS};
use crate::frame::{Job, Scene};
use crate::raster::{Bounds, MAX_SIDE, Strip, keep_apart};
use crate::screen::{Rotation, Screen};

/// The side of a cell.
const CELL: i32 = 16;
const CELL_PIXELS: usize = 32;
const MOST_RUN_ROWS: usize = 24;

/// Pixels of one colour within a square of the picture, while they are gathered.
///
/// It is recorded as a word with its place, last row and count, and then a byte for each pixel: the row and the column.
#[repr(C)]
struct Cell {
    left: i32,
    top: i32,
    color: u32,
    count: usize,
    pixels: [u32; CELL_PIXELS / 4],
}

/// The newest command, while cells of one colour in nearly the same rows can join it, as a line's letters do.
///
/// Its header and extents are left until it ends. That is by a pointer, which is linked only where cells are drawn.
pub(in crate::frame) struct Run<F: PixelFormat> {
    pub end: fn(&mut Scene<'_, F>),
    color: u32,
    /// Its cells, and the part that is being recorded, both in the picture.
    area: Bounds,
    window: Bounds,
}

impl<F: PixelFormat> Scene<'_, F> {
    #[inline(always)]
    pub(super) fn push_pixels(&mut self, pixels: impl Iterator<Item = Pixel<F::Color>>) {
        // No pixel has this colour, so the first starts a cell.
        let mut cell = Cell { left: 0, top: 0, color: u32::MAX, count: 0, pixels: [0; _] };
        // Drawables' iterators are much quicker when they drive the loop.
        pixels.for_each(|Pixel(Point { x, y }, color)| {
            let (column, row, color) = (x.wrapping_sub(cell.left), y.wrapping_sub(cell.top), F::store(color).into());
            if ((column | row) as u32) < CELL as u32 {
                keep_apart();
                if color == cell.color
                    && let Some(pixel) = bytemuck::cast_slice_mut::<_, u8>(&mut cell.pixels).get_mut(cell.count)
                {
                    (*pixel, cell.count) = ((row * CELL + column) as u8, cell.count + 1);
                    return;
                }
            }
            core::hint::cold_path();
            self.next_cell(&mut cell, x, y, color);
        });
        if cell.count != 0 {
            self.push_cell(&cell);
        }
    }

    /// Records a cell, if it has pixels and may show.
    #[inline(never)]
    fn push_cell(&mut self, cell: &Cell) -> Option<()> {
        let (left, top, pixels) = (cell.left, cell.top, cell.pixels.get(..=cell.count.checked_sub(1)? / 4)?);
        // All the pixels' bits together are at least the greatest row.
        let bits = cell.pixels.iter().fold(0, |bits, four| bits | four);
        let last = (bits | bits >> 8 | bits >> 16 | bits >> 24) as u8;
        let area = Bounds { left, top, right: left + CELL, bottom: top + i32::from(last) / CELL + 1 };
        if self.join_run(&area, cell.color, 1 + pixels.len()).is_none() {
            self.start_run(&area, cell.color, 1 + pixels.len())?;
        }
        let (head, body) = self.arena.words.get_mut(self.arena.used..)?.split_first_mut()?;
        *head = ((left + CELL) << 21 | (top + CELL) << 10 | (i32::from(last) / CELL) << 6) as u32 | cell.count as u32;
        for (word, &four) in body.iter_mut().zip(pixels) {
            keep_apart();
            *word = four;
        }
        self.arena.used += 1 + pixels.len();
        Some(())
    }

    #[inline(always)]
    fn join_run(&mut self, area: &Bounds, color: u32, words: usize) -> Option<()> {
        let run = self.run.as_mut().filter(|run| run.color == color && self.arena.room() >= words)?;
        let (window, mut joined) = (&run.window, run.area);
        if area.left >= window.right || area.right <= window.left {
            return None;
        }
        keep_apart();
        if area.top >= window.bottom || area.bottom <= window.top {
            return None;
        }
        joined.take_in(area);
        let panel_rows = if is_turned(&self.screen) { joined.width() } else { joined.height() };
        (panel_rows <= MOST_RUN_ROWS).then(|| run.area = joined)
    }

    /// Starts a run with room for `words`, unless its first cell is not in the part that is being recorded.
    #[inline(never)]
    fn start_run(&mut self, area: &Bounds, color: u32, words: usize) -> Option<()> {
        let window = self.picture_window();
        window.overlap(area)?;
        let binding = self.reserve(HEADER_WORDS + 1 + words, Binding { draw: draw_cells::<F>, texture: None })?;
        self.arena.push(binding, false, [0; 2], 1)[0] = color;
        self.run = Some(Run { end: end_run::<F>, color, area: *area, window });
        Some(())
    }

    /// Records a cell, and starts it again with one pixel, unless that is off every screen.
    #[inline(never)]
    fn next_cell(&mut self, cell: &mut Cell, x: i32, y: i32, color: u32) {
        if x as u32 >= MAX_SIDE || y as u32 >= MAX_SIDE {
            return;
        }
        if cell.count != 0 {
            self.push_cell(cell);
            // Stale bytes would look like a change.
            cell.pixels = [0; _];
        }
        // Shapes are drawn from the top, but their first pixel need not be the leftmost.
        (cell.left, cell.top, cell.color, cell.count, cell.pixels[0]) = (x - 7, y, color, 1, 7u32.to_le());
    }
}

fn end_run<F: PixelFormat>(scene: &mut Scene<'_, F>) {
    if let Some(area) = scene.run.take().and_then(|run| run.area.overlap(&run.window)) {
        let samples = scene.mark(&area);
        scene.arena.end_newest([samples.top, samples.bottom]);
    }
}

/// Whether the picture's columns are the panel's rows.
#[inline(always)]
fn is_turned(screen: &Screen) -> bool {
    matches!(screen.rotation, Rotation::Deg90 | Rotation::Deg270)
}

fn draw_cells<F: PixelFormat>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    let (Some((&color, mut cells)), mut plotter) = (job.body.split_first(), Plotter::new(job, strip)) else { return };
    let (color, window) = (F::word(color), plotter.window);
    let is_upright = plotter.is_plain && job.screen.rotation == Rotation::Deg0;
    while let Some((&head, rest)) = cells.split_first() {
        let (top, count) = ((head >> 10 & 0x7ff) as i32 - CELL, head as usize & 63);
        let Some((words, rest)) = rest.split_at_checked((count + 3) >> 2) else { return };
        cells = rest;
        if top >= window.bottom || top + ((head >> 6 & 15) as i32) < window.top {
            continue;
        }
        let (left, pixels) = ((head >> 21) as i32 - CELL, &bytemuck::cast_slice(words)[..count]);
        if is_upright && left >= window.left && left + CELL <= window.right {
            let corner = plotter.origin + left + top * plotter.steps[1];
            scatter(plotter.pixels, pixels, &[corner, 1, plotter.steps[1]], color);
        } else {
            draw_cell(&mut plotter, pixels, &Point::new(left, top), is_turned(job.screen), color);
        }
    }
}

#[inline(never)]
fn draw_cell<W: Copy>(plotter: &mut Plotter<'_, W>, pixels: &[u8], &Point { x, y }: &Point, is_turned: bool, color: W) {
    let (Bounds { left, top, right, bottom }, [across, down]) = (plotter.window, plotter.steps);
    let is_within = if is_turned { y >= top && y + CELL <= bottom } else { x >= left && x + CELL <= right };
    if is_within && plotter.is_plain {
        return scatter(plotter.pixels, pixels, &[plotter.origin + x * across + y * down, across, down], color);
    }
    for &pixel in pixels {
        let (x, y) = (x + i32::from(pixel) % CELL, y + i32::from(pixel) / CELL);
        plotter.row(y, x, x + 1, |_| Some(color));
    }
}

/// Sets the pixels of a cell that is within the strip's columns, so that those in other rows are past its ends.
#[inline(always)]
fn scatter<W: Copy>(strip: &mut [W], pixels: &[u8], &[corner, across, down]: &[i32; 3], color: W) {
    // A pixel's byte is its column plus `CELL` for each row.
    let down = down - across * CELL;
    if across == 1 {
        set_each(strip, pixels, color, move |pixel| corner + pixel + pixel / CELL * down);
    } else {
        set_each(strip, pixels, color, move |pixel| corner + pixel * across + pixel / CELL * down);
    }
}

#[inline(never)]
fn set_each<W: Copy>(strip: &mut [W], pixels: &[u8], color: W, index: impl Fn(i32) -> i32) {
    let mut set = |&pixel: &u8| _ = strip.get_mut(index(pixel.into()) as usize).map(|word| *word = color);
    let (fours, rest) = pixels.as_chunks::<4>();
    fours.iter().for_each(|four| four.iter().for_each(&mut set));
    rest.iter().for_each(set);
}
