//! Colouring a face's spans, row by row.

use core::array::from_fn;

use super::plane::Plane;
use super::span::paint_back;
use super::stepper::Stepper;
use super::unroll::each_below;
use super::{Painter, Strip, seldom};

impl<W> Strip<'_, W> {
    /// Colours the face that was last prepared, with values that are interpolated straight across the screen.
    ///
    /// `values` gives a lane at each corner. If the fourth corner does not fit, it is left out of the face.
    #[inline(always)]
    pub fn affine<P: Painter<W, N>, const N: usize>(&mut self, mut painter: P, values: impl Fn(usize) -> [i32; 4]) {
        let mut near = [Plane::default(); N];
        each_below!(lane < N => {
            near[lane] = self.setup.fitted_plane(values(lane), P::SLACK[lane]);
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
        if const { P::IS_SELDOM } {
            seldom(|| match self.depths.is_empty() {
                false => self.each_span::<P, N, true>(planes, &painter),
                true => self.each_span::<P, N, false>(planes, &painter),
            });
        } else if self.depths.is_empty() {
            self.paint_spans::<P, N, false>(planes, &painter);
        } else {
            self.paint_spans::<P, N, true>(planes, &painter);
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
            let span = usize::from(start)..usize::from(end);
            if const { N == 0 && !TESTED } {
                painter.paint_all(pixels.get_mut(span).unwrap_or_default(), [0; N], [0; N]);
                continue;
            }
            stepper.descend(index.wrapping_sub(span.end) as i32);
            let depths = TESTED.then_some(&mut *depths);
            let Some(left_at) = paint_back::<W, P, N, TESTED>(&painter, stepper, pixels, depths, span) else { return };
            index = left_at;
        }
    }
}
