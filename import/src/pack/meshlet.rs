//! Vertices and triangles in the library's number formats.

use glam::{DVec3, Vec2};
use microraster::mesh::{Cone, MeshletData, Normal, Triangle};
use rustc_hash::FxHashMap;

use super::cone::{cone, facing, pack_normal};
use super::pairs::{Member, paired};
use crate::model::Face;

/// What `size_of::<Meshlet>()` is on a 32-bit chip, where each of its seven slices is 8 bytes.
const HEADER_BYTES: usize = size_of::<microraster::mesh::Meshlet>() - 7 * (size_of::<&[u8]>() - 8);

/// A face on its way into a meshlet.
pub(super) struct Source<'a> {
    pub(super) face: &'a Face,
    pub(super) positions: [[i16; 3]; 3],
    pub(super) normal: DVec3,
    pub(super) edges: u8,
}

/// Sorts by position first, which puts equal positions side by side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Vertex {
    pub(super) position: [i16; 3],
    normal: u32,
    uv: [u32; 2],
    color: [u8; 3],
}

/// What a material's shading reads. Nothing else is stored, or splits a vertex in two.
pub(super) struct Attributes {
    pub(super) normals: bool,
    pub(super) face_normals: bool,
    /// Whether each axis is clamped.
    pub(super) uvs: Option<[bool; 2]>,
    pub(super) colors: bool,
}

/// A [`MeshletData`] that owns its arrays.
#[derive(Debug)]
pub(crate) struct OwnedMeshlet {
    pub(crate) part: u32,
    positions: Vec<[i16; 3]>,
    triangles: Vec<Triangle>,
    normals: Vec<Normal>,
    face_normals: Vec<Normal>,
    uvs: Vec<[i16; 2]>,
    uv_fraction_bits: u8,
    colors: Vec<[u8; 3]>,
    face_colors: Vec<[u8; 3]>,
    material: u16,
    cone: Option<Cone>,
}

impl OwnedMeshlet {
    /// Both the simulator's meshes and the generated Rust are made from this.
    pub(crate) fn data(&self) -> MeshletData<'_> {
        MeshletData {
            positions: &self.positions,
            triangles: &self.triangles,
            normals: &self.normals,
            face_normals: &self.face_normals,
            uvs: &self.uvs,
            uv_fraction_bits: self.uv_fraction_bits,
            colors: &self.colors,
            face_colors: &self.face_colors,
            material: self.material,
            cone: self.cone,
        }
    }

    pub(crate) fn flash_bytes(&self) -> usize {
        let MeshletData { positions, triangles, normals, face_normals, uvs, colors, face_colors, .. } = self.data();
        let per_vertex = size_of_val(positions) + size_of_val(normals) + size_of_val(uvs) + size_of_val(colors);
        HEADER_BYTES + per_vertex + size_of_val(triangles) + size_of_val(face_normals) + size_of_val(face_colors)
    }
}

fn when<T>(wanted: bool, items: impl Iterator<Item = T>) -> Vec<T> {
    if wanted { items.collect() } else { Vec::new() }
}

impl Attributes {
    pub(super) fn weld(&self, sources: &[Source]) -> (Vec<Vertex>, Vec<[u32; 3]>) {
        let (mut vertices, mut known) = (Vec::new(), FxHashMap::default());
        let mut index = |source: &Source, k: usize| {
            let corner = &source.face.corners[k];
            let vertex = Vertex {
                position: source.positions[k],
                normal: if self.normals { pack_normal(corner.normal.as_dvec3()).to_bits() } else { 0 },
                uv: if self.uvs.is_some() { corner.uv.to_array().map(f32::to_bits) } else { [0; 2] },
                color: if self.colors { corner.color } else { [0; 3] },
            };
            *known.entry(vertex).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
        };
        let triangles = sources.iter().map(|source| [0, 1, 2].map(|k| index(source, k))).collect();
        (vertices, triangles)
    }

    pub(super) fn meshlet(
        &self,
        all: &[Vertex],
        members: Vec<(&Source, [u32; 3])>,
        material: u16,
    ) -> Result<OwnedMeshlet, String> {
        let mut vertices: Vec<_> = members.iter().flat_map(|(_, corners)| corners.map(|at| all[at as usize])).collect();
        vertices.sort_unstable();
        vertices.dedup();
        let local = |at: u32| vertices.partition_point(|vertex| *vertex < all[at as usize]) as u8;
        let member = |(source, corners): &(&Source, [u32; 3])| Member::new(source, *corners, self.colors);
        let ordered = paired(&members.iter().map(member).collect::<Vec<_>>());
        let triangle = |member: &Member| Triangle { corners: member.corners.map(local), edges: member.edges };
        let sources = || members.iter().map(|(source, _)| source);
        let face_colors = || ordered.iter().map(|member| member.color);
        let (uvs, uv_fraction_bits) = self.uvs.map_or(Ok((Vec::new(), 0)), |clamp| pack_uvs(&vertices, clamp))?;
        Ok(OwnedMeshlet {
            part: members[0].0.face.part,
            positions: vertices.iter().map(|vertex| vertex.position).collect(),
            triangles: ordered.iter().map(triangle).collect(),
            normals: when(self.normals, vertices.iter().map(|vertex| Normal::from_bits(vertex.normal))),
            face_normals: when(self.face_normals, ordered.iter().map(|member| pack_normal(member.normal))),
            uvs,
            uv_fraction_bits,
            colors: when(self.colors, vertices.iter().map(|vertex| vertex.color)),
            face_colors: when(face_colors().any(|color| color != [255; 3]), face_colors()),
            material,
            cone: cone(&sources().map(|source| facing(source.positions)).collect::<Vec<_>>()),
        })
    }
}

/// Takes whole repeats off the coordinates, and spends the bits that are left on the fraction.
fn pack_uvs(vertices: &[Vertex], clamp: [bool; 2]) -> Result<(Vec<[i16; 2]>, u8), String> {
    let uvs = || vertices.iter().map(|vertex| Vec2::from(vertex.uv.map(f32::from_bits)));
    let (low, high) = (uvs().fold(Vec2::INFINITY, Vec2::min), uvs().fold(Vec2::NEG_INFINITY, Vec2::max));
    let repeats = Vec2::select(clamp.into(), Vec2::ZERO, low.midpoint(high).floor());
    let reach = (low - repeats).abs().max((high - repeats).abs()).max_element();
    let fits = |bits: &u8| (reach * (1 << bits) as f32).round() <= f32::from(i16::MAX);
    let bits = (0..=15).rev().find(fits).ok_or("repeats a texture more than 65,000 times; scale its UVs down")?;
    Ok((uvs().map(|uv| ((uv - repeats) * (1 << bits) as f32).round().to_array().map(|v| v as i16)).collect(), bits))
}
