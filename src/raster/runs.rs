//! Settling the depths of a long span first, so that only the runs of it that show are coloured.

use core::hint::black_box;

use super::deferred::Deferred;
use super::plane::Plane;
use super::unroll::{count_down, take_last};
use super::{Setup, Span, Strip, fill, keep_apart};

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

/// Some pixels of a face that show, in a row of the strip.
#[derive(Clone, Copy)]
pub struct Run {
    pub span: Span,
    pub row: i32,
}

pub type Runs = heapless::Vec<Run, 32>;

impl<W> Strip<'_, W> {
    /// Walks an opaque face, takes its depths where it is in front, and calls `paint` with the pixels and each such run.
    #[inline(always)]
    pub fn each_visible(&mut self, mut paint: impl FnMut(&mut [W], Run)) {
        let runs = &mut Runs::new();
        self.setup.start_runs(self.depths, self.deferred.as_deref_mut());
        while self.setup.next_runs(self.depths, self.deferred.as_deref_mut(), runs) {
            runs.iter().for_each(|&run| paint(self.pixels, run));
        }
    }
}

impl Setup<'_> {
    #[inline(never)]
    fn start_runs(&mut self, depths: &mut [u16], deferred: Option<&mut Deferred>) {
        self.walk();
        self.depth = self.by_index(self.weights.origin())(&self.depth);
        if let Some(deferred) = deferred {
            deferred.admit(depths, self.depth, self.rows.clone());
        }
    }

    /// Takes runs off the rows and their spans, and says whether there were any.
    #[inline(never)]
    fn next_runs(&mut self, depths: &mut [u16], mut deferred: Option<&mut Deferred>, runs: &mut Runs) -> bool {
        runs.clear();
        let Some(spans) = self.coverage.spans.get_mut(..self.rows.end) else { return false };
        loop {
            if let Some(deferred) = &mut deferred {
                self.rows.start = deferred.take_gaps(depths, spans, self.rows.start, runs);
            }
            let row = self.rows.start;
            let Some(span) = spans.get_mut(row) else { break };
            if let Some(deferred) = deferred.as_mut().filter(|deferred| deferred.is_listed(row)) {
                // A run must be whole however it is found, so one that may go on is given back.
                let open = runs.last().filter(|run| run.span[0] == span[1] && run.row == row as i32).copied();
                if open.is_none() && runs.is_full() {
                    break;
                }
                deferred.settle(depths, row..row + 1);
                if let Some(Run { span: [start, end], .. }) = open.and_then(|_| runs.pop()) {
                    fill(&mut depths[start.into()..end.into()], 0);
                    span[1] = end;
                }
            }
            if !take_nearer(depths, &self.depth, row as i32, span, runs) {
                break;
            }
            self.rows.start += 1;
        }
        !runs.is_empty()
    }
}

/// Takes the depths of a span where they are in front, from the right, and adds those runs. Without depths that is all.
///
/// Says whether `runs` had room. If not, `span` is what is left.
#[inline(always)]
fn take_nearer(depths: &mut [u16], depth: &Plane, row: i32, span: &mut Span, runs: &mut Runs) -> bool {
    let [start, mut end] = span.map(usize::from);
    while start < end {
        if runs.is_full() {
            span[1] = end as u16;
            return false;
        }
        let mut first = start;
        if let Some(rest) = depths.get_mut(..end) {
            let (rest, past) = (&mut rest[start..], depth.at(end as i32, row));
            if past.wrapping_sub(depth.across) as u32 >> 16 <= u32::from(rest[rest.len() - 1]) {
                end = start + go_back::<false>(rest, past, depth.across);
                continue;
            }
            first += go_back::<true>(rest, past, depth.across);
        }
        _ = runs.push(Run { span: [first as u16, end as u16], row });
        end = first;
    }
    true
}
