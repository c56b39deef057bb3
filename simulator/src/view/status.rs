//! The lines of text under the picture.

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_5X8;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use embedded_graphics_simulator::SimulatorDisplay;
use image::buffer::ConvertBuffer;
use image::{RgbImage, imageops};
use microraster::Stats;

use super::Show;
use crate::panel::explain;

/// The status lines need this much room. A narrower panel is magnified.
const STATUS_WIDTH: u32 = 320;
const STATUS_LINES: usize = 3;
const LINE_HEIGHT: u32 = 9;

/// The picture, with the status lines below it and never over it.
pub(super) fn with_status<S: Show>(picture: &RgbImage, show: &S, stats: &Stats) -> RgbImage {
    let zoom = (STATUS_WIDTH / picture.width().max(picture.height())).max(1);
    let (width, height) = (picture.width() * zoom, picture.height() * zoom);
    let size = Size::new(width.max(STATUS_WIDTH), STATUS_LINES as u32 * LINE_HEIGHT + 2);
    let Stats { triangles, memory_bytes, passes, refused, .. } = stats;
    let (caption, kilobytes) = (show.caption(), *memory_bytes as f64 / 1024.0);
    let figures = format!(
        "{caption}: {triangles} triangles, {kilobytes:.1} KB, {passes} pass{}",
        if *passes == 1 { "" } else { "es" }
    );
    let trouble = show.trouble().map(str::to_owned).or(refused.map(explain));
    let (notes, color): (Vec<String>, _) = match trouble {
        Some(trouble) => {
            let letters: Vec<_> = trouble.chars().collect();
            (
                letters
                    .chunks((size.width / FONT_5X8.character_size.width) as usize - 1)
                    .map(String::from_iter)
                    .collect(),
                Rgb888::CSS_SALMON,
            )
        }
        None => (
            vec![S::KEYS.into(), "drag: orbit   wheel: zoom   Space: pause   R: reset   Esc: quit".into()],
            Rgb888::CSS_GRAY,
        ),
    };
    let mut bar = SimulatorDisplay::<Rgb888>::new(size);
    for (row, line) in (0..).zip(std::iter::once(&figures).chain(&notes).take(STATUS_LINES)) {
        let style = MonoTextStyle::new(&FONT_5X8, if row == 0 { Rgb888::WHITE } else { color });
        let Ok(_) =
            Text::with_baseline(line, Point::new(2, 2 + row * LINE_HEIGHT as i32), style, Baseline::Top).draw(&mut bar);
    }
    let mut whole = RgbImage::new(size.width, height + size.height);
    let magnified = RgbImage::from_fn(width, height, |x, y| *picture.get_pixel(x / zoom, y / zoom));
    imageops::replace(&mut whole, &magnified, ((size.width - width) / 2).into(), 0);
    imageops::replace(
        &mut whole,
        &bar.to_rgb_output_image(&Default::default()).as_image_buffer().convert(),
        0,
        height.into(),
    );
    whole
}
