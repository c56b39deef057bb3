//! Cutting triangles and lines at the near and far planes and the guard band.

use core::array::from_fn;

use super::{FAR_DEPTH, GUARD_BAND, NEAR_DEPTH, Projected};
use crate::math::Scaled;
use crate::math::integer::{UNIT, mul_high};
use crate::raster::{Position, ShortPosition, area};

/// x, y, z and w, each below 2^30 in size.
pub type Homogeneous = [i32; 4];

/// The bits of [`Projected::outside`] for the first two planes.
pub const NEAR: u16 = 1;
pub const FAR: u16 = 2;

/// The coordinate that each plane compares with w.
const AXES: [usize; 6] = [2, 2, 0, 0, 1, 1];

/// All of a corner's value, as a share.
pub const WHOLE: i32 = UNIT / 2;

/// A corner of a face that is being cut.
#[derive(Clone, Copy)]
pub struct Corner {
    /// A [`Homogeneous`] position, then the [shares](WHOLE) of the whole face's second and third corners.
    pub values: [i32; 6],
    /// An uncut corner keeps the place that its neighbours use, so no crack opens.
    pub projected: Projected,
}

impl Corner {
    /// Corner `index` of a whole triangle or parallelogram.
    pub fn new(index: usize, [x, y, z, w]: Homogeneous, projected: Projected) -> Self {
        let [second, third] = [[0, 0], [1, 0], [0, 1], [-1, 1]][index % 4];
        Self { values: [x, y, z, w, second * WHOLE, third * WHOLE], projected }
    }

    fn position(&self) -> Homogeneous {
        from_fn(|i| self.values[i])
    }

    pub fn place(&self) -> Position {
        self.projected.position.position()
    }
}

/// Six planes cut at most six more corners. Rounding could cut more, but only of a sliver of no area.
const MOST_CORNERS: usize = 4 + 6;

pub type Polygon = heapless::Vec<Corner, MOST_CORNERS>;

/// The corners, from the one whose fan of triangles stays inside the outline.
///
/// Rounding a cut corner can dent the outline, and a fan from elsewhere would then reach over a neighbouring face.
/// Of two dents side by side, it starts at the first.
pub fn fan(polygon: &[Corner]) -> heapless::Vec<&Corner, MOST_CORNERS> {
    let corner = |index: usize| &polygon[index.checked_sub(polygon.len()).unwrap_or(index)];
    let is_dent = |index: usize| area(&[index + polygon.len() - 1, index, index + 1].map(|at| corner(at).place())) < 0;
    let mut dents = (0..if polygon.len() > 3 { polygon.len() } else { 0 }).filter(|&index| is_dent(index));
    let apex = match [dents.next(), dents.next_back()] {
        [Some(0), Some(last)] if last + 1 == polygon.len() => last,
        [first, _] => first.unwrap_or(0),
    };
    (apex..apex + polygon.len()).map(corner).collect()
}

/// The space that is drawn, and how it maps to the screen.
pub struct Volume {
    /// The factors of a coordinate and of w, whose sum is not negative inside.
    planes: [[i32; 2]; 6],
    focal: [Scaled; 2],
    center: Position,
    depth_scale: Scaled,
    depth_offset: i64,
}

impl Volume {
    /// The screen position is `focal * (x, y) / w + center`, and the depth `depth[0] * z / w + depth[1]`.
    #[inline(never)]
    pub fn new(focal: [Scaled; 2], center: Position, [near, far]: [[Scaled; 2]; 2], depth: [Scaled; 2]) -> Self {
        let (guard, mut planes) = (Scaled::int(GUARD_BAND), [[0; 2]; 6]);
        for (index, plane) in planes.iter_mut().enumerate() {
            let factors = match index {
                0 => near,
                1 => far,
                _ => [focal[index / 2 - 1] * Scaled::int(1 - 2 * (index as i32 & 1)), guard],
            };
            let up = 30 - factors[0].bits().max(factors[1].bits());
            *plane = [factors[0].shifted(up).round(), factors[1].shifted(up).round()];
        }
        Self {
            planes,
            focal,
            center,
            depth_scale: depth[0],
            depth_offset: depth[1].floor_wide() + i64::from(FAR_DEPTH),
        }
    }

    #[inline(never)]
    fn distance(&self, plane: usize, position: &[i32]) -> i32 {
        mul_high(position[AXES[plane]], self.planes[plane][0]) + mul_high(position[3], self.planes[plane][1])
    }

    fn outside(&self, position: &[i32]) -> u16 {
        (0..6).map(|plane| u16::from(self.distance(plane, position) < 0) << plane).sum()
    }

    #[inline(never)]
    pub fn project_if_inside(&self, position: &Homogeneous) -> Projected {
        match self.outside(position) {
            0 => self.project(position),
            outside => Projected::outside(outside),
        }
    }

    #[inline(never)]
    pub fn project(&self, position: &Homogeneous) -> Projected {
        let inverse = Scaled::int(position[3].max(1)).inverse();
        let ratio = |axis: usize| Scaled::int(position[axis]) * inverse;
        let place =
            |axis: usize| (ratio(axis) * self.focal[axis]).round().clamp(-GUARD_BAND, GUARD_BAND) + self.center[axis];
        let depth =
            ((ratio(2) * self.depth_scale).floor_wide() + self.depth_offset).clamp(FAR_DEPTH.into(), NEAR_DEPTH.into());
        Projected { position: ShortPosition::new([place(0), place(1)]), depth: depth as u16, outside: 0 }
    }

    /// Cuts a face, or a line if there are two corners, and projects the new corners.
    #[inline(never)]
    pub fn clip(&self, polygon: &mut Polygon) {
        let (mut any, mut all) = (0, !0);
        for corner in polygon.iter() {
            let outside = if corner.projected.outside == 0 { 0 } else { self.outside(&corner.values) };
            (any, all) = (any | outside, all & outside);
        }
        if all != 0 {
            return polygon.clear();
        }
        // A corner behind the camera says nothing of the sides, so after the near plane all of them are tried.
        let (planes, closed) = (if any & NEAR != 0 { any | !FAR } else { any }, polygon.len() > 2);
        for plane in (0..6).filter(|plane| planes >> plane & 1 != 0) {
            self.cut(polygon, plane, closed);
        }
        for corner in polygon.iter_mut().filter(|corner| corner.projected.outside != 0) {
            corner.projected = self.project(&corner.position());
        }
    }

    fn cut(&self, polygon: &mut Polygon, plane: usize, closed: bool) {
        let mut distances = [0; MOST_CORNERS];
        for (distance, corner) in distances.iter_mut().zip(polygon.iter()) {
            *distance = self.distance(plane, &corner.values);
            if corner.projected.outside == 0 {
                *distance = (*distance).max(0);
            }
        }
        if distances.iter().all(|&distance| distance >= 0) {
            return;
        }
        let whole = core::mem::take(polygon);
        for this in 0..whole.len() {
            let next = if this + 1 == whole.len() { 0 } else { this + 1 };
            if distances[this] >= 0 {
                _ = polygon.push(whole[this]);
            }
            if (distances[this] >= 0) != (distances[next] >= 0) && (closed || next != 0) {
                // Always from the inside, so that both triangles of an edge get the same corner.
                let (inner, outer) = if distances[this] >= 0 { (this, next) } else { (next, this) };
                let share = Scaled::int(distances[inner]) / Scaled::int(distances[inner] - distances[outer]);
                let mut corner = Corner { projected: Projected::outside(!0), ..whole[inner] };
                for (value, &to) in corner.values.iter_mut().zip(&whole[outer].values) {
                    if to != *value {
                        *value += (share * Scaled::int(to - *value)).round();
                    }
                }
                _ = polygon.push(corner);
            }
        }
    }
}
