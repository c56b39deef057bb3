//! Triangles whose values are corrected for perspective: exact every few pixels, and linear in between.

use core::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::plane::{ExactPlanes, Plane};
use super::runs::Run;
use super::span::span;
use super::{Painter, Position, ShortPosition, Strip, keep_apart, seldom};
use crate::hardware::divide;
use crate::math::integer::{mul_fraction, mul_unit};

/// Along more pixels than this, values that are packed in one lane would drift.
const LONGEST_SEGMENT: usize = 127;

/// `65,536 / n`.
static INVERSES: [u32; LONGEST_SEGMENT + 1] = {
    let mut table = [0; LONGEST_SEGMENT + 1];
    let mut n = 1;
    while n < table.len() {
        table[n] = 65_536 / n as u32;
        n += 1;
    }
    table
};

/// The longest segment that strays under half a pixel, by the distance to the vanishing line in eights of pixels.
///
/// A segment of `n` pixels that is `d` from that line strays `n² / 4d`.
const SEGMENTS: [u8; 256] = {
    let mut table = [0; _];
    let mut eights = 0;
    while eights < table.len() {
        table[eights] = (16 * eights + 8).isqrt() as u8;
        eights += 1;
    }
    table
};

/// One value of a triangle: `base` plus the ratio of `plane` to the plane of nearness.
///
/// Measuring from the nearest corner keeps the precision where it shows, however far the other corners are.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Varying {
    /// The value at the nearest corner, in 16.16.
    base: i32,
    /// The difference from that in 16.14, times nearness.
    plane: Plane,
}

/// Fills in a triangle's varyings from `value(lane, corner)` in 16.14, and returns the plane of nearness.
///
/// `nearness` is 1/w at each corner, scaled so that the greatest is 2^30.
pub fn set_up(
    corners: &[Position; 3],
    nearness: [i32; 3],
    varyings: &mut [Varying],
    value: &dyn Fn(usize, usize) -> i32,
) -> Plane {
    let planes = ExactPlanes::new(corners);
    let nearest = (0..3).max_by_key(|&corner| nearness[corner]).unwrap_or(0);
    for (lane, varying) in varyings.iter_mut().enumerate() {
        let base = value(lane, nearest);
        let plane = planes.plane(from_fn(|corner| mul_unit(value(lane, corner) - base, nearness[corner])), 0);
        *varying = Varying { base: base << 2, plane };
    }
    planes.plane(nearness, 0)
}

/// What [`set_up`] worked out for a triangle.
pub struct Perspective<'a, const N: usize> {
    /// The pixel at which the planes start.
    pub origin: ShortPosition,
    pub nearness: &'a Plane,
    pub varyings: &'a [Varying; N],
}

/// A triangle's planes, [by index and row](super::Setup::by_index).
struct Planes<const N: usize> {
    /// The nearness and then each varying, at the start of the row that is being drawn.
    row: (i32, [i32; N]),
    nearness: Plane,
    /// The shift that brought the last nearness to 16 bits, and the one that undoes it. They seldom change, which saves
    /// counting bits.
    down: u32,
    up: u32,
    varyings: [Plane; N],
    bases: [i32; N],
    stride: i32,
}

impl<const N: usize> Planes<N> {
    /// The differences from the bases in 16.14, at an index of this row or of one below.
    #[inline(always)]
    fn values(&mut self, index: i32, rows: i32) -> [i32; N] {
        let nearness = Plane { start: self.row.0, ..self.nearness }.at(index, rows) as u32;
        let mut short = nearness >> (self.down & 31);
        if short.wrapping_sub(1 << 15) >> 15 != 0 {
            core::hint::cold_path();
            (short, self.down) = to_16_bits(nearness);
            self.up = 15u32.wrapping_sub(self.down);
        }
        let inverse = divide(1 << 31, short);
        keep_apart();
        from_fn(|lane| {
            let plane = Plane { start: self.row.1[lane], ..self.varyings[lane] };
            mul_fraction(plane.at(index, rows), inverse) << (self.up & 31)
        })
    }

    /// Colours a run a segment at a time. `paint` takes each one's first index, pixels, lanes and step.
    #[inline(always)]
    fn paint<W, P: Painter<W, N>>(
        &mut self,
        painter: &mut P,
        pixels: &mut [W],
        Run { span: [start, end], row }: Run,
        mut paint: impl FnMut(&P, i32, &mut [W], [i32; N], [i32; N]),
    ) {
        let (mut index, last, change) = (i32::from(start), i32::from(end) - 1, self.nearness.across);
        self.row = (self.nearness.at(0, row), from_fn(|lane| self.varyings[lane].at(0, row)));
        let least = self.row.0.wrapping_add(change.wrapping_mul(if change < 0 { last } else { index }));
        let eights = divide(least as u32 >> 3, change.unsigned_abs() | 1) as usize;
        // Four times as far allows twice the length.
        let longest = match (SEGMENTS.get(eights), SEGMENTS.get(eights / 4)) {
            (Some(&length), _) => length.into(),
            (None, Some(&half)) => 2 * i32::from(half),
            (None, None) => LONGEST_SEGMENT as i32,
        };
        let mut here = self.values(index, 0);
        loop {
            // The last segment ends on the run's last pixel: past it the values could be out of range.
            let (mut stop, mut end) = (index + longest, index + longest);
            if stop >= last {
                keep_apart();
                (stop, end) = (last, last + 1);
            }
            let Some(segment @ [_, ..]) = pixels.get_mut(index as usize..end as usize) else {
                return core::hint::cold_path();
            };
            let (next, inverse) = (self.values(stop, 0), INVERSES[(stop - index) as usize % INVERSES.len()]);
            let step = from_fn(|lane| mul_fraction(next[lane].wrapping_sub(here[lane]), inverse) << 2);
            if painter.minifies() {
                self.minify(painter, index, &here, &step);
            }
            let lanes = from_fn(|lane| self.bases[lane].wrapping_add(here[lane] << 2));
            let (lanes, step) = (painter.seed(painter.pack(lanes)), painter.pack(step));
            paint(painter, index, segment, lanes, step);
            if end > last {
                return;
            }
            (index, here) = (stop, next);
        }
    }

    #[inline(never)]
    fn minify<W, P: Painter<W, N>>(&mut self, painter: &mut P, index: i32, here: &[i32; N], step: &[i32; N]) {
        let below = self.values(index + self.stride, 1);
        painter.minify(step, &from_fn(|lane| below[lane].wrapping_sub(here[lane]).clamp(-1 << 28, 1 << 28) << 2));
    }
}

/// A nearness with its top bit at 15, and the shift that put it there. Past 32,768 times a triangle's nearest
/// distance, its values are no longer exact.
#[inline(never)]
fn to_16_bits(nearness: u32) -> (u32, u32) {
    let nearness = (nearness as i32).max(1 << 15) as u32;
    let down = 16 - nearness.leading_zeros();
    (nearness >> down, down)
}

/// Its own function, so that the loop has every register.
#[inline(never)]
fn paint_apart<W, P: Painter<W, N>, const N: usize>(pixels: &mut [W], painter: &P, lanes: &[[i32; N]; 2]) {
    { *painter }.paint_all(pixels, lanes[0], lanes[1]);
}

#[inline(never)]
fn span_apart<W, P: Painter<W, N>, const N: usize>(
    pixels: &mut [W],
    depths: &mut [u16],
    &painter: &P,
    &(depth, lanes, step): &([i32; 2], [i32; N], [i32; N]),
) {
    if let Some(depths) = depths.get_mut(..pixels.len()) {
        span::<W, P, N, false>(&painter, pixels, Some((depths, depth)), [lanes, step]);
    }
}

impl<W> Strip<'_, W> {
    /// Colours the triangle that was last prepared, with perspective. An opaque one is coloured only where it shows.
    #[inline(always)]
    pub fn perspective<P: Painter<W, N>, const N: usize>(&mut self, painter: P, triangle: &Perspective<'_, N>) {
        if const { P::IS_OFTEN_LARGE } {
            self.paint_runs(painter, triangle);
        } else {
            seldom(|| self.each_run(painter, triangle));
        }
    }

    #[inline(never)]
    fn paint_runs<P: Painter<W, N>, const N: usize>(&mut self, painter: P, triangle: &Perspective<'_, N>) {
        self.each_run(painter, triangle);
    }

    #[inline(always)]
    fn each_run<P: Painter<W, N>, const N: usize>(&mut self, mut painter: P, triangle: &Perspective<'_, N>) {
        let by_index = self.setup.by_index(triangle.origin);
        let mut planes = Planes {
            row: (0, [0; N]),
            nearness: by_index(triangle.nearness),
            down: 0,
            up: 15,
            varyings: from_fn(|lane| by_index(&triangle.varyings[lane].plane)),
            bases: from_fn(|lane| triangle.varyings[lane].base),
            stride: self.setup.coverage.stride,
        };
        if P::OPAQUE || self.depths.is_empty() {
            return self.each_visible(|pixels, run| {
                planes.paint(&mut painter, pixels, run, |painter, _, pixels, lanes, step| match P::IS_INLINED {
                    true => painter.paint_all(pixels, lanes, step),
                    false => paint_apart(pixels, painter, &[lanes, step]),
                });
            });
        }
        let (top, rows) = (self.bounds().top, self.setup.rows.clone());
        self.settle([rows.start, rows.end].map(|row| top + row as i32));
        let depths = core::mem::take(&mut self.depths);
        let depth = self.setup.by_index(self.setup.weights.origin())(&self.setup.depth);
        self.each_visible(|pixels, run| {
            planes.paint(&mut painter, pixels, run, |painter, index, pixels, lanes, step| {
                let depths = depths.get_mut(index as usize..).unwrap_or_default();
                span_apart(pixels, depths, painter, &([depth.at(index, run.row), depth.across], lanes, step));
            });
        });
        self.depths = depths;
    }
}
