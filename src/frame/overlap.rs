//! Noticing that a frame needs no depth test: it is one object's lines, blended lines, or a few triangles apart.
//!
//! Either way the test could not change a pixel, so skipping it is invisible.

use crate::raster::{Position, area};

#[derive(Default)]
pub struct Overlap {
    triangles: heapless::Vec<[[i16; 2]; 3], 12>,
    /// The object and colour of the opaque lines so far.
    lines: Option<(usize, u32)>,
    possible: bool,
    /// Whether there are too many triangles to follow one by one.
    crowded: bool,
}

impl Overlap {
    pub fn is_possible(&self) -> bool {
        self.possible
    }

    pub fn clear(&mut self) {
        self.triangles.clear();
        (self.lines, self.possible, self.crowded) = (None, false, false);
    }

    /// Notes opaque lines, or with `None` blended ones, which leave no depths.
    pub fn add_lines(&mut self, lines: Option<(usize, u32)>) {
        self.possible |= !self.triangles.is_empty() || self.lines.is_some_and(|earlier| Some(earlier) != lines);
        self.lines = lines.or(self.lines);
    }

    /// Says that `count` triangles are coming, and returns whether it wants to see them.
    #[inline(always)]
    pub fn expects(&mut self, count: usize) -> bool {
        self.crowded |= self.triangles.len() + count > self.triangles.capacity();
        self.possible |= self.crowded || self.lines.is_some();
        !self.crowded
    }

    pub fn is_crowded(&self) -> bool {
        self.crowded
    }

    /// Notes a counter-clockwise triangle.
    #[inline(never)]
    pub fn add_triangle(&mut self, corners: &[Position; 3]) {
        let widened = |other: &[[i16; 2]; 3]| other.map(|[x, y]| [x.into(), y.into()]);
        self.possible = self.possible
            || self
                .triangles
                .iter()
                .map(widened)
                .any(|other| !(shuts_out(corners, &other) || shuts_out(&other, corners)));
        self.possible |= self.triangles.push(corners.map(|[x, y]| [x as i16, y as i16])).is_err();
    }
}

/// Whether all of `other` is on or outside one of a triangle's edges. Two convex shapes that are apart have such an edge.
#[inline(never)]
fn shuts_out(corners: &[Position; 3], other: &[Position; 3]) -> bool {
    let mut from = corners[2];
    corners.iter().any(|&to| {
        let from = core::mem::replace(&mut from, to);
        other.iter().all(|&corner| area(&[from, to, corner]) <= 0)
    })
}
