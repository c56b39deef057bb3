//! Stepping a painter's lanes and the depth from pixel to pixel, in the chip's accumulators as far as it has any.

use super::Painter;
use super::plane::Plane;
use super::unroll::each_below;
use crate::hardware::{Accumulator, Field};

/// One value that steps. All but the numbers is known at compile time.
#[derive(Clone, Copy, Default)]
struct Lane {
    value: i32,
    step: i32,
    /// What the next row adds.
    down: i32,
    /// What is read of it, if not all.
    fields: Option<Fields>,
    held: Option<Accumulator>,
    /// What its accumulator gave for the last step.
    popped: Option<i32>,
}

#[derive(Clone, Copy)]
enum Fields {
    TopHalf,
    Sum([Field; 2]),
}

impl Lane {
    #[inline(always)]
    fn new(Plane { start, across, down }: Plane, fields: Option<Fields>, held: Option<Accumulator>) -> Self {
        let step = across.wrapping_neg();
        if let Some(held) = held {
            held.set(if fields.is_some() { start.wrapping_add(step) } else { start });
            held.set_step(step);
            held.pick(if let Some(Fields::Sum(fields)) = fields { Some(fields) } else { None });
        }
        Self { value: start, step, down, fields, held, popped: None }
    }

    #[inline(always)]
    fn descend(&mut self, steps: i32) {
        let moved = |step: i32| step.wrapping_mul(steps).wrapping_add(self.down);
        match self.held {
            Some(held) => held.set(moved(held.step()).wrapping_add(held.value())),
            None => self.value = moved(self.step).wrapping_add(self.value),
        }
    }

    #[inline(always)]
    fn step(&mut self) {
        match self.held {
            Some(held) => self.popped = held.pop(self.fields.is_some()),
            None => self.value = self.value.wrapping_add(self.step),
        }
    }

    #[inline(always)]
    fn read(&self) -> i32 {
        match (self.popped, self.held, self.fields) {
            (Some(popped), ..) => popped,
            (_, Some(held), _) => held.value(),
            (.., Some(Fields::TopHalf)) => (self.value as u32 >> 16) as i32,
            (.., Some(Fields::Sum([first, second]))) => first.of(self.value) + second.of(self.value),
            (.., None) => self.value,
        }
    }
}

/// Goes leftwards along a row. Only one can be in use at a time.
pub struct Stepper<const N: usize> {
    depth: Lane,
    lanes: [Lane; N],
}

impl<const N: usize> Stepper<N> {
    /// Starts from planes, at a pixel that it leaves out. As closures, each is worked out just before it is stored.
    #[inline(always)]
    pub fn new<W, P: Painter<W, N>>(
        painter: &P,
        depth: Option<impl FnOnce() -> Plane>,
        planes: impl Fn(usize) -> Plane,
    ) -> Self {
        let nth = Accumulator::numbered(depth.is_some());
        let (fields, first_free) = (painter.fields().map(Fields::Sum), u32::from(depth.is_some()));
        let depth = depth.map(|depth| Lane::new(depth(), Some(Fields::TopHalf), nth(0)));
        let mut stepper = Self { depth: depth.unwrap_or_default(), lanes: [Lane::default(); N] };
        // The second pair of accumulators goes to a lane with fields, and the rest are taken in order.
        let wanting = P::LANES & !u32::from(fields.is_some());
        each_below!(index < N => {
            let (own, number) = (fields.filter(|_| index == 0), first_free + (wanting % (1 << index)).count_ones());
            let is_held = wanting >> index & 1 != 0 && (number < 2 || fields.is_none());
            let held = if own.is_some() { nth(2) } else { nth(number).filter(|_| is_held) };
            stepper.lanes[index] = Lane::new(planes(index), own, held);
        });
        stepper
    }

    /// Goes down a row, and takes some steps there.
    #[inline(always)]
    pub fn descend(&mut self, steps: i32) {
        self.depth.descend(steps);
        each_below!(index < N => { self.lanes[index].descend(steps) });
    }

    /// Goes to the next pixel, and returns its whole depth.
    #[inline(always)]
    pub fn step(&mut self) -> u32 {
        self.depth.step();
        each_below!(index < N => { self.lanes[index].step() });
        self.depth.read() as u32
    }

    #[inline(always)]
    pub fn lanes(&self) -> [i32; N] {
        let mut values = [0; N];
        each_below!(index < N => { values[index] = self.lanes[index].read() });
        values
    }
}
