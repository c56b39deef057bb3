//! How the renderer's memory is shared between arenas and bands.
//!
//! A scene is described again for every arena that it fills, and a triangle is set up again in every band that it
//! touches. So the arenas get what the scene has lately needed, and the bands get the rest.

use microraster::{Frame, Screen};

/// Below this, two sets of everything are each too small to be worth a second core.
const LEAST_WORDS_FOR_TWO_CORES: usize = 24 * 1024 / 4;
/// Taller bands save almost no set-up, and keep the wire waiting for the first.
const MOST_BAND_ROWS: usize = 48;
/// Room for a small scene to grow, as when the camera enters it.
const SLACK_WORDS: usize = 256;
/// With this many passes, the arenas take the most.
const MANY_PASSES: usize = 3;
/// The most frames that the arenas wait before they shrink.
const MOST_PATIENCE: u32 = 1024;

/// Lengths are in 32-bit words.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    /// Each has an arena.
    pub cores: usize,
    pub arena_words: usize,
    /// Buffers that hold colours or depths, as they are needed.
    pub bands: usize,
    pub band_words: usize,
}

impl Budget {
    /// For as many of `cores` as `words` can serve, with arenas of about `wish`; `None` if that is not even one.
    #[inline(never)]
    pub fn new(words: usize, screen: &Screen, cores: usize, wish: usize) -> Option<Self> {
        let cores = if words < LEAST_WORDS_FOR_TWO_CORES { 1 } else { cores };
        let samples = 4 / screen.band_pixels(4, 4);
        let row_words = (screen.panel_size().width as usize * samples).div_ceil(2);
        let has_depth = screen.band_pixels(4, 0) == 0;
        let least = <Frame>::least_memory(screen) / 4;
        (1..=cores).rev().find_map(|cores| {
            // Each core draws in one or two, and the rest are on their way to the panel. Where memory is short,
            // taller bands are worth more than a longer queue.
            let queued = 1 + (cores - 1) * (usize::from(wish < words * 2 / 7) + usize::from(wish < words / 8));
            let bands = cores * (1 + usize::from(has_depth)) + queued;
            let wish = wish.min(most_arena_words(words, cores)).max(least);
            let band_words = (words.saturating_sub(cores * wish) / bands).clamp(row_words, MOST_BAND_ROWS * row_words);
            let arena_words = words.checked_sub(bands * band_words)? / cores;
            (arena_words >= least).then_some(Self { cores, arena_words, bands, band_words })
        })
    }
}

/// The most that an arena takes.
fn most_arena_words(words: usize, cores: usize) -> usize {
    words * 7 / 10 / cores
}

/// Watches what frames take, and says when other arenas would be better.
pub struct Advisor {
    /// The most that one of the last `frames` has taken.
    peak: usize,
    frames: u32,
    /// Frames to watch before shrinking. It grows whenever the arenas do, so that they cannot go back and forth.
    patience: u32,
}

impl Advisor {
    pub const NEW: Self = Self { peak: 0, frames: 0, patience: 1 };

    /// Takes in the words that a frame's passes are expected to take in all, out of the renderer's `memory`.
    #[inline(never)]
    pub fn wish(&mut self, words: usize, memory: usize, budget: &Budget) -> Option<usize> {
        (self.peak, self.frames) = (self.peak.max(words), self.frames + 1);
        let (most, now) = (most_arena_words(memory, budget.cores), budget.arena_words);
        // The arena for as few passes as the largest would need, with room to spare.
        let needed = self.peak + self.peak / 16;
        let passes = needed.div_ceil(most).max(1);
        let share = if passes < MANY_PASSES { needed / passes } else { most };
        // Passes never come out quite even.
        let wish = (share + share * passes.min(2) / 16 + SLACK_WORDS).min(most);
        if share > now {
            *self = Self { patience: (self.patience * 16).min(MOST_PATIENCE), frames: 0, ..*self };
            return Some(wish);
        }
        if self.frames < self.patience {
            return None;
        }
        *self = Self { patience: (self.patience * 2).min(MOST_PATIENCE), ..Self::NEW };
        // Less would not make the bands a tenth taller.
        (wish + budget.band_words / 4 < now).then_some(wish)
    }
}
