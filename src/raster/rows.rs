//! Colouring a face's spans, row by row.

use core::array::from_fn;
use core::cell::Cell;

use super::plane::Plane;
use super::span::{ROUNDS, advance, paint_tested, span};
use super::unroll::count_down;
use super::{Painter, Setup, Span, Strip, keep_apart};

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
            (painter.pack(from_fn(|lane| near[lane].start)), painter.pack(across), painter.pack(down));
        let planes = from_fn(|lane| Plane { start: start[lane], across: across[lane], down: down[lane] });
        self.setup.walk();
        self.paint_rows(painter, &planes);
    }

    /// Colours the spans of the last walk, from planes that start where its depths do.
    #[inline(always)]
    pub fn paint_rows<P: Painter<W, N>, const N: usize>(&mut self, painter: P, planes: &[Plane; N]) {
        if self.depths.is_empty() {
            self.paint_spans::<P, N, false>(planes, &painter);
        } else if P::IS_BRIEF {
            self.paint_unrolled(planes, &painter);
        } else {
            self.paint_spans::<P, N, true>(planes, &painter);
        }
    }

    #[inline(never)]
    fn paint_spans<P: Painter<W, N>, const N: usize, const TESTED: bool>(&mut self, planes: &[Plane; N], &painter: &P) {
        let Some(depths) = self.depths.get_mut(..if TESTED { self.pixels.len() } else { 0 }) else { return };
        let (Some(mut rows), pixels) = (Rows::new::<W, P>(&mut self.setup, planes), &mut *self.pixels) else { return };
        while let Some([start, end]) = rows.spans.next().map(Cell::get) {
            let (start, end) = (usize::from(start), usize::from(end));
            if start < end && end <= pixels.len() {
                let ((lanes, step), run) = (seed(&painter, &rows.planes, start), &mut pixels[start..end]);
                if TESTED {
                    let depth = [rows.depth.at(start as i32, 0), rows.depth.across];
                    span::<W, P, N, true>(&painter, run, &mut depths[start..end], depth, lanes, step);
                } else {
                    painter.paint_all(run, lanes, step);
                }
            }
            rows.descend(1, P::LANES);
        }
    }

    /// Tests and colours up to [`ROUNDS`] pixels at a time.
    #[inline(never)]
    fn paint_unrolled<P: Painter<W, N>, const N: usize>(&mut self, planes: &[Plane; N], painter: &P) {
        let Some(mut rows) = Rows::new::<W, P>(&mut self.setup, planes) else { return };
        keep_apart();
        let (Some(depths), pixels, painter) = (self.depths.get_mut(..self.pixels.len()), &mut *self.pixels, *painter)
        else {
            return;
        };
        loop {
            keep_apart();
            let unread = rows.spans.clone();
            let Some(span) = rows.spans.next() else { return };
            let (mut start, end) = (usize::from(span.get()[0]), usize::from(span.get()[1]));
            let (depth, planes, mut last) = (rows.depth, rows.planes, end.wrapping_sub(start + 1));
            rows.descend(1, P::LANES);
            if last >= ROUNDS {
                if end <= start {
                    continue;
                }
                core::hint::cold_path();
                let middle = (end - ROUNDS) as u16;
                span.set([start as u16, middle]);
                (start, last, rows.spans) = (middle.into(), ROUNDS - 1, unread);
                rows.descend(-1, P::LANES);
            }
            if start + last >= pixels.len() {
                return;
            }
            let (pixels, depths) = (&mut pixels[start..][..=last], &mut depths[start..][..=last]);
            let ((mut lanes, step), mut here) = (seed(&painter, &planes, end), depth.at(end as i32, 0));
            count_down!(index from last, of ROUNDS => {
                                        here = here.wrapping_sub(depth.across);
                                        advance(&mut lanes, &step, -1);
            keep_apart();
                                        paint_tested(&painter, &mut pixels[index], &mut depths[index], here, &lanes);
                        keep_apart();
                                    });
        }
    }
}

#[inline(always)]
fn seed<W, P: Painter<W, N>, const N: usize>(painter: &P, planes: &[Plane; N], index: usize) -> ([i32; N], [i32; N]) {
    painter.seed(from_fn(|lane| planes[lane].at(index as i32, 0)), from_fn(|lane| planes[lane].across))
}

/// The rows of a face that are still to be coloured.
struct Rows<'r, const N: usize> {
    spans: core::slice::Iter<'r, Cell<Span>>,
    depth: Plane,
    planes: [Plane; N],
}

impl<'r, const N: usize> Rows<'r, N> {
    #[inline(always)]
    fn new<W, P: Painter<W, N>>(setup: &'r mut Setup<'_>, planes: &[Plane; N]) -> Option<Self> {
        let (along_rows, rows) =
            (setup.along_rows(setup.weights.origin(), setup.rows.start as i32), setup.rows.clone());
        let spans = Cell::from_mut(setup.coverage.spans.get_mut(..rows.end)?.get_mut(rows.start..)?);
        let (depth, planes) = (
            along_rows(&setup.depth),
            from_fn(|lane| if lane < P::LANES { along_rows(&planes[lane]) } else { Plane::default() }),
        );
        Some(Self { spans: spans.as_slice_of_cells().iter(), depth, planes })
    }

    /// Moves the depths and the first `lanes` down by some rows.
    #[inline(always)]
    fn descend(&mut self, rows: i32, lanes: usize) {
        self.depth.start = self.depth.at(0, rows);
        self.planes[..lanes].iter_mut().for_each(|plane| plane.start = plane.at(0, rows));
    }
}
