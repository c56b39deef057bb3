//! Where the scene is seen from.

use core::ops::Range;

use crate::math::integer::{UNIT, normalize_finely};
use crate::math::{Angle, Fixed, Quaternion, Transform, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Projection {
    /// The sine and cosine of half the field of view, in 2.30.
    Perspective {
        sin: i32,
        cos: i32,
    },
    Orthographic {
        height: Fixed,
    },
}

/// A viewpoint and a lens. A new camera is at the origin and looks along -z, with y up.
///
/// Pixels are square: the screen's height shows the field of view, and its width shows what follows from that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    pub(crate) projection: Projection,
    pub(crate) near: Fixed,
    pub(crate) far: Fixed,
    pub(crate) eye: Vec3,
    /// Right, up and back, in 3.29.
    pub(crate) axes: [[i32; 3]; 3],
}

impl Camera {
    /// A camera with a vertical field of view below 180 degrees, which sees from `depth.start` to `depth.end` ahead.
    ///
    /// One step of depth is about `distance² / (65,536 × near)`, so keep `near` as far out as the scene allows. If `far`
    /// is over 1,024 times `near`, each view first looks for its nearest object and starts its depths there; such views
    /// cannot share a canvas's depths.
    pub const fn perspective(fov_y: Angle, depth: Range<Fixed>) -> Self {
        Self::new(Projection::Perspective { sin: fov_y.half().fine_sin(), cos: fov_y.half().fine_cos() }, depth)
    }

    /// A camera with parallel rays, whose view is `height` units tall. `depth` may start behind it.
    pub const fn orthographic(height: Fixed, depth: Range<Fixed>) -> Self {
        Self::new(Projection::Orthographic { height }, depth)
    }

    const fn new(projection: Projection, depth: Range<Fixed>) -> Self {
        Self { projection, near: depth.start, far: depth.end, eye: Vec3::ZERO, axes: Quaternion::IDENTITY.matrix() }
    }

    /// Moves it to `eye` and turns it to `target`, upright.
    ///
    /// Looking straight up or down, x is to the right. On its target, it looks along -z.
    pub const fn look_at(self, eye: Vec3, target: Vec3) -> Self {
        const fn direction(vector: [i32; 3], otherwise: [i32; 3]) -> [i32; 3] {
            match normalize_finely(vector) {
                Some(direction) => direction,
                None => otherwise,
            }
        }
        const fn halved([x, y, z]: [i32; 3]) -> [i32; 3] {
            [x / 2, y / 2, z / 2]
        }
        let ([x, y, z], [a, b, c]) = (eye.to_bits(), target.to_bits());
        let offset = match (x.checked_sub(a), y.checked_sub(b), z.checked_sub(c)) {
            (Some(x), Some(y), Some(z)) => [x, y, z],
            _ => [x / 2 - a / 2, y / 2 - b / 2, z / 2 - c / 2],
        };
        let back = direction(offset, [0, 0, UNIT]);
        let right = direction([offset[2], 0, offset[0].saturating_neg()], [UNIT, 0, 0]);
        let [x, y, z] = Transform::cross(back, right);
        Self { eye, axes: [halved(right), [x * 2, y * 2, z * 2], halved(back)], ..self }
    }

    /// Moves it to `eye` and turns it by `rotation` from looking along -z, for a camera that can roll.
    pub const fn posed(self, eye: Vec3, rotation: Quaternion) -> Self {
        Self { eye, axes: rotation.inverse().matrix(), ..self }
    }

    /// Where it is.
    pub const fn eye(&self) -> Vec3 {
        self.eye
    }

    /// A transform at `position` whose x and y axes are the screen's right and up: for sprites.
    pub const fn facing(&self, position: Vec3) -> Transform {
        let [[a, b, c], [d, e, f], [g, h, i]] = self.axes;
        Transform::rigid([[a, d, g], [b, e, h], [c, f, i]], -29).at(position)
    }
}
