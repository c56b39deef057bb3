//! The frames that passes are recorded into: the part of the renderer that depends on the colour format.

use core::ops::Range;

use embedded_graphics::primitives::Rectangle;
use microraster::{Band, Bands, Damage, Frame, Pace, Scene, Screen, Stats};

use crate::{
    WireColor,
    raw::{cores::Loan, lock::Lock},
};

pub type Arena = &'static mut [u32];

/// Two slots, each of which holds one pass. Behind this trait the rest is compiled once, and for size.
pub trait Slots: Sync {
    /// Gives a slot a new frame in this arena, and returns the old one's.
    fn swap_arena(&self, slot: usize, arena: Option<Arena>, screen: &Screen) -> Option<Arena>;
    /// Makes the next picture be sent whole.
    fn forget_panel(&self, screen: &Screen);
    /// The first of `rows` that should fit a slot.
    fn plan(&self, slot: usize, pace: &Pace, rows: Range<u32>) -> Range<u32>;
    /// Records the first of `rows`.
    fn record(&self, slot: usize, rows: Range<u32>) -> Recorded;
    /// Finds what has to be sent of the rows that were recorded. Inside `record`, it would deepen the stack.
    fn find_bands(&self, slot: usize);
    /// Tells `pace` what recording showed of these rows.
    fn teach(&self, slot: usize, pace: &mut Pace, rows: &Range<u32>);
    fn next_band(&self, slot: usize, max_pixels: usize) -> Option<Band>;
    fn draw(&self, slot: usize, area: &Rectangle, pixels: &mut [u16], depths: &mut [u16]);
}

pub struct Recorded {
    pub end_row: u32,
    pub background: u16,
    pub needs_depths: bool,
    pub stats: Stats,
}

pub struct Frames<C: WireColor> {
    pub describe: Loan<Scene<'static, C>>,
    full_refresh: bool,
    damage: Lock<Option<Damage>>,
    bands: [Lock<Option<Bands>>; 2],
    /// The schedule sees to it that no core ever waits on these locks.
    frames: [Lock<Option<Frame<'static, C>>>; 2],
}

impl<C: WireColor> Frames<C> {
    pub fn new(full_refresh: bool) -> Self {
        let (bands, frames) = ([const { Lock::new(None) }; 2], [const { Lock::new(None) }; 2]);
        Self { describe: Loan::new(), full_refresh, damage: Lock::new(None), bands, frames }
    }
}

impl<C: WireColor> Slots for Frames<C> {
    fn swap_arena(&self, slot: usize, arena: Option<Arena>, screen: &Screen) -> Option<Arena> {
        let mut frame = self.frames[slot % 2].write();
        let old = frame.take().map(Frame::into_memory);
        *frame = arena.and_then(|arena| Frame::new(*screen, arena).ok());
        old
    }

    fn forget_panel(&self, screen: &Screen) {
        *self.damage.write() = (!self.full_refresh).then(|| Damage::new(*screen));
    }

    fn plan(&self, slot: usize, pace: &Pace, rows: Range<u32>) -> Range<u32> {
        let Some(frame) = &mut *self.frames[slot % 2].write() else { unreachable!() };
        frame.plan(pace, rows)
    }

    fn record(&self, slot: usize, rows: Range<u32>) -> Recorded {
        let Some(frame) = &mut *self.frames[slot % 2].write() else { unreachable!() };
        Recorded {
            end_row: frame.record_rows(rows, |scene| self.describe.call(scene)).end,
            background: frame.background(),
            needs_depths: frame.needs_depths(),
            stats: frame.stats(),
        }
    }

    fn find_bands(&self, slot: usize) {
        let Some(frame) = &*self.frames[slot % 2].read() else { unreachable!() };
        let bands = self.damage.write().as_mut().map_or_else(|| Bands::whole(frame), |damage| damage.update(frame));
        *self.bands[slot % 2].write() = Some(bands);
    }

    fn teach(&self, slot: usize, pace: &mut Pace, rows: &Range<u32>) {
        let Some(frame) = &*self.frames[slot % 2].read() else { unreachable!() };
        pace.learn(frame.pace(), rows);
    }

    fn next_band(&self, slot: usize, max_pixels: usize) -> Option<Band> {
        self.bands[slot % 2].write().as_mut()?.next_with_margins(self.frames[slot % 2].read().as_ref()?, max_pixels)
    }

    fn draw(&self, slot: usize, area: &Rectangle, pixels: &mut [u16], depths: &mut [u16]) {
        assert!(self.frames[slot % 2].read().as_ref().is_some_and(|frame| frame.draw(*area, pixels, depths).is_ok()));
    }
}
