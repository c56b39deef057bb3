//! Loops of a few rounds with no counter, no test and no pointers to advance.

/// Runs `body` for each `index` from `last % rounds` down to zero. `rounds` is a constant of at most 96.
///
/// It is one jump into the middle of that many copies. A Cortex-M0+ then needs no register for the loop, and reaches
/// each element at a constant offset, which saves a third of a pixel's cycles.
macro_rules! count_down {
    ($index:ident from $last:expr, of $rounds:expr => $body:block) => {
        count_down!(
            @ $index, $last, $rounds, $body, []
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
            32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63
            64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95
        )
    };
    (@ $index:ident, $last:expr, $rounds:expr, $body:block, [$($arms:tt)*] $round:literal $($rest:literal)*) => {{
        'round: {
            count_down!(@ $index, $last, $rounds, $body, [$($arms)* $round => break 'round,] $($rest)*);
        }
        #[allow(unused_assignments, reason = "the last round steps on like the others")]
        if const { $round < $rounds } {
            let $index: usize = $round;
            $body
        }
    }};
    (@ $index:ident, $last:expr, $rounds:expr, $body:block, [$($arms:tt)*]) => {
        match ($last) % $rounds {
            $($arms)*
            _ => unreachable!(),
        }
    };
}

/// Runs `body` for each `index` below a constant of at most 12, from the top. A loop would not always be unrolled.
macro_rules! each_below {
    ($index:ident < $count:expr => $body:block) => {
        const { assert!($count <= 12) };
        each_below!(@ $index, $count, $body, 11 10 9 8 7 6 5 4 3 2 1 0);
    };
    (@ $index:ident, $count:expr, $body:block, $($round:literal)*) => {
        $(if const { $round < $count } {
            let $index: usize = core::convert::identity($round);
            $body
        })*
    };
}

pub(crate) use {count_down, each_below};

/// Takes up to `rounds` items off the end of a slice, and leaves a multiple of that. Also gives their last index.
#[inline(always)]
pub fn take_last<'s, T>(items: &mut &'s mut [T], rounds: usize) -> Option<(&'s mut [T], usize)> {
    let last = items.len().checked_sub(1)? % rounds;
    let whole = core::mem::take(items);
    let (before, part) = whole.split_at_mut(whole.len() - (last + 1));
    *items = before;
    Some((&mut part[..=last], last))
}
