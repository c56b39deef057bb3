//! The queue of bands on their way to the panel. Either core adds to it, and the DMA interrupt works it off.

use core::{cell::RefCell, mem::replace};

use cortex_m::asm::wfe;
use critical_section::Mutex;
use heapless::{Deque, Vec};

use crate::{
    hal::pac::interrupt,
    pace::Pace,
    raw::{
        self,
        bus::{Bus, Words},
        cores::wake,
    },
};

pub const SET_COLUMNS: u8 = 0x2A;
pub const SET_ROWS: u8 = 0x2B;
const WRITE_MEMORY: u8 = 0x2C;

/// Frames in which nothing changes take no buffer. Without a limit they would pile up ahead of the next change.
const MOST_FRAMES_QUEUED: u8 = 2;

/// Band buffers, as many as can be in circulation.
pub type Buffers = Vec<&'static mut [u16], 8>;

/// A rectangle of the controller's memory, ends included.
#[derive(Clone, Copy)]
#[repr(align(4))] // copied by words, not by a call to `memcpy`
pub struct Window {
    pub left: u16,
    pub right: u16,
    pub top: u16,
    pub bottom: u16,
}

#[repr(u32)] // copied by words
pub enum Job {
    /// Pixels for a window of a colour panel.
    Band(Window, Words),
    /// A whole buffer, for a panel whose window never changes.
    Data(&'static mut [u16]),
    /// The panel's command that does nothing, by which an emulator or a logic analyser tells frames apart.
    EndFrame(u8),
    /// The place of a band that is still being drawn. What is behind it waits.
    Reserved,
}

/// A reserved place in the queue, counted from the first job ever.
pub struct Ticket(usize);

/// In this order, the small fields are within reach of the Cortex-M0+'s short offsets.
#[repr(C)]
struct Wire {
    pixel_bits: u8,
    /// Whether the next job is the first of a frame, and has to ask `pace`.
    between_frames: bool,
    frames_queued: u8,
    last_row: u16,
    /// A pixel to send after the running transfer, to make its count even.
    padding: Option<u16>,
    /// What is left of the window that the panel is filling.
    open: Option<Window>,
    /// Jobs taken off the queue so far, wrapping.
    taken: usize,
    bus: Bus,
    pace: Pace,
    free: Buffers,
    queue: Deque<Job, 24>,
}

static WIRE: Mutex<RefCell<Option<Wire>>> = Mutex::new(RefCell::new(None));

pub fn install(bus: Bus, pixel_bits: u8, last_row: u16, tearing: Option<u8>) {
    let wire = Wire {
        bus,
        pixel_bits,
        last_row,
        queue: Deque::new(),
        taken: 0,
        free: Vec::new(),
        open: None,
        padding: None,
        pace: Pace::new(tearing),
        between_frames: true,
        frames_queued: 0,
    };
    critical_section::with(|cs| WIRE.replace(cs, Some(wire)));
}

#[inline(always)]
fn try_with<R>(action: impl FnOnce(&mut Wire) -> Option<R>) -> Option<R> {
    critical_section::with(|cs| WIRE.borrow_ref_mut(cs).as_mut().and_then(action))
}

/// Sleeps until `action` succeeds.
#[inline(always)]
fn wait_for<R>(mut action: impl FnMut(&mut Wire) -> Option<R>) -> R {
    loop {
        match try_with(&mut action) {
            Some(result) => return result,
            None => wfe(),
        }
    }
}

/// Whether so many jobs, and then so many buffers, could be had without sleeping. An event follows any gain.
#[inline(never)]
pub fn can_give(jobs: usize, buffers: usize) -> bool {
    try_with(|wire| (wire.has_room(jobs) && wire.free.len() >= buffers).then_some(())).is_some()
}

/// Queues a job, sleeping while the queue is full, and returns its place.
#[inline(never)]
pub fn submit(job: Job) -> Ticket {
    let mut job = Some(job);
    wait_for(|wire| {
        let (ticket, job) = (Ticket(wire.taken.wrapping_add(wire.queue.len())), job.take_if(|_| wire.has_room(1))?);
        wire.frames_queued += u8::from(matches!(job, Job::EndFrame(_)));
        wire.queue.push_back(job).ok()?;
        wire.advance();
        Some(ticket)
    })
}

/// Puts a job in the place of a [`Job::Reserved`], and frees `spare` unless it is empty.
#[inline(never)]
pub fn redeem(ticket: Ticket, job: Job, spare: &'static mut [u16]) {
    try_with(|wire| {
        *wire.queue.get_mut(ticket.0.wrapping_sub(wire.taken))? = job;
        wire.advance();
        if spare.is_empty() { None } else { wire.free.push(spare).ok() }
    });
}

/// Sleeps until a buffer is free.
#[inline(never)]
pub fn take_buffer() -> &'static mut [u16] {
    wait_for(|wire| wire.free.pop())
}

/// Exchanges the buffers in circulation, once all that is queued has been sent.
#[cold]
pub fn swap_buffers(buffers: &mut Buffers) {
    flush();
    try_with(|wire| {
        core::mem::swap(&mut wire.free, buffers);
        Some(())
    });
}

/// Starts frames no closer together than this many microseconds.
pub fn set_frame_period(period: u32) {
    try_with(|wire| Some(replace(&mut wire.pace.period, period)));
}

/// Sleeps until everything queued has gone to the SPI block.
pub fn flush() {
    wait_for(|wire| (!wire.bus.is_sending() && wire.queue.is_empty()).then_some(()));
}

#[interrupt]
fn DMA_IRQ_1() {
    try_with(|wire| {
        let sent = wire.bus.finish()?;
        if let Some(pixel) = wire.padding.take() {
            wire.bus.write(pixel);
        }
        // The FIFO still holds eight pixels, so a band that continues this one follows with no gap.
        wire.advance();
        match sent {
            Words::Buffer(buffer) => wire.free.push(buffer).ok(),
            Words::Repeat(_) => None,
        }
    });
    wake();
}

#[cfg(chip = "rp2040")]
#[interrupt]
fn TIMER_IRQ_3() {
    on_alarm();
}

#[cfg(chip = "rp2350")]
#[interrupt]
fn TIMER0_IRQ_3() {
    on_alarm();
}

fn on_alarm() {
    raw::clear_alarm();
    try_with(|wire| {
        wire.advance();
        Some(())
    });
    wake();
}

impl Wire {
    #[inline(always)]
    fn has_room(&self, jobs: usize) -> bool {
        self.frames_queued < MOST_FRAMES_QUEUED && self.queue.len() + jobs <= self.queue.capacity()
    }

    /// Starts the next band, unless one is on its way.
    #[inline(never)]
    fn advance(&mut self) {
        while !self.bus.is_sending() && !matches!(self.queue.front(), None | Some(Job::Reserved)) {
            if self.between_frames && !self.pace.may_start() {
                return;
            }
            self.between_frames = false;
            self.taken = self.taken.wrapping_add(1);
            match self.queue.pop_front() {
                Some(Job::Band(window, words)) => self.start(window, words),
                Some(Job::Data(buffer)) => {
                    let count = buffer.len();
                    self.bus.begin_data(16);
                    self.bus.start(Words::Buffer(buffer), count);
                }
                Some(Job::EndFrame(command)) => {
                    (self.open, self.between_frames) = (None, true);
                    self.frames_queued -= 1;
                    self.command(command, &[]);
                }
                Some(Job::Reserved) | None => {}
            }
        }
    }

    #[inline(always)]
    fn start(&mut self, band: Window, words: Words) {
        let count = usize::from(band.right - band.left + 1) * usize::from(band.bottom - band.top + 1);
        if self.pixel_bits == 12 && count % 2 == 1 {
            // The panel takes 12-bit pixels in pairs. One more wraps to the start of an exact window.
            self.padding = Some(match &words {
                Words::Buffer(pixels) => pixels[0],
                Words::Repeat(pixel) => *pixel,
            });
            self.open_window(band);
            self.open = None;
        } else {
            if self.open.is_none_or(|open| (open.top, open.left, open.right) != (band.top, band.left, band.right)) {
                self.open_window(Window { bottom: self.last_row, ..band });
            }
            self.open = Some(Window { top: band.bottom + 1, ..band });
        }
        self.bus.start(words, count);
    }

    #[inline(never)]
    fn open_window(&mut self, window: Window) {
        self.command(SET_COLUMNS, &[window.left, window.right]);
        self.command(SET_ROWS, &[window.top, window.bottom]);
        self.command(WRITE_MEMORY, &[]);
        self.bus.begin_data(self.pixel_bits);
    }

    #[inline(never)]
    fn command(&mut self, command: u8, arguments: &[u16]) {
        self.bus.command(command);
        if !arguments.is_empty() {
            self.bus.begin_data(16);
            arguments.iter().for_each(|&word| self.bus.write(word));
        }
    }
}
