//! The span loop, and the seam between coverage and colour.

use core::array::from_fn;
use core::cell::Cell;
use core::hint::black_box;

use bytemuck::Pod;

use super::plane::Plane;
use super::unroll::{count_down, take_last};
use super::{Setup, Span, Strip, fill_span, keep_apart};

/// How many pixels of a brief painter are unrolled.
const ROUNDS: usize = 16;

/// Colours pixels from `N` values that vary across a triangle. A value is 16 bits with 16 more after the point.
///
/// A painter may pack several values into one lane; the arithmetic of the lanes that it never reads is compiled out.
pub trait Painter<W, const N: usize>: Copy {
    /// Whether [`paint`](Self::paint) always hides what is behind, so that depth can be settled first.
    const OPAQUE: bool = true;
    /// Whether [`paint`](Self::paint) is so few instructions that [`ROUNDS`] copies of it pay.
    const IS_BRIEF: bool = false;
    /// How many of the first lanes are in use once they are [packed](Self::pack).
    const LANES: usize = N;
    /// Whether [`paint_all`](Self::paint_all) is a call to a function of its own.
    const PAINTS_APART: bool = false;

    /// How far off each value may be without showing, on top of half a pixel's change.
    const SLACK: [u32; N] = [0; N];

    /// Packs values or gradients. It must be linear, since it is done once for a whole triangle.
    #[inline(always)]
    fn pack(&self, values: [i32; N]) -> [i32; N] {
        values
    }

    /// The lanes and their step for a run.
    #[inline(always)]
    fn seed(&self, lanes: [i32; N], step: [i32; N]) -> ([i32; N], [i32; N]) {
        (lanes, step)
    }

    /// Whether it wants to be told how the values change per pixel.
    #[inline(always)]
    fn minifies(&self) -> bool {
        false
    }

    /// Takes the change per pixel to the right and downwards, to choose a mipmap.
    #[inline(always)]
    fn minify(&mut self, _across: &[i32; N], _down: &[i32; N]) {}

    /// Colours a pixel, and says whether that hides what is behind.
    fn paint(&self, lanes: &[i32; N], pixel: &mut W) -> bool;

    /// Colours a run that is not depth-tested.
    #[inline(always)]
    fn paint_all(&self, pixels: &mut [W], lanes: [i32; N], step: [i32; N]) {
        span::<W, Self, N, false>(self, pixels, &mut [], [0; 2], lanes, step);
    }
}

/// One colour.
#[derive(Clone, Copy)]
pub struct Solid<W>(pub W);

impl<W: Pod + Into<u32>> Painter<W, 0> for Solid<W> {
    const IS_BRIEF: bool = true;

    #[inline(always)]
    fn paint(&self, _: &[i32; 0], pixel: &mut W) -> bool {
        *pixel = self.0;
        true
    }

    #[inline(always)]
    fn paint_all(&self, pixels: &mut [W], _: [i32; 0], _: [i32; 0]) {
        fill_span(pixels, self.0);
    }
}

/// Colours a pixel if it is in front. `depth` is 16.16; greater is nearer, and a tie goes to what was there first.
#[inline(always)]
fn paint_tested<W, P: Painter<W, N>, const N: usize>(
    painter: &P,
    pixel: &mut W,
    stored: &mut u16,
    depth: i32,
    lanes: &[i32; N],
) {
    let whole = depth as u32 >> 16;
    if whole <= u32::from(*stored) {
        core::hint::cold_path();
    } else if P::OPAQUE {
        *stored = whole as u16;
        painter.paint(lanes, pixel);
    } else if painter.paint(lanes, pixel) {
        *stored = whole as u16;
    }
}

/// The span loop, from left to right. `depth` comes with its step.
#[inline(always)]
pub fn span<W, P: Painter<W, N>, const N: usize, const TESTED: bool>(
    painter: &P,
    pixels: &mut [W],
    depths: &mut [u16],
    [mut depth, depth_step]: [i32; 2],
    mut lanes: [i32; N],
    step: [i32; N],
) {
    // No closure: with a large painter it is not inlined, and the lanes then stay in memory.
    if TESTED {
        for (pixel, stored) in pixels.iter_mut().zip(depths) {
            paint_tested(painter, pixel, stored, depth, &lanes);
            depth = depth.wrapping_add(depth_step);
            advance(&mut lanes, &step, 1);
        }
    } else {
        for pixel in pixels {
            painter.paint(&lanes, pixel);
            advance(&mut lanes, &step, 1);
        }
    }
}

/// Colours a run that is not depth-tested, for a painter that [is brief](Painter::IS_BRIEF).
#[inline(always)]
pub fn unrolled_span<W, P: Painter<W, N>, const N: usize>(
    painter: &P,
    pixels: &mut [W],
    mut lanes: [i32; N],
    step: [i32; N],
) {
    advance(&mut lanes, &step, pixels.len() as i32);
    // Hiding what is left keeps it in memory, so that the pixels have every register.
    let mut left = pixels;
    black_box(&mut left);
    while let Some((part, last)) = take_last(&mut left, ROUNDS) {
        count_down!(index from last, of ROUNDS => {
            advance(&mut lanes, &step, -1);
            painter.paint(&lanes, &mut part[index]);
        });
        keep_apart();
    }
}

#[inline(always)]
fn advance<const N: usize>(lanes: &mut [i32; N], step: &[i32; N], times: i32) {
    *lanes = from_fn(|lane| lanes[lane].wrapping_add(step[lane].wrapping_mul(times)));
}

impl<W> Strip<'_, W> {
    /// Colours the face that was last prepared, with values that are interpolated straight across the screen.
    ///
    /// `values` gives a lane at each corner. If the fourth corner does not fit, it is left out of the face.
    #[inline(always)]
    pub fn affine<P: Painter<W, N>, const N: usize>(&mut self, mut painter: P, values: impl Fn(usize) -> [i32; 4]) {
        let near: [Plane; N] = from_fn(|lane| self.setup.fitted_plane(values(lane), P::SLACK[lane]));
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
        // Hiding the rows keeps them in memory, so that the pixels have every register.
        black_box(&mut rows);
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
                paint_tested(&painter, &mut pixels[index], &mut depths[index], here, &lanes);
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
        let (along_rows, rows) = (setup.along_rows(setup.weights.origin()), setup.rows.clone());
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
