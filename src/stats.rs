//! What a frame took.

use core::ops::AddAssign;

use crate::Refusal;

/// What a frame took, and whether anything was left out. Adding those of a frame's passes gives the frame's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// How many groups of rows the frame was recorded in. More than one means that more memory would be faster.
    pub passes: u32,
    /// The triangles, lines and points that were recorded, summed over the passes.
    pub triangles: u32,
    /// The pixels that went to the display.
    pub pixels_sent: u32,
    /// The most memory that one pass recorded into.
    pub memory_bytes: usize,
    /// Why the first view or object that could not be drawn was left out.
    pub refused: Option<Refusal>,
}

impl Stats {
    /// Those of no pass at all, as a constant.
    pub const NOTHING: Self = Self { passes: 0, triangles: 0, pixels_sent: 0, memory_bytes: 0, refused: None };
}

impl AddAssign for Stats {
    fn add_assign(&mut self, pass: Self) {
        self.passes = self.passes.saturating_add(pass.passes);
        self.triangles = self.triangles.saturating_add(pass.triangles);
        self.pixels_sent = self.pixels_sent.saturating_add(pass.pixels_sent);
        self.memory_bytes = self.memory_bytes.max(pass.memory_bytes);
        self.refused = self.refused.or(pass.refused);
    }
}
