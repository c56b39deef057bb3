//! Choosing the triangles of a meshlet that face the camera and cover a pixel, before anything is lit.

use bytemuck::{Pod, Zeroable};

use super::{Projected, Vertices};
use crate::mesh::{Meshlet, Triangle};
use crate::raster::{Bounds, ShortPosition, area_between, ceil_pixel, keep_apart, range};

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

/// When the values of a triangle that is not [small](Chosen::small) may be interpolated straight across the screen.
#[derive(Clone, Copy, Zeroable)]
pub struct Straightness {
    /// Never above this extent in samples.
    pub never: i32,
    /// Else while the extent, counted up to this, times the relative change of distance is below 1.5.
    pub counted: i32,
}

/// The triangles of a meshlet that are to be drawn.
#[derive(Zeroable)]
#[repr(C)]
pub struct Chosen {
    /// Whether they have values to interpolate.
    pub may_bend: bool,
    pub window: Bounds,
    /// A face within this many samples of its first corner is too small for perspective to show. A power of two.
    pub small: u32,
    pub straightness: Straightness,
    pub depth_of_infinity: i32,
    /// A bit for each triangle that needs clipping or perspective correction.
    pub set_aside: [u32; Meshlet::MAX_TRIANGLES / 32],
    pub faces: [Candidate; Meshlet::MAX_TRIANGLES],
}

#[inline(always)]
pub fn vertex(vertices: &Vertices, index: u8) -> &Projected {
    &vertices[usize::from(index) % Meshlet::MAX_VERTICES]
}

#[inline(always)]
fn positions(vertices: &Vertices, corners: [u8; 4]) -> [ShortPosition; 4] {
    let at = |corner: usize| vertex(vertices, corners[corner]).position;
    [at(0), at(1), at(2), at(3)]
}

/// Whether `a, b, c, d` is convex, from the areas of `a, b, c`, which is positive, `a, c, d` and `a, b, d`.
#[inline(always)]
pub const fn is_convex(first: i32, second: i32, half: i32) -> bool {
    // The other diagonal must cut it in two as well.
    (second - 1) | (half - 1) | (first - half).wrapping_add(second - 1) >= 0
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
            if is_convex(first_area, second_area, area_between(to(b), to(d))) {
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

impl Chosen {
    /// Lists the faces that run counter-clockwise on screen, or else clockwise, and returns how many there are.
    ///
    /// Their corners are still the meshlet's vertices. The first `pairs` pairs of triangles may be joined.
    #[inline(always)]
    pub fn face(&mut self, triangles: &[Triangle], pairs: usize, vertices: &mut Vertices, clockwise: bool) -> usize {
        self.set_aside = [0; _];
        if clockwise {
            mirror(vertices);
        }
        let mut places = self.faces.iter_mut();
        facing_pairs(triangles.as_chunks().0.get(..pairs).unwrap_or_default(), vertices, &mut places);
        facing_triangles(triangles, vertices, &mut places, 2 * pairs);
        let count = Meshlet::MAX_TRIANGLES - places.len();
        if clockwise {
            mirror(vertices);
        }
        count
    }

    /// Sets aside the triangles that cross a clip plane, and returns how many faces are left.
    #[cold]
    #[inline(never)]
    pub fn keep_inside(&mut self, count: usize, triangles: &[Triangle], vertices: &Vertices) -> usize {
        let outside = |corner: u8| vertex(vertices, corner).outside;
        for (index, &Triangle { corners: [a, b, c], .. }) in triangles.iter().enumerate() {
            if outside(a) | outside(b) | outside(c) != 0 && outside(a) & outside(b) & outside(c) == 0 {
                self.set_aside[index / 32 % 4] |= 1 << (index % 32);
            }
        }
        let mut kept = 0;
        for index in 0..count.min(Meshlet::MAX_TRIANGLES) {
            let Candidate { mut face, mut triangle } = self.faces[index];
            let [a, b, c, d] = face.corners;
            match [outside(a) | outside(c), outside(b), outside(d)] {
                [0, 0, 0] => {}
                [0, 0, _] => face.corners[3] = a,
                [0, _, 0] if d != a => (face.corners, triangle) = ([a, c, d, a], triangle + 1),
                _ => continue,
            }
            (self.faces[kept], kept) = (Candidate { face, triangle }, kept + 1);
        }
        kept
    }

    /// Finds the faces' rows, and keeps those that may cover a sample and need no perspective. Returns how many.
    ///
    /// Unless `CAREFUL`, they are all within the window.
    #[inline(never)]
    pub fn cover<const CAREFUL: bool>(&mut self, count: usize, vertices: &Vertices) -> usize {
        // Offsets within `small` each way have no higher bit, once that is added.
        let small = self.small * 0x10_0010;
        let too_far = if self.may_bend { !(2 * small - 0x1_0001) } else { 0 };
        let mut kept = 0;
        for index in 0..count.min(Meshlet::MAX_TRIANGLES) {
            let candidate = &mut self.faces[index];
            let corners @ [a, b, c, d] = positions(vertices, candidate.face.corners);
            let [top, bottom] = range(corners).map(|corner| (corner.0 + (15 << 16)) >> 20);
            (candidate.face.top, candidate.face.bottom) = (top as u16, bottom as u16);
            let offset = |corner: ShortPosition| corner.0.wrapping_sub(a.0.wrapping_sub(small));
            // Only a face that is tiny, may bend or may be beside the window is worth measuring across.
            if CAREFUL || bottom - top < 3 || (offset(b) | offset(c) | offset(d)) & too_far != 0 {
                keep_apart();
                if top == bottom || !self.is_kept::<CAREFUL>(index, vertices, corners) {
                    continue;
                }
            }
            if kept != index {
                self.faces[kept % Meshlet::MAX_TRIANGLES] = self.faces[index];
            }
            kept += 1;
        }
        kept
    }

    #[inline(always)]
    fn is_kept<const CAREFUL: bool>(&mut self, index: usize, vertices: &Vertices, corners: [ShortPosition; 4]) -> bool {
        let ([top, bottom], window) = (self.faces[index].face.rows(), &self.window);
        if CAREFUL && (top >= window.bottom || bottom <= window.top) {
            return false;
        }
        let across = |corner: usize| corners[corner].position()[0];
        let [left, right] = range([across(0), across(1), across(2), across(3)]);
        let (left, right) = (ceil_pixel(left), ceil_pixel(right));
        if left == right || CAREFUL && (left >= window.right || right <= window.left) {
            return false;
        }
        let extent = (right - left).max(bottom - top);
        !(self.may_bend && extent as u32 > 2 * self.small && self.sets_aside(index, vertices, extent))
    }

    /// Makes faces that run clockwise on screen run the other way.
    #[cold]
    pub fn turn_over(&mut self, count: usize) {
        for Candidate { face, .. } in self.faces.iter_mut().take(count) {
            let last = 2 + usize::from(face.is_quad());
            face.corners.swap(1, last);
        }
    }

    /// Sets a face's triangles aside if it needs perspective correction.
    #[inline(never)]
    fn sets_aside(&mut self, face: usize, vertices: &Vertices, extent: i32) -> bool {
        let Candidate { face, triangle } = self.faces[face % Meshlet::MAX_TRIANGLES];
        let depth = |corner: usize| i32::from(vertex(vertices, face.corners[corner]).depth);
        let [farthest, nearest] = range([depth(0), depth(1), depth(2), depth(3)]);
        let bend = (nearest - farthest) * extent.min(self.straightness.counted);
        let bends = extent > self.straightness.never || 2 * bend > 3 * (farthest + self.depth_of_infinity);
        if bends {
            for triangle in usize::from(triangle)..=usize::from(triangle) + usize::from(face.is_quad()) {
                self.set_aside[triangle / 32 % 4] |= 1 << (triangle % 32);
            }
        }
        bends
    }
}
