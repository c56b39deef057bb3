//! All of this crate's `unsafe`: registers, DMA, and lending work to the other core.

pub mod bus;
pub mod cores;
#[cfg(chip = "rp2040")]
mod intrinsics;
pub mod lock;
pub mod memory;

use crate::hal::{
    gpio::{self, DynBankId, DynPinId, Function, Pin, PullType},
    pac::{self, Interrupt},
};

#[cfg(chip = "rp2040")]
#[unsafe(link_section = ".boot2")] // SAFETY: the section holds nothing else, and the boot ROM only reads it.
#[unsafe(no_mangle)] // SAFETY: only the linker script knows this name.
static BOOT2_FIRMWARE: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

#[cfg(chip = "rp2350")]
#[unsafe(link_section = ".start_block")] // SAFETY: the section holds nothing else, and the boot ROM only reads it.
#[unsafe(no_mangle)] // SAFETY: only the linker script knows this name.
static IMAGE_DEF: crate::hal::block::ImageDef = crate::hal::block::ImageDef::secure_exe();

/// Gives the GPIO with this number a function.
pub fn pin<F: Function, P: PullType>(num: u8) -> Pin<DynPinId, F, P> {
    defmt::assert!(num < 30, "there is no GPIO {=u8}", num);
    // SAFETY: the GPIO exists. A second handle to it could disturb its level, but no memory.
    let pin = unsafe { gpio::new_pin(DynPinId { bank: DynBankId::Bank0, num }) };
    let Ok(pin) = pin.try_into_function() else { panic!() };
    pin.into_pull_type()
}

/// The level of a GPIO.
#[inline]
pub fn is_high(num: u8) -> bool {
    crate::hal::Sio::read_bank0() >> num & 1 == 1
}

fn unmask(interrupt: Interrupt) {
    // SAFETY: no critical section here relies on a masked interrupt.
    unsafe { cortex_m::peripheral::NVIC::unmask(interrupt) }
}

fn timer() -> &'static TimerBlock {
    // SAFETY: the address is the timer's. Only alarm 3 is written, which `System` keeps from its user.
    unsafe { &*Timer::PTR }
}

#[cfg(chip = "rp2040")]
use pac::{Interrupt::TIMER_IRQ_3 as ALARM, TIMER as Timer, timer::RegisterBlock as TimerBlock};
#[cfg(chip = "rp2350")]
use pac::{Interrupt::TIMER0_IRQ_3 as ALARM, TIMER0 as Timer, timer0::RegisterBlock as TimerBlock};

/// Microseconds since start-up, wrapping.
pub fn micros() -> u32 {
    timer().timerawl().read().bits()
}

/// Has the alarm's interrupt follow, a little after this many microseconds.
#[inline(never)]
pub fn set_alarm(delay: u32) {
    // The alarm fires on an exact match, so nothing may come between reading the time and setting it.
    critical_section::with(|_| {
        // SAFETY: every value is a valid time.
        timer().alarm3().write(|w| unsafe { w.bits(micros().wrapping_add(delay).wrapping_add(10)) });
    });
}

/// Acknowledges the alarm's interrupt.
pub fn clear_alarm() {
    timer().intr().write(|w| w.alarm_3().clear_bit_by_one());
}

/// Sends the alarm's interrupt to this core.
pub fn enable_alarm() {
    timer().inte().modify(|_, w| w.alarm_3().set_bit());
    unmask(ALARM);
}

/// Sleeps for at least this many microseconds. For start-up, before the wire needs the alarm.
#[inline(never)]
pub fn sleep(duration: u32) {
    let start = micros();
    set_alarm(duration);
    while micros().wrapping_sub(start) <= duration {
        cortex_m::asm::wfe();
    }
}
