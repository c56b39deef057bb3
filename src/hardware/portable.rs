//! For any chip: it has no accumulators, and divides as the compiler does.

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
    dividend.checked_div(divisor).unwrap_or(u32::MAX)
}

#[derive(Clone, Copy)]
pub struct Field {
    shift: u32,
    mask: u32,
}

impl Field {
    #[inline(always)]
    pub const fn new(end: u32, bits: u32, place: u32) -> Self {
        Self { shift: end - bits - place, mask: ((1 << bits) - 1) << place }
    }

    #[inline(always)]
    pub const fn of(self, value: i32) -> i32 {
        (value as u32 >> (self.shift & 31) & self.mask) as i32
    }
}

#[derive(Clone, Copy)]
pub enum Accumulator {}

impl Accumulator {
    pub const EXIST: bool = false;

    #[inline(always)]
    pub fn numbered() -> impl Fn(u32) -> Option<Self> {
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
