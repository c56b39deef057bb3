//! Choosing the triangles of a meshlet that face the camera, before anything is lit.

use bytemuck::{Pod, Zeroable};

use super::{Projected, Vertices};
use crate::mesh::{Meshlet, Triangle};
use crate::raster::{ShortPosition, area_between, keep_apart};

/// A triangle of a recorded batch, or two that make a convex quadrilateral.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Face {
    /// The rows in which it may have pixels, each [raised](Self::RAISE).
    pub top: u16,
    pub bottom: u16,
    /// Indices into the batch's vertices, counter-clockwise on screen. A triangle's last is its first again.
    pub corners: [u8; 4],
}

impl Face {
    pub const RAISE: i32 = ShortPosition::RAISE / 16;

    pub const fn rows(&self) -> [i32; 2] {
        [self.top as i32 - Self::RAISE, self.bottom as i32 - Self::RAISE]
    }

    pub const fn is_quad(&self) -> bool {
        self.corners[3] != self.corners[0]
    }
}

/// A face on its way to a batch.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Candidate {
    pub face: Face,
    /// The index of its first triangle in the meshlet.
    pub triangle: u8,
}

/// Room for the faces of a meshlet.
pub type Candidates = [Candidate; Meshlet::MAX_TRIANGLES];

#[inline(always)]
pub fn vertex(vertices: &Vertices, index: u8) -> &Projected {
    &vertices[usize::from(index) % Meshlet::MAX_VERTICES]
}

/// Whether `a, b, c, d` may be one face, from the areas of `a, b, c`, which is positive, `a, c, d` and `a, b, d`.
///
/// It must be convex, and its second triangle at most four times the first, whose planes it gets.
#[inline(always)]
pub const fn can_join(first: i32, second: i32, half: i32) -> bool {
    (second - 1) | (half - 1) | (first - half).wrapping_add(second - 1) | (first - (second >> 2) - 1) >= 0
}

/// Hands out the places for candidates.
type Places<'c> = core::slice::IterMut<'c, Candidate>;

#[inline(always)]
fn push(places: &mut Places<'_>, corners: [u8; 4], triangle: usize) {
    if let Some(candidate) = places.next() {
        (candidate.face.corners, candidate.triangle) = (corners, triangle as u8);
    }
}

/// Lists those of some pairs that run counter-clockwise: as one face, if they are convex.
#[inline(never)]
fn facing_pairs<'c>(pairs: &[[Triangle; 2]], vertices: &Vertices, places: &mut Places<'c>) {
    let mut left = core::mem::take(places);
    for pair @ [first, second] in pairs {
        let corners @ [a, b, c, d] = [first.corners[0], first.corners[1], first.corners[2], second.corners[2]];
        let to = |corner: u8| vertex(vertices, a).position.to(vertex(vertices, corner).position);
        let (first_area, second_area) = (area_between(to(b), to(c)), area_between(to(c), to(d)));
        let triangle = || (core::ptr::from_ref(pair).addr() - pairs.as_ptr().addr()) / size_of::<Triangle>();
        if first_area > 0 {
            keep_apart();
            if can_join(first_area, second_area, area_between(to(b), to(d))) {
                push(&mut left, corners, triangle());
                continue;
            }
            core::hint::cold_path();
            push(&mut left, [a, b, c, a], triangle());
        }
        if second_area > 0 {
            core::hint::cold_path();
            push(&mut left, [a, c, d, a], triangle() + 1);
        }
    }
    *places = left;
}

/// Lists the triangles from `first` on that run counter-clockwise.
#[inline(never)]
fn facing_triangles(triangles: &[Triangle], vertices: &Vertices, places: &mut Places<'_>, first: usize) {
    let mut left = core::mem::take(places);
    for triangle @ &Triangle { corners: [a, b, c], .. } in triangles.get(first..).unwrap_or_default() {
        let to = |corner: u8| vertex(vertices, a).position.to(vertex(vertices, corner).position);
        if area_between(to(b), to(c)) > 0 {
            keep_apart();
            let index = (core::ptr::from_ref(triangle).addr() - triangles.as_ptr().addr()) / size_of::<Triangle>();
            push(&mut left, [a, b, c, a], index);
        }
    }
    *places = left;
}

/// Turns the picture over, so that what ran clockwise runs the other way.
#[cold]
fn mirror(vertices: &mut Vertices) {
    vertices.iter_mut().for_each(|vertex| vertex.position.0 ^= 0xffff);
}

/// Lists the faces that run counter-clockwise on screen, or else clockwise.
///
/// Their corners are still the meshlet's vertices. The first `pairs` pairs of triangles may be joined.
#[inline(always)]
pub fn facing<'c>(
    faces: &'c mut Candidates,
    triangles: &[Triangle],
    pairs: usize,
    vertices: &mut Vertices,
    clockwise: bool,
) -> &'c mut [Candidate] {
    if clockwise {
        mirror(vertices);
    }
    let mut places = faces.iter_mut();
    facing_pairs(triangles.as_chunks().0.get(..pairs).unwrap_or_default(), vertices, &mut places);
    facing_triangles(triangles, vertices, &mut places, 2 * pairs);
    let count = Meshlet::MAX_TRIANGLES - places.len();
    if clockwise {
        mirror(vertices);
    }
    faces.get_mut(..count).unwrap_or_default()
}

/// Makes faces that run clockwise on screen run the other way.
#[cold]
pub fn turn_over(faces: &mut [Candidate]) {
    for Candidate { face, .. } in faces {
        let last = 2 + usize::from(face.is_quad());
        face.corners.swap(1, last);
    }
}
