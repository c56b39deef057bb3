//! The three ways in. Each function returns at once if it cannot take the way that it is asked to.

use core::convert::Infallible;
use core::hint::black_box;
use core::marker::PhantomData;

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use microraster::{Canvas, PixelFormat, Renderer, Scene, Screen, valid};
use microraster_rp::{Lcd, Options, System, WireColor, boards};

use crate::Memory;
use crate::protocol::{SMALL_SCREEN, Way, frames};

/// What a canvas holds triangles in on their way.
const SCRATCH: usize = 8192;
/// Colours and depths for the small screen.
pub const MEMORY: usize = (SMALL_SCREEN.0 * SMALL_SCREEN.1) as usize * 4 + SCRATCH;
/// What the banded renderers get.
pub const BAND_MEMORY: usize = 65_536;

type Describe<'d, F> = &'d (dyn Fn(&mut Scene<'_, F>, u32) + Sync);

/// A Pico Display Pack 2.0, of which only the top left is used.
fn start<C: WireColor>(size: Size) -> System<Lcd<C>> {
    let mut board = boards::PICO_DISPLAY_2;
    (board.panel.size, board.panel.offset) = ((size.height as u16, size.width as u16), (240 - size.height as u16, 0));
    System::start(&board)
}

/// A blocking display that reads every colour. It passes them on to the panel only in the frame that is shown.
pub struct Display<C> {
    lcd: Lcd,
    pub is_shown: bool,
    color: PhantomData<C>,
}

impl<C> Display<C> {
    pub fn new(size: Size) -> Self {
        let lcd = start(size).display;
        // The emulator counts frames from the first pixel.
        lcd.send_solid(lcd.bounding_box(), Rgb565::BLACK);
        Self { lcd, is_shown: false, color: PhantomData }
    }

    /// Calls `draw` with each frame's number, for ever.
    pub fn repeat(&mut self, mut draw: impl FnMut(&mut Self, u32)) {
        for (frame, is_shown) in frames() {
            self.is_shown = is_shown;
            draw(self, frame);
            self.lcd.end_frame();
            self.lcd.flush();
        }
    }
}

impl<C> OriginDimensions for Display<C> {
    fn size(&self) -> Size {
        self.lcd.size()
    }
}

impl<C: PixelColor + Into<Rgb888>> DrawTarget for Display<C> {
    type Color = C;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<C>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        pixels.into_iter().try_for_each(|Pixel(at, color)| self.fill_solid(&Rectangle::new(at, Size::new(1, 1)), color))
    }

    fn fill_contiguous<I: IntoIterator<Item = C>>(&mut self, area: &Rectangle, colors: I) -> Result<(), Infallible> {
        if self.is_shown {
            let colors: &mut dyn Iterator<Item = Rgb565> = &mut colors.into_iter().map(|color| color.into().into());
            return self.lcd.fill_contiguous(area, colors);
        }
        for color in colors {
            black_box(color);
        }
        Ok(())
    }
}

/// Ends frames and draws nothing, which tells the host that there is no such workload or way.
pub fn idle() -> ! {
    defmt::println!("nothing to run");
    Display::<Rgb565>::new(Size::new(320, 240)).repeat(|_, _| {});
    unreachable!()
}

pub fn every_way<C: WireColor + Into<Rgb888>>(way: Way, setup: Setup, memory: Memory, describe: Describe<'_, C>) {
    match way {
        Way::Board => on_board(setup.screen(), memory, describe),
        _ => off_board(way, setup, memory, describe),
    }
}

/// The small screen's settings, which a canvas must match with its buffers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setup {
    Plain,
    Antialiased,
    PaintersOrder,
}

impl Setup {
    fn screen(self) -> Screen {
        let screen = Screen::new(SMALL_SCREEN.into());
        match self {
            Self::Plain => screen,
            Self::Antialiased => screen.antialiased(),
            Self::PaintersOrder => screen.painters_order(),
        }
    }
}

pub fn off_board<F: PixelFormat<Color: Into<Rgb888>>>(
    way: Way,
    setup: Setup,
    memory: Memory,
    describe: Describe<'_, F>,
) {
    match way {
        Way::Canvas => on_canvas(setup, memory, describe),
        Way::Renderer => in_bands(setup.screen(), memory, describe),
        Way::Board | Way::Peer => {}
    }
}

/// Wider pixels and antialiasing do not fit whole, so they are drawn in as few parts as do.
fn on_canvas<F: PixelFormat<Color: Into<Rgb888>>>(setup: Setup, memory: Memory, describe: Describe<'_, F>) {
    let (screen, (width, height)) = (setup.screen(), SMALL_SCREEN);
    let row_samples = width as usize * if setup == Setup::Antialiased { 4 } else { 1 };
    let rows = ((MEMORY - SCRATCH) / (row_samples * (size_of::<F::Word>() + 2))).min(height as usize);
    let (depths, rest) = memory.split_at_mut(row_samples * rows / 2);
    let (pixels, scratch) = rest.split_at_mut(row_samples * rows * size_of::<F::Word>() / 4);
    Display::<F::Color>::new(screen.size()).repeat(|display, frame| {
        for top in (0..height).step_by(rows) {
            let area = Rectangle::new(Point::new(0, top as i32), Size::new(width, (height - top).min(rows as u32)));
            let (pixels, depths) = (bytemuck::cast_slice_mut(pixels), bytemuck::cast_slice_mut(depths));
            let canvas = match setup {
                Setup::Plain => Canvas::<F>::new(area, pixels).and_then(|canvas| canvas.with_depth(depths)),
                Setup::Antialiased => Canvas::antialiased(area, pixels).and_then(|canvas| canvas.with_depth(depths)),
                Setup::PaintersOrder => Canvas::new(area, pixels),
            };
            let Ok(mut canvas) = canvas else { panic!() };
            let stats = valid(canvas.scene(screen, scratch, |scene| describe(scene, frame)));
            assert!(stats.refused.is_none());
            let canvas = canvas.resolve();
            if display.is_shown {
                let Ok(()) = display.fill_contiguous(&area, canvas.colors());
            }
        }
    });
}

fn in_bands<F: PixelFormat<Color: Into<Rgb888>>>(screen: Screen, memory: Memory, describe: Describe<'_, F>) {
    let Ok(mut renderer) = Renderer::<F>::new(screen, &mut memory[..BAND_MEMORY / 4]) else { panic!() };
    Display::new(screen.size()).repeat(|display, frame| {
        renderer.refresh_all();
        let Ok(_) = renderer.render(display, |scene| describe(scene, frame));
    });
}

pub fn on_board<C: WireColor>(screen: Screen, memory: Memory, describe: Describe<'_, C>) {
    let System { display, core1, .. } = start::<C>(screen.size());
    let options = Options { screen, core1: Some(core1), full_refresh: true };
    let mut renderer = microraster_rp::Renderer::with_options(display, options, &mut memory[..BAND_MEMORY / 4]);
    for (frame, _) in frames() {
        renderer.render(|scene| describe(scene, frame));
    }
}
