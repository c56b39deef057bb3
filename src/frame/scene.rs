//! What a frame is described to.

use core::fmt;

use embedded_graphics::geometry::Point;
use embedded_graphics::pixelcolor::Rgb565;

use super::arena::{self, Arena, Binding, HEADER_WORDS, LEAST_WORDS};
use super::extents::Extents;
use super::order::Order;
use super::overlap::Overlap;
use super::overlay::Run;
use super::pace::Pace;
use super::pick::{Hit, Probe};
use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::color::PixelFormat;
use crate::geometry::Lens;
use crate::math::Vec3;
use crate::raster::{Bounds, fill};
use crate::screen::Screen;
use crate::{Error, Refusal, Stats};

/// What becomes of the commands when the arena is full.
pub(super) enum Sink<'a, F: PixelFormat> {
    /// Nothing: the recording has failed, and is tried again for fewer rows.
    Keep,
    /// They are drawn into pixels at the arena's end.
    OwnPixels,
    /// They are drawn into the caller's canvas.
    Canvas(Canvas<'a, F>),
}

/// The whole screen, while a frame is described: a background, 3D [views](Self::view), and anything that
/// embedded-graphics draws. Each goes over what came before.
///
/// The code that describes a frame may run several times, for different rows, and must describe the same frame each
/// time. Textures must outlive `'a`.
#[repr(C)] // the busiest fields first, within reach of the Cortex-M0+'s short offsets
pub struct Scene<'a, F: PixelFormat = Rgb565> {
    pub(super) overflowed: bool,
    /// Whether the sink's pixels have yet to be filled with the background.
    needs_clear: bool,
    /// Whether an earlier view may have left depths.
    pub(super) has_depths: bool,
    pub(super) background: F::Word,
    /// Counts the times that the arena was emptied, after which uniforms must be written again.
    pub(super) generation: u32,
    /// The samples that are being recorded.
    pub(crate) window: Bounds,
    pub(super) run: Option<Run<F>>,
    pub(super) arena: Arena<'a, F>,
    pub(crate) screen: Screen,
    /// Counts the objects of the views so far.
    pub(super) objects: usize,
    pub(super) stats: Stats,
    pub(super) order: Order,
    pub(super) overlap: Overlap,
    pub(super) extents: Extents,
    pub(super) spilled_words: usize,
    pub(super) sink: Sink<'a, F>,
    pub(super) probe: Option<Probe<'a, F>>,
    pub(super) hit: Hit,
    pub(super) pace: Pace,
}

impl<'a, F: PixelFormat> Scene<'a, F> {
    #[inline(always)]
    pub(super) fn new(screen: Screen, words: &'a mut [u32]) -> Self {
        Self {
            screen,
            window: Bounds::default(),
            arena: Arena::new(words),
            sink: Sink::Keep,
            overflowed: false,
            generation: 0,
            spilled_words: 0,
            background: F::word(0),
            needs_clear: false,
            has_depths: false,
            objects: 0,
            extents: Extents::new(&screen),
            overlap: Overlap::default(),
            order: Order::FIRST_RUN,
            pace: Pace::UNKNOWN.on(&screen),
            run: None,
            probe: None,
            hit: Hit::default(),
            stats: Stats::default(),
        }
    }

    /// Starts afresh on a black background, for the pixels of `area`.
    pub(super) fn begin(&mut self, area: &Bounds, sink: Sink<'a, F>, reserved_words: usize) {
        self.arena.reset(reserved_words);
        (self.window, self.sink) = (area.scaled(self.screen.sampling), sink);
        (self.overflowed, self.spilled_words, self.objects, self.stats) = (false, 0, 0, Stats::default());
        self.start_on(F::word(0));
    }

    /// The screen that this is a scene for.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// Covers everything so far with one colour. A scene starts black.
    pub fn background(&mut self, color: F::Color) {
        self.start_on(F::store(color));
    }

    fn start_on(&mut self, background: F::Word) {
        self.arena.clear();
        self.run = None;
        self.overlap.clear();
        self.extents.clear();
        (self.background, self.needs_clear, self.has_depths, self.overflowed) = (background, true, false, false);
    }

    /// The pixel at which `camera` sees a point of the world, for a label. It may be off the screen.
    ///
    /// `None` if the point is not between the near and far planes.
    pub fn project(&self, camera: &Camera, point: Vec3) -> Option<Point> {
        let upright = Screen::new(self.screen.size());
        let [x, y] = Lens::new(camera, &upright, &Bounds::default())?.project(point)?;
        Some(Point::new(x.saturating_add(8) >> 4, y.saturating_add(8) >> 4))
    }

    pub(super) fn refuse(&mut self, refusal: Refusal) {
        self.stats.refused = self.stats.refused.or(Some(refusal));
    }

    /// Finishes the newest command, if it is one that can grow.
    #[inline(always)]
    pub(super) fn end_run(&mut self) {
        if let Some(run) = &self.run {
            (run.end)(self);
        }
    }

    /// Makes room for `words` and a binding, and returns the binding's index; `None` if the recording has failed.
    #[inline(never)]
    pub(super) fn reserve(&mut self, words: usize, binding: Binding<'a, F>) -> Option<u8> {
        self.end_run();
        let index = if self.arena.room() >= words && !self.overflowed { self.arena.bind(binding) } else { None };
        index.or_else(|| self.spill().then(|| self.arena.bind(binding))?)
    }

    /// Adds a command that draws in some samples, and returns its body.
    pub(super) fn push(&mut self, draw: arena::Draw<F>, samples: &Bounds, body_words: usize) -> Option<&mut [u32]> {
        let binding = self.reserve(HEADER_WORDS + body_words, Binding { draw, texture: None })?;
        Some(self.arena.push(binding, false, [samples.top, samples.bottom], body_words))
    }

    /// Tells the pace of the commands so far.
    pub(super) fn count_words(&mut self) {
        let Bounds { top, bottom, .. } = self.window.halved(self.screen.sampling);
        self.pace.count(&self.arena, &(top as u32..bottom as u32), &self.screen);
    }

    /// Draws the commands so far into the sink and forgets them. Without a sink the recording has failed.
    #[inline(never)]
    pub(super) fn spill(&mut self) -> bool {
        self.end_run();
        self.order.give_up(&mut self.arena);
        if matches!(self.sink, Sink::OwnPixels) {
            self.count_words();
        }
        let (commands, spare) = self.arena.words.split_at_mut(self.arena.limit);
        let mut canvas = match &mut self.sink {
            Sink::Keep => {
                self.overflowed = true;
                return false;
            }
            Sink::OwnPixels => own_canvas(spare, &self.screen, self.window),
            Sink::Canvas(canvas) => canvas.reborrow(),
        };
        if core::mem::take(&mut self.needs_clear) {
            fill(canvas.pixels, self.background);
            canvas.clear_depth();
        }
        arena::execute(
            &commands[..self.arena.used],
            &self.arena.bindings,
            self.arena.bias,
            None,
            &self.screen,
            &mut canvas,
        );
        self.spilled_words += self.arena.used;
        self.generation = self.generation.wrapping_add(1);
        self.arena.clear();
        true
    }

    /// A scene that draws into `canvas`, on top of what is there.
    pub(super) fn on_canvas(canvas: Canvas<'a, F>, screen: Screen, memory: &'a mut [u32]) -> Result<Self, Error> {
        // Whether it sorts is only known once the canvas is.
        let mut screen = screen.painters_order();
        screen.sorting = screen.sorting.filter(|_| canvas.depths.is_empty());
        screen.sampling = canvas.sampling;
        if memory.len() < LEAST_WORDS {
            return Err(Error::MemoryTooSmall);
        }
        let mut scene = Self::new(screen.checked()?, memory);
        let area = canvas.area().overlap(&Bounds::sized(screen.panel_size())).unwrap_or_default();
        scene.begin(&area, Sink::Canvas(canvas), 0);
        scene.needs_clear = false;
        Ok(scene)
    }
}

/// The canvas in the spare words at the end of an arena: colours, then depths.
fn own_canvas<'c, F: PixelFormat>(spare: &'c mut [u32], screen: &Screen, bounds: Bounds) -> Canvas<'c, F> {
    let (colors, depths) = spare.split_at_mut(screen.words_for::<F>(bounds.height() >> screen.sampling)[0]);
    let depths =
        if screen.has_depth() { &mut bytemuck::cast_slice_mut(depths)[..bounds.pixel_count()] } else { &mut [] };
    Canvas {
        pixels: &mut bytemuck::cast_slice_mut(colors)[..bounds.pixel_count()],
        depths,
        bounds,
        sampling: screen.sampling,
    }
}

impl<F: PixelFormat> Canvas<'_, F> {
    /// Draws a scene for `screen` at once, on top of what is there. Only the part on this canvas is drawn.
    ///
    /// The canvas decides on antialiasing, and without depths it uses the painter's order. `memory` holds triangles on
    /// their way: 1 KB is enough, and 4 KB is as fast as any unless they need sorting.
    ///
    /// # Errors
    /// If `memory` is under 1 KB, or the screen is too large.
    pub fn scene<'a>(
        &'a mut self,
        screen: impl Into<Screen>,
        memory: &'a mut [u32],
        describe: impl FnOnce(&mut Scene<'a, F>),
    ) -> Result<Stats, Error> {
        let mut scene = Scene::on_canvas(self.reborrow(), screen.into(), memory)?;
        describe(&mut scene);
        scene.spill();
        Ok(Stats { passes: 1, memory_bytes: scene.spilled_words.min(scene.arena.limit) * 4, ..scene.stats })
    }
}

impl<F: PixelFormat> fmt::Debug for Scene<'_, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Scene")
            .field("screen", &self.screen)
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}
