//! The scene as an embedded-graphics `DrawTarget`.
//!
//! Drawables do all their work even for pixels off the target, so they run once and what they draw is recorded:
//! rectangles, cells of scattered pixels such as a glyph's, and blocks of an image.

use core::convert::Infallible;

use bytemuck::{Pod, Zeroable};
use embedded_graphics::Pixel;
use embedded_graphics::draw_target::DrawTarget;
use embedded_graphics::geometry::{OriginDimensions, Point, Size};
use embedded_graphics::primitives::Rectangle;

use super::arena::{Binding, HEADER_WORDS};
use super::{Job, Scene};
use crate::canvas::visible_colors;
use crate::color::PixelFormat;
use crate::raster::{Bounds, MAX_SIDE, Strip, fill, keep_apart};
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
pub(super) struct Run<F: PixelFormat> {
    pub end: fn(&mut Scene<'_, F>),
    color: u32,
    /// Its cells, and the part that is being recorded, both in the picture.
    area: Bounds,
    window: Bounds,
}

/// The first `count` pixels of an area of the picture. Its words follow, or two words and a bit for each pixel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
struct Block {
    left: u16,
    top: u16,
    width: u16,
    count: u8,
    two_colors: u8,
}

const BLOCK_WORDS: usize = size_of::<Block>() / 4;
const BLOCK_PIXELS: usize = 224;

impl<F: PixelFormat> Scene<'_, F> {
    /// The part of the picture that is being recorded.
    fn picture_window(&self) -> Bounds {
        self.screen.to_picture(&self.window.halved(self.screen.sampling))
    }

    /// Notes that a part of the picture is drawn in, and returns its samples.
    fn mark(&mut self, area: &Bounds) -> Bounds {
        let samples = self.screen.to_panel(area).scaled(self.screen.sampling);
        self.extents.mark(&samples);
        samples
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

    /// Records and forgets `pixels`, which start at `first` and run in rows of `width`.
    #[inline(never)]
    fn push_block(&mut self, first: Point, width: usize, pixels: &[F::Word]) -> Option<()> {
        let (&main, count) = (pixels.first()?, pixels.len());
        let other = pixels.iter().copied().find(|&word| word != main).unwrap_or(main);
        let two_colors = pixels.iter().all(|&word| word == main || word == other);
        let (right, bottom) = (first.x + width.min(count) as i32, first.y + count.div_ceil(width.max(1)) as i32);
        let samples = self.mark(&Bounds { left: first.x, top: first.y, right, bottom });
        let words = if two_colors { 2 + count.div_ceil(32) } else { size_of_val(pixels).div_ceil(4) };
        let (head, body) =
            self.push(draw_block::<F>, &samples, BLOCK_WORDS + words)?.split_first_chunk_mut::<BLOCK_WORDS>()?;
        *head = bytemuck::cast(Block {
            left: first.x as u16,
            top: first.y as u16,
            width: width as u16,
            count: count as u8,
            two_colors: two_colors.into(),
        });
        if two_colors {
            (body[0], body[1]) = (main.into(), other.into());
            for (bits, pixels) in body[2..].iter_mut().zip(pixels.chunks(32)) {
                *bits = pixels.iter().rfold(0, |bits, &word| bits << 1 | u32::from(word != main));
            }
        } else {
            *body.last_mut()? = 0;
            bytemuck::cast_slice_mut(body)[..count].copy_from_slice(pixels);
        }
        Some(())
    }
}

impl<F: PixelFormat> OriginDimensions for Scene<'_, F> {
    fn size(&self) -> Size {
        self.screen.size()
    }
}

impl<F: PixelFormat> DrawTarget for Scene<'_, F> {
    type Color = F::Color;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<F::Color>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        if self.overflowed {
            return Ok(());
        }
        // No pixel has this colour, so the first starts a cell.
        let mut cell = Cell { left: 0, top: 0, color: u32::MAX, count: 0, pixels: [0; _] };
        // Drawables' iterators are much quicker when they drive the loop.
        pixels.into_iter().for_each(|Pixel(Point { x, y }, color)| {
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
        Ok(())
    }

    fn fill_contiguous<I: IntoIterator<Item = F::Color>>(
        &mut self,
        area: &Rectangle,
        colors: I,
    ) -> Result<(), Infallible> {
        let Some(part) = self.picture_window().overlap(&Bounds::of(area)).filter(|_| !self.overflowed) else {
            return Ok(());
        };
        let (mut pixels, width) = (heapless::Vec::<F::Word, BLOCK_PIXELS>::new(), part.width());
        let mut first = Point::new(part.left, part.top);
        visible_colors(area, &part, colors.into_iter(), |y, colors| {
            let mut count = 0;
            for color in colors {
                if pixels.is_full() {
                    self.push_block(first, width, &pixels);
                    pixels.clear();
                    first = Point::new(part.left + count as i32, y);
                }
                (_, count) = (pixels.push(F::store(color)), count + 1);
            }
            // A block is whole rows, or a part of one.
            if first.x != part.left || pixels.len() + width > BLOCK_PIXELS {
                self.push_block(first, width, &pixels);
                pixels.clear();
                first = Point::new(part.left, y + 1);
            }
            count == width && !self.overflowed
        });
        self.push_block(first, width, &pixels);
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: F::Color) -> Result<(), Infallible> {
        if let Some(part) = self.picture_window().overlap(&Bounds::of(area)) {
            let samples = self.mark(&part);
            if let Some([sides, rows, word]) = self.push(draw_rectangle::<F>, &samples, 3) {
                (*sides, *rows) =
                    ((samples.left << 16 | samples.right) as u32, (samples.top << 16 | samples.bottom) as u32);
                *word = F::store(color).into();
            }
        }
        Ok(())
    }

    fn clear(&mut self, color: F::Color) -> Result<(), Infallible> {
        self.background(color);
        Ok(())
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

fn draw_rectangle<F: PixelFormat>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    let &[sides, rows, word] = job.body else { return };
    let samples = Bounds {
        left: sides as i32 >> 16,
        right: sides as i32 & 0xffff,
        top: rows as i32 >> 16,
        bottom: rows as i32 & 0xffff,
    };
    if let Some(part) = strip.bounds().overlap(&samples) {
        strip.bounds().rows_of(&part).for_each(|row| fill(&mut strip.pixels[row], F::word(word)));
    }
}

/// Sets pixels of the picture in a strip, however the screen is turned and sampled.
struct Pen<'p, W> {
    pixels: &'p mut [W],
    /// The strip's part of the picture.
    window: Bounds,
    /// Whether that is all of the strip, with a sample for each pixel.
    is_plain: bool,
    /// The index of the picture's origin, and the change for a step right and down.
    origin: i32,
    steps: [i32; 2],
    /// The strip's width, if a pixel is 2x2 samples.
    second_row: Option<usize>,
}

impl<'p, W: Copy> Pen<'p, W> {
    #[inline(never)]
    fn new(job: &Job<'_>, strip: &'p mut Strip<'_, W>) -> Self {
        let (screen, bounds) = (job.screen, strip.bounds());
        let (stride, origin) =
            (bounds.width() as i32, screen.to_panel(&Bounds::sized(Size::new(1, 1))).scaled(screen.sampling));
        let whole = screen.to_picture(&bounds.halved(screen.sampling));
        let window = whole.overlap(&Bounds::sized(screen.size())).unwrap_or_default();
        Self {
            pixels: strip.pixels,
            window,
            is_plain: window == whole && screen.sampling == 0,
            origin: (origin.top - bounds.top) * stride + origin.left - bounds.left,
            steps: screen.rotation.axes().map(|[x, y]| (y * stride + x) << screen.sampling),
            second_row: (screen.sampling != 0).then_some(bounds.width()),
        }
    }

    /// Calls `color` for each pixel of a row from `left` up to `right` that is in the strip, and sets those it names.
    #[inline(always)]
    fn row(&mut self, y: i32, left: i32, right: i32, color: impl Fn(usize) -> Option<W>) {
        if y < self.window.top || y >= self.window.bottom {
            return;
        }
        let first = left.max(self.window.left);
        let mut index = self.origin + y * self.steps[1] + first * self.steps[0];
        for x in first..right.min(self.window.right) {
            if let Some(color) = color((x - left) as usize) {
                self.pixels[index as usize] = color;
                if let Some(stride) = self.second_row {
                    [1, stride, stride + 1].iter().for_each(|offset| self.pixels[index as usize + offset] = color);
                }
            }
            index += self.steps[0];
        }
    }
}

fn draw_cells<F: PixelFormat>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    let (Some((&color, mut cells)), mut pen) = (job.body.split_first(), Pen::new(job, strip)) else { return };
    let (color, window) = (F::word(color), pen.window);
    let is_upright = pen.is_plain && job.screen.rotation == Rotation::Deg0;
    while let Some((&head, rest)) = cells.split_first() {
        let (top, count) = ((head >> 10 & 0x7ff) as i32 - CELL, head as usize & 63);
        let Some((words, rest)) = rest.split_at_checked((count + 3) >> 2) else { return };
        cells = rest;
        if top >= window.bottom || top + ((head >> 6 & 15) as i32) < window.top {
            continue;
        }
        let (left, pixels) = ((head >> 21) as i32 - CELL, &bytemuck::cast_slice(words)[..count]);
        if is_upright && left >= window.left && left + CELL <= window.right {
            let corner = pen.origin + left + top * pen.steps[1];
            scatter(pen.pixels, pixels, &[corner, 1, pen.steps[1]], color);
        } else {
            draw_cell(&mut pen, pixels, &Point::new(left, top), is_turned(job.screen), color);
        }
    }
}

#[inline(never)]
fn draw_cell<W: Copy>(pen: &mut Pen<'_, W>, pixels: &[u8], &Point { x, y }: &Point, is_turned: bool, color: W) {
    let (Bounds { left, top, right, bottom }, [across, down]) = (pen.window, pen.steps);
    let is_within = if is_turned { y >= top && y + CELL <= bottom } else { x >= left && x + CELL <= right };
    if is_within && pen.is_plain {
        return scatter(pen.pixels, pixels, &[pen.origin + x * across + y * down, across, down], color);
    }
    for &pixel in pixels {
        let (x, y) = (x + i32::from(pixel) % CELL, y + i32::from(pixel) / CELL);
        pen.row(y, x, x + 1, |_| Some(color));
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

fn draw_block<F: PixelFormat>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    let (Some((head, body)), mut pen) = (job.body.split_first_chunk::<BLOCK_WORDS>(), Pen::new(job, strip)) else {
        return;
    };
    let block: &Block = bytemuck::cast_ref(head);
    let (left, width, count) = (i32::from(block.left), usize::from(block.width).max(1), usize::from(block.count));
    for (y, first) in (i32::from(block.top)..).zip((0..count).step_by(width)) {
        let right = left + width.min(count - first) as i32;
        if block.two_colors != 0 {
            let bit = |index: usize| (body[2 + index / 32] >> (index % 32)) as usize & 1;
            pen.row(y, left, right, |column| Some(F::word(body[bit(first + column)])));
        } else {
            let words: &[F::Word] = &bytemuck::cast_slice(body)[first..];
            pen.row(y, left, right, |column| words.get(column).copied());
        }
    }
}
