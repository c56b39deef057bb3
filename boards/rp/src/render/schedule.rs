//! What there is to do. Either core takes the next piece: rows to record if a slot is free, or else a band to draw.
//!
//! A band takes its place in the wire's queue when it is claimed, so the panel gets pictures in order however the
//! cores overtake each other, and neither core ever waits for the other to finish one.

use core::ops::Range;

use cortex_m::asm::wfe;
use microraster::{Band, Pace, Stats};

use super::slots::Slots;
use crate::{
    lcd::{END_FRAME, Glass},
    raw::{
        bus::Words,
        cores::wake,
        lock::{Lock, Locked},
    },
    wire::{self, Job},
};

/// In this order, the small fields are within reach of the Cortex-M0+'s short offsets.
#[repr(C)]
struct Schedule {
    /// For each slot, the cores that are at work on it, and one more while it has a pass.
    users: [u8; 2],
    slots: usize,
    /// The slot whose bands go first.
    oldest: usize,
    band_pixels: usize,
    /// The rows of the picture that no slot has taken.
    untaken: Range<u32>,
    /// For each slot, the rows that it has taken and not yet recorded.
    taken: [Range<u32>; 2],
    /// What the picture's passes have taken so far.
    stats: Stats,
    passes: [Option<Pass>; 2],
    pace: Pace,
}

/// Recorded rows with bands that no core has claimed yet.
struct Pass {
    ends_picture: bool,
    needs_depths: bool,
    background: u16,
    next: Option<Band>,
}

static SCHEDULE: Lock<Schedule> = Lock::new(Schedule {
    users: [0; 2],
    slots: 0,
    oldest: 0,
    band_pixels: 0,
    untaken: 0..0,
    taken: [0..0, 0..0],
    stats: Stats::NOTHING,
    pace: Pace::UNKNOWN,
    passes: [None, None],
});

/// Says how many slots have a frame, and how much a band holds.
pub fn set_memory(slots: usize, band_pixels: usize) {
    let mut schedule = SCHEDULE.write();
    (schedule.slots, schedule.band_pixels) = (slots, band_pixels);
}

/// Drops what has been learnt of the scene.
pub fn forget_scene() {
    SCHEDULE.write().pace = Pace::UNKNOWN;
}

impl Schedule {
    fn is_recorded(&self) -> bool {
        self.untaken.is_empty() && self.taken.iter().all(Range::is_empty)
    }

    fn slot_to_record(&self) -> Option<usize> {
        let has_rows = |slot: usize| !self.untaken.is_empty() || !self.taken[slot % 2].is_empty();
        (0..self.slots).find(|&slot| self.users[slot % 2] == 0 && has_rows(slot))
    }
}

/// What a core needs to work off the schedule.
#[derive(Clone, Copy)]
pub struct Crew {
    pub slots: &'static dyn Slots,
    pub glass: Glass,
}

impl Crew {
    /// Core 1's whole life.
    pub fn serve(&self) {
        drop(self.work_until(|_| false));
    }

    /// Works until the next picture is recorded, and returns what that took, and the words expected of the next.
    pub fn record_picture(&self) -> (Stats, usize) {
        let mut schedule = SCHEDULE.write();
        (schedule.untaken, schedule.stats) = (0..self.glass.size.height, Stats::NOTHING);
        drop(schedule);
        let schedule = self.work_until(Schedule::is_recorded);
        (schedule.stats, schedule.pace.memory_bytes() / 4)
    }

    /// Works until all that is recorded has been drawn.
    pub fn draw_out(&self) {
        drop(self.work_until(|schedule| schedule.users == [0; 2]));
    }

    #[inline(never)]
    fn work_until(&self, is_done: fn(&Schedule) -> bool) -> Locked<'static, Schedule> {
        loop {
            let schedule = SCHEDULE.write();
            if is_done(&schedule) {
                return schedule;
            }
            match schedule.slot_to_record() {
                Some(slot) => self.record(schedule, slot % 2),
                None if self.draw(schedule).is_some() => {}
                None => {
                    wfe();
                    continue;
                }
            }
            wake();
        }
    }

    /// Records rows into a free slot, and offers their bands to both cores.
    #[inline(never)]
    fn record(&self, mut schedule: Locked<'_, Schedule>, slot: usize) {
        if schedule.taken[slot].is_empty() {
            schedule.taken[slot] = self.slots.plan(slot, &schedule.pace, schedule.untaken.clone());
            schedule.untaken.start = schedule.taken[slot].end;
        }
        let rows = schedule.taken[slot].clone();
        schedule.users[slot] = 1;
        drop(schedule);
        // The other core can take the rows below.
        wake();

        let recorded = self.slots.record(slot, rows.clone());
        self.slots.find_bands(slot);

        let schedule = &mut *SCHEDULE.write();
        schedule.taken[slot].start = recorded.end_row;
        // Rows that did not fit are best planned anew with those below, unless the other slot has taken these.
        if rows.end == schedule.untaken.start {
            (schedule.untaken.start, schedule.taken[slot].end) = (recorded.end_row, recorded.end_row);
        }
        self.slots.teach(slot, &mut schedule.pace, &rows);
        schedule.stats += recorded.stats;
        if schedule.passes[schedule.oldest % 2].is_none() {
            schedule.oldest = slot;
        }
        schedule.passes[slot] = Some(Pass {
            ends_picture: schedule.is_recorded(),
            needs_depths: recorded.needs_depths,
            background: recorded.background,
            next: self.slots.next_band(slot, schedule.band_pixels),
        });
    }

    /// Draws the oldest pass's next band, or ends that pass. `None` if there is no pass, or the wire has no room.
    #[inline(never)]
    fn draw(&self, mut schedule: Locked<'_, Schedule>) -> Option<()> {
        let (slot, band_pixels) = (schedule.oldest % 2, schedule.band_pixels);
        let pass = schedule.passes[slot].as_mut()?;
        let Some(Band { drawn: area, ref margins }) = pass.next else {
            if pass.ends_picture {
                wire::can_give(1, 0).then(|| wire::submit(END_FRAME))?;
            }
            (schedule.passes[slot], schedule.oldest) = (None, slot ^ 1);
            schedule.users[slot] -= 1;
            return Some(());
        };
        let buffers = if area.size.width == 0 { 0 } else { 1 + usize::from(pass.needs_depths) };
        wire::can_give(1 + margins.len(), buffers).then_some(())?;
        for margin in margins.iter().filter(|margin| margin.size.width != 0) {
            wire::submit(Job::Band(self.glass.window(margin), Words::Repeat(pass.background)));
        }
        pass.next = self.slots.next_band(slot, band_pixels);
        if buffers > 0 {
            let (ticket, pixels) = (wire::submit(Job::Reserved), wire::take_buffer());
            let depths = if buffers > 1 { wire::take_buffer() } else { &mut [] };
            schedule.users[slot] += 1;
            drop(schedule);

            self.slots.draw(slot, &area, pixels, depths);

            wire::redeem(ticket, Job::Band(self.glass.window(&area), Words::Buffer(pixels)), depths);
            SCHEDULE.write().users[slot] -= 1;
        }
        Some(())
    }
}
