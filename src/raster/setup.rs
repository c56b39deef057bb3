//! What every face needs before it is coloured: its weights, its plane of depths and its spans.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::plane::Plane;
use super::weights::Weights;
use super::{Coverage, DEPTH_MARGIN, ShortPosition, keep_apart, range};

/// A recorded vertex, as far as every effect has it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Place {
    pub position: ShortPosition,
    pub depth: u16,
    /// The effect's first value.
    pub value: u16,
}

impl Place {
    /// The words of a recorded vertex with some values.
    pub const fn words_with(values: usize) -> usize {
        2 + values / 2
    }
}

/// The face that is being drawn. The busiest fields come first, in reach of the Cortex-M0+'s short offsets.
///
/// A face is a triangle, or two that make a convex quadrilateral. Those are drawn as one, in half the time, if the
/// planes through the first three corners also pass through the fourth.
#[repr(C)]
pub struct Setup<'a> {
    /// Whether the fourth corner was dropped, so that the second triangle is still to be drawn.
    pub is_split: bool,
    /// The rows of the strip in which it has spans.
    pub rows: Range<usize>,
    /// From the [weights' origin](Weights::origin).
    pub depth: Plane,
    pub weights: Weights,
    pub coverage: Coverage<'a>,
    /// Set for a whole batch.
    pub depth_bias: i32,
    pub bias: Option<Bias>,
}

/// [`Setup::move_nearer`]. As a pointer, it is linked only where a material has a depth bias.
pub type Bias = fn(&mut Setup<'_>, [i32; 4]);

impl<'a> Setup<'a> {
    #[inline(always)]
    pub fn new(coverage: Coverage<'a>) -> Self {
        let (weights, depth) = (Zeroable::zeroed(), Plane::default());
        Self { coverage, weights, depth, rows: 0..0, is_split: false, depth_bias: 0, bias: None }
    }

    /// Takes on a counter-clockwise face, once its rows are set. A triangle's last corner is its first again.
    #[inline(always)]
    pub fn prepare(&mut self, [a, b, c, d]: [&Place; 4]) {
        self.weights.corners[3] = d.position;
        self.weights.set(a.position, b.position, c.position);
        let depths = || [a.depth.into(), b.depth.into(), c.depth.into(), d.depth.into()];
        self.depth = self.fitted_plane(depths(), 0);
        if self.depth_bias != 0
            && let Some(bias) = self.bias
        {
            core::hint::cold_path();
            bias(self, depths());
        }
    }

    /// A plane that gives each corner its value, within `slack` and half a pixel's change. If there is none, the fourth
    /// corner is dropped.
    #[inline(always)]
    pub fn fitted_plane(&mut self, values @ [first, second, third, fourth]: [i32; 4], slack: u32) -> Plane {
        let plane = self.weights.plane([first, second, third]);
        if !self.weights.is_quad() || is_near(fourth, self.weights.excess(values), &plane, slack) {
            return plane;
        }
        core::hint::cold_path();
        let mut refitted = plane;
        self.refit(&mut refitted, &{ values }, slack);
        refitted
    }

    /// Tilts the plane so that all four corners share the error of the fourth, which then has about a quarter of it.
    #[inline(never)]
    fn refit(&mut self, plane: &mut Plane, &values: &[i32; 4], slack: u32) {
        let [a, b, c, d] = values;
        let share = self.weights.excess(values) >> 2;
        let tilted = [a - share, b + share, c - share, d];
        // A large face may be a wall under a decal, and gains little by staying whole.
        if !self.weights.is_large()
            && is_near(a, -share, plane, slack)
            && is_in_range(tilted[1])
            && is_in_range(tilted[2])
            && is_near(d, self.weights.excess(tilted), plane, slack)
        {
            *plane = self.weights.plane([tilted[0], tilted[1], tilted[2]]);
        } else {
            self.drop_fourth();
        }
    }

    /// Leaves only the first triangle.
    #[inline(never)]
    pub fn drop_fourth(&mut self) {
        self.is_split |= self.weights.is_quad();
        self.weights.drop_fourth();
        self.rows = self.coverage.rows_of(self.weights.corners);
    }

    /// Finds the face's spans.
    #[inline(always)]
    pub fn walk(&mut self) {
        self.coverage.walk(&self.weights.corners);
        if !self.coverage.visible.is_empty() {
            self.coverage.hide_corners(self.rows.clone());
        }
    }

    /// Restates planes that start at the pixel of `origin` for the spans: at an index `i` in row `n` of the strip, a
    /// value is then `start + across * i + down * n`.
    #[inline(always)]
    pub fn by_index(&self, origin: ShortPosition) -> impl Fn(&Plane) -> Plane + use<> {
        let ([x, y], stride) = (self.coverage.corner.to(origin), self.coverage.stride);
        #[inline(always)]
        move |plane| Plane {
            start: plane.at(-(x >> 4), -(y >> 4)),
            across: plane.across,
            down: plane.down.wrapping_sub(plane.across.wrapping_mul(stride)),
        }
    }

    /// Moves the depths nearer. A step grows with the slope, as the error of snapping corners does.
    pub fn move_nearer(setup: &mut Setup<'_>, [a, b, c, _]: [i32; 4]) {
        // The room below is worked out from three corners, so the plane must go through those.
        setup.drop_fourth();
        setup.depth = setup.weights.plane([a, b, c]);
        let ([farthest, nearest], plane) = (range([a, b, c, a]), &mut setup.depth);
        let slope = (plane.across.unsigned_abs() >> 12) + (plane.down.unsigned_abs() >> 12);
        let (behind, ahead) = (farthest - DEPTH_MARGIN + 64, 65_535 - DEPTH_MARGIN + 64 - nearest);
        let offset = ((setup.depth_bias * (slope as i32 + 256)) >> 7).max(-behind).min(ahead);
        plane.start = plane.start.wrapping_add(offset << 16);
    }
}

/// Whether a value may be off by `error`: by `slack`, and half of its change in a pixel.
#[inline(always)]
fn is_near(value: i32, error: i32, plane: &Plane, slack: u32) -> bool {
    let size = |signed: i32| (signed ^ (signed >> 31)) as u32;
    if size(error) <= 2 + slack {
        return slack == 0 || is_in_range(value + error);
    }
    keep_apart();
    size(error) <= 2 + slack + ((size(plane.across) + size(plane.down)) >> 17) && is_in_range(value + error)
}

/// Near the ends of the range there is too little to spare before a value wraps.
#[inline(always)]
fn is_in_range(value: i32) -> bool {
    ((value - 128) as u32) < 0xff00
}
