//! Arithmetic that a chip may have hardware for. The results are the same with it and without.
//!
//! Both versions have the same items, which `rp2040.rs` explains.

#[cfg_attr(all(feature = "rp2040", target_os = "none"), path = "rp2040.rs")]
#[cfg_attr(not(all(feature = "rp2040", target_os = "none")), path = "portable.rs")]
mod chip;

pub use chip::{Accumulator, DividerLoan, Loan, divide};

/// Some bits of a value, moved down. As in an interpolator: a shift, and the lowest and highest bit of a mask.
#[derive(Clone, Copy)]
pub struct Field(u32);

impl Field {
    /// Always zero: the bit that a shift has just emptied.
    pub const NONE: Self = Self::new(33, 1, 1);

    /// The `bits` below bit `end`, with the lowest moved down to `place`.
    #[inline(always)]
    pub const fn new(end: u32, bits: u32, place: u32) -> Self {
        Self((end - bits - place) | place << 5 | (place + bits - 1) << 10)
    }

    #[inline(always)]
    pub const fn of(self, value: i32) -> i32 {
        let mask = (2 << (self.0 >> 10 & 31)) - (1 << (self.0 >> 5 & 31));
        (value as u32 >> (self.0 & 31) & mask) as i32
    }
}
