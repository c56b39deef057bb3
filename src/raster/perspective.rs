//! Triangles whose values are corrected for perspective: exact every few pixels, and linear in between.

use core::array::from_fn;
use core::hint::black_box;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::plane::{ExactPlanes, Plane};
use super::runs::last_visible;
use super::span::span;
use super::{Painter, Position, ShortPosition, Strip, keep_apart};
use crate::math::integer::{mul_fraction, mul_unit};

const LONGEST_SEGMENT: usize = 63;

/// `65,536 / n`.
const INVERSES: [u32; LONGEST_SEGMENT + 1] = {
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
const SEGMENTS: [u8; 250] = {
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

/// A triangle's planes along the row that is being drawn.
struct Row<const N: usize> {
    nearness: Plane,
    /// The shift that brought the last nearness to 16 bits, and the one that undoes it. They seldom change, which saves
    /// counting bits.
    down: u32,
    up: u32,
    planes: [Plane; N],
    bases: [i32; N],
    depth: Plane,
    stride: i32,
}

impl<const N: usize> Row<N> {
    /// The differences from the bases in 16.14, at an index of this row or of one below.
    #[inline(always)]
    fn values(&mut self, index: i32, rows: i32) -> [i32; N] {
        let nearness = self.nearness.at(index, rows) as u32;
        let mut short = nearness >> (self.down & 31);
        if short >> 15 != 1 {
            core::hint::cold_path();
            (short, self.down) = to_16_bits(nearness);
            self.up = 15u32.wrapping_sub(self.down);
        }
        let inverse = (1 << 31) / (short | 1 << 15);
        keep_apart();
        from_fn(|lane| mul_fraction(self.planes[lane].at(index, rows), inverse) << (self.up & 31))
    }

    /// Colours the visible run `start..end` a segment at a time.
    #[inline(always)]
    fn paint<W, P: Painter<W, N>>(
        &mut self,
        painter: &mut P,
        pixels: &mut [W],
        depths: &mut [u16],
        Range { mut start, end }: Range<usize>,
    ) {
        let change = self.nearness.across;
        let least = self.nearness.at(if change < 0 { end - 1 } else { start } as i32, 0) as u32;
        let longest = SEGMENTS
            .get(((least >> 3) / (change.unsigned_abs() | 1)) as usize)
            .map_or(LONGEST_SEGMENT, |&length| length.into());
        let mut here = self.values(start as i32, 0);
        while start < end {
            // The last segment ends on the run's last pixel: past it the values could be out of range.
            let (mut length, mut stop) = (longest, start + longest);
            if stop + 1 >= end {
                keep_apart();
                (length, stop) = (end - start - 1, end);
            }
            let (next, inverse) = (self.values((start + length) as i32, 0), INVERSES[length % INVERSES.len()]);
            let step = from_fn(|lane| mul_fraction(next[lane].wrapping_sub(here[lane]), inverse) << 2);
            if painter.minifies() {
                self.minify(painter, start, &here, &step);
            }
            let lanes = from_fn(|lane| self.bases[lane].wrapping_add(here[lane] << 2));
            let (lanes, step) = painter.seed(painter.pack(lanes), painter.pack(step));
            let Some(run) = pixels.get_mut(start..stop) else { return };
            match if P::OPAQUE { None } else { depths.get_mut(start..stop) } {
                Some(depths) => {
                    let depth = [self.depth.at(start as i32, 0), self.depth.across];
                    span_apart(run, depths, painter, &(depth, lanes, step));
                }
                None if P::PAINTS_APART => painter.paint_all(run, lanes, step),
                None => paint_apart(run, painter, &[lanes, step]),
            }
            (start, here) = (stop, next);
        }
    }

    #[inline(never)]
    fn minify<W, P: Painter<W, N>>(&mut self, painter: &mut P, index: usize, here: &[i32; N], step: &[i32; N]) {
        let below = self.values(index as i32 + self.stride, 1);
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
    span::<W, P, N, true>(&painter, pixels, depths, depth, lanes, step);
}

impl<W> Strip<'_, W> {
    /// Colours the triangle that was last prepared, with perspective. An opaque one is coloured only where it shows.
    #[inline(never)]
    pub fn perspective<P: Painter<W, N>, const N: usize>(&mut self, mut painter: P, triangle: &Perspective<'_, N>) {
        self.setup.walk();
        let (setup, along_rows) = (&self.setup, self.setup.along_rows(triangle.origin));
        let mut row = Row {
            nearness: along_rows(triangle.nearness),
            down: 0,
            up: 15,
            planes: from_fn(|lane| along_rows(&triangle.varyings[lane].plane)),
            bases: from_fn(|lane| triangle.varyings[lane].base),
            depth: setup.along_rows(setup.weights.origin())(&setup.depth),
            stride: setup.coverage.stride,
        };
        // Hiding the row keeps it in memory, from where its factors load straight into their products.
        black_box(&mut row);
        let (pixels, depths) = (&mut *self.pixels, &mut *self.depths);
        for &[start, end] in setup.spans() {
            let mut span = usize::from(start)..usize::from(end);
            if P::OPAQUE {
                while let Some(run) = last_visible(depths, &row.depth, &mut span) {
                    row.paint(&mut painter, pixels, &mut [], run);
                }
            } else if !span.is_empty() {
                row.paint(&mut painter, pixels, depths, span);
            }
            row.depth.start = row.depth.at(0, 1);
            row.nearness.start = row.nearness.at(0, 1);
            for plane in &mut row.planes {
                plane.start = plane.at(0, 1);
            }
        }
    }
}
