//! Arithmetic that a chip may have hardware for. The results are the same with it and without.
//!
//! Both versions have the same items, which `rp2040.rs` explains.

#[cfg_attr(all(feature = "rp2040", target_os = "none"), path = "rp2040.rs")]
#[cfg_attr(not(all(feature = "rp2040", target_os = "none")), path = "portable.rs")]
mod chip;

pub use chip::{Accumulator, DividerLoan, Field, Loan, divide};
