//! A lock between the cores that leaves interrupts on, so that the wire keeps going. No interrupt may take one.

use core::sync::atomic::{AtomicU8, Ordering};

use lock_api::{GuardNoSend, RawRwLock};

pub type Lock<T> = lock_api::RwLock<Holders, T>;
pub type Locked<'l, T> = lock_api::RwLockWriteGuard<'l, Holders, T>;

/// The number of readers, or `WRITER`.
pub struct Holders(AtomicU8);

const WRITER: u8 = u8::MAX;

impl Holders {
    /// Adds to the count if that is below `limit`. The Cortex-M0+ has no compare-and-swap.
    #[inline(never)]
    fn try_add(&self, change: u8, limit: u8) -> bool {
        critical_section::with(|_| {
            let holders = self.0.load(Ordering::Acquire);
            (holders < limit).then(|| self.0.store(holders.wrapping_add(change), Ordering::Release)).is_some()
        })
    }

    #[inline(never)]
    fn add(&self, change: u8, limit: u8) {
        while !self.try_add(change, limit) {
            while self.0.load(Ordering::Relaxed) >= limit {}
        }
    }
}

// SAFETY: a writer enters only at zero, and a reader only while the count stays below `WRITER`. Every change is made
// in a critical section, but for the writer's leaving, when nobody else may change the count.
unsafe impl RawRwLock for Holders {
    const INIT: Self = Self(AtomicU8::new(0));
    type GuardMarker = GuardNoSend;

    fn lock_shared(&self) {
        self.add(1, WRITER - 1);
    }

    fn try_lock_shared(&self) -> bool {
        self.try_add(1, WRITER - 1)
    }

    unsafe fn unlock_shared(&self) {
        self.add(1u8.wrapping_neg(), WRITER);
    }

    fn lock_exclusive(&self) {
        self.add(WRITER, 1);
    }

    fn try_lock_exclusive(&self) -> bool {
        self.try_add(WRITER, 1)
    }

    unsafe fn unlock_exclusive(&self) {
        self.0.store(0, Ordering::Release);
    }
}
