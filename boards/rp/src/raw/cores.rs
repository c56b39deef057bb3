//! Lends work to core 1.

use core::{
    ptr,
    sync::atomic::{AtomicPtr, Ordering},
};

use cortex_m::asm::{dsb, sev, wfe};

use static_cell::ConstStaticCell;

use super::lock::Lock;
use crate::hal::multicore::{Core, StackAllocation};

pub type Task<'a> = &'a mut (dyn FnMut() + Send);

/// The task that core 1 is to run. Core 0 sets it, and core 1 clears it when the task has returned.
static TASK: AtomicPtr<Task<'static>> = AtomicPtr::new(ptr::null_mut());

/// The second core, asleep until it is lent some work.
pub struct Core1(());

impl Core1 {
    /// # Panics
    /// On a second call, since there is one stack.
    pub(crate) fn start(core: &mut Core) -> Option<Self> {
        static TAKEN: ConstStaticCell<()> = ConstStaticCell::new(());
        // SAFETY: only their addresses are used.
        unsafe extern "C" {
            static mut __core1_stack_end: usize;
            static mut __core1_stack_start: usize;
        }
        TAKEN.take();
        // SAFETY: the linker script keeps these words for this stack, and `TAKEN` gives them out once.
        let stack =
            unsafe { StackAllocation::from_raw_parts(&raw mut __core1_stack_end, &raw mut __core1_stack_start) };
        core.spawn(stack, serve).ok().map(|()| Self(()))
    }

    /// Runs `there` on core 1 and `here` on this core, and returns when both have. Both may borrow.
    pub fn join<R>(&mut self, there: impl FnOnce() + Send, here: impl FnOnce() -> R) -> R {
        let mut there = Some(there);
        let mut task: Task = &mut || there.take().map_or((), |there| there());
        TASK.store((&raw mut task).cast(), Ordering::Release);
        wake();
        let result = here();
        while !TASK.load(Ordering::Acquire).is_null() {
            wfe();
        }
        result
    }

    /// Gives core 1 a task for good.
    pub(crate) fn dedicate(self, task: &'static mut Task<'static>) {
        TASK.store(task, Ordering::Release);
        wake();
    }
}

#[inline(never)]
fn serve() {
    loop {
        // SAFETY: a pointer here is a static one from `dedicate`, or comes from `join`, which `&mut Core1` makes the
        // only one running. It leaves the task alone, and cannot return, until the pointer is cleared below; nothing
        // unwinds on these targets.
        match unsafe { TASK.load(Ordering::Acquire).as_mut() } {
            Some(task) => {
                task();
                TASK.store(ptr::null_mut(), Ordering::Release);
                wake();
            }
            None => wfe(),
        }
    }
}

/// A function that both cores may call, and that may borrow for `'a`.
type Lent<'a, T> = &'a (dyn Fn(&mut T) + Sync + 'a);

/// Where one core leaves a function for the other.
pub struct Loan<T: 'static>(Lock<Option<Lent<'static, T>>>);

impl<T> Loan<T> {
    pub const fn new() -> Self {
        Self(Lock::new(None))
    }

    /// Lets either core [`call`](Self::call) the function while `meanwhile` runs.
    #[inline(always)]
    pub fn lend<R>(&self, function: Lent<'_, T>, meanwhile: impl FnOnce() -> R) -> R {
        // SAFETY: only the lifetime changes. The reference never leaves the lock, and is taken out below once every
        // call has returned; nothing unwinds on these targets.
        *self.0.write() = Some(unsafe { core::mem::transmute::<Lent<'_, T>, Lent<'static, T>>(function) });
        let result = meanwhile();
        *self.0.write() = None;
        result
    }

    /// Calls the function that is lent, if any.
    pub fn call(&self, argument: &mut T) {
        if let Some(function) = &*self.0.read() {
            function(argument);
        }
    }
}

/// Wakes whichever core is waiting, once it can see what was written.
#[inline(always)]
pub fn wake() {
    dsb();
    sev();
}
