//! Colouring the pixels of one span, from right to left.

use core::ops::Range;

use super::plane::Plane;
use super::stepper::Stepper;
use super::unroll::{count_down, each_below};
use super::{Painter, keep_apart};
use crate::hardware::Accumulator;

/// How many pixels of a brief painter are unrolled.
const ROUNDS: usize = 16;
/// A longer span starts with a loop of this many. Without accumulators, each takes a register for its multiple of a step.
const BLOCK: usize = if Accumulator::EXIST { 8 } else { 4 };

/// Colours the next pixel, unless the depth stored for it hides it. Greater is nearer, and a tie goes to what was there.
#[inline(always)]
fn paint_next<W, P: Painter<W, N>, const N: usize>(
    painter: &P,
    stepper: &mut Stepper<N>,
    pixel: &mut W,
    stored: Option<&mut u16>,
) {
    let depth = stepper.step();
    match stored {
        None => _ = painter.paint(&stepper.lanes(), pixel),
        Some(stored) if depth <= u32::from(*stored) => core::hint::cold_path(),
        Some(stored) if P::OPAQUE => {
            *stored = depth as u16;
            painter.paint(&stepper.lanes(), pixel);
        }
        Some(stored) => {
            if painter.paint(&stepper.lanes(), pixel) {
                *stored = depth as u16;
            }
        }
    }
}

/// The span loop, for some indices. The stepper starts at their end; this returns where it is left, or `None` if they
/// are out of range.
#[inline(always)]
pub fn paint_back<W, P: Painter<W, N>, const N: usize, const MAY_UNROLL: bool>(
    painter: &P,
    stepper: &mut Stepper<N>,
    pixels: &mut [W],
    mut depths: Option<&mut [u16]>,
    Range { start, end }: Range<usize>,
) -> Option<usize> {
    if const { !(MAY_UNROLL && P::IS_BRIEF) } {
        if end <= start {
            core::hint::cold_path();
            return Some(end);
        }
        let (pixels, depths) = (pixels.get_mut(start..end)?, depths.map(|depths| &mut depths[start..end]));
        paint_blocks::<W, P, N, 1>(painter, stepper, pixels, depths);
        return Some(start);
    }
    let mut last = end.wrapping_sub(start + 1);
    if last >= ROUNDS {
        if end <= start {
            core::hint::cold_path();
            return Some(end);
        }
        let (pixels, depths) = (pixels.get_mut(start..end)?, depths.as_mut().map(|depths| &mut depths[start..end]));
        // At least one pixel is left over.
        paint_blocks::<W, P, N, BLOCK>(painter, stepper, &mut pixels[1..], depths.map(|depths| &mut depths[1..]));
        last %= BLOCK;
    }
    if start + last >= pixels.len() {
        return None;
    }
    let (pixels, mut depths) = (&mut pixels[start..][..=last], depths.map(|depths| &mut depths[start..][..=last]));
    count_down!(index from last, of ROUNDS => {
        paint_next(painter, stepper, &mut pixels[index], depths.as_mut().map(|depths| &mut depths[index]));
        keep_apart();
    });
    Some(start)
}

/// Colours as many whole blocks as there are at the end of `pixels`.
#[inline(always)]
fn paint_blocks<W, P: Painter<W, N>, const N: usize, const LENGTH: usize>(
    painter: &P,
    stepper: &mut Stepper<N>,
    mut pixels: &mut [W],
    mut depths: Option<&mut [u16]>,
) {
    // No closure: with a large painter it is not inlined, and the lanes then stay in memory.
    while let Some((before, block)) = pixels.split_last_chunk_mut::<LENGTH>() {
        let mut stored;
        (pixels, (depths, stored)) = (before, depths.map(|depths| depths.split_at_mut(depths.len() - LENGTH)).unzip());
        each_below!(index < LENGTH => {
            paint_next(painter, stepper, &mut block[index], stored.as_mut().map(|depths| &mut depths[index]));
        });
    }
}

/// Colours a span from the lanes at its first pixel and their step. `depths` comes with the first depth and its step.
#[inline(always)]
pub fn span<W, P: Painter<W, N>, const N: usize, const MAY_UNROLL: bool>(
    painter: &P,
    pixels: &mut [W],
    depths: Option<(&mut [u16], [i32; 2])>,
    [lanes, step]: [[i32; N]; 2],
) {
    let past_end = |[first, across]: [i32; 2]| Plane {
        start: first.wrapping_add(across.wrapping_mul(pixels.len() as i32)),
        across,
        down: 0,
    };
    let (depths, depth) = depths.map(|(depths, depth)| (depths, move || past_end(depth))).unzip();
    let stepper = &mut Stepper::new(painter, depth, |lane| past_end([lanes[lane], step[lane]]));
    let all = 0..pixels.len();
    paint_back::<W, P, N, MAY_UNROLL>(painter, stepper, pixels, depths, all);
}
