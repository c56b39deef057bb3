//! The parts of recording that only an effect with values at its vertices needs.

use core::array::from_fn;

use crate::frame::batch;
use crate::geometry::clip::{self, WHOLE};
use crate::geometry::corners::{Corner, MAX_CORNERS, share_corners};
use crate::geometry::faces::Candidate;
use crate::math::Scaled;
use crate::math::integer::{UNIT, mul_unit};
use crate::mesh::Meshlet;
use crate::raster::deferred::{Deferred, Settle};
use crate::raster::{Place, perspective, range};
use crate::shade::MAX_VALUES;

/// The recorded vertices of a face before it is cut. A triangle's last is its first again.
pub type Shaded = [u32; 4 * Place::words_with(MAX_VALUES)];

/// A program carries this, so that firmware with flat colours alone does not link it.
pub struct Interpolation {
    pub(super) share_alike: fn(&mut [Candidate], &mut [Corner; MAX_CORNERS], &Meshlet<'_>) -> usize,
    pub(super) write_planes: fn(&mut [u32], [&clip::Corner; 4], &[u32], usize),
    pub(super) contrast: fn(&Shaded, usize) -> u32,
    pub(super) settle: Settle,
}

pub static INTERPOLATION: Interpolation =
    Interpolation { share_alike, write_planes, contrast, settle: Deferred::settle };

/// Shares a vertex only among faces of one normal and colour.
fn share_alike(faces: &mut [Candidate], corners: &mut [Corner; MAX_CORNERS], meshlet: &Meshlet<'_>) -> usize {
    share_corners(faces, corners, |a, b| a != b && !meshlet.data.are_alike(a.into(), b.into(), true))
}

/// The most that one of a face's `count` values varies.
fn contrast(shaded: &Shaded, count: usize) -> u32 {
    let stride = Place::words_with(count);
    let ranges = (0..count).map(|lane| range(from_fn(|corner| batch::value(&shaded[corner * stride..], lane))));
    ranges.map(|[least, most]| most.abs_diff(least)).max().unwrap_or(0)
}

/// Writes a piece's planes. `vertices` are the whole face's, of `stride` words each.
#[cold]
fn write_planes(words: &mut [u32], corners: [&clip::Corner; 4], vertices: &[u32], stride: usize) {
    let Some((nearness_plane, varyings)) = words.split_first_chunk_mut::<3>() else { return };
    let distance = |corner: usize| corners[corner].values[3].max(1);
    let nearest = Scaled::new((0..4).map(distance).min().unwrap_or(1), 30);
    let nearness = from_fn(|corner| (nearest / Scaled::int(distance(corner))).round().min(UNIT));
    let value = |lane: usize, corner: usize| {
        let [first, second, third] = from_fn(|whole| batch::value(&vertices[whole * stride..], lane) << 14);
        match corners[corner].values {
            [.., 0, 0] => first,
            [.., WHOLE, 0] => second,
            [.., 0, WHOLE] => third,
            [.., b, c] => {
                (first / 2 + mul_unit(second - first, b) + mul_unit(third - first, c)).clamp(0, WHOLE - 1) * 2
            }
        }
    };
    let positions = from_fn(|corner| corners[corner].projected.position.position());
    *nearness_plane =
        bytemuck::cast(perspective::set_up(&positions, nearness, bytemuck::cast_slice_mut(varyings), &value));
}
