//! From a mesh's grid to the screen: culling, projection, clipping, and choosing the faces to draw.
//!
//! View space has x and y along the panel's rows and columns, and z away from the camera.

pub mod clip;
pub mod corners;
pub mod faces;
mod lens;
mod placed;
mod projector;
pub mod sieve;

pub use lens::Lens;
pub use placed::Placed;
pub use projector::Projector;

use self::clip::{Homogeneous, Volume};
use crate::mesh::Meshlet;
use crate::raster::{Bounds, DEPTH_MARGIN, ShortPosition, ceil_pixel, keep_apart};

/// How far from the screen's centre a vertex may be, in sixteenths. Twice this is below 2^15.
const GUARD_BAND: i32 = 16_320;

/// The depths of the far and near planes.
pub const FAR_DEPTH: i32 = DEPTH_MARGIN;
pub const NEAR_DEPTH: i32 = 65_535 - DEPTH_MARGIN;

/// A vertex on the screen, laid out as a [`Place`](crate::raster::Place).
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Projected {
    pub position: ShortPosition,
    pub depth: u16,
    /// A bit for each clip plane that it is known to be outside. If there is any, the other fields mean nothing.
    pub outside: u16,
}

impl Projected {
    /// Its position is one that any other can be measured from.
    pub const fn outside(planes: u16) -> Self {
        Self { position: ShortPosition::new([0; 2]), depth: 0, outside: planes }
    }
}

/// The vertices of one meshlet.
pub type Vertices = [Projected; Meshlet::MAX_VERTICES];

/// Where a meshlet's vertices landed.
#[derive(Clone, Copy)]
pub struct Spread {
    /// The box round those that are inside the clip planes, in sixteenths and with its far sides included.
    pub positions: Bounds,
    pub all_inside: bool,
}

impl Spread {
    #[cold]
    pub fn of(vertices: &[Projected]) -> Self {
        let mut spread = Self { positions: Bounds::NONE, all_inside: true };
        for vertex in vertices {
            spread.all_inside &= vertex.outside == 0;
            if vertex.outside == 0 {
                let [x, y] = vertex.position.position();
                spread.positions.take_in(&Bounds { left: x, top: y, right: x, bottom: y });
            }
        }
        spread
    }

    /// For vertices that are all inside the clip planes.
    #[inline(never)]
    fn of_inside(vertices: &[Projected]) -> Self {
        let (mut across, mut down) = ([u32::MAX, 0], [u32::MAX, 0]);
        for &Projected { position: ShortPosition(position), .. } in vertices {
            for ([least, most], position) in [(&mut down, position), (&mut across, position & 0xffff)] {
                if position < *least {
                    core::hint::cold_path();
                    keep_apart();
                    *least = position;
                }
                if position > *most {
                    core::hint::cold_path();
                    keep_apart();
                    *most = position;
                }
            }
        }
        let lowered = |raised: u32| raised as i32 - ShortPosition::RAISE;
        let (left, right, top, bottom) = (across[0] & 0xffff, across[1], down[0] >> 16, down[1] >> 16);
        let positions =
            Bounds { left: lowered(left), top: lowered(top), right: lowered(right), bottom: lowered(bottom) };
        Self { positions, all_inside: true }
    }

    /// The samples that triangles between them can cover.
    pub fn samples(&self) -> Bounds {
        let pixel = |position: i32| ceil_pixel(position.min(1 << 20));
        let Bounds { left, top, right, bottom } = self.positions;
        Bounds { left: pixel(left), top: pixel(top), right: pixel(right), bottom: pixel(bottom) }
    }
}

/// A way to take a meshlet's vertices to the screen: the [`Projector`], or a user's shader.
pub trait Space {
    fn project(&self, meshlet: &Meshlet<'_>, vertices: &mut Vertices) -> Spread;

    /// One vertex as the [`volume`](Self::volume) takes it.
    fn homogeneous(&self, meshlet: &Meshlet<'_>, vertex: u8) -> Homogeneous;

    fn volume(&self) -> &Volume;

    /// A depth that no vertex of a meshlet is below, and one that none is above.
    fn depths(&self, _meshlet: &Meshlet<'_>) -> [u16; 2] {
        [0, u16::MAX]
    }
}
