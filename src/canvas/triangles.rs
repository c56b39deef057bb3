//! A canvas's triangles.

use super::subpixel::in_guard_band;
use super::{Canvas, Subpixel};
use crate::color::PixelFormat;
use crate::hardware::Loan;
use crate::math::Scaled;
use crate::raster::plane::{ExactPlanes, Plane};
use crate::raster::{
    Bounds, Coverage, DEPTH_MARGIN, Position, ShortPosition, Solid, area, range, samples_within, wide_area,
};

/// A triangle that may have samples on a canvas.
struct Outline {
    /// Counter-clockwise.
    corners: [Position; 3],
    /// Whether that took swapping the last two.
    is_swapped: bool,
    samples: Bounds,
    /// Whether it is in the guard band.
    is_short: bool,
}

impl Outline {
    #[inline(always)]
    fn new([a, b, c]: [Subpixel; 3], sampling: u32, canvas: &Bounds) -> Option<Self> {
        let (a, b, c) = (a.position(sampling), b.position(sampling), c.position(sampling));
        let samples @ Bounds { left, top, right, bottom } = samples_within(&[a, b, c, a])?;
        if right <= canvas.left || left >= canvas.right {
            return None;
        }
        let is_short = in_guard_band([[left * 16, top * 16], [right * 16, bottom * 16]]);
        let is_swapped = if is_short { area(&[a, b, c]) < 0 } else { wide_area(&[a, b, c]) < 0 };
        Some(Self { corners: if is_swapped { [a, c, b] } else { [a, b, c] }, is_swapped, samples, is_short })
    }

    #[inline(always)]
    fn short_corners(&self) -> [ShortPosition; 4] {
        let short = |corner: usize| ShortPosition::new(self.corners[corner]);
        [short(0), short(1), short(2), short(0)]
    }

    /// Finds the spans of a strip that is within its rows.
    #[inline(always)]
    fn walk(&self, coverage: &mut Coverage<'_>) {
        coverage.expect(self.samples.left, self.samples.right);
        if self.is_short { coverage.walk(&self.short_corners()) } else { coverage.walk_wide(&{ self.corners }) }
    }
}

impl<F: PixelFormat> Canvas<'_, F> {
    /// Fills a triangle, whichever way round it runs.
    ///
    /// It covers the pixels whose centres are inside, and those exactly on its top or left edges. So triangles that
    /// share an edge leave no crack, and draw no pixel twice.
    #[inline]
    pub fn triangle(&mut self, [a, b, c]: [impl Into<Subpixel>; 3], color: F::Color) {
        let Some(outline) = Outline::new([a.into(), b.into(), c.into()], self.sampling, &self.bounds) else { return };
        self.parts(outline.samples.top, outline.samples.bottom, |mut coverage, pixels, _| {
            outline.walk(&mut coverage);
            coverage.fill(pixels, F::store(color));
        });
    }

    /// Fills the part of a [`triangle`](Self::triangle) that is nearer than what is there.
    pub fn triangle_with_depth(&mut self, [a, b, c]: [(impl Into<Subpixel>, u16); 3], color: F::Color) {
        let Some(outline) = Outline::new([a.0.into(), b.0.into(), c.0.into()], self.sampling, &self.bounds) else {
            return;
        };
        let depths = if outline.is_swapped { [a.1, c.1, b.1] } else { [a.1, b.1, c.1] }.map(i32::from);
        let clear_of_ends = depths.iter().all(|depth| (DEPTH_MARGIN..=65_535 - DEPTH_MARGIN).contains(depth));
        let _hardware = Loan::take();
        self.strips(outline.samples.top, outline.samples.bottom, |mut strip| {
            let setup = &mut strip.setup;
            if clear_of_ends && outline.is_short {
                let [a, b, c, _] = outline.short_corners();
                setup.weights.corners[3] = a;
                setup.weights.set(a, b, c);
                setup.depth = setup.weights.plane(depths);
            } else {
                let (plane, origin) = exact_depths(&outline.corners, drawn_in(depths));
                (setup.depth, setup.weights.corners[0]) = (plane, ShortPosition::new(origin.map(|pixel| pixel * 16)));
            }
            setup.depth.start = setup.depth.start.wrapping_add(1 << 15);
            setup.rows = 0..setup.coverage.spans.len();
            outline.walk(&mut setup.coverage);
            strip.paint_rows(Solid(F::store(color)), &[]);
        });
    }
}

/// Keeps depths from the ends of their range, past which a long sliver's rounding errors would wrap.
fn drawn_in(depths @ [a, b, c]: [i32; 3]) -> [i32; 3] {
    let [least, most] = range([a, b, c, a]);
    let margin = (most - least) >> 10;
    depths.map(|depth| depth.clamp(margin, 65_535 - margin))
}

/// The plane of depths and its origin, for any triangle.
#[cold]
fn exact_depths(corners @ &[a, b, c]: &[Position; 3], depths: [i32; 3]) -> (Plane, [i32; 2]) {
    let planes = ExactPlanes::new(corners);
    // From the corners' exact shares, since a gradient's error would add up on the way in from a far corner.
    let (origin, per_area) = (planes.origin.map(|pixel| pixel * 16), Scaled::wide(wide_area(corners)).inverse());
    let rise = |part: [Position; 3], depth: i32| {
        (Scaled::wide(wide_area(&part)) * per_area * Scaled::new(depth - depths[0], 16)).wrapping_round()
    };
    let start = rise([a, origin, c], depths[1]).wrapping_add(rise([a, b, origin], depths[2]));
    (Plane { start: start.wrapping_add(depths[0] << 16), ..planes.plane(depths, 16) }, planes.origin)
}
