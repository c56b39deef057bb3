//! Listing the vertices that some faces use.

use bytemuck::Zeroable;

use super::faces::Candidate;
use crate::mesh::Meshlet;
use crate::raster::keep_apart;

/// A vertex of a meshlet, as a corner of one of its triangles.
#[derive(Clone, Copy, Debug, Zeroable)]
pub struct Corner {
    pub vertex: u8,
    pub triangle: u8,
}

impl Corner {
    pub fn of_face(vertices: [u8; 4], triangle: u8) -> [Self; 4] {
        vertices.map(|vertex| Self { vertex, triangle })
    }
}

/// The most corners in a batch.
pub const MAX_CORNERS: usize = 128;

/// Lists the vertices that `faces` use, and makes their corners indices into that list. Returns its length.
///
/// A vertex is listed again for a face that `differs` from the triangle that it was listed for.
#[inline(always)]
pub fn share_corners(
    faces: &mut [Candidate],
    corners: &mut [Corner; MAX_CORNERS],
    differs: impl Fn(u8, u8) -> bool,
) -> usize {
    // One more than each vertex's index in the list.
    let (mut slots, mut count) = ([0u8; Meshlet::MAX_VERTICES], 0);
    for Candidate { face, triangle } in faces {
        for index in &mut face.corners {
            keep_apart();
            let slot = &mut slots[usize::from(*index) % Meshlet::MAX_VERTICES];
            if *slot == 0 || differs(corners[usize::from(*slot - 1) % MAX_CORNERS].triangle, *triangle) {
                corners[count % MAX_CORNERS] = Corner { vertex: *index, triangle: *triangle };
                count += 1;
                *slot = count as u8;
            }
            *index = *slot - 1;
        }
    }
    count
}
