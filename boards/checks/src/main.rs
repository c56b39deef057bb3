//! Draws a picture in whichever way its test has patched into `CASE`, so that one build serves every case.
#![no_std]
#![no_main]

mod picture;
mod sharing;

use core::hint::black_box;

use embedded_graphics::{
    pixelcolor::{Rgb565, Rgb888},
    prelude::*,
};
use microraster::Rgb444;
use microraster_rp::{
    Board, Lcd, Oled, Options, Renderer, Rotation, System, WireColor, boards, entry, limit_fps, memory,
};
use picture::Case;

#[repr(C)]
struct Marked([u8; 12], Case);

static CASE: Marked = Marked(
    picture::MARK,
    Case { bits: 16, quarter_turns: 0, follow_scan: 0, cores: 2, tearing: 0, max_fps: 0, shares: 0 },
);

#[entry]
fn main() -> ! {
    let case = &black_box(&CASE).1;
    if case.shares != 0 {
        sharing::check();
    }
    let mut board = if case.bits == 1 { boards::PICO_SSD1306 } else { boards::PICO_DISPLAY };
    for _ in 0..case.quarter_turns {
        board.panel.orientation = board.panel.orientation.rotate(Rotation::Deg90);
    }
    board.panel.follow_scan = case.follow_scan != 0;
    board.wiring.tearing = Some(case.tearing).filter(|&pin| pin != 0);
    match case.bits {
        1 => on_oled(&board),
        12 => on_lcd::<Rgb444>(&board, case),
        _ => on_lcd::<Rgb565>(&board, case),
    }
}

fn on_lcd<C: WireColor + From<Rgb888>>(board: &Board, case: &Case) -> ! {
    let System::<Lcd<C>> { mut display, core1, .. } = System::start(board);
    limit_fps(case.max_fps.into());
    if case.cores == 0 {
        draw_directly(&mut display, |lcd| lcd.end_frame());
    }
    let options = Options { screen: display.screen(), core1: (case.cores == 2).then_some(core1), full_refresh: false };
    let mut renderer = Renderer::with_options(display, options, memory!(32 * 1024));
    for frame in 0.. {
        renderer.render(|scene| {
            let Ok(()) = picture::draw(scene, frame);
        });
    }
    unreachable!()
}

fn on_oled(board: &Board) -> ! {
    draw_directly(&mut System::<Oled>::start(board).display, Oled::end_frame)
}

fn draw_directly<D: DrawTarget<Color: From<Rgb888>>>(display: &mut D, end_frame: impl Fn(&mut D)) -> ! {
    for frame in 0.. {
        assert!(display.clear(Rgb888::BLACK.into()).and_then(|()| picture::draw(display, frame)).is_ok());
        end_frame(display);
    }
    unreachable!()
}
