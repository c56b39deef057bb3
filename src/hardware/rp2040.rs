//! The divider and the two interpolators that each core of an RP2040 has. An access takes one cycle, half of RAM's.

use rp_pac::SIO;
use rp_pac::sio::regs::{Interp1ctrlLane0, Interp1ctrlLane1};
use rp_pac::sio::{Interp, Sio};

use super::Field;

/// Bits of a lane's control word.
const CROSS_INPUT: u32 = 1 << 16;
const ADD_RAW: u32 = 1 << 18;

/// [`divide`] needs one of these alive. Dropping it puts back any division that an interrupt broke into.
pub struct DividerLoan(Option<[u32; 4]>);

impl DividerLoan {
    #[inline(always)]
    pub fn take() -> Self {
        let mut loan = Self(None);
        if SIO.div().csr().read().dirty() {
            loan.save();
        }
        loan
    }

    #[cold]
    #[inline(never)]
    fn save(&mut self) {
        let divider = SIO.div();
        while !divider.csr().read().ready() {}
        // Reading the quotient ends the division, so that comes last.
        let registers = [divider.udividend(), divider.udivisor(), divider.remainder(), divider.quotient()];
        self.0 = Some(registers.map(|register| register.read()));
    }
}

impl Drop for DividerLoan {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some([dividend, divisor, remainder, quotient]) = self.0 {
            core::hint::cold_path();
            divide(dividend, divisor);
            SIO.div().remainder().write_value(remainder);
            SIO.div().quotient().write_value(quotient);
        }
    }
}

/// The same for an [`Accumulator`] too. The interpolators are left as they were found, so the program may use them.
pub struct Loan {
    interpolators: [[u32; 7]; 2],
    _divider: DividerLoan,
}

fn restore(unit: Interp, [first, second, first_step, second_step, offset, first_control, second_control]: [u32; 7]) {
    unit.accum0().write_value(first);
    unit.accum1().write_value(second);
    unit.base0().write_value(first_step);
    unit.base1().write_value(second_step);
    unit.base2().write_value(offset);
    unit.ctrl_lane0().write_value(Interp1ctrlLane0(first_control));
    unit.ctrl_lane1().write_value(Interp1ctrlLane1(second_control));
}

impl Loan {
    #[inline(never)]
    pub fn take() -> Self {
        let mut loan = Self { interpolators: [[0; _]; _], _divider: DividerLoan::take() };
        for (number, saved) in loan.interpolators.iter_mut().enumerate() {
            let unit = SIO.interp(number);
            let [a, b, c, d, e] =
                [unit.accum0(), unit.accum1(), unit.base0(), unit.base1(), unit.base2()].map(|value| value.read());
            *saved = [a, b, c, d, e, unit.ctrl_lane0().read().0, unit.ctrl_lane1().read().0];
            unit.base2().write_value(0);
        }
        SIO.interp(0).ctrl_lane0().write_value(Interp1ctrlLane0(ADD_RAW | Field::new(32, 16, 0).0));
        SIO.interp(0).ctrl_lane1().write_value(Interp1ctrlLane1(ADD_RAW | Field::NONE.0));
        loan
    }
}

impl Drop for Loan {
    #[inline(never)]
    fn drop(&mut self) {
        (0..2).for_each(|number| restore(SIO.interp(number), self.interpolators[number]));
    }
}

/// Without the call that `/` makes. The divisor is not zero.
#[inline(always)]
pub fn divide(dividend: u32, divisor: u32) -> u32 {
    SIO.div().udividend().write_value(dividend);
    SIO.div().udivisor().write_value(divisor);
    // The divider takes eight cycles, and a read takes at least one.
    for _ in 0..8 {
        SIO.div().udividend().read();
    }
    SIO.div().quotient().read()
}

/// A value and its step, held outside the core's registers. They come in two pairs, and a pair steps together.
#[derive(Clone, Copy)]
pub struct Accumulator(u32, Sio);

impl Accumulator {
    pub const EXIST: bool = true;

    /// Gives each by its number, if there are so many.
    #[inline(always)]
    pub fn numbered(is_for_rows: bool) -> impl Fn(u32) -> Option<Self> {
        // With the address hidden, the compiler reaches a pair from one register. For one span, hiding costs more.
        let sio = if is_for_rows { core::hint::black_box(SIO) } else { SIO };
        #[inline(always)]
        move |number| (number < 4).then_some(Self(number, sio))
    }

    #[inline(always)]
    fn unit(self) -> Interp {
        self.1.interp(self.0 as usize / 2)
    }

    #[inline(always)]
    fn either<T>(self, first: T, second: T) -> T {
        if self.0.is_multiple_of(2) { first } else { second }
    }

    /// Says what fields to add up. Number 0 always has the top half; number 2 can have any, but then takes 3's place.
    #[inline(always)]
    pub fn pick(self, fields: Option<[Field; 2]>) {
        if self.0 == 2 {
            let [first, second] = fields.map_or([0; 2], |[first, second]| [first.0, second.0 | CROSS_INPUT]);
            self.unit().ctrl_lane0().write_value(Interp1ctrlLane0(ADD_RAW | first));
            self.unit().ctrl_lane1().write_value(Interp1ctrlLane1(ADD_RAW | second));
        }
    }

    #[inline(always)]
    pub fn set(self, value: i32) {
        self.either(self.unit().accum0(), self.unit().accum1()).write_value(value as u32);
    }

    #[inline(always)]
    pub fn set_step(self, step: i32) {
        self.either(self.unit().base0(), self.unit().base1()).write_value(step as u32);
    }

    #[inline(always)]
    pub fn value(self) -> i32 {
        self.either(self.unit().accum0(), self.unit().accum1()).read() as i32
    }

    #[inline(always)]
    pub fn step(self) -> i32 {
        self.either(self.unit().base0(), self.unit().base1()).read() as i32
    }

    /// The first of a pair steps both, and gives its `fields` from before the step, or else its value after it.
    #[inline(always)]
    pub fn pop(self, fields: bool) -> Option<i32> {
        let result = if fields { self.unit().pop_full() } else { self.unit().pop_lane0() };
        self.0.is_multiple_of(2).then(|| result.read() as i32)
    }
}
