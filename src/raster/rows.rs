//! Colouring a face's spans, row by row.

use core::array::from_fn;

use super::plane::Plane;
use super::span::paint_back;
use super::stepper::Stepper;
use super::unroll::count_down;
use super::{Painter, Strip, seldom};

impl<W> Strip<'_, W> {
    /// Colours the face that was last prepared, with values that are interpolated straight across the screen.
    ///
    /// `values` gives a lane at each corner. If the fourth corner does not fit, it is left out of the face.
    #[inline(always)]
    pub fn affine<P: Painter<W, N>, const N: usize>(&mut self, mut painter: P, values: impl Fn(usize) -> [i32; 4]) {
        let mut near = [Plane::default(); N];
        // A loop would not be unrolled, and `from_fn` not always inlined.
        count_down!(lane from N.saturating_sub(1), of N + 1 => {
            if let (Some(plane), Some(&slack)) = (near.get_mut(lane), P::SLACK.get(lane)) {
                *plane = self.setup.fitted_plane(values(lane), slack);
            }
        });
        let (across, down) = (from_fn(|lane| near[lane].across), from_fn(|lane| near[lane].down));
        if painter.minifies() {
            painter.minify(&across, &down);
        }
        // Packing loses bits, so it comes before the planes are moved far from the triangle.
        let (start, across, down) =
            (painter.seed(painter.pack(from_fn(|lane| near[lane].start))), painter.pack(across), painter.pack(down));
        let planes = from_fn(|lane| Plane { start: start[lane], across: across[lane], down: down[lane] });
        self.setup.walk();
        self.paint_rows(painter, &planes);
    }

    /// Colours the spans of the last walk, from planes that start where its depths do.
    #[inline(always)]
    pub fn paint_rows<P: Painter<W, N>, const N: usize>(&mut self, painter: P, planes: &[Plane; N]) {
        match (P::IS_SELDOM[0], self.depths.is_empty()) {
            (false, false) => self.paint_spans::<P, N, true>(planes, &painter),
            (false, true) => self.paint_spans::<P, N, false>(planes, &painter),
            (true, false) => seldom(|| self.each_span::<P, N, true>(planes, &painter)),
            (true, true) => seldom(|| self.each_span::<P, N, false>(planes, &painter)),
        }
    }

    #[inline(never)]
    fn paint_spans<P: Painter<W, N>, const N: usize, const TESTED: bool>(&mut self, planes: &[Plane; N], painter: &P) {
        self.each_span::<P, N, TESTED>(planes, painter);
    }

    #[inline(always)]
    fn each_span<P: Painter<W, N>, const N: usize, const TESTED: bool>(&mut self, planes: &[Plane; N], painter: &P) {
        let setup = &self.setup;
        let ([x, y], stride) = (setup.coverage.corner.to(setup.weights.origin()), setup.coverage.stride);
        // The stepper goes by index, and starts at the origin's with the values of the row before the first.
        let (mut index, rows) = (((x >> 4) + (y >> 4) * stride) as usize, setup.rows.start as i32 - 1 - (y >> 4));
        let by_index = |plane: &Plane| {
            let down = plane.down.wrapping_sub(plane.across.wrapping_mul(stride));
            Plane { start: plane.start.wrapping_add(down.wrapping_mul(rows)), down, ..*plane }
        };
        let depth = TESTED.then_some(|| by_index(&setup.depth));
        let stepper = &mut Stepper::new(painter, depth, |lane| by_index(&planes[lane]));
        let Some(spans) = setup.coverage.spans.get(setup.rows.clone()) else { return };
        let (painter, pixels) = (*painter, &mut *self.pixels);
        let Some(depths) = self.depths.get_mut(..if TESTED { pixels.len() } else { 0 }) else { return };
        for &[start, end] in spans {
            let (start, end) = (usize::from(start), usize::from(end));
            stepper.descend(index.wrapping_sub(end) as i32);
            let left_at = match TESTED {
                true => paint_back(&painter, stepper, pixels, Some(depths), start..end, P::IS_BRIEF),
                false if N == 0 => {
                    painter.paint_all(pixels.get_mut(start..end).unwrap_or_default(), [0; N], [0; N]);
                    continue;
                }
                false => paint_back(&painter, stepper, pixels, None, start..end, false),
            };
            let Some(left_at) = left_at else { return };
            index = left_at;
        }
    }
}
