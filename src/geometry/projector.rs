//! Vertices from the grid to the screen.
//!
//! Most take the quick way: nine 32-bit multiplies and one division. It is good to about a sixteenth of a pixel over
//! a 16-fold range of distance; a nearer vertex goes through the [`Volume`]. The choice depends on the vertex alone,
//! so meshlets that share one agree on where it is.

use core::cell::OnceCell;
use core::hint::black_box;

use super::clip::{self, Homogeneous, Volume};
use super::{FAR_DEPTH, GUARD_BAND, NEAR_DEPTH, Placed, Projected, Space, Spread, Vertices};
use crate::hardware::{DividerLoan, divide};
use crate::math::Scaled;
use crate::math::integer::saturate;
use crate::mesh::Meshlet;
use crate::raster::plane::sum_of_products;
use crate::raster::{ShortPosition, keep_apart};

/// More than the error of a quick distance: three entries, each half a step off, times 2^15.
const SLACK: i32 = 1 << 17;
/// The coordinate that stands still: z with perspective, and w without.
const CONSTANT: i32 = 1 << 29;
/// How far from the centre the quick way serves: a pixel short of the clip planes, so that they agree that it is inside.
const REACH: i32 = GUARD_BAND - 16;

#[derive(Default)]
#[repr(C)]
struct Quick {
    /// x, y and distance, each scaled to fill 31 bits: three factors and an offset.
    rows: [[i32; 4]; 3],
    /// The quick way serves the distances `nearest..nearest + span`.
    nearest: i32,
    span: u32,
    /// Over the distance, this gives nearness in 16 bits. Zero without perspective.
    numerator: u32,
    shift: u32,
    /// Before the shift, the way from the corner to the centre plus half a step, and the side of the square it serves.
    to_center: u32,
    side: u32,
    /// Depth in 16.16, wrapping, from nearness or from distance.
    depth_scale: i32,
    depth_offset: i32,
    /// The top left corner of the positions that the quick way serves.
    corner: ShortPosition,
    /// Beyond these distances a vertex is surely cut off.
    before_near: i32,
    past_far: i32,
}

/// Projects the vertices of one object.
pub struct Projector<'p> {
    placed: &'p Placed<'p>,
    quick: Quick,
    /// Depth is `scale * z / w + offset`.
    depth: [Scaled; 2],
    volume: OnceCell<Volume>,
}

impl<'p> Projector<'p> {
    #[inline(never)]
    pub fn new(placed: &'p Placed<'p>) -> Self {
        let (near, far) = (Scaled::wide(placed.near), Scaled::wide(placed.far));
        let per_unit = Scaled::int(NEAR_DEPTH - FAR_DEPTH) / Scaled::wide((placed.far - placed.near).max(1));
        let depth = match placed.lens.perspective {
            true => [(per_unit * near * far).shifted(-29), per_unit * near * Scaled::int(-1)],
            false => [per_unit * Scaled::int(-CONSTANT), per_unit * far],
        };
        Self { placed, quick: Quick::new(placed, depth), depth, volume: OnceCell::new() }
    }

    fn exactly(&self, position: &[i16; 3]) -> Homogeneous {
        self.of_view(self.placed.to_view(position))
    }

    fn of_view(&self, [x, y, z]: [i32; 3]) -> Homogeneous {
        if self.placed.lens.perspective { [x, y, CONSTANT, z] } else { [x, y, z, CONSTANT] }
    }

    /// Projects the vertices that the quick way could not.
    #[cold]
    #[inline(never)]
    fn project_the_rest(&self, positions: &[[i16; 3]], vertices: &mut [Projected]) -> Spread {
        for (position, vertex) in positions.iter().zip(vertices.iter_mut()).filter(|(_, vertex)| vertex.outside != 0) {
            *vertex = match self.quick.row(2, position) {
                distance if distance < self.quick.before_near => Projected::outside(clip::NEAR),
                distance if distance > self.quick.past_far => Projected::outside(clip::FAR),
                _ => self.volume().project_if_inside(&self.exactly(position)),
            };
        }
        Spread::of(vertices)
    }
}

impl Space for Projector<'_> {
    fn volume(&self) -> &Volume {
        self.volume.get_or_init(|| {
            let (placed, lens) = (self.placed, self.placed.lens);
            let (one, minus_one) = (Scaled::int(1), Scaled::int(-1));
            let [near, far] = [-placed.near, placed.far].map(|distance| Scaled::wide(distance).shifted(-29));
            match lens.perspective {
                true => Volume::new([lens.focal; 2], lens.center, [[near, one], [far, minus_one]], self.depth),
                false => {
                    let focal = lens.focal.shifted(placed.unit_log2 + 29);
                    Volume::new([focal; 2], lens.center, [[one, near], [minus_one, far]], self.depth)
                }
            }
        })
    }

    fn depths(&self, meshlet: &Meshlet<'_>) -> [u16; 2] {
        let [nearest, farthest] = self.placed.distances(meshlet);
        let depth = |z: i32| self.volume().project(&self.of_view([0, 0, z])).depth;
        // The margins are for the errors of the quick way, and keep within those of depths.
        let margin = (farthest - nearest) / 64 + 64;
        [depth(farthest + margin) - 64, depth(nearest - margin) + 64]
    }

    fn homogeneous(&self, meshlet: &Meshlet<'_>, vertex: u8) -> Homogeneous {
        self.exactly(&meshlet.data.positions[usize::from(vertex)])
    }

    fn project(&self, meshlet: &Meshlet<'_>, vertices: &mut Vertices) -> Spread {
        let positions = meshlet.data.positions;
        let all_quick = match self.quick.numerator {
            0 => self.quick.project::<false>(positions, vertices),
            _ => self.quick.project::<true>(positions, vertices),
        };
        let vertices = vertices.get_mut(..positions.len()).unwrap_or_default();
        if all_quick { Spread::of_inside(vertices) } else { self.project_the_rest(positions, vertices) }
    }
}

impl Quick {
    /// Projects the vertices that it serves and marks the others as outside. Says whether it served them all.
    #[inline(never)]
    fn project<const PERSPECTIVE: bool>(&self, positions: &[[i16; 3]], vertices: &mut Vertices) -> bool {
        let (_divider, mut all_quick) = (DividerLoan::take(), true);
        // Hidden, it is only written when it changes.
        black_box(&mut all_quick);
        let mut vertices = vertices.iter_mut();
        for position in positions.get(..Meshlet::MAX_VERTICES).unwrap_or(positions) {
            let Some(vertex) = vertices.next() else { break };
            let distance = self.row(2, position);
            if (distance.wrapping_sub(self.nearest) as u32) < self.span {
                let nearness = match PERSPECTIVE {
                    true => divide(self.numerator, distance as u32 >> 14),
                    false => distance as u32 >> 15,
                } as i32;
                let from_corner = |axis: usize| {
                    let place = self.row(axis, position);
                    (if PERSPECTIVE { (place >> 16) * nearness } else { place } as u32).wrapping_add(self.to_center)
                };
                let (x, y) = (from_corner(0), from_corner(1));
                if x <= self.side {
                    keep_apart();
                    if y <= self.side {
                        let depth = self.depth_scale.wrapping_mul(nearness).wrapping_add(self.depth_offset);
                        let position = self.corner.0 + (y >> (self.shift & 31) << 16) + (x >> (self.shift & 31));
                        // As two words, it takes two stores.
                        *vertex = bytemuck::cast([position, bytemuck::cast([(depth >> 16) as u16, 0])]);
                        continue;
                    }
                }
            }
            core::hint::cold_path();
            (vertex.outside, all_quick) = (!0, false);
        }
        all_quick
    }

    #[inline(always)]
    fn row(&self, row: usize, &[x, y, z]: &[i16; 3]) -> i32 {
        let [a, b, c, offset] = self.rows[row];
        sum_of_products(a, x.into(), b, y.into()).wrapping_add(c.wrapping_mul(z.into())).wrapping_add(offset)
    }

    #[inline(always)]
    fn new(placed: &Placed<'_>, [depth_scale, depth_offset]: [Scaled; 2]) -> Self {
        let (lens, [x, y, z]) = (placed.lens, placed.origin);
        let width = (x.abs() + placed.reach_along(0)).max(y.abs() + placed.reach_along(1));
        // A flat object is given some depth, so that the few units by which `Scaled::of` is off stay within the slack.
        let depth = placed.reach_along(2).max(1 << 20);
        // Distances count from the camera, or without perspective from just before the object.
        let (zero, range) =
            if lens.perspective { (0, z.abs() + depth) } else { (z - depth - (depth >> 8), 2 * depth + (depth >> 7)) };
        let per_unit = Scaled::int(i32::MAX - (1 << 23)) / Scaled::int(range);
        let distance = |length: i64| per_unit.of(saturate(length - i64::from(zero)).clamp(-range, range));
        let (near, far) = (distance(placed.near), distance(placed.far));
        let mut quick = Self { before_near: near - SLACK, past_far: far + SLACK, ..Self::default() };

        let mut nearest = if placed.near > i64::from(z - depth) { near + SLACK } else { 0 };
        let farthest = if placed.far < i64::from(z + depth) { far - SLACK } else { i32::MAX };
        let (scale, depth_scale, depth_offset) = if lens.perspective {
            nearest = nearest.max(distance((z - depth).into()) - SLACK).max(1 << 27);
            quick.numerator = (nearest as u32 >> 14).min(1 << 16) * 65_535;
            // Nearness is `numerator * 2^14 / distance`, so this turns it into 1 / z.
            let inverse = per_unit / Scaled::new((quick.numerator >> 2) as i32, 16);
            (lens.focal * inverse.shifted(16), depth_scale * inverse.shifted(29), depth_offset.shifted(8).round())
        } else {
            let offset = (depth_scale * Scaled::new(zero, -21)).floor_wide() + depth_offset.shifted(8).floor_wide();
            (lens.focal.shifted(placed.unit_log2), depth_scale.shifted(15 - 29) / per_unit, saturate(offset))
        };
        let shift = (31 - (scale * Scaled::int(width + (width >> 6))).bits()).min(24);
        // An error of 2^16 before the shift is a sixteenth at the nearest; with less shift, keep farther out.
        if shift < 16 {
            nearest = if lens.perspective { saturate(i64::from(nearest) << (16 - shift).min(8)) } else { i32::MAX };
        }
        quick.depth_scale = depth_scale.shifted(16).round();
        quick.depth_offset = (depth_offset << 8).wrapping_add((FAR_DEPTH << 16) + (1 << 15));
        if (quick.depth_scale.unsigned_abs() << 8 | depth_offset.unsigned_abs()) >> 30 == 0
            && depth_scale.bits() < 8
            && nearest < farthest
            && shift > 8
        {
            (quick.nearest, quick.span) = (nearest, farthest.abs_diff(nearest));
            let reach = REACH.min(i32::MAX >> shift);
            (quick.shift, quick.to_center) = (shift as u32, (2 * reach as u32 + 1) << (shift - 1));
            quick.side = 2 * quick.to_center - 1;
            quick.corner = ShortPosition::new([lens.center[0] - reach, lens.center[1] - reach]);
        }
        for (axis, row) in quick.rows.iter_mut().enumerate() {
            let (factor, zero) = if axis < 2 { (scale.shifted(shift), 0) } else { (per_unit, zero) };
            for (entry, &exact) in row.iter_mut().zip(&placed.rows[axis]) {
                *entry = factor.shifted(-16).of(exact);
            }
            // With perspective only the top half of x and y is used, so half of the rest is added to round it.
            row[3] = factor.of(placed.origin[axis] - zero).wrapping_add(i32::from(lens.perspective && axis < 2) << 15);
        }
        quick
    }
}
