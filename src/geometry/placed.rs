//! A mesh's grid in view space, and what of it can be culled there.

use super::Lens;
use crate::Refusal;
use crate::math::integer::{dot, mul_fraction, mul_short, normalize, saturate, shift, shift_wide};
use crate::math::{Scaled, Transform};
use crate::mesh::{Grid, Meshlet};

/// The near plane must be this many units out, which is about a millionth of the mesh's size.
const LEAST_NEAR: i64 = 1 << 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Seen {
    None,
    Part,
    Whole,
}

/// An object in view space. Each has a unit of its own, chosen so that no coordinate reaches 2^30.
pub struct Placed<'l> {
    pub lens: &'l Lens,
    /// A position `p` is at `origin + rows · p / 65,536`.
    pub(super) rows: [[i32; 3]; 3],
    pub(super) origin: [i32; 3],
    /// The unit is `2^unit_log2` of the lens's.
    pub unit_log2: i32,
    pub(super) near: i64,
    pub(super) far: i64,
    /// The transform from the grid, at some scale.
    pub matrix: Transform,
    /// The most that 65,536 steps of the grid come to.
    stretch: i32,
    pub(super) reach: [u16; 3],
    radius: i32,
    side_offsets: [i32; 4],
    /// How far 65,536 steps along each axis of the grid go towards each side plane, or away from it.
    side_reaches: [[i32; 3]; 4],
    seen: Seen,
    /// The rows at length 1 in 2.14, if angles are kept.
    pub rotation: [[i32; 3]; 3],
    /// The camera on the grid, shifted down by `eye_shift` to 14 bits; or without perspective, the way to it.
    eye: [i32; 3],
    eye_shift: i32,
}

impl<'l> Placed<'l> {
    /// Just enough to ask [`is_in_view`](Self::is_in_view).
    #[inline(always)]
    pub fn new(lens: &'l Lens, transform: &Transform, grid: Grid, reach: [u16; 3]) -> Self {
        let mut matrix = lens.axes.compose_matrices(transform);
        matrix.exponent += i32::from(grid.step_log2);
        let (moved, centered) = (lens.to_view(transform.translation()), matrix.turn(grid.origin, 32));
        let origin = [moved[0] + centered[0], moved[1] + centered[1], moved[2] + centered[2]];
        let farthest = origin[0].unsigned_abs() | origin[1].unsigned_abs() | origin[2].unsigned_abs();
        // Three entries of 2^30 times 2^15 steps, in the lens's units, stay below 2^(exponent + 79).
        let flattened = matrix.rows.as_flattened().iter().all(|&entry| entry == 0);
        let size_bits = if flattened { 0 } else { matrix.exponent + 79 };
        let unit_log2 = ((64 - farthest.leading_zeros() as i32).max(size_bits) - 29).max(0);
        let mut placed = Self {
            lens,
            rows: matrix.rows,
            origin: [0; 3],
            unit_log2,
            near: lens.near.unbounded_shr(unit_log2 as u32),
            far: lens.far.unbounded_shr(unit_log2 as u32),
            matrix,
            stretch: 0,
            reach,
            radius: 0,
            side_offsets: [0; 4],
            side_reaches: [[0; 3]; 4],
            seen: Seen::Part,
            rotation: [[0; 3]; 3],
            eye: [0; 3],
            eye_shift: 0,
        };
        for (coordinate, wide) in placed.origin.iter_mut().zip(origin) {
            *coordinate = wide.unbounded_shr(unit_log2 as u32) as i32;
        }
        placed
    }

    /// For an object whose shader places its vertices. Returns `true`.
    pub fn never_cull(&mut self) -> bool {
        _ = self.is_in_view();
        (self.seen, self.eye, self.eye_shift, self.unit_log2) = (Seen::Whole, [0; 3], 31, self.unit_log2.min(31));
        true
    }

    /// How far out the near plane could be, in the lens's units, without cutting off more of it.
    pub fn free_depth(&mut self) -> i64 {
        self.scale_rows();
        // The margin is for rounding, and lets vertices go the quick way.
        let (z, reach) = (i64::from(self.origin[2]), i64::from(self.reach_along(2)) + 16);
        if z + reach < self.near { i64::MAX } else { shift_wide(z - reach - z / 64, self.unit_log2) }
    }

    /// Brings the rows to the object's unit, and returns the shift that it took.
    #[inline(never)]
    fn scale_rows(&mut self) -> i32 {
        let up = self.matrix.exponent + 48 - self.unit_log2;
        self.rows.as_flattened_mut().iter_mut().for_each(|entry| *entry = shift(*entry, up));
        up
    }

    /// Works out the rest, unless the object is out of view.
    #[inline(never)]
    pub fn is_in_view(&mut self) -> Result<bool, Refusal> {
        let up = self.scale_rows();
        if self.unit_log2 > 31 {
            return Err(Refusal::ObjectTooLarge);
        }
        let mut lengths = [0; 3];
        for (row, length) in lengths.iter_mut().enumerate() {
            let (direction, measured) = normalize(self.matrix.rows[row]);
            (self.rotation[row], *length) = (direction, shift((measured >> 2) as i32, up + 2));
        }
        let stretch = if self.matrix.keeps_angles { lengths[0] } else { normalize(lengths).1 as i32 };
        self.stretch = stretch + (stretch >> 8) + 4;
        self.radius = mul_fraction(self.stretch, normalize(self.reach.map(i32::from)).1 + 64) + 16;
        if !self.lens.perspective {
            for (offset, side) in self.side_offsets.iter_mut().zip(&self.lens.sides) {
                *offset = side.offset.shifted(-2 - self.unit_log2).round().clamp(-1 << 30, 1 << 30);
            }
        }
        for (index, (reaches, side)) in self.side_reaches.iter_mut().zip(&self.lens.sides).enumerate() {
            for (reach, (&across, &z)) in reaches.iter_mut().zip(self.rows[index / 2].iter().zip(&self.rows[2])) {
                *reach = (mul_short(across, side.normal[0]) + mul_short(z, side.normal[1])).abs() + 2;
            }
        }
        self.seen = self.sees(self.origin, self.radius, &self.reach.map(|reach| reach.saturating_add(2)));
        if self.seen == Seen::None {
            return Ok(false);
        }
        if self.lens.perspective && self.near < LEAST_NEAR && i64::from(self.origin[2] - self.radius) < LEAST_NEAR {
            return Err(Refusal::ObjectTooLarge);
        }
        self.find_eye(lengths[0]);
        Ok(true)
    }

    fn find_eye(&mut self, stretch: i32) {
        let (mut to_eye, mut scale) = ([0, 0, -1 << 14], Scaled::int(1));
        if self.lens.perspective {
            let (direction, distance) = normalize(self.origin);
            let steps = Scaled::new(distance as i32, 16) / Scaled::int(stretch.max(1));
            self.eye_shift = (steps.bits().max(16) - 13).min(31);
            (to_eye, scale) = (direction.map(|part| -part), steps.shifted(-14 - self.eye_shift));
        }
        let [x, y, z] = &self.rotation;
        for axis in 0..3 {
            self.eye[axis] = scale.shifted(-14).of(dot([x[axis], y[axis], z[axis]], to_eye));
        }
    }

    /// A position of the grid in view space, good to a few units.
    #[inline(never)]
    pub fn to_view(&self, position: &[i16; 3]) -> [i32; 3] {
        [self.along(0, position), self.along(1, position), self.along(2, position)]
    }

    /// The z of [`to_view`](Self::to_view).
    #[inline(never)]
    pub fn distance(&self, position: &[i16; 3]) -> i32 {
        self.along(2, position)
    }

    #[inline(always)]
    fn along(&self, axis: usize, &[x, y, z]: &[i16; 3]) -> i32 {
        let [a, b, c] = self.rows[axis];
        self.origin[axis] + mul_short(a, x.into()) + mul_short(b, y.into()) + mul_short(c, z.into())
    }

    /// Bounds on how far any part of the object is from a point, in view space shifted `down`.
    pub fn distances_from(&self, point: [i32; 3], down: u32) -> [u32; 2] {
        let away = normalize([0, 1, 2].map(|axis| point[axis] - (self.origin[axis] >> down))).1;
        // The margins are for that length, and for positions that are rounded to 16 bits.
        let reach = (away >> 9) + ((self.radius as u32 + (1 << 17)) >> down) + 2;
        [away.saturating_sub(reach), away + reach]
    }

    /// How far the object reaches from its origin along an axis of view space.
    #[inline(never)]
    pub(super) fn reach_along(&self, axis: usize) -> i32 {
        self.rows[axis].iter().zip(self.reach).map(|(entry, reach)| mul_fraction(entry.abs(), reach.into()) + 2).sum()
    }

    /// For what is both within a sphere and within a box of the grid, about one centre.
    #[inline(never)]
    fn sees(&self, [x, y, z]: [i32; 3], radius: i32, half_size: &[u16; 3]) -> Seen {
        // The side planes' normals are good to 2^-11, so the error grows with distance.
        let error = (((x.abs() | y.abs()) + z.abs()) >> 12) + 2;
        let (margin, mut seen) = ((radius >> 2) + error, Seen::Whole);
        match saturate(self.near - i64::from(z)).max(saturate(i64::from(z) - self.far)) >> 2 {
            out if out > margin => return Seen::None,
            out if out >= -margin => seen = Seen::Part,
            _ => {}
        }
        for (index, (side, reaches)) in self.lens.sides.iter().zip(&self.side_reaches).enumerate() {
            let across = if index < 2 { x } else { y };
            let out = mul_short(across, side.normal[0]) + mul_short(z, side.normal[1]) - self.side_offsets[index];
            if out < -margin {
                continue;
            }
            let reach = |axis: usize| mul_fraction(reaches[axis], half_size[axis].into());
            if out > margin || out > reach(0) + reach(1) + reach(2) + (radius >> 11) + error + 8 {
                return Seen::None;
            }
            seen = Seen::Part;
        }
        seen
    }

    /// Whether any of a meshlet may be in view.
    #[inline(always)]
    pub fn may_show(&self, meshlet: &Meshlet<'_>) -> bool {
        let radius = || mul_fraction(self.stretch, meshlet.radius.into()) + 16;
        self.seen == Seen::Whole || self.sees(self.to_view(&meshlet.center), radius(), &meshlet.half_size) != Seen::None
    }

    /// The least and greatest z that a meshlet can have.
    pub fn distances(&self, meshlet: &Meshlet<'_>) -> [i32; 2] {
        let (z, radius) = (self.distance(&meshlet.center), mul_fraction(self.stretch, meshlet.radius.into()));
        [z - radius, z + radius]
    }

    /// Whether a meshlet stays within the reach that its geometry stated, on which the bit budgets rest.
    #[inline(always)]
    pub fn holds(&self, meshlet: &Meshlet<'_>) -> bool {
        meshlet.reach().iter().zip(self.reach).all(|(&reach, stated)| reach <= stated.saturating_add(2))
    }

    /// Whether the camera is behind every triangle of a meshlet.
    #[inline(never)]
    pub fn is_behind(&self, meshlet: &Meshlet<'_>) -> bool {
        let Some(cone) = meshlet.data.cone.filter(|_| self.matrix.keeps_angles) else { return false };
        let (mut sight, mut lead) = (self.eye.map(|part| -part), 0);
        if self.lens.perspective {
            for (part, center) in sight.iter_mut().zip(meshlet.center) {
                *part += i32::from(center) >> self.eye_shift;
            }
            lead = i32::from(meshlet.lead) >> self.eye_shift;
        }
        // `sight` has parts of up to 2^14, and is good to about 16.
        let clearance = (dot(sight, cone.axis.parts()) >> 9) - lead - 48;
        let spread = u32::from(cone.spread) + 1;
        clearance > 0 && (clearance * clearance) as u32 > mul_fraction(dot(sight, sight), spread * spread) as u32
    }

    /// About how many samples wide the object is.
    pub fn samples_across(&self) -> u32 {
        let per_unit = match self.lens.perspective {
            true => self.lens.focal / Scaled::int(self.origin[2].max(self.radius)),
            false => self.lens.focal.shifted(self.unit_log2),
        };
        (per_unit * Scaled::new(self.radius, -3)).round().unsigned_abs()
    }
}
