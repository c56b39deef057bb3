//! The colour panel as its user sees it.

use core::{convert::Infallible, marker::PhantomData};

use embedded_graphics::{pixelcolor::Rgb565, prelude::*, primitives::Rectangle};
use microraster::{PixelFormat, Rgb444, Screen};
use static_cell::ConstStaticCell;

use crate::{
    Display, Panel,
    raw::bus::Words,
    system::Started,
    wire::{self, Buffers, Job, Window},
};

/// The job that ends a colour panel's frame.
pub(crate) const END_FRAME: Job = Job::EndFrame(0x00);

/// A colour that a panel takes as one SPI frame: [`Rgb565`], or [`Rgb444`] in three quarters of the time.
pub trait WireColor: PixelFormat<Color = Self, Word = u16> + PixelColor {
    /// Bits on the wire.
    const BITS: u8;
}

impl WireColor for Rgb565 {
    const BITS: u8 = 16;
}

impl WireColor for Rgb444 {
    const BITS: u8 = 12;
}

/// The part of the controller's memory that shows.
#[derive(Clone, Copy)]
pub(crate) struct Glass {
    pub size: Size,
    origin: (u16, u16),
}

impl Glass {
    /// # Panics
    /// If the area is empty or not wholly on the glass.
    #[inline(never)]
    pub fn window(&self, area: &Rectangle) -> Window {
        let span = |start: i32, length: u32, limit: u32, origin: u16| {
            assert!((start as u32) < limit && length.wrapping_sub(1) < limit - start as u32);
            (origin + start as u16, origin + start as u16 + length as u16 - 1)
        };
        let (left, right) = span(area.top_left.x, area.size.width, self.size.width, self.origin.0);
        let (top, bottom) = span(area.top_left.y, area.size.height, self.size.height, self.origin.1);
        Window { left, right, top, bottom }
    }
}

/// A colour panel that takes bands of pixels by DMA, from either core, in the order in which they are sent.
pub struct Lcd<C = Rgb565> {
    pub(crate) glass: Glass,
    screen: Screen,
    has_buffers: bool,
    color: PhantomData<C>,
}

impl<C: WireColor> Lcd<C> {
    /// The panel as a renderer should see it: its size, its shape, and any rotation that is left to the renderer.
    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// Replaces the band buffers that [`Self::buffer`] hands out.
    ///
    /// # Panics
    /// Unless there are one to eight, none of them empty.
    pub fn set_buffers(&mut self, buffers: impl IntoIterator<Item = &'static mut [u16]>) {
        let mut all = Buffers::new();
        for buffer in buffers {
            assert!(!buffer.is_empty() && all.push(buffer).is_ok());
        }
        assert!(!all.is_empty());
        self.has_buffers = true;
        wire::swap_buffers(&mut all);
    }

    /// Sleeps until a band buffer is free, and takes it.
    pub fn buffer(&self) -> &'static mut [u16] {
        wire::take_buffer()
    }

    /// Queues the first pixels of `buffer`, row by row, for `area`. The buffer is free again once they are sent.
    ///
    /// # Panics
    /// If the area is empty, not wholly on the screen, or larger than the buffer.
    #[inline]
    pub fn send(&self, area: Rectangle, buffer: &'static mut [u16]) {
        wire::submit(Job::Band(self.glass.window(&area), Words::Buffer(buffer)));
    }

    /// Queues one colour for `area`, which takes no buffer.
    ///
    /// # Panics
    /// If the area is empty or not wholly on the screen.
    #[inline]
    pub fn send_solid(&self, area: Rectangle, color: C) {
        wire::submit(Job::Band(self.glass.window(&area), Words::Repeat(C::store(color))));
    }

    /// Queues the command that does nothing, by which an emulator or a logic analyser tells frames apart.
    pub fn end_frame(&self) {
        wire::submit(END_FRAME);
    }

    /// Sleeps until everything queued has been sent.
    pub fn flush(&self) {
        wire::flush();
    }

    /// The part of `area` that is on the screen. `Rectangle::intersection` overflows on extreme input.
    fn clip(&self, area: &Rectangle) -> Option<Rectangle> {
        let span = |start: i32, length: u32, limit: u32| {
            let (first, end) = (start.max(0), start.saturating_add_unsigned(length).min(limit as i32));
            (first < end).then(|| (first, (end - first) as u32))
        };
        let (x, width) = span(area.top_left.x, area.size.width, self.glass.size.width)?;
        let (y, height) = span(area.top_left.y, area.size.height, self.glass.size.height)?;
        Some(Rectangle::new(Point::new(x, y), Size::new(width, height)))
    }
}

impl<C: WireColor> Display for Lcd<C> {
    const PIXEL_BITS: u8 = C::BITS;

    fn new(panel: &Panel, origin: (u16, u16), _: Started) -> Self {
        let glass = Glass { size: panel.size_on_wire(), origin };
        Self { glass, screen: panel.screen(), has_buffers: false, color: PhantomData }
    }
}

impl<C> OriginDimensions for Lcd<C> {
    fn size(&self) -> Size {
        self.glass.size
    }
}

impl<C: WireColor> DrawTarget for Lcd<C> {
    type Color = C;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<C>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        pixels.into_iter().try_for_each(|Pixel(at, color)| self.fill_solid(&Rectangle::new(at, Size::new(1, 1)), color))
    }

    fn fill_contiguous<I: IntoIterator<Item = C>>(&mut self, area: &Rectangle, colors: I) -> Result<(), Infallible> {
        let Some(visible) = self.clip(area) else { return Ok(()) };
        if !self.has_buffers {
            self.set_buffers(row_buffers());
        }
        let mut colors = colors.into_iter().map(C::store);
        let (width, seen) = (area.size.width as usize, visible.size.width as usize);
        let above = visible.top_left.y.abs_diff(area.top_left.y) as usize;
        let mut hidden =
            above.saturating_mul(width).saturating_add(visible.top_left.x.abs_diff(area.top_left.x) as usize);
        for y in visible.rows() {
            if hidden > 0 && colors.nth(hidden - 1).is_none() {
                break;
            }
            hidden = width - seen;
            let mut done = 0;
            while done < seen {
                let Some(first) = colors.next() else { return Ok(()) };
                let buffer = self.buffer();
                let run = core::iter::once(first).chain(&mut colors).take(seen - done);
                let count = buffer.iter_mut().zip(run).map(|(word, color)| *word = color).count();
                let start = Point::new(visible.top_left.x + done as i32, y);
                self.send(Rectangle::new(start, Size::new(count as u32, 1)), buffer);
                done += count;
            }
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: C) -> Result<(), Infallible> {
        if let Some(area) = self.clip(area) {
            self.send_solid(area, color);
        }
        Ok(())
    }
}

/// Two rows for drawing that was given no buffers. They take no RAM unless `fill_contiguous` is used.
fn row_buffers() -> impl Iterator<Item = &'static mut [u16]> {
    static ROWS: ConstStaticCell<[[u16; 320]; 2]> = ConstStaticCell::new([[0; 320]; 2]);
    ROWS.take().iter_mut().map(|row| &mut row[..])
}
