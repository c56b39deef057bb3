//! The drawing API, with the fuzzer's bytes in place of the tests' dice.
#![no_main]

#[path = "../../tests/library/support/mod.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod support;

use support::dice::Dice;
use support::hostile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut dice = Dice::new(0, bytes);
    dice.wild = true;
    hostile::anything(&mut dice);
});
