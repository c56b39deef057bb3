//! Settling the depths of a long span first, so that only the runs of it that show are coloured.

use core::hint::black_box;
use core::ops::Range;

use super::keep_apart;
use super::plane::Plane;
use super::unroll::{count_down, take_last};

/// How many depths are unrolled.
const ROUNDS: usize = 32;

/// Goes back from the end of `depths` while they hide a span, or with `NEARER` are hidden by it and so take its depth.
/// Returns how many are left. `depth` is the span's just past the end.
#[inline(never)]
fn go_back<const NEARER: bool>(mut depths: &mut [u16], mut depth: i32, step: i32) -> usize {
    // Hiding what is left keeps it in memory, so that the pixels have every register.
    black_box(&mut depths);
    while let Some((part, last)) = take_last(&mut depths, ROUNDS) {
        count_down!(index from last, of ROUNDS => {
            depth = depth.wrapping_sub(step);
            let whole = depth as u32 >> 16;
            if (whole > u32::from(part[index])) != NEARER {
                core::hint::cold_path();
                keep_apart();
                return depths.len() + index + 1;
            }
            if NEARER {
                part[index] = whole as u16;
            }
        });
        keep_apart();
    }
    0
}

/// The last run of `span` that is in front, which takes its depths. `span` is left with what comes before.
///
/// Without depths, that is all of it.
#[inline(always)]
pub fn last_visible(depths: &mut [u16], depth: &Plane, span: &mut Range<usize>) -> Option<Range<usize>> {
    let (start, mut end) = (span.start, span.end);
    while start < end {
        let Some(rest) = depths.get_mut(..end) else { return Some(core::mem::take(span)) };
        let (rest, past) = (&mut rest[start..], depth.at(end as i32, 0));
        if past.wrapping_sub(depth.across) as u32 >> 16 > u32::from(rest[rest.len() - 1]) {
            span.end = start + go_back::<true>(rest, past, depth.across);
            return Some(span.end..end);
        }
        end = start + go_back::<false>(rest, past, depth.across);
    }
    None
}
