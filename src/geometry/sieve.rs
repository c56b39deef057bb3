//! Sorting out the faces that cover no pixel, and those that need clipping or perspective correction.

use core::cell::Cell;

use bytemuck::Zeroable;

use super::Vertices;
use super::faces::{Candidate, Face, vertex};
use crate::mesh::{Meshlet, Triangle};
use crate::raster::{Bounds, ShortPosition, ceil_pixel, keep_apart, range};

/// When the values of a triangle that is not [small](Sieve::small) may be interpolated straight across the screen.
#[derive(Clone, Copy, Zeroable)]
pub struct Straightness {
    /// Never above this extent in samples.
    pub never: i32,
    /// Else while the extent, counted up to this, times the relative change of distance is below 1.5.
    pub counted: i32,
    /// For values that are shades, the extent is counted only up to their [`Contrast`] shifted down by this. Else zero.
    pub faint: u32,
}

/// The most that one of a face's values varies, from its corners and its first triangle.
pub type Contrast<'c> = &'c dyn Fn([u8; 4], u8) -> u32;

/// What decides whether a face is drawn straight away, set aside, or left out.
#[derive(Zeroable)]
#[repr(C)]
pub struct Sieve {
    /// Whether faces have values to interpolate.
    pub may_bend: bool,
    pub window: Bounds,
    /// A face within this many samples of its first corner is too small for perspective to show. A power of two.
    pub small: u32,
    pub straightness: Straightness,
    pub depth_of_infinity: i32,
    /// A bit for each triangle that needs clipping or perspective correction.
    pub set_aside: [u32; Meshlet::MAX_TRIANGLES / 32],
}

/// Keeps the faces that `keep` wants, as it leaves them and the index of their first triangle.
#[inline(always)]
fn retain(faces: &mut [Candidate], mut keep: impl FnMut(&mut Face, &mut u8) -> bool) -> &mut [Candidate] {
    let cells = Cell::from_mut(&mut *faces).as_slice_of_cells();
    let mut places = cells.iter();
    for cell in cells {
        // Field by field, or the padding is copied a byte at a time.
        let (mut face, mut triangle) = (cell.get().face, cell.get().triangle);
        if keep(&mut face, &mut triangle) {
            let Some(place) = places.next() else { break };
            place.set(Candidate { face, triangle });
        }
    }
    let count = cells.len() - places.len();
    faces.get_mut(..count).unwrap_or_default()
}

impl Sieve {
    fn put_aside(&mut self, triangle: usize) {
        self.set_aside[triangle / 32 % 4] |= 1 << (triangle % 32);
    }

    /// Sets aside the triangles that cross a clip plane, and keeps the faces that are inside them all.
    #[cold]
    #[inline(never)]
    pub fn inside<'f>(
        &mut self,
        faces: &'f mut [Candidate],
        triangles: &[Triangle],
        vertices: &Vertices,
    ) -> &'f mut [Candidate] {
        let outside = |corner: u8| vertex(vertices, corner).outside;
        for (index, &Triangle { corners: [a, b, c], .. }) in triangles.iter().enumerate() {
            if outside(a) | outside(b) | outside(c) != 0 && outside(a) & outside(b) & outside(c) == 0 {
                self.put_aside(index);
            }
        }
        retain(faces, |face, triangle| {
            let [a, b, c, d] = face.corners;
            match [outside(a) | outside(c), outside(b), outside(d)] {
                [0, 0, 0] => {}
                [0, 0, _] => face.corners[3] = a,
                [0, _, 0] if d != a => (face.corners, *triangle) = ([a, c, d, a], *triangle + 1),
                _ => return false,
            }
            true
        })
    }

    /// Finds the faces' rows, and keeps those that may cover a sample and need no perspective.
    ///
    /// Unless `CAREFUL`, they are all within the window.
    #[inline(never)]
    pub fn covering<'f, const CAREFUL: bool>(
        &mut self,
        faces: &'f mut [Candidate],
        vertices: &Vertices,
        contrast: Contrast<'_>,
    ) -> &'f mut [Candidate] {
        // Offsets within `small` each way have no higher bit, once that is added.
        let small = self.small * 0x10_0010;
        let too_far = if self.may_bend { !(2 * small - 0x1_0001) } else { 0 };
        retain(faces, |face, &mut triangle| {
            let at = |corner: usize| vertex(vertices, face.corners[corner]).position;
            let corners @ [a, b, c, d] = [at(0), at(1), at(2), at(3)];
            let [top, bottom] = range(corners).map(|corner| (corner.0 + (15 << 16)) >> 20);
            (face.top, face.bottom) = (top as u16, bottom as u16);
            let offset = |corner: ShortPosition| corner.0.wrapping_sub(a.0.wrapping_sub(small));
            // Only a face that is tiny, may bend or may be beside the window is worth measuring across.
            if CAREFUL || bottom - top < 3 || too_far != 0 && (offset(b) | offset(c) | offset(d)) & too_far != 0 {
                keep_apart();
                return top != bottom && self.keeps::<CAREFUL>(*face, triangle, vertices, contrast);
            }
            true
        })
    }

    #[inline(always)]
    fn keeps<const CAREFUL: bool>(
        &mut self,
        face: Face,
        triangle: u8,
        vertices: &Vertices,
        contrast: Contrast<'_>,
    ) -> bool {
        let ([top, bottom], window) = (face.rows(), &self.window);
        if CAREFUL && (top >= window.bottom || bottom <= window.top) {
            return false;
        }
        let across = |corner: usize| vertex(vertices, face.corners[corner]).position.0 as u16;
        let [left, right] = range([across(0), across(1), across(2), across(3)]);
        let [left, right] = [left, right].map(|raised| ceil_pixel(i32::from(raised) - ShortPosition::RAISE));
        if left == right || CAREFUL && (left >= window.right || right <= window.left) {
            return false;
        }
        let extent = (right - left).max(bottom - top);
        !(self.may_bend
            && extent as u32 > 2 * self.small
            && self.sets_aside(face.corners, triangle, vertices, extent, contrast))
    }

    /// Sets a face's triangles aside if it needs perspective correction.
    #[inline(never)]
    fn sets_aside(
        &mut self,
        corners: [u8; 4],
        triangle: u8,
        vertices: &Vertices,
        extent: i32,
        contrast: Contrast<'_>,
    ) -> bool {
        let depth = |corner: usize| i32::from(vertex(vertices, corners[corner]).depth);
        let [farthest, nearest] = range([depth(0), depth(1), depth(2), depth(3)]);
        let Straightness { never, counted, faint } = self.straightness;
        let shows =
            |counted: i32| 2 * (nearest - farthest) * extent.min(counted) > 3 * (farthest + self.depth_of_infinity);
        let bends = extent > never
            || shows(counted) && (faint == 0 || shows((contrast(corners, triangle) >> faint) as i32 + 1));
        if bends {
            self.put_aside(triangle.into());
            self.put_aside(usize::from(triangle) + usize::from(corners[3] != corners[0]));
        }
        bends
    }
}
