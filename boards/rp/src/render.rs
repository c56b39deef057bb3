//! The render loop: both cores record and draw, and DMA sends, all at once.

mod budget;
mod schedule;
mod slots;

use embedded_graphics::pixelcolor::Rgb565;
use microraster::{Scene, Screen, Stats};

use self::{
    budget::{Advisor, Budget},
    schedule::Crew,
    slots::{Frames, Slots},
};
use crate::{
    Core1, Lcd, WireColor,
    lcd::Glass,
    raw::{
        cores::Task,
        memory::{self, Pool},
    },
    wire::{self, Buffers},
};

/// How a [`Renderer`] works, where the default will not do.
pub struct Options {
    /// Start from [`Lcd::screen`], and add antialiasing or painter's order.
    pub screen: Screen,
    /// With `None`, core 0 does everything and core 1 stays yours.
    pub core1: Option<Core1>,
    /// Whether to draw and send every pixel of every frame, not only what changed.
    pub full_refresh: bool,
}

/// Draws scenes on an [`Lcd`].
pub struct Renderer<C: WireColor = Rgb565> {
    frames: &'static Frames<C>,
    engine: &'static mut Engine,
}

/// The part of a renderer that is the same for any colour format.
struct Engine {
    /// Whether the last frame left something out.
    refused: bool,
    cores: usize,
    crew: Crew,
    memory: Pool,
    budget: Budget,
    advisor: Advisor,
    screen: Screen,
}

impl<C: WireColor> Renderer<C> {
    /// A renderer that uses both cores and sends only what changed. See [`memory!`](crate::memory).
    ///
    /// # Panics
    /// If the memory is too small for this screen. 16 KB is enough for any.
    pub fn new(lcd: Lcd<C>, core1: Core1, memory: &'static mut [u32]) -> Self {
        let options = Options { screen: lcd.screen(), core1: Some(core1), full_refresh: false };
        Self::with_options(lcd, options, memory)
    }

    /// Like [`Self::new`], with every choice open.
    #[cold]
    #[inline(never)] // so that what it builds does not stay on the stack
    pub fn with_options(lcd: Lcd<C>, options: Options, mut memory: &'static mut [u32]) -> Self {
        let frames = &*store(&mut memory, Frames::new(options.full_refresh));
        Self { frames, engine: Engine::start(frames, lcd.glass, options, memory) }
    }

    /// Turns antialiasing, painter's order or rotation on or off. The next frame is sent whole.
    ///
    /// # Panics
    /// If the screen is not the panel's size, or the memory is too small for it.
    pub fn set_screen(&mut self, screen: Screen) {
        self.engine.set_screen(screen);
    }

    /// Shows a frame. `describe` runs on either core, and on both at once for the parts of a scene that outgrows the
    /// memory.
    ///
    /// With two cores this returns as soon as the frame is recorded, and core 1 draws it meanwhile. That is before
    /// anything is sent, so `pixels_sent` is zero.
    #[inline]
    pub fn render(&mut self, describe: impl Fn(&mut Scene<'static, C>) + Sync) -> Stats {
        self.frames.describe.lend(&describe, || self.engine.render())
    }
}

impl Engine {
    #[cold]
    #[inline(never)]
    fn start(
        slots: &'static dyn Slots,
        glass: Glass,
        Options { screen, core1, .. }: Options,
        mut memory: &'static mut [u32],
    ) -> &'static mut Self {
        let (crew, cores) = (Crew { slots, glass }, 1 + usize::from(core1.is_some()));
        if let Some(core1) = core1 {
            let task: Task = store(&mut memory, move || crew.serve());
            core1.dedicate(store(&mut memory, task));
        }
        let (budget, advisor) = (Budget::default(), Advisor::NEW);
        let engine = Self { refused: false, cores, crew, memory: Pool::new(&mut []), budget, advisor, screen };
        let engine = store(&mut memory, engine);
        engine.memory = Pool::new(memory);
        engine.set_screen(screen);
        engine
    }

    #[cold]
    #[inline(never)]
    fn set_screen(&mut self, screen: Screen) {
        defmt::assert!(screen.panel_size() == self.crew.glass.size, "the screen is not the size of the panel");
        (self.screen, self.advisor, self.budget) = (screen, Advisor::NEW, Budget::default());
        // The first frame shows how little the arenas can do with.
        self.share_memory(usize::MAX);
        self.crew.slots.forget_panel(&screen);
        schedule::forget_scene();
    }

    /// Finishes what has been recorded, and cuts the memory up anew for arenas of about `wish` words.
    #[cold]
    #[inline(never)]
    fn share_memory(&mut self, wish: usize) {
        let Some(budget) = Budget::new(self.memory.words(), &self.screen, self.cores, wish) else {
            too_little_memory()
        };
        if budget.arena_words == self.budget.arena_words {
            return;
        }
        self.crew.draw_out();
        let mut bands = Buffers::new();
        wire::swap_buffers(&mut bands);
        while let Some(band) = bands.pop() {
            self.memory.take_back(band);
        }
        for slot in 0..2 {
            if let Some(arena) = self.crew.slots.swap_arena(slot, None, &self.screen) {
                self.memory.take_back(arena);
            }
        }
        for slot in 0..budget.cores {
            self.crew.slots.swap_arena(slot, Some(self.memory.lend(budget.arena_words)), &self.screen);
        }
        bands.extend((0..budget.bands).map(|_| bytemuck::must_cast_slice_mut(self.memory.lend(budget.band_words))));
        wire::swap_buffers(&mut bands);
        schedule::set_memory(budget.cores, self.screen.band_pixels(budget.band_words * 2, usize::MAX));
        self.budget = budget;
    }

    #[inline(never)]
    fn render(&mut self) -> Stats {
        let (stats, words) = self.crew.record_picture();
        if self.cores == 1 {
            self.crew.draw_out();
        }
        if let Some(wish) = self.advisor.wish(words, self.memory.words(), &self.budget) {
            self.share_memory(wish);
        }
        if stats.refused.is_some() && !self.refused {
            defmt::warn!("part of the scene is out of range and was left out; `Stats::refused` says why");
        }
        self.refused = stats.refused.is_some();
        stats
    }
}

#[inline(always)]
fn store<T>(words: &mut &'static mut [u32], value: T) -> &'static mut T {
    memory::store(words, value).unwrap_or_else(|| too_little_memory())
}

fn too_little_memory() -> ! {
    defmt::panic!("the renderer's memory is too small for this screen")
}
