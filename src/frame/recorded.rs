//! Recording as many rows as fit, and drawing any band of them.

use core::ops::Range;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::primitives::Rectangle;

use super::Scene;
use super::arena::{self, LEAST_WORDS};
use super::extents::cells_of;
use super::pace::Pace;
use super::scene::Sink;
use crate::canvas::Canvas;
use crate::color::PixelFormat;
use crate::raster::deferred::{self, Deferred};
use crate::raster::{Bounds, fill};
use crate::screen::Screen;
use crate::{Error, Stats};

/// Some rows of a frame, recorded so that any band of them can be drawn, in any order and by several cores at once.
///
/// This is the piece under [`Renderer`](crate::Renderer), for a loop of your own with DMA or a second core. A scene
/// that does not fit is recorded a few rows at a time, and at worst is drawn as it comes into rows of pixels that are
/// kept in the same memory. That is slower, and gives the same bytes.
///
/// ```
/// use embedded_graphics::{pixelcolor::Rgb565, prelude::*};
/// use microraster::{Bands, Frame, Memory};
///
/// let (mut memory, mut pixels, mut depths) = (Memory::<4096>::new(), [0; 64 * 8], [0; 64 * 8]);
/// let mut frame = Frame::<Rgb565>::new(Size::new(64, 48), &mut memory)?;
/// let mut row = 0;
/// while row < 48 {
///     row = frame.record(row, |scene| scene.background(Rgb565::BLUE)).end;
///     let mut bands = Bands::whole(&frame);
///     while let Some(area) = bands.next_band(pixels.len()) {
///         let band = frame.draw(area, &mut pixels, &mut depths)?;
///         assert_eq!(band.words()[0], 0x001f); // Send the words to `area` of the panel here.
///     }
/// }
/// # Ok::<(), microraster::Error>(())
/// ```
#[derive(Debug)]
pub struct Frame<'a, F: PixelFormat = Rgb565> {
    pub(super) scene: Scene<'a, F>,
    rows: Range<u32>,
}

impl<'a, F: PixelFormat> Frame<'a, F> {
    /// The least memory for a screen, in bytes: 1 KB, and one row of colours and depths.
    pub const fn least_memory(screen: &Screen) -> usize {
        (LEAST_WORDS + screen.row_words::<F>()) * 4
    }

    /// A frame that records into `memory`. One pass takes 16 to 20 bytes for each triangle that shows.
    ///
    /// # Errors
    /// If the screen is too large, or `memory` is below [`least_memory`](Self::least_memory).
    #[inline]
    pub fn new(screen: impl Into<Screen>, memory: &'a mut [u32]) -> Result<Self, Error> {
        let screen = screen.into().checked()?;
        if size_of_val(memory) < Self::least_memory(&screen) {
            return Err(Error::MemoryTooSmall);
        }
        Ok(Self { scene: Scene::new(screen, memory), rows: 0..0 })
    }

    /// The memory that it records into, for a frame of another screen or size.
    pub fn into_memory(self) -> &'a mut [u32] {
        self.scene.arena.words
    }

    /// Records rows of the panel from `first_row` on, in place of the last, and returns which.
    ///
    /// That is at least one row, unless `first_row` is past the bottom. Call it until the whole height is done.
    #[inline]
    pub fn record(&mut self, first_row: u32, describe: impl Fn(&mut Scene<'a, F>)) -> Range<u32> {
        let height = self.screen().panel_size().height;
        self.record_rows(first_row..height, describe)
    }

    /// Like [`record`](Self::record), but takes no row past the end of `rows`.
    #[inline]
    pub fn record_rows(&mut self, rows: Range<u32>, describe: impl Fn(&mut Scene<'a, F>)) -> Range<u32> {
        self.record_first_of(rows, &describe)
    }

    /// Adopts a pace, and returns the first of `rows` that should fit, so that another core can start on the rest.
    pub fn plan(&mut self, pace: &Pace, rows: Range<u32>) -> Range<u32> {
        self.scene.pace = pace.on(self.screen());
        self.first_pass(&self.on_panel(rows)).0
    }

    /// What it has learnt of the scene.
    pub fn pace(&self) -> &Pace {
        &self.scene.pace
    }

    fn on_panel(&self, rows: Range<u32>) -> Range<u32> {
        let end = rows.end.min(self.screen().panel_size().height);
        rows.start.min(end)..end
    }

    /// The first of `rows` to take at once, and whether as pixels.
    #[inline(never)]
    fn first_pass(&self, rows: &Range<u32>) -> (Range<u32>, bool) {
        let (words, row_words) = (self.scene.arena.words.len(), self.screen().row_words::<F>());
        let pixel_rows = ((words - (words / 6).max(LEAST_WORDS)) / row_words.max(1)).max(1) as u32;
        let [end, farthest] = self.scene.pace.first_pass(rows, self.scene.arena.capacity());
        let pixels_end = (rows.start + pixel_rows).min(rows.end);
        if farthest < pixels_end { (rows.start..pixels_end, true) } else { (rows.start..end, false) }
    }

    #[inline(never)]
    fn record_first_of(&mut self, rows: Range<u32>, describe: &dyn Fn(&mut Scene<'a, F>)) -> Range<u32> {
        let wanted_rows = self.on_panel(rows);
        loop {
            let (rows, as_pixels) = self.first_pass(&wanted_rows);
            let scene = &mut self.scene;
            let right = scene.screen.panel_size().width as i32;
            let area = Bounds { left: 0, top: rows.start as i32, right, bottom: rows.end as i32 };
            let (sink, pixel_rows) = if as_pixels { (Sink::OwnPixels, rows.len()) } else { (Sink::Keep, 0) };
            scene.begin(&area, sink, pixel_rows * scene.screen.row_words::<F>());
            if as_pixels {
                scene.pace.forget(&rows);
            }
            describe(scene);
            scene.end_run();
            if scene.overflowed {
                scene.pace.overflowed(&rows, scene.arena.capacity());
                continue;
            }
            scene.stats.memory_bytes = 4 * if as_pixels {
                scene.spill();
                scene.arena.words.len()
            } else {
                scene.pace.forget(&rows);
                scene.count_words();
                scene.pace.hold_peaks(&rows);
                scene.arena.used
            };
            self.rows = rows;
            return self.rows();
        }
    }

    /// Whether the rows were drawn as they came, and are kept as pixels.
    pub(super) fn is_pixels(&self) -> bool {
        matches!(self.scene.sink, Sink::OwnPixels)
    }

    /// The rows that are recorded.
    pub fn rows(&self) -> Range<u32> {
        self.rows.clone()
    }

    /// The screen that it is for.
    pub fn screen(&self) -> &Screen {
        &self.scene.screen
    }

    /// What the last recording took.
    pub fn stats(&self) -> Stats {
        Stats { passes: 1, ..self.scene.stats }
    }

    /// The word of the pixels in which nothing is drawn.
    pub fn background(&self) -> F::Word {
        self.scene.background
    }

    /// Whether [`draw`](Self::draw) uses its depths. If not, they may be empty.
    pub fn needs_depths(&self) -> bool {
        self.scene.screen.has_depth() && self.scene.overlap.is_possible() && !self.is_pixels()
    }

    /// Draws `area` of the panel into the start of `pixels`, row by row, and returns that as a canvas.
    ///
    /// Bands that do not come from [`Bands`](crate::Bands) should span the screen: a texture is corrected for
    /// perspective from the start of each span, so cutting a span can move a texel by a fraction of a pixel.
    ///
    /// # Errors
    /// If `area` is not within the recorded rows, or is more than [`Screen::band_pixels`] for these buffers.
    #[inline(never)]
    pub fn draw<'c>(
        &self,
        area: Rectangle,
        pixels: &'c mut [F::Word],
        depths: &mut [u16],
    ) -> Result<Canvas<'c, F>, Error> {
        let (scene, sampling) = (&self.scene, self.scene.screen.sampling);
        let mut canvas = Canvas::sampled(Bounds::of(&area), pixels, sampling)?;
        let samples = canvas.bounds;
        if samples.pixel_count() == 0 {
            return Ok(canvas);
        }
        if scene.window.overlap(&samples) != Some(samples) {
            return Err(Error::NotRecorded);
        }
        let has_depths = scene.screen.has_depth() && (self.needs_depths() || !depths.is_empty());
        let depths =
            depths.get_mut(..if has_depths { samples.pixel_count() } else { 0 }).ok_or(Error::BufferTooSmall)?;
        if self.is_pixels() {
            let drawn: &[F::Word] = bytemuck::cast_slice(&scene.arena.words[scene.arena.limit..]);
            for (row, from) in canvas.pixels.chunks_exact_mut(samples.width()).zip(scene.window.rows_of(&samples)) {
                row.copy_from_slice(&drawn[from]);
            }
        } else {
            fill(canvas.pixels, scene.background);
            let mut band = canvas.reborrow();
            let settle = scene.arena.settle.filter(|_| self.needs_depths() && samples.width() <= deferred::WIDEST);
            if self.needs_depths() {
                if settle.is_none() {
                    self.clear_depths(&samples, depths);
                }
                band.depths = depths;
            }
            arena::execute(
                &scene.arena.words[..scene.arena.used],
                &scene.arena.bindings,
                scene.arena.bias,
                settle.map(Deferred::new).as_mut(),
                &scene.screen,
                &mut band,
            );
        }
        Ok(canvas.resolve())
    }

    /// Clears the depths in which anything is drawn.
    fn clear_depths(&self, samples: &Bounds, depths: &mut [u16]) {
        let (extents, sampling) = (&self.scene.extents, self.scene.screen.sampling);
        let rows = samples.top as u32 >> sampling..samples.bottom as u32 >> sampling;
        for cell in cells_of(&rows, extents.cell_log2) {
            let (extent, top) = (extents.cells[cell], (cell << extents.cell_log2) as i32);
            let cell = Bounds {
                left: extent.left.into(),
                top,
                right: extent.right.into(),
                bottom: top + (1 << extents.cell_log2),
            };
            let Some(part) = samples.overlap(&cell.scaled(sampling)) else { continue };
            // Starting a fill costs as much as 100 pixels, so unless the gaps are wider, one fill takes them too.
            let mut rows = samples.rows_of(&part);
            if samples.width() - part.width() > 100 {
                rows.for_each(|row| fill(&mut depths[row], 0));
            } else if let Some(first) = rows.next() {
                fill(&mut depths[first.start..first.end + (part.height() - 1) * samples.width()], 0);
            }
        }
    }
}
