//! Drawing in order of depth, in any amount of memory.
//!
//! Items that must be sorted are recorded as usual but with no rows, and get an entry with a key. If they all fit, one
//! run of the caller's code is enough. If not, it is run again for one window of keys after another, so the order is
//! the same in any memory.

use core::ops::Range;

use super::Scene;
use super::arena::{Arena, HEADER_WORDS, SORTED};
use crate::color::PixelFormat;

/// The high half of the key; its low half above the command's offset; and the item.
pub const ENTRY_WORDS: usize = 3;

/// When an item is drawn: its rank of up to 17 bits, then 31 bits that count up in call order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    const END: Self = Self(1 << 48);

    fn of(entry: &[u32; ENTRY_WORDS]) -> Self {
        Self(u64::from(entry[0]) << 16 | u64::from(entry[1] >> 16))
    }
}

pub struct Order {
    window: Range<Key>,
    /// The least key past the window.
    next: Key,
    /// The least and greatest keys in it.
    seen: [Key; 2],
    /// Set when this run's entries had to be dropped: the end of the window to try next.
    cut: Option<Key>,
    /// Counts the meshlets of this run.
    meshlets: u32,
    /// Whether it is at the back of the last one.
    pub is_back: bool,
    /// Items that need no sorting are recorded in the first run only.
    pub first_run: bool,
}

impl Order {
    pub const FIRST_RUN: Self = Self::of(Key(0)..Key::END, true);

    const fn of(window: Range<Key>, first_run: bool) -> Self {
        Self { window, next: Key::END, seen: [Key::END, Key(0)], cut: None, meshlets: 0, is_back: false, first_run }
    }

    pub fn next_meshlet(&mut self) {
        (self.meshlets, self.is_back) = (self.meshlets + 1, false);
    }

    /// The key of one of up to eight pieces of a triangle of the current meshlet.
    #[inline(always)]
    pub fn key(&self, rank: i32, triangle: usize, piece: usize) -> Key {
        let sequence = (self.meshlets << 12) >> 1 | u32::from(self.is_back) << 10 | (triangle << 3 | piece) as u32;
        Key(u64::from(rank as u32) << 31 | u64::from(sequence))
    }

    /// Whether this run records the item.
    #[inline(never)]
    pub fn admits(&mut self, key: Key) -> bool {
        if key >= self.window.end {
            self.next = self.next.min(key);
        }
        let admitted = self.window.contains(&key) && self.cut.is_none();
        if admitted {
            self.seen = [self.seen[0].min(key), self.seen[1].max(key)];
        }
        admitted
    }

    /// Whether this run may record any item whose rank is within some.
    pub fn may_admit(&mut self, ranks: impl FnOnce() -> [i32; 2]) -> bool {
        if self.first_run {
            return self.cut.is_none();
        }
        let [least, most] = ranks().map(|rank| u64::from(rank as u32) << 31);
        if Key(least) >= self.window.end {
            self.next = self.next.min(Key(least));
            return false;
        }
        Key(most + (1 << 31)) > self.window.start && self.cut.is_none()
    }

    pub fn has_failed(&self) -> bool {
        self.cut.is_some()
    }

    /// Notes that the arena's entries are about to be dropped, and aims the next run at about half as many.
    pub fn give_up<F: PixelFormat>(&mut self, arena: &mut Arena<'_, F>) {
        let cut = match &*arena.sorted_entries() {
            [] => return,
            [_] => self.seen[1],
            entries => Key::of(&entries[entries.len() / 2]),
        };
        self.cut = Some(cut.max(Key(self.seen[0].0 + 1)));
    }
}

impl<F: PixelFormat> Arena<'_, F> {
    /// Adds an entry, for which there is room, for an item of the newest command.
    #[inline(never)]
    pub fn push_entry(&mut self, Key(key): Key, item: u32) {
        self.entries -= ENTRY_WORDS;
        if let Some(entry) = self.words[self.entries..].first_chunk_mut() {
            *entry = [(key >> 16) as u32, (key as u32) << 16 | self.newest as u32, item];
        }
    }

    /// Shell's sort: a twentieth of the code of the standard one, and as quick at these sizes.
    #[inline(never)]
    fn sorted_entries(&mut self) -> &mut [[u32; ENTRY_WORDS]] {
        let entries = self.words[self.entries..self.limit].as_chunks_mut::<ENTRY_WORDS>().0;
        for gap in [1750, 701, 301, 132, 57, 23, 10, 4, 1] {
            for end in gap..entries.len() {
                sink(&mut entries[..=end], gap);
            }
        }
        entries
    }

    /// Turns the entries into a command that draws their items.
    fn push_sorted(&mut self, rows: [i32; 2]) {
        let count = self.sorted_entries().len();
        // The command may overlap the entries, but is shorter and starts a header before them.
        for index in 0..count {
            let (from, to) = (self.entries + index * ENTRY_WORDS, self.used + HEADER_WORDS + index * 2);
            (self.words[to], self.words[to + 1]) = (self.words[from + 2], self.words[from + 1] & 0xffff);
        }
        self.entries = self.limit;
        self.push(SORTED, true, rows, count * 2);
    }
}

/// Moves the last entry down by `gap` at a time, past those that are drawn later.
#[inline(always)]
fn sink(mut entries: &mut [[u32; ENTRY_WORDS]], gap: usize) {
    while let Some((lower, [.., last])) = entries.split_at_mut_checked(entries.len().wrapping_sub(gap))
        && let Some(before) = lower.last_mut().filter(|before| (before[0], before[1]) > (last[0], last[1]))
    {
        core::mem::swap(before, last);
        entries = lower;
    }
}

impl<F: PixelFormat> Scene<'_, F> {
    /// Ends a run that began with [`Order::FIRST_RUN`] or with this, and says whether another is needed.
    #[inline(never)]
    pub(super) fn needs_another_run(&mut self) -> bool {
        let Order { window, next, seen, cut, .. } = &self.order;
        let had_room = self.arena.room() > self.arena.limit / 2;
        let window = match *cut {
            Some(cut) => window.start..cut,
            None => {
                let width = window.end.0.saturating_sub(seen[0].0).max(1) << u32::from(had_room);
                *next..Key(next.0 + width).min(Key::END)
            }
        };
        if self.arena.entries < self.arena.limit {
            self.arena.push_sorted([self.window.top, self.window.bottom]);
        }
        self.order = Order::of(window, false);
        !self.order.window.is_empty() && self.spill()
    }
}
