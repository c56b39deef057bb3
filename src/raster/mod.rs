//! From screen coordinates to pixels.
//!
//! Coordinates here are sixteenths of a pixel, with pixel centres on multiples of 16. [`coverage`] finds the spans of
//! a face, [`plane`] what varies across it, and [`rows`] colours them through a [`Painter`].

mod bounds;
mod coverage;
pub mod deferred;
mod fill;
mod inverse;
pub mod line;
mod long_edge;
mod painter;
pub mod perspective;
pub mod plane;
mod position;
mod rows;
pub mod runs;
mod setup;
pub mod span;
mod stepper;
mod unroll;
mod weights;
mod wide;

pub use bounds::Bounds;
pub use coverage::{Coverage, STRIP_ROWS, Span};
use deferred::Deferred;
pub use fill::{fill, fill_span};
pub use painter::{Painter, Solid};
pub use position::{Position, ShortPosition, area, area_between, ceil_pixel, ordered, range, wide_area};
pub use setup::{Bias, Place, Setup};

/// The longest side of a screen. With it, every position in the guard band is a [`ShortPosition`].
pub const MAX_SIDE: u32 = 2000;

/// Depths stay this far from the ends of their 16 bits, so that the error of a gradient cannot wrap them.
pub const DEPTH_MARGIN: i32 = 256;

/// Keeps the branches before and after this apart, at no cost. The compiler would merge them into arithmetic on
/// booleans, which on a Cortex-M0+ takes three times as long.
#[inline(always)]
pub fn keep_apart() {
    core::hint::black_box(());
}

/// Does `work` in a function of its own, which the boards' linker scripts leave in flash.
#[inline(never)]
pub fn seldom(work: impl FnOnce()) {
    work();
}

/// The samples that the box round some corners holds, unless there are none.
#[inline(always)]
pub fn samples_within(&[a, b, c, d]: &[Position; 4]) -> Option<Bounds> {
    let ([left, right], [top, bottom]) = (range([a[0], b[0], c[0], d[0]]), range([a[1], b[1], c[1], d[1]]));
    let samples =
        Bounds { left: ceil_pixel(left), top: ceil_pixel(top), right: ceil_pixel(right), bottom: ceil_pixel(bottom) };
    (samples.left < samples.right && samples.top < samples.bottom).then_some(samples)
}

/// Up to [`STRIP_ROWS`] rows of a canvas: what triangles and lines are drawn into.
#[repr(C)]
pub struct Strip<'a, W> {
    pub pixels: &'a mut [W],
    /// As long as `pixels`, or empty if depth is not tested.
    pub depths: &'a mut [u16],
    pub setup: Setup<'a>,
    /// Set while some rows of the depths may be lists. Only [`perspective`](Self::perspective) can use those.
    pub deferred: Option<&'a mut Deferred>,
    /// Room for a lit palette, which is cleared only for the first face that needs it.
    pub palette: Option<&'a mut Option<[W; 256]>>,
}

impl<'a, W> Strip<'a, W> {
    /// Keeps faces to some columns of each row, unless there are none.
    #[inline(always)]
    pub fn within(mut self, visible: &'a [[u16; 2]]) -> Self {
        self.setup.coverage.visible = visible;
        self
    }

    /// Makes the depths of some rows of the screen ready to be used pixel by pixel.
    #[inline(always)]
    pub fn settle(&mut self, [top, bottom]: [i32; 2]) {
        if let Some(deferred) = &mut self.deferred {
            let (coverage, first) = (&self.setup.coverage, self.setup.coverage.bounds.top);
            (deferred.settle)(deferred, self.depths, coverage.rows_among(top - first, bottom - first));
            self.deferred.take_if(|deferred| deferred.listed_rows == 0);
        }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        self.setup.coverage.bounds
    }
}
