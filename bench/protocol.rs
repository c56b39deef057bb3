//! What the host and both firmwares agree on.
//!
//! The host writes a workload's number and a way to draw it after [`MARK`] in the ELF. The firmware logs the workload's
//! name, or nothing if there is no such workload. It then draws [`FRAMES`] over and over, and ends each with the
//! panel's NOP. The last frame of the first round is shown on the panel; the second round is measured.
#![allow(dead_code, reason = "each side uses its own half")]

pub const MARK: [u8; 16] = *b"benchmark choice";
pub const FRAMES: [u32; 3] = [0, 3, 7];

/// The code that runs from RAM would not fit for all the features, formats or demos at once, so each has this many builds.
pub const FEATURE_PARTS: usize = 6;
pub const FORMAT_PARTS: usize = 3;
pub const DEMO_PARTS: usize = 3;

/// The size of a Pico Display, whose colours and depths fit an RP2040 whole.
pub const SMALL_SCREEN: (u32, u32) = (240, 135);

/// How a workload reaches its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// At once, into buffers in RAM.
    Canvas,
    /// In bands, to a blocking `DrawTarget` that reads every colour and costs nothing more.
    Renderer,
    /// In bands, by both cores, to the panel.
    Board,
    /// By another library, into buffers in RAM.
    Peer,
}

/// The workload and the way that the host chose.
pub fn choice() -> (usize, Way) {
    static CHOICE: [[u8; 16]; 2] = [MARK, [0; 16]];
    let [workload, way, ..] = core::hint::black_box(&CHOICE)[1];
    (workload.into(), [Way::Canvas, Way::Renderer, Way::Board, Way::Peer][usize::from(way)])
}

/// Each frame's number, and whether it is the one to show.
pub fn frames() -> impl Iterator<Item = (u32, bool)> {
    FRAMES.into_iter().cycle().zip((1..).map(|count: usize| count == FRAMES.len()))
}
