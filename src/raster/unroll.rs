//! A loop of a few rounds with no counter, no test and no pointers to advance.

/// The most rounds of [`count_down`].
pub const MOST_ROUNDS: usize = 16;

/// Runs `body` for each `index` from `last` down to zero. `last` is below [`MOST_ROUNDS`].
///
/// It is one jump into the middle of sixteen copies. A Cortex-M0+ then needs no register for the loop, and reaches
/// each element at a constant offset, which saves a third of a pixel's cycles.
macro_rules! count_down {
    ($index:ident from $last:expr => $body:block) => {
        count_down!(@ $index, $last, $body, [] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@ $index:ident, $last:expr, $body:block, [$($arms:tt)*] $round:literal $($rest:literal)*) => {{
        'round: {
            count_down!(@ $index, $last, $body, [$($arms)* $round => break 'round,] $($rest)*);
        }
        let $index: usize = $round;
        #[allow(unused_assignments, reason = "the last round steps on like the others")]
        $body;
    }};
    (@ $index:ident, $last:expr, $body:block, [$($arms:tt)*]) => {
        match $last % $crate::raster::unroll::MOST_ROUNDS {
            $($arms)*
            _ => unreachable!(),
        }
    };
}

pub(crate) use count_down;

/// Takes up to [`MOST_ROUNDS`] items off the end of a slice, and leaves a multiple of that. Also gives their last index.
#[inline(always)]
pub fn take_last<'s, T>(items: &mut &'s mut [T]) -> Option<(&'s mut [T], usize)> {
    let last = items.len().checked_sub(1)? % MOST_ROUNDS;
    let whole = core::mem::take(items);
    let (before, part) = whole.split_at_mut(whole.len() - (last + 1));
    *items = before;
    Some((&mut part[..=last], last))
}
