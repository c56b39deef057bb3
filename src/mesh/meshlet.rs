//! The piece of a mesh that is culled, transformed and recorded at once.

use super::Normal;
use crate::Error;
use crate::math::integer::{cross, normalize};

/// Three vertex indices, counter-clockwise seen from the front, and which of the edges wireframes draw.
///
/// Edge 0 runs from the first corner to the second, edge 1 on to the third, and edge 2 back. An edge that two
/// triangles share is marked in only one of them.
///
/// While a meshlet starts with pairs of triangles `a, b, c` and `a, c, d` of one colour, each is drawn as one face where
/// that cannot show, which is faster. Under flat shading the two need the same face normal as well.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(4))]
pub struct Triangle {
    /// Indices into the meshlet's vertices.
    pub corners: [u8; 3],
    /// Bit `n` puts edge `n` in the full wireframe, and bit `n + 3` in the crease wireframe.
    pub edges: u8,
}

impl Triangle {
    /// A triangle from its corners and [`edges`](Self::edges).
    pub const fn new(a: u8, b: u8, c: u8, edges: u8) -> Self {
        Self { corners: [a, b, c], edges }
    }
}

/// The directions in which a meshlet's triangles face, so that it can be skipped whole when seen from behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cone {
    /// The middle of the face normals.
    pub axis: Normal,
    /// The sine of the widest angle between the axis and a face normal, times 256 and rounded up.
    pub spread: u8,
}

/// What a [`Meshlet`] is made from. An attribute that is left empty is not there.
#[derive(Clone, Copy, Debug)]
pub struct MeshletData<'a> {
    /// Vertices on the mesh's [`Grid`](super::Grid).
    pub positions: &'a [[i16; 3]],
    /// The triangles.
    pub triangles: &'a [Triangle],
    /// One for each vertex. Without them smooth shading uses the faces' normals.
    pub normals: &'a [Normal],
    /// One for each triangle. Without them flat shading works each out, at about 150 cycles.
    pub face_normals: &'a [Normal],
    /// Texture coordinates for each vertex, from the image's top left, with `uv_fraction_bits` after the point.
    pub uvs: &'a [[i16; 2]],
    /// 0 to 15; one image's width is `1 << uv_fraction_bits`.
    pub uv_fraction_bits: u8,
    /// Red, green and blue for each vertex, for materials with [`vertex_colors`](crate::Material::vertex_colors).
    pub colors: &'a [[u8; 3]],
    /// Red, green and blue for each triangle. They multiply any material's colour.
    pub face_colors: &'a [[u8; 3]],
    /// The index of its material.
    pub material: u16,
    /// Which way it faces, if all its triangles are within 90 degrees of one direction.
    pub cone: Option<Cone>,
}

impl MeshletData<'_> {
    /// Nothing at all, to fill the fields that are left out: `..MeshletData::EMPTY`.
    pub const EMPTY: Self = Self {
        positions: &[],
        triangles: &[],
        normals: &[],
        face_normals: &[],
        uvs: &[],
        uv_fraction_bits: 0,
        colors: &[],
        face_colors: &[],
        material: 0,
        cone: None,
    };

    /// Whether two triangles have the same colour, and with `by_normal` the same stored normal.
    #[inline(always)]
    pub(crate) const fn are_alike(&self, a: usize, b: usize, by_normal: bool) -> bool {
        let (colors, normals) = (self.face_colors, self.face_normals);
        let same_color = a >= colors.len()
            || b >= colors.len()
            || (colors[a][0] ^ colors[b][0]) | (colors[a][1] ^ colors[b][1]) | (colors[a][2] ^ colors[b][2]) == 0;
        same_color
            && (!by_normal || a < normals.len() && b < normals.len() && normals[a].to_bits() == normals[b].to_bits())
    }
}

/// Up to 64 vertices and 128 triangles of one material, checked and bounded.
#[derive(Clone, Copy, Debug)]
pub struct Meshlet<'a> {
    pub(crate) data: MeshletData<'a>,
    /// The middle and half the sides of a box round the vertices.
    pub(crate) center: [i16; 3],
    pub(crate) half_size: [u16; 3],
    /// No vertex is farther than this from `center`.
    pub(crate) radius: u16,
    /// With a cone, `center` is no farther than this in front of any triangle's plane.
    pub(crate) lead: u16,
    /// How many pairs of triangles at its start may be joined: without regard to face normals, and with.
    pub(crate) pairs: [u8; 2],
}

impl<'a> Meshlet<'a> {
    /// The most vertices in a meshlet.
    pub const MAX_VERTICES: usize = 64;
    /// The most triangles in a meshlet.
    pub const MAX_TRIANGLES: usize = 128;

    /// Checks `data` and measures it.
    ///
    /// # Errors
    /// If it is too large, an index is out of range, or an attribute has the wrong length.
    pub const fn new(data: MeshletData<'a>) -> Result<Self, Error> {
        const fn fits(attribute: usize, count: usize) -> bool {
            attribute == 0 || attribute == count
        }
        let (vertices, triangles) = (data.positions.len(), data.triangles.len());
        if vertices > Self::MAX_VERTICES || triangles > Self::MAX_TRIANGLES {
            return Err(Error::MeshletTooLarge);
        }
        let per_vertex =
            fits(data.normals.len(), vertices) && fits(data.uvs.len(), vertices) && fits(data.colors.len(), vertices);
        if !(per_vertex && fits(data.face_normals.len(), triangles) && fits(data.face_colors.len(), triangles)) {
            return Err(Error::AttributeCount);
        }
        if data.uv_fraction_bits > 15 {
            return Err(Error::MeshScale);
        }
        let mut rest = data.triangles;
        while let [Triangle { corners: [a, b, c], .. }, others @ ..] = rest {
            if *a as usize >= vertices || *b as usize >= vertices || *c as usize >= vertices {
                return Err(Error::IndexOutOfRange);
            }
            rest = others;
        }
        Ok(Self::measured(data))
    }

    const fn measured(data: MeshletData<'a>) -> Self {
        let (mut center, mut half_size) = ([0; 3], [0; 3]);
        let mut axis = 0;
        while axis < 3 && !data.positions.is_empty() {
            let (mut low, mut high, mut rest) = (i16::MAX, i16::MIN, data.positions);
            while let [position, others @ ..] = rest {
                low = if position[axis] < low { position[axis] } else { low };
                high = if position[axis] > high { position[axis] } else { high };
                rest = others;
            }
            center[axis] = low.midpoint(high);
            half_size[axis] = high.abs_diff(low).div_ceil(2);
            axis += 1;
        }
        let (mut square, mut rest) = (0, data.positions);
        while let [[x, y, z], others @ ..] = rest {
            let (x, y, z) = (x.abs_diff(center[0]) as u32, y.abs_diff(center[1]) as u32, z.abs_diff(center[2]) as u32);
            // Each is at most 2^15, so the sum is below 2^32.
            square = if x * x + y * y + z * z > square { x * x + y * y + z * z } else { square };
            rest = others;
        }
        let radius = square.isqrt() as u16 + 1;
        let lead = if data.cone.is_some() { Self::lead(&data, center, radius) } else { radius };
        let pairs = [Self::leading_pairs(&data, false), Self::leading_pairs(&data, true)];
        Self { data, center, half_size, radius, lead, pairs }
    }

    const fn leading_pairs(data: &MeshletData<'_>, by_normal: bool) -> u8 {
        let (mut count, mut rest) = (0, data.triangles);
        while let [first, second, others @ ..] = rest
            && first.corners[0] == second.corners[0]
            && first.corners[2] == second.corners[1]
            && data.are_alike(2 * count, 2 * count + 1, by_normal)
        {
            (count, rest) = (count + 1, others);
        }
        count as u8
    }

    const fn lead(data: &MeshletData<'_>, center: [i16; 3], radius: u16) -> u16 {
        const fn between(from: [i16; 3], to: [i16; 3]) -> [i64; 3] {
            [to[0] as i64 - from[0] as i64, to[1] as i64 - from[1] as i64, to[2] as i64 - from[2] as i64]
        }
        let (mut lead, mut rest) = (0, data.triangles);
        while let [Triangle { corners: [a, b, c], .. }, others @ ..] = rest {
            let a = data.positions[*a as usize];
            let (u, v) = (between(a, data.positions[*b as usize]), between(a, data.positions[*c as usize]));
            let [x, y, z] = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
            let offset = between(a, center);
            let height = x * offset[0] + y * offset[1] + z * offset[2];
            // Half the sum of its parts is less than the normal's length, and stepping needs no wide division.
            while 2 * height > lead * (x.abs() + y.abs() + z.abs()) && lead < radius as i64 {
                lead += radius as i64 / 16 + 1;
            }
            rest = others;
        }
        if lead < radius as i64 { lead as u16 } else { radius }
    }

    /// What it was made from.
    pub const fn data(&self) -> &MeshletData<'a> {
        &self.data
    }

    /// The normal of triangle `index`, with 511 for 1.
    #[inline(always)]
    pub(crate) fn face_normal(&self, index: usize) -> [i32; 3] {
        match self.data.face_normals.get(index) {
            Some(normal) => normal.parts(),
            None => self.computed_face_normal(index),
        }
    }

    #[inline(never)]
    fn computed_face_normal(&self, index: usize) -> [i32; 3] {
        let corners = self.data.triangles[index].corners;
        let [a, b, c] = [0, 1, 2].map(|corner| &self.data.positions[usize::from(corners[corner])]);
        let side = |to: &[i16; 3]| [0, 1, 2].map(|axis| i32::from(to[axis]) - i32::from(a[axis]));
        let (mut first, mut second) = (side(b), side(c));
        if self.radius >= 1 << 14 {
            // Twice the area of a triangle in a box with sides of 2^15 fits 31 bits.
            (first, second) = (first.map(|part| part / 2), second.map(|part| part / 2));
        }
        normalize(cross(first, second)).0.map(|unit| (unit * 511 + (1 << 13)) >> 14)
    }
}
