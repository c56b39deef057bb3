//! What the firmware draws, and its test expects.

use embedded_graphics::{
    pixelcolor::Rgb888,
    prelude::*,
    primitives::{Circle, PrimitiveStyle, Rectangle},
};

/// Stands in the firmware just before its settings, for the test to find them by.
pub const MARK: [u8; 12] = *b"check's case";

/// The settings, which the test writes into the firmware.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Case {
    /// 16, 12, or 1 for the OLED.
    pub bits: u8,
    pub quarter_turns: u8,
    pub follow_scan: u8,
    /// The renderer's cores, or 0 to draw straight on the panel.
    pub cores: u8,
    /// The tearing-effect GPIO, unless 0.
    pub tearing: u8,
    pub max_fps: u8,
    /// Whether to check first that the library shares the divider and interpolators.
    pub shares: u8,
}

/// Lopsided and moving, with odd pixel counts, parts off every edge, and colours that run short or never end.
pub fn draw<D: DrawTarget<Color: From<Rgb888>>>(target: &mut D, frame: i32) -> Result<(), D::Error> {
    let color = |seed: u32| D::Color::from(Rgb888::new((seed * 37) as u8, (seed * 101) as u8, (seed * 7) as u8));
    let area = |x, y, width, height| Rectangle::new(Point::new(x, y), Size::new(width, height));
    let Size { width, height } = target.bounding_box().size;
    target.fill_solid(&area(-1000, 20 + frame, 2000, 3), color(1))?;
    target.fill_contiguous(&area(-5, -4, 22, 13), (0..).map(color))?;
    target.fill_contiguous(&area(width as i32 - 9, height as i32 - 7, 15, 15), (9..).map(color))?;
    target.fill_contiguous(&area(11 + 3 * frame, 31, 7, 9), (0..40).map(color))?;
    target.fill_solid(&area(31, 33 + 2 * frame, 5, 7), color(5))?;
    Circle::new(Point::new(40 + frame, 28), 21).into_styled(PrimitiveStyle::with_stroke(color(6), 1)).draw(target)?;
    target.draw_iter([(-1, 0), (0, height as i32 - 1), (0, height as i32)].map(|at| Pixel(at.into(), color(7))))
}
