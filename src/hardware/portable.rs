//! For any chip: it has no accumulators, and divides as the compiler does.

use super::Field;

pub struct Loan;
pub type DividerLoan = Loan;

impl Loan {
    #[inline(always)]
    pub fn take() -> Self {
        Self
    }
}

#[inline(always)]
pub fn divide(dividend: u32, divisor: u32) -> u32 {
    dividend.checked_div(divisor).unwrap_or(0)
}

#[derive(Clone, Copy)]
pub enum Accumulator {}

impl Accumulator {
    pub const EXIST: bool = false;

    #[inline(always)]
    pub fn numbered(_: bool) -> impl Fn(u32) -> Option<Self> {
        |_| None
    }

    pub fn pick(self, _: Option<[Field; 2]>) {}

    pub fn set(self, _: i32) {}

    pub fn set_step(self, _: i32) {}

    pub fn value(self) -> i32 {
        match self {}
    }

    pub fn step(self) -> i32 {
        match self {}
    }

    pub fn pop(self, _: bool) -> Option<i32> {
        match self {}
    }
}
