//! Recording the faces that need clipping or perspective, as a batch for each piece.

use super::faces::{Writer, far_to_near};
use super::values::Shaded;
use crate::color::PixelFormat;
use crate::frame::arena::{DEFERS, sorted_item};
use crate::frame::batch::value;
use crate::geometry::clip::{self, Polygon};
use crate::geometry::corners::Corner;
use crate::geometry::faces::{Candidate, Face, can_join, vertex};
use crate::geometry::{Projected, Space};
use crate::mesh::Triangle;
use crate::raster::perspective::Varying;
use crate::raster::{Place, area, keep_apart, range, samples_within};

/// Past this ratio of distances, the error of a plane at a fourth corner could be more than its nearness.
const MOST_DEPTH_RATIO: i32 = 32;

/// By the farthest corner, so that a pillar comes before the floor that runs on behind it.
fn near_to_far([a, b, c, d]: [u16; 4]) -> i32 {
    (!a.min(b).min(c).min(d)).into()
}

/// How far the fourth of some numbers is from what the others make it, in a parallelogram.
fn skew([a, b, c, d]: [i32; 4]) -> u32 {
    (a - b).abs_diff(d - c)
}

impl<F: PixelFormat> Writer<'_, '_, F> {
    /// The first `pairs` pairs of the meshlet's triangles may be joined.
    #[cold]
    #[inline(never)]
    pub fn singles(&mut self, space: &dyn Space, set_aside: &[u32; 4], pairs: usize, clockwise: bool) {
        let (meshlet, shaded) = (self.surface.meshlet, &mut [0; _]);
        let is_set_aside = |index: usize| set_aside[index / 32 % 4] >> (index % 32) & 1 != 0;
        let mut triangles = meshlet.data.triangles.iter().enumerate();
        while let Some((index, &Triangle { corners: [a, b, c], .. })) =
            triangles.find(|&(index, _)| is_set_aside(index))
        {
            let may_pair = index % 2 == 0 && index < 2 * pairs && is_set_aside(index + 1);
            let d = (triangles.clone().next().filter(|_| may_pair).map(|(_, second)| second.corners[2]))
                .filter(|&d| self.are_set_aside_together([a, b, c, d], clockwise));
            let (is_pair, d) = (d.is_some(), d.unwrap_or(a));
            let whole = Corner::of_face([a, b, c, d], index as u8);
            (self.program.corners)(self.surface, self.vertices, &whole, shaded);
            let mut polygon = Polygon::new();
            for (corner, index) in [a, b, c, d].into_iter().enumerate().take(3 + usize::from(is_pair)) {
                _ = polygon.push(clip::Corner::new(
                    corner,
                    space.homogeneous(meshlet, index),
                    *vertex(self.vertices, index),
                ));
            }
            if self.is_parallelogram(&polygon, shaded) {
                triangles.next();
            } else {
                polygon.truncate(3);
                // So that a triangle is shaded the same, paired or not.
                let stride = Place::words_with(self.program.values);
                for word in 0..stride {
                    // `copy_within` would link `memmove`.
                    keep_apart();
                    shaded[3 * stride + word] = shaded[word];
                }
            }
            if polygon.iter().any(|corner| corner.projected.outside != 0) {
                space.volume().clip(&mut polygon);
            }
            if clockwise {
                polygon.reverse();
            }
            self.pieces(index, &polygon, shaded);
        }
    }

    /// Whether neither of two triangles would be here without the other, whichever rows are being recorded.
    fn are_set_aside_together(&self, corners: [u8; 4], clockwise: bool) -> bool {
        let [a, b, c, d] = corners.map(|index| vertex(self.vertices, index));
        let size = |b: &Projected, c: &Projected| {
            area(&[a.position.position(), b.position.position(), c.position.position()])
                * if clockwise { -1 } else { 1 }
        };
        match [b, d].map(|own| a.outside | c.outside | own.outside != 0) {
            [false, false] => can_join(size(b, c), size(c, d), size(b, d)),
            [first_is_cut, second_is_cut] => first_is_cut && second_is_cut,
        }
    }

    /// Whether one set of planes serves all four corners.
    fn is_parallelogram(&self, polygon: &Polygon, shaded: &Shaded) -> bool {
        let [a, b, c, d] = &polygon[..] else { return false };
        let size = (0..4).map(|axis| a.values[axis].abs_diff(c.values[axis])).max().unwrap_or(0);
        let stride = Place::words_with(self.program.values);
        (0..4).all(|axis| skew([a, b, c, d].map(|corner| corner.values[axis])) <= size >> 11)
            && (0..self.program.values).all(|lane| {
                let values = [0, 1, 2, 3].map(|corner| value(&shaded[corner * stride..], lane));
                let [least, most] = range(values);
                let allowed = (most - least) as u32 >> 11;
                // Of the other values, a distance is straight but for rounding, and a shade may hardly vary.
                match lane < self.program.texture_lanes {
                    true => skew(values) <= allowed,
                    false => skew(values) <= allowed + 2 || most - least < 64,
                }
            })
    }

    /// Records a polygon as a fan of triangles, and of quadrilaterals where they serve.
    fn pieces(&mut self, triangle: usize, polygon: &[clip::Corner], shaded: &Shaded) {
        let fan = clip::fan(polygon);
        let (mut corners, place) = (&fan[..], clip::Corner::place);
        // Rounding can twist a tip, so that its two sides cross. Only a face that has them both stays between them.
        if let &[a, b, next, .., last] = corners
            && area(&[place(a), place(b), place(next)]) < 0
            && area(&[place(next), place(last), place(a)]) > 0
        {
            self.single(triangle, 7, [next, last, a, b], shaded);
            corners = &corners[2..];
        }
        let Some((&a, mut rest)) = corners.split_first() else { return };
        while let &[b, c, ref others @ ..] = rest {
            let (first, mut corners) = (area(&[place(a), place(b), place(c)]), [a, b, c, a]);
            rest = &rest[1..];
            if first <= 0 {
                continue;
            }
            if let (None, &[d, ..]) = (self.sorting, others) {
                let (second, half) = (area(&[place(a), place(c), place(d)]), area(&[place(a), place(b), place(d)]));
                let [nearest, farthest] = range([a, b, c, d].map(|corner| corner.values[3]));
                if can_join(first, second, half) && farthest / MOST_DEPTH_RATIO < nearest {
                    // The planes go through the first three corners, and are best from the larger triangle.
                    (corners, rest) = (if first < second { [c, d, a, b] } else { [a, b, c, d] }, &rest[1..]);
                }
            }
            self.single(triangle, rest.len().saturating_sub(1), corners, shaded);
        }
    }

    #[inline(never)]
    fn single(&mut self, triangle: usize, piece: usize, corners: [&clip::Corner; 4], shaded: &Shaded) -> Option<()> {
        let outline = corners.map(clip::Corner::place);
        let (samples, depths @ [a, b, c, _]) =
            (samples_within(&outline)?, corners.map(|corner| corner.projected.depth));
        let seen = samples.overlap(&self.scene.window)?;
        let rank = if self.sorting.is_some() { far_to_near([a, b, c]) } else { near_to_far(depths) };
        let key = self.scene.order.key(rank, triangle, piece);
        self.scene.order.admits(key).then_some(())?;

        let (program, [top, bottom]) = (self.program, [seen.top, seen.bottom].map(|row| (row + Face::RAISE) as u16));
        let last = if outline[3] == outline[0] { 0 } else { 3 };
        let face = Candidate { face: Face { top, bottom, corners: [0, 1, 2, last] }, triangle: triangle as u8 };
        let (stride, vertex_words) = (Place::words_with(program.values), self.vertex_words(4));
        let plane_words = program.interpolation.map_or(0, |_| 3 + program.values * size_of::<Varying>() / 4);
        let words = self.start(&[face], &samples, true, vertex_words + plane_words)?;
        let (vertices, planes) = words.split_at_mut_checked(vertex_words)?;
        if let Some(interpolation) = program.interpolation {
            (interpolation.write_planes)(planes, corners, shaded, stride);
        }
        // The values stay the whole face's, and the places are the piece's.
        vertices.copy_from_slice(shaded.get(..vertex_words)?);
        for (index, corner) in corners.iter().enumerate() {
            let place: &mut Place = bytemuck::cast_mut(vertices.get_mut(index * stride..)?.first_chunk_mut::<2>()?);
            (place.position, place.depth) = (corner.projected.position, corner.projected.depth);
        }
        let settle = program.interpolation.map(|interpolation| interpolation.settle);
        self.scene.arena.settle = self.scene.arena.settle.or(settle);
        self.scene.arena.push_entry(key, sorted_item([seen.top, seen.bottom], settle.map_or(0, |_| DEFERS)));
        if self.scene.overlap.expects(1) {
            self.note_overlap(&outline);
        }
        self.scene.extents.mark(&seen);
        Some(())
    }
}
