//! Meshes from plain slices, cut into meshlets while they are drawn.

use super::{Geometry, Grid, Meshlet, MeshletData, Normal, Triangle};
use crate::Error;
use crate::math::{Fixed, Vec3};

/// Marks all three edges, in both kinds of wireframe.
const EVERY_EDGE: u8 = 0x3f;

/// A mesh over plain vertex and index slices, for shapes that the firmware rewrites every frame.
///
/// Making one checks and measures the slices, and copies nothing. Drawing it takes 3 KB of stack, and is fastest when
/// neighbouring triangles are near each other in the list, in [pairs](Triangle) as below.
///
/// ```
/// use microraster::{DynamicMesh, vec3};
///
/// let corners = [vec3(0, 0, 0), vec3(1, 0, 0), vec3(1, 1, 0.25), vec3(0, 1, 0)];
/// let flag = DynamicMesh::new(&corners, &[[0, 1, 2], [0, 2, 3]])?.colors(&[[255, 0, 0]; 4])?;
/// # Ok::<(), microraster::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct DynamicMesh<'a> {
    positions: &'a [Vec3],
    triangles: &'a [[u16; 3]],
    normals: &'a [Normal],
    colors: &'a [[u8; 3]],
    uvs: &'a [[Fixed; 2]],
    edges: &'a [u8],
    uv_fraction_bits: u8,
    grid: Grid,
    reach: [u16; 3],
}

fn one_each<T>(attribute: &[T], count: usize) -> Result<&[T], Error> {
    if attribute.len() == count { Ok(attribute) } else { Err(Error::AttributeCount) }
}

impl<'a> DynamicMesh<'a> {
    /// A mesh of `triangles`, which index `positions` counter-clockwise as seen from the front.
    ///
    /// Positions keep 15 bits over the longest side of the box round them.
    ///
    /// # Errors
    /// If an index is out of range.
    #[inline(never)]
    pub fn new(positions: &'a [Vec3], triangles: &'a [[u16; 3]]) -> Result<Self, Error> {
        if triangles.iter().any(|corners| corners.iter().any(|&index| usize::from(index) >= positions.len())) {
            return Err(Error::IndexOutOfRange);
        }
        let first = positions.first().copied().unwrap_or_default();
        let range = |first: Fixed, part: fn(&Vec3) -> Fixed| {
            let widened = |[low, high]: [i32; 2], value: i32| [low.min(value), high.max(value)];
            positions.iter().map(|position| part(position).to_bits()).fold([first.to_bits(); 2], widened)
        };
        let ranges = [range(first.x, |at| at.x), range(first.y, |at| at.y), range(first.z, |at| at.z)];
        let sides = ranges.iter().fold(1, |sides, [low, high]| sides | high.abs_diff(*low));
        let shift = sides.ilog2().saturating_sub(14);
        let ranges = ranges.map(|[low, high]| [low >> shift, high >> shift]);
        let grid = Grid { step_log2: shift as i8 - 16, origin: ranges.map(|[low, high]| low + (high - low) / 2) };
        let reach = ranges.map(|[low, high]| high.abs_diff(low).div_ceil(2) as u16);
        Ok(Self {
            positions,
            triangles,
            normals: &[],
            colors: &[],
            uvs: &[],
            edges: &[],
            uv_fraction_bits: 0,
            grid,
            reach,
        })
    }

    /// Adds a normal for each vertex. Without them, smooth shading uses the faces' own.
    ///
    /// # Errors
    /// If there is not one for each vertex.
    pub fn normals(self, normals: &'a [Normal]) -> Result<Self, Error> {
        Ok(Self { normals: one_each(normals, self.positions.len())?, ..self })
    }

    /// Adds red, green and blue for each vertex, for materials with [`vertex_colors`](crate::Material::vertex_colors).
    ///
    /// # Errors
    /// If there is not one for each vertex.
    pub fn colors(self, colors: &'a [[u8; 3]]) -> Result<Self, Error> {
        Ok(Self { colors: one_each(colors, self.positions.len())?, ..self })
    }

    /// Adds texture coordinates for each vertex, from the image's top left. They keep 15 bits of the largest.
    ///
    /// # Errors
    /// If there is not one pair for each vertex.
    pub fn uvs(self, uvs: &'a [[Fixed; 2]]) -> Result<Self, Error> {
        let sizes = uvs.as_flattened().iter().fold(1 << 15, |sizes, part| sizes | part.abs().to_bits());
        Ok(Self { uvs: one_each(uvs, self.positions.len())?, uv_fraction_bits: 30 - sizes.ilog2() as u8, ..self })
    }

    /// Chooses the edges that wireframes draw, as [`Triangle::edges`] does. Without this, each triangle draws all three.
    ///
    /// # Errors
    /// If there is not one for each triangle.
    pub fn edges(self, edges: &'a [u8]) -> Result<Self, Error> {
        Ok(Self { edges: one_each(edges, self.triangles.len())?, ..self })
    }

    /// Gathers the vertices that `cut` names, and shows the meshlet to `visit`.
    #[inline(never)]
    fn finish(&self, cut: &Cut, visit: &mut dyn FnMut(&Meshlet<'_>)) {
        let (indices, shift) = (&cut.indices[..cut.vertex_count], (self.grid.step_log2 + 16) as u32);
        let ([x, y, z], uv_shift) = (self.grid.origin, 16 - self.uv_fraction_bits);
        let on_grid = |part: Fixed, origin: i32| ((part.to_bits() >> shift) - origin) as i16;
        let mut positions = [[0; 3]; _];
        let mut normals = [Normal::default(); _];
        let mut colors = [[0; 3]; _];
        let mut uvs = [[0; 2]; _];
        let data = MeshletData {
            positions: gather(self.positions, indices, &mut positions, |at| {
                [on_grid(at.x, x), on_grid(at.y, y), on_grid(at.z, z)]
            }),
            triangles: &cut.triangles[..cut.triangle_count],
            normals: gather(self.normals, indices, &mut normals, |&normal| normal),
            colors: gather(self.colors, indices, &mut colors, |&[red, green, blue]| [red, green, blue]),
            uvs: gather(self.uvs, indices, &mut uvs, |[u, v]| {
                [(u.to_bits() >> uv_shift) as i16, (v.to_bits() >> uv_shift) as i16]
            }),
            uv_fraction_bits: self.uv_fraction_bits,
            ..MeshletData::EMPTY
        };
        // A cut is within a meshlet's limits, so this is never an error.
        Meshlet::new(data).iter().for_each(visit);
    }
}

/// The entries of an attribute at `indices`; none if the mesh does not have it.
#[inline(always)]
fn gather<'g, From, To>(
    attribute: &[From],
    indices: &[u16],
    gathered: &'g mut [To; Meshlet::MAX_VERTICES],
    convert: impl Fn(&From) -> To,
) -> &'g [To] {
    if attribute.is_empty() {
        return &[];
    }
    for (entry, &index) in gathered.iter_mut().zip(indices) {
        *entry = convert(&attribute[usize::from(index)]);
    }
    &gathered[..indices.len()]
}

/// A meshlet in the making.
struct Cut {
    vertex_count: usize,
    triangle_count: usize,
    /// The mesh's index of each vertex.
    indices: [u16; Meshlet::MAX_VERTICES],
    /// By the hash of an index: that index, over a byte for its vertex here. A collision only stores a vertex twice.
    seen: [u32; 256],
    triangles: [Triangle; Meshlet::MAX_TRIANGLES],
}

impl Cut {
    #[inline(always)]
    fn slot(&mut self, index: u16) -> &mut u32 {
        // 2^32 over the golden ratio, so that the rows of a grid do not collide.
        &mut self.seen[(u32::from(index).wrapping_mul(0x9e37_79b1) >> 24) as usize]
    }

    /// The meshlet's number for a vertex of the mesh; `None` if it is new and there is no room.
    #[inline(always)]
    fn vertex(&mut self, index: u16) -> Option<u8> {
        let seen = *self.slot(index);
        if seen >> 8 == u32::from(index) {
            return Some(seen as u8);
        }
        let vertex = self.vertex_count;
        *self.indices.get_mut(vertex)? = index;
        *self.slot(index) = u32::from(index) << 8 | vertex as u32;
        self.vertex_count += 1;
        Some(vertex as u8)
    }

    /// Starts afresh, and takes as many of `triangles` as fit without parting a pair. Returns how many that is.
    #[inline(never)]
    fn take(&mut self, triangles: &[[u16; 3]]) -> usize {
        self.vertex_count = 0;
        self.seen.fill(u32::MAX);
        let count = triangles.len().min(Meshlet::MAX_TRIANGLES);
        for (at, indices) in triangles[..count].iter().enumerate() {
            self.triangles[at].edges = EVERY_EDGE;
            for (corner, &index) in indices.iter().enumerate() {
                let Some(vertex) = self.vertex(index) else { return at & !1 };
                self.triangles[at].corners[corner] = vertex;
            }
        }
        count
    }
}

impl Geometry for DynamicMesh<'_> {
    fn grid(&self) -> Grid {
        self.grid
    }

    fn reach(&self) -> [u16; 3] {
        self.reach
    }

    fn meshlets(&self, _: u32, visit: &mut dyn FnMut(&Meshlet<'_>)) {
        let triangles = [Triangle::default(); _];
        let mut cut = Cut { vertex_count: 0, triangle_count: 0, indices: [0; _], seen: [0; _], triangles };
        let mut done = 0;
        while done < self.triangles.len() {
            cut.triangle_count = cut.take(&self.triangles[done..]);
            for (triangle, &edges) in cut.triangles.iter_mut().zip(self.edges.get(done..).unwrap_or_default()) {
                triangle.edges = edges;
            }
            self.finish(&cut, visit);
            done += cut.triangle_count;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    #[test]
    fn every_triangle_comes_out_in_order_with_its_attributes() {
        let mut state = 1u32;
        let mut next = move || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            state as i32
        };
        for (count, drop) in [(1, 0), (3, 30), (64, 0), (65, 12), (700, 8), (5000, 20)] {
            let mut positions: Vec<_> =
                (0..count).map(|_| Vec3::from_bits([next() >> drop, next() >> 20, 77])).collect();
            positions[0].x = Fixed::from_bits(i32::MIN >> drop);
            let uvs: Vec<_> = positions.iter().map(|at| [at.x, at.y]).collect();
            let colors: Vec<_> = (0..count).map(|index| [index as u8, (index >> 8) as u8, 0]).collect();
            let triangles: Vec<_> = (0..900).map(|_| [0; 3].map(|_| ((next() as u32 >> 8) % count) as u16)).collect();
            let edges: Vec<_> = (0..900).map(|index| index as u8 & EVERY_EDGE).collect();
            let mesh = DynamicMesh::new(&positions, &triangles).unwrap();
            let mesh = mesh.colors(&colors).unwrap().uvs(&uvs).unwrap().edges(&edges).unwrap();
            let (grid, mut expected) = (mesh.grid(), triangles.iter().zip(&edges));
            mesh.meshlets(0, &mut |meshlet| {
                let data = meshlet.data();
                for triangle in data.triangles {
                    let (indices, &edges) = expected.next().unwrap();
                    assert_eq!(triangle.edges, edges);
                    for (corner, index) in triangle.corners.map(usize::from).into_iter().zip(indices.map(usize::from)) {
                        assert_eq!(data.colors[corner], colors[index]);
                        assert_eq!(
                            i32::from(data.uvs[corner][0]),
                            uvs[index][0].to_bits() >> (16 - data.uv_fraction_bits)
                        );
                        for (axis, exact) in positions[index].to_bits().into_iter().enumerate() {
                            let steps = data.positions[corner][axis];
                            assert_eq!(i32::from(steps) + grid.origin[axis], exact >> (grid.step_log2 + 16));
                            assert!(steps.unsigned_abs() <= mesh.reach()[axis]);
                        }
                    }
                }
            });
            assert_eq!(expected.next(), None);
        }
    }

    #[test]
    fn neighbours_share_their_vertices() {
        let strip: Vec<_> = (0..31).flat_map(|x| [[x, x + 256, x + 1], [x + 1, x + 256, x + 257]]).collect();
        let mut sizes = Vec::new();
        let mesh = DynamicMesh::new(&[Vec3::ZERO; 512], &strip).unwrap();
        mesh.meshlets(0, &mut |meshlet| sizes.push(meshlet.data().positions.len()));
        assert_eq!(sizes, [64]);
    }

    #[test]
    fn bad_slices_are_refused() {
        let corners = [Vec3::ZERO; 3];
        assert_eq!(DynamicMesh::new(&corners, &[[0, 1, 3]]).unwrap_err(), Error::IndexOutOfRange);
        assert_eq!(DynamicMesh::new(&corners, &[]).unwrap().colors(&[[0; 3]; 2]).unwrap_err(), Error::AttributeCount);
        DynamicMesh::new(&[], &[]).unwrap().meshlets(0, &mut |_| panic!("an empty mesh has no meshlet"));
    }
}
