//! Colouring the pixels of one span.

use core::array::from_fn;
use core::hint::black_box;

use super::unroll::{count_down, take_last};
use super::{Painter, keep_apart};

/// How many pixels of a brief painter are unrolled.
pub const ROUNDS: usize = 16;

/// Colours a pixel if it is in front. `depth` is 16.16; greater is nearer, and a tie goes to what was there first.
#[inline(always)]
pub fn paint_tested<W, P: Painter<W, N>, const N: usize>(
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
pub fn advance<const N: usize>(lanes: &mut [i32; N], step: &[i32; N], times: i32) {
    *lanes = from_fn(|lane| lanes[lane].wrapping_add(step[lane].wrapping_mul(times)));
}
