//! Holds `microraster-rp` to its promises, with the firmware in `boards/checks`.

#[path = "../../../boards/checks/src/picture.rs"]
mod picture;

use std::{convert::Infallible, path::Path, sync::LazyLock, time::Duration};

use embedded_graphics::{
    pixelcolor::{BinaryColor, Rgb565, Rgb888},
    prelude::*,
};
use image::{RgbImage, imageops};
use microraster::Rgb444;
use microraster_emulator::{Board, Build, Chip, Emulator, Firmware, Wiring};
use picture::Case;

static ELF: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let boards = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../boards");
    Build::new(&boards, "support-checks", Chip::Rp2040).run().unwrap_or_else(|error| panic!("{error}"))
});

impl Case {
    fn boot(self, board: &Board) -> Emulator {
        let mut elf = ELF.clone();
        let at = elf.windows(picture::MARK.len()).position(|bytes| bytes == picture::MARK).unwrap();
        let settings =
            [self.bits, self.quarter_turns, self.follow_scan, self.cores, self.tearing, self.max_fps, self.shares];
        elf[at + picture::MARK.len()..][..settings.len()].copy_from_slice(&settings);
        Emulator::new(Firmware::parse(&elf).unwrap(), board).unwrap()
    }

    fn check<C: PixelColor + From<Rgb888> + Into<Rgb888>>(self, board: &Board) {
        let mut emulator = self.boot(board);
        let (width, height) = board.glass.screen();
        let (width, height) = if self.quarter_turns % 2 == 1 { (height, width) } else { (width, height) };
        for frame in 0..4 {
            let mut expected = Reference::<C>(RgbImage::new(width, height), Default::default());
            let Ok(()) = picture::draw(&mut expected, frame);
            let expected = (0..self.quarter_turns).fold(expected.0, |image, _| imageops::rotate90(&image));
            assert!(emulator.next_frame().unwrap().picture == expected, "frame {frame} of {self:?}");
        }
    }

    /// The time from each frame to the next, once the first, whole one is out of the way.
    fn periods(self, board: &Board) -> Vec<Duration> {
        let mut emulator = self.boot(board);
        let times: Vec<_> = (0..6).map(|_| emulator.next_frame().unwrap().time).collect();
        times[2..].windows(2).map(|pair| pair[1] - pair[0]).collect()
    }
}

/// Draws pixel by pixel, through embedded-graphics' own defaults.
struct Reference<C>(RgbImage, std::marker::PhantomData<C>);

impl<C> OriginDimensions for Reference<C> {
    fn size(&self) -> Size {
        self.0.dimensions().into()
    }
}

impl<C: PixelColor + Into<Rgb888>> DrawTarget for Reference<C> {
    type Color = C;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<C>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(at, color) in pixels {
            if let Some(pixel) = self.0.get_pixel_mut_checked(at.x as u32, at.y as u32) {
                let color: Rgb888 = color.into();
                pixel.0 = [color.r(), color.g(), color.b()];
            }
        }
        Ok(())
    }
}

#[test]
fn an_offset_panel_is_right_in_every_rotation_colour_and_way_of_drawing() {
    for quarter_turns in 0..4 {
        for (cores, follow_scan) in [(0, 0), (1, 0), (2, 0), (2, 1)] {
            let case = Case { quarter_turns, cores, follow_scan, ..Case::default() };
            Case { bits: 16, ..case }.check::<Rgb565>(&Board::PICO_DISPLAY);
            Case { bits: 12, ..case }.check::<Rgb444>(&Board::PICO_DISPLAY);
        }
    }
}

#[test]
fn drawing_leaves_the_divider_and_interpolators_as_it_found_them() {
    Case { bits: 16, cores: 1, shares: 1, ..Case::default() }.check::<Rgb565>(&Board::PICO_DISPLAY);
}

#[test]
fn the_oled_is_right_in_every_rotation() {
    for quarter_turns in 0..4 {
        Case { bits: 1, quarter_turns, ..Case::default() }.check::<BinaryColor>(&Board::PICO_SSD1306);
    }
}

#[test]
fn frames_keep_to_the_limit_and_to_the_blanking() {
    let case = Case { bits: 16, cores: 2, ..Case::default() };
    let plain = Board::PICO_DISPLAY;
    let wired = Board { wiring: Wiring { tearing: Some(21), ..plain.wiring }, ..plain };
    let within = |periods: Vec<Duration>, micros: std::ops::Range<u128>| {
        assert!(periods.iter().all(|period| micros.contains(&period.as_micros())), "{periods:?}");
    };
    within(case.periods(&plain), 0..10_000);
    within(Case { max_fps: 25, ..case }.periods(&plain), 39_500..40_500);
    within(Case { tearing: 21, ..case }.periods(&wired), 16_167..17_167);
    // A pin that never rises slows the picture, and does not stop it.
    within(Case { tearing: 21, ..case }.periods(&plain), 50_000..80_000);
}
