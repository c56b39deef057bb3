//! The loop that every single-core renderer runs: record some rows, and draw their bands one by one.

use embedded_graphics::primitives::Rectangle;

use super::pace::Pace;
use super::{Bands, Damage, Frame, Scene};
use crate::color::PixelFormat;
use crate::screen::Screen;
use crate::{Error, Stats};

/// Taller bands than this save almost no set-up.
const MOST_BAND_ROWS: usize = 48;

/// What a renderer keeps from frame to frame, apart from its bands of colours.
#[derive(Debug)]
pub struct Passes<'m> {
    pub screen: Screen,
    depths: &'m mut [u32],
    arena: &'m mut [u32],
    pace: Pace,
    damage: Damage,
    /// Whether the panel shows what `damage` says. It does not while a frame is under way, so nor after one fails.
    pub in_step: bool,
}

impl<'m> Passes<'m> {
    /// The words of one row of `bands` colour bands, and of the depths.
    const fn row_words<F: PixelFormat>(screen: &Screen, bands: usize) -> usize {
        screen.row_words::<F>() + (bands - 1) * screen.words_for::<F>(1)[0]
    }

    pub const fn least_memory<F: PixelFormat>(screen: &Screen, bands: usize) -> usize {
        Frame::<F>::least_memory(screen) + Self::row_words::<F>(screen, bands) * 4
    }

    /// Shares `memory` out, with `tenths` of it for the depths and `BANDS` bands of colours, which it returns.
    pub fn new<F: PixelFormat, const BANDS: usize>(
        screen: Screen,
        mut memory: &'m mut [u32],
        tenths: usize,
    ) -> Result<(Self, [&'m mut [u32]; BANDS]), Error> {
        let screen = screen.checked()?;
        let spare_bytes =
            size_of_val(memory).checked_sub(Self::least_memory::<F>(&screen, BANDS)).ok_or(Error::MemoryTooSmall)?;
        let rows = (1 + spare_bytes / 40 * tenths / Self::row_words::<F>(&screen, BANDS).max(1)).min(MOST_BAND_ROWS);
        let [pixel_words, depth_words] = screen.words_for::<F>(rows);
        let bands = core::array::from_fn(|_| memory.split_off_mut(..pixel_words).unwrap_or_default());
        let (depths, arena) = memory.split_at_mut(depth_words);
        Ok((Self { screen, depths, arena, pace: Pace::UNKNOWN, damage: Damage::new(screen), in_step: true }, bands))
    }

    /// Starts a frame. `new` checked the screen and the arena, so this is never `None`.
    pub fn begin<F: PixelFormat>(&mut self) -> Option<Drawing<'_, F>> {
        if !core::mem::take(&mut self.in_step) {
            self.damage.refresh_all();
        }
        let mut frame = Frame::new(self.screen, self.arena).ok()?;
        frame.scene.pace = self.pace.on(&self.screen);
        let (bands, depths) = (Bands::whole(&frame), bytemuck::cast_slice_mut(self.depths));
        Some(Drawing {
            frame,
            bands,
            depths,
            pace: &mut self.pace,
            damage: &mut self.damage,
            in_step: &mut self.in_step,
            stats: Stats::default(),
        })
    }
}

/// A frame under way.
pub struct Drawing<'a, F: PixelFormat> {
    frame: Frame<'a, F>,
    bands: Bands,
    depths: &'a mut [u16],
    pace: &'a mut Pace,
    damage: &'a mut Damage,
    in_step: &'a mut bool,
    stats: Stats,
}

impl<'a, F: PixelFormat> Drawing<'a, F> {
    /// Draws the next band into `pixels`, recording more rows if it must, and returns where it goes.
    pub fn next_band(&mut self, describe: &dyn Fn(&mut Scene<'a, F>), pixels: &mut [F::Word]) -> Option<Rectangle> {
        let screen = *self.frame.screen();
        loop {
            if let Some(area) = self.bands.next_band(screen.band_pixels(pixels.len(), self.depths.len())) {
                self.stats.pixels_sent += self.frame.draw(area, pixels, self.depths).ok()?.words().len() as u32;
                return Some(area);
            }
            if self.frame.rows().end >= screen.panel_size().height {
                return None;
            }
            self.frame.record(self.frame.rows().end, describe);
            *self.pace = *self.frame.pace();
            self.stats += self.frame.stats();
            self.bands = self.damage.update(&self.frame);
        }
    }

    /// Says that every band has reached the panel.
    pub fn finish(self) -> Stats {
        *self.in_step = true;
        self.stats
    }
}
