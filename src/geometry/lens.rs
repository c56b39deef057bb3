//! A camera fitted to a screen.

use crate::camera::{Camera, Projection};
use crate::math::integer::normalize;
use crate::math::{Scaled, Transform, Vec3};
use crate::raster::{Bounds, Position};
use crate::screen::Screen;

/// Out to about 1,000 times the near distance, 16 bits of depth keep crossing surfaces clean.
const FINE_RANGE_LOG2: u32 = 10;

/// One of the four planes round what is being recorded: `normal · (x or y, z) - offset` is positive outside.
#[derive(Clone, Copy)]
pub(super) struct Side {
    /// In 2.14.
    pub normal: [i32; 2],
    pub offset: Scaled,
}

/// What every object of a view shares. Lengths are in 2^-32 of a world unit.
pub struct Lens {
    /// Turns world space into view space.
    pub axes: Transform,
    /// The picture's right and down, in view space.
    pub picture_axes: [[i32; 2]; 2],
    eye: [i64; 3],
    pub(super) perspective: bool,
    /// Sixteenths of a sample for each unit of x / z, or without perspective for each unit of x.
    pub(super) focal: Scaled,
    pub(super) near: i64,
    pub(super) far: i64,
    pub(super) center: Position,
    pub(super) sides: [Side; 4],
    /// Added to a depth, this makes it proportional to 1 / z.
    pub depth_of_infinity: i32,
}

impl Lens {
    /// For the samples of `window`; `None` if the camera can see nothing.
    pub fn new(camera: &Camera, screen: &Screen, window: &Bounds) -> Option<Self> {
        let (near, far) = (i64::from(camera.near.to_bits()) << 16, i64::from(camera.far.to_bits()) << 16);
        let half = |pixels: u32| (pixels << (3 + screen.sampling)) as i32;
        let half_height = Scaled::int(half(screen.size().height));
        let (perspective, focal) = match camera.projection {
            Projection::Perspective { sin, cos } if sin > 0 && cos > 0 && near > 0 => {
                (true, half_height * Scaled::int(cos) / Scaled::int(sin))
            }
            Projection::Orthographic { height } if height.to_bits() > 0 => {
                (false, half_height / Scaled::new(height.to_bits(), 15))
            }
            _ => return None,
        };
        if far <= near {
            return None;
        }
        let ([right, up, back], picture_axes) = (camera.axes, screen.rotation.axes());
        let mut axes = Transform::rigid([[0; 3]; 3], -29);
        for i in 0..3 {
            axes.rows[0][i] = right[i] * picture_axes[0][0] - up[i] * picture_axes[1][0];
            axes.rows[1][i] = right[i] * picture_axes[0][1] - up[i] * picture_axes[1][1];
            axes.rows[2][i] = -back[i];
        }
        let center = [half(screen.panel_size().width) - 8, half(screen.panel_size().height) - 8];
        // Two samples of margin, so that rounding never culls what would have covered a sample.
        let reaches = [
            center[0] - window.left * 16,
            window.right * 16 - center[0],
            center[1] - window.top * 16,
            window.bottom * 16 - center[1],
        ];
        let mut sides = [Side { normal: [0; 2], offset: Scaled::int(0) }; 4];
        for (index, (side, reach)) in sides.iter_mut().zip(reaches).enumerate() {
            let (sign, reach) = (if index & 1 == 0 { -1 } else { 1 }, reach + 32);
            if perspective {
                let ([across, ahead, _], _) = normalize([focal.shifted(8).round(), -reach << 8, 0]);
                side.normal = [sign * across, ahead];
            } else {
                *side = Side { normal: [sign << 14, 0], offset: Scaled::int(reach) / focal };
            }
        }
        let (eye, depth_of_infinity) = (axes.turn(camera.eye.to_bits(), 16), 1 << 29);
        let mut lens =
            Self { axes, picture_axes, eye, perspective, focal, near, far, center, sides, depth_of_infinity };
        if perspective {
            lens.move_near_towards(near);
        }
        Some(lens)
    }

    /// The farthest that the near plane may be moved, if depths would be too coarse with it where it is.
    pub fn farthest_near(&self) -> Option<i64> {
        (self.perspective && self.far >> FINE_RANGE_LOG2 > self.near).then_some(self.far / 2)
    }

    /// Whether the near plane would move towards this distance.
    pub fn gains_by(&self, distance: i64) -> bool {
        2 * self.near <= distance
    }

    /// Moves the near plane by doubling, so that it mostly stays put from frame to frame.
    #[inline(never)]
    pub fn move_near_towards(&mut self, distance: i64) {
        while self.gains_by(distance) {
            self.near *= 2;
        }
        let share = Scaled::wide(self.near) / Scaled::wide(self.far - self.near);
        self.depth_of_infinity = share.shifted(16).round().min(1 << 29) - super::FAR_DEPTH;
    }

    /// A point of the world in view space.
    pub fn to_view(&self, point: Vec3) -> [i64; 3] {
        let [x, y, z] = self.axes.turn(point.to_bits(), 16);
        [x - self.eye[0], y - self.eye[1], z - self.eye[2]]
    }

    /// Where a point of the world is on the screen, if it is between the near and far planes.
    pub fn project(&self, point: Vec3) -> Option<Position> {
        let [x, y, z] = self.to_view(point);
        let scale = if self.perspective { self.focal / Scaled::wide(z) } else { self.focal };
        let place = |length: i64, center: i32| (Scaled::wide(length) * scale).round().saturating_add(center);
        (self.near..=self.far).contains(&z).then(|| [place(x, self.center[0]), place(y, self.center[1])])
    }
}
