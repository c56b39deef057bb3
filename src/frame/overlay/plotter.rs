//! From the picture's pixels to a strip's samples.

use embedded_graphics::geometry::Size;

use crate::frame::Job;
use crate::raster::{Bounds, Strip};

/// Sets pixels of the picture in a strip, however the screen is turned and sampled.
pub struct Plotter<'p, W> {
    pub pixels: &'p mut [W],
    /// The strip's part of the picture.
    pub window: Bounds,
    /// Whether that is all of the strip, with a sample for each pixel.
    pub is_plain: bool,
    /// The index of the picture's origin, and the change for a step right and down.
    pub origin: i32,
    pub steps: [i32; 2],
    /// The strip's width, if a pixel is 2x2 samples.
    second_row: Option<usize>,
}

impl<'p, W: Copy> Plotter<'p, W> {
    #[inline(never)]
    pub fn new(job: &Job<'_>, strip: &'p mut Strip<'_, W>) -> Self {
        let (screen, bounds) = (job.screen, strip.bounds());
        let (stride, origin) =
            (bounds.width() as i32, screen.to_panel(&Bounds::sized(Size::new(1, 1))).scaled(screen.sampling));
        let whole = screen.to_picture(&bounds.halved(screen.sampling));
        let window = whole.overlap(&Bounds::sized(screen.size())).unwrap_or_default();
        Self {
            pixels: strip.pixels,
            window,
            is_plain: window == whole && screen.sampling == 0,
            origin: (origin.top - bounds.top) * stride + origin.left - bounds.left,
            steps: screen.rotation.axes().map(|[x, y]| (y * stride + x) << screen.sampling),
            second_row: (screen.sampling != 0).then_some(bounds.width()),
        }
    }

    /// Calls `color` for each pixel of a row from `left` up to `right` that is in the strip, and sets those it names.
    #[inline(always)]
    pub fn row(&mut self, y: i32, left: i32, right: i32, color: impl Fn(usize) -> Option<W>) {
        if y < self.window.top || y >= self.window.bottom {
            return;
        }
        let first = left.max(self.window.left);
        let mut index = self.origin + y * self.steps[1] + first * self.steps[0];
        for x in first..right.min(self.window.right) {
            if let Some(color) = color((x - left) as usize) {
                self.pixels[index as usize] = color;
                if let Some(stride) = self.second_row {
                    [1, stride, stride + 1].iter().for_each(|offset| self.pixels[index as usize + offset] = color);
                }
            }
            index += self.steps[0];
        }
    }
}
