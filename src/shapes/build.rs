//! Cutting sheets into meshlets, for [`mesh!`](crate::mesh!). Only the compiler runs this.

#![expect(missing_docs, reason = "public only for the macro")]

use super::Shape;
use super::sheet::{Border, Sheet, longest};
use crate::math::Vec3;
use crate::math::integer::{cross, dot};
use crate::mesh::{Cone, Grid, Meshlet, MeshletData, Normal, Triangle};
use crate::valid;

/// The part of a sheet that makes one meshlet.
struct Tile<'s> {
    shape: &'s Shape<'s>,
    sheet: &'s Sheet<'s>,
    first: [u16; 2],
    cells: [u16; 2],
}

impl Tile<'_> {
    const fn vertices(&self) -> usize {
        (self.cells[0] as usize + 1) * (self.cells[1] as usize + 1)
    }

    /// With those that have no area, which are left out.
    const fn most_triangles(&self) -> usize {
        self.cells[0] as usize * self.cells[1] as usize * 2
    }

    const fn uv_fraction_bits(&self) -> u8 {
        let [across, down] = self.shape.repeats;
        14 - (across | down | 1).ilog2() as u8
    }
}

/// Goes through the tiles of some shapes.
struct Tiles<'s> {
    shapes: &'s [Shape<'s>],
    sheet: usize,
    tile: u32,
}

impl<'s> Tiles<'s> {
    const fn of(shapes: &'s [Shape<'s>]) -> Self {
        Self { shapes, sheet: 0, tile: 0 }
    }

    const fn next(&mut self) -> Option<Tile<'s>> {
        while let [shape, others @ ..] = self.shapes {
            if self.sheet == shape.sheets.len() {
                *self = Self::of(others);
                continue;
            }
            if let Some(sheet) = &shape.sheets[self.sheet] {
                let [columns, rows] = [sheet.cells[0] as u32, sheet.cells[1] as u32];
                // Square tiles repeat the fewest vertices.
                let down = rows.div_ceil(7);
                let across = columns.div_ceil(Meshlet::MAX_VERTICES as u32 / (rows.div_ceil(down) + 1) - 1);
                if self.tile < across * down {
                    let (x, y) = (self.tile % across, self.tile / across);
                    let first = [(x * columns / across) as u16, (y * rows / down) as u16];
                    let end = [((x + 1) * columns / across) as u16, ((y + 1) * rows / down) as u16];
                    self.tile += 1;
                    return Some(Tile { shape, sheet, first, cells: [end[0] - first[0], end[1] - first[1]] });
                }
            }
            (self.sheet, self.tile) = (self.sheet + 1, 0);
        }
        None
    }
}

/// The lengths of a mesh's arrays, and its grid.
#[derive(Debug)]
pub struct Counts {
    pub vertices: usize,
    pub triangles: usize,
    pub meshlets: usize,
    pub grid: Grid,
}

impl Counts {
    pub const fn of(shapes: &[Shape<'_>]) -> Self {
        let (mut vertices, mut triangles, mut meshlets, mut reach, mut tiles) = (0, 0, 0, 1, Tiles::of(shapes));
        while let Some(tile) = tiles.next() {
            (vertices, triangles) = (vertices + tile.vertices(), triangles + tile.most_triangles());
            meshlets += 1;
            if tiles.tile == 1 {
                reach |= tile.sheet.reach() + longest(tile.shape.offset);
            }
        }
        let shift = reach.ilog2().saturating_sub(14);
        Self { vertices, triangles, meshlets, grid: Grid::centered(shift as i8 - 16) }
    }
}

/// The arrays of a mesh, one tile after another.
#[derive(Debug)]
pub struct Parts<const VERTICES: usize, const TRIANGLES: usize> {
    positions: [[i16; 3]; VERTICES],
    normals: [Normal; VERTICES],
    uvs: [[i16; 2]; VERTICES],
    triangles: [Triangle; TRIANGLES],
    face_normals: [Normal; TRIANGLES],
}

/// Fills the end of a tile's triangles when some were left out.
const UNUSED: Triangle = Triangle::new(0, 0, 0, 0);

impl<const VERTICES: usize, const TRIANGLES: usize> Parts<VERTICES, TRIANGLES> {
    pub const fn of(shapes: &[Shape<'_>]) -> Self {
        let mut parts = Self {
            positions: [[0; 3]; _],
            normals: [Normal::from_bits(0); _],
            uvs: [[0; 2]; _],
            triangles: [UNUSED; _],
            face_normals: [Normal::from_bits(0); _],
        };
        let shift = (Counts::of(shapes).grid.step_log2 + 16) as u32;
        let (mut vertex, mut triangle, mut tiles) = (0, 0, Tiles::of(shapes));
        while let Some(tile) = tiles.next() {
            parts.add_vertices(&tile, vertex, shift);
            parts.add_triangles(&tile, vertex, triangle);
            (vertex, triangle) = (vertex + tile.vertices(), triangle + tile.most_triangles());
        }
        parts
    }

    const fn add_vertices(&mut self, tile: &Tile<'_>, first: usize, shift: u32) {
        const fn on_grid(position: i32, offset: i32, shift: u32) -> i16 {
            ((position as i64 + offset as i64) / (1 << shift)) as i16
        }
        let (width, [across, down], drop) = (tile.cells[0] + 1, tile.shape.repeats, 16 - tile.uv_fraction_bits());
        let ([dx, dy, dz], mut index) = (tile.shape.offset.to_bits(), 0);
        while (index as usize) < tile.vertices() {
            let (point, [u, v]) = tile.sheet.vertex(tile.first[0] + index % width, tile.first[1] + index / width);
            let ([x, y, z], at) = (point.position.to_bits(), first + index as usize);
            self.positions[at] = [on_grid(x, dx, shift), on_grid(y, dy, shift), on_grid(z, dz, shift)];
            self.normals[at] = point.normal;
            self.uvs[at] = [((u * across as i32) >> drop) as i16, ((v * down as i32) >> drop) as i16];
            index += 1;
        }
    }

    /// The cells that have both their triangles come first, so that each can be drawn as one face.
    const fn add_triangles(&mut self, tile: &Tile<'_>, first_vertex: usize, mut next: usize) {
        let (cells, mut index) = (tile.cells[0] * tile.cells[1], 0);
        while index < 2 * cells {
            match (index < cells, cell(tile, index % cells, self.positions.split_at(first_vertex).1)) {
                (true, [Some(first), Some(second)]) => {
                    let ([x, y, z], [u, v, w]) = (first.1.parts(), second.1.parts());
                    // Rounding alone must not bend a flat cell.
                    let is_flat = (x - u).abs() | (y - v).abs() | (z - w).abs() <= 1;
                    (self.triangles[next], self.face_normals[next]) = first;
                    (self.triangles[next + 1], self.face_normals[next + 1]) =
                        (second.0, if is_flat { first.1 } else { second.1 });
                    next += 2;
                }
                (false, [Some(only), None] | [None, Some(only)]) => {
                    (self.triangles[next], self.face_normals[next]) = only;
                    next += 1;
                }
                _ => {}
            }
            index += 1;
        }
    }

    pub const fn meshlets<const COUNT: usize>(&self, shapes: &[Shape<'_>]) -> [Meshlet<'_>; COUNT] {
        const fn part<T>(all: &[T], first: usize, count: usize) -> &[T] {
            all.split_at(first).1.split_at(count).0
        }
        let mut meshlets = [valid(Meshlet::new(MeshletData::EMPTY)); COUNT];
        let (mut index, mut vertex, mut triangle, mut tiles) = (0, 0, 0, Tiles::of(shapes));
        while let Some(tile) = tiles.next() {
            let mut triangles = part(&self.triangles, triangle, tile.most_triangles());
            while let [used @ .., Triangle { corners: [0, 0, 0], .. }] = triangles {
                triangles = used;
            }
            let face_normals = part(&self.face_normals, triangle, triangles.len());
            meshlets[index] = valid(Meshlet::new(MeshletData {
                positions: part(&self.positions, vertex, tile.vertices()),
                normals: part(&self.normals, vertex, tile.vertices()),
                uvs: part(&self.uvs, vertex, tile.vertices()),
                uv_fraction_bits: tile.uv_fraction_bits(),
                triangles,
                face_normals,
                material: tile.shape.material + tile.sheet.material,
                cone: cone(face_normals),
                ..MeshletData::EMPTY
            }));
            (index, vertex, triangle) = (index + 1, vertex + tile.vertices(), triangle + tile.most_triangles());
        }
        meshlets
    }
}

/// The two triangles of a tile's cell and their normals, as far as they have an area.
const fn cell(tile: &Tile<'_>, index: u16, positions: &[[i16; 3]]) -> [Option<(Triangle, Normal)>; 2] {
    const fn border(is_border: bool, border: Border) -> Border {
        if is_border { border } else { Border::Smooth }
    }
    const fn triangle(corners: [u8; 3], beyond: [Border; 3], positions: &[[i16; 3]]) -> Option<(Triangle, Normal)> {
        let [a, b, c] =
            [positions[corners[0] as usize], positions[corners[1] as usize], positions[corners[2] as usize]];
        let Some(normal) = face_normal(a, b, c) else { return None };
        Some((
            Triangle {
                corners,
                edges: edge(a, b, beyond[0]) | edge(b, c, beyond[1]) << 1 | edge(c, a, beyond[2]) << 2,
            },
            normal,
        ))
    }
    let ([columns, rows], [sides, ends], width) = (tile.sheet.cells, tile.sheet.borders, tile.cells[0] as u8 + 1);
    let (x, y) = (index % tile.cells[0], index / tile.cells[0]);
    let (column, row) = (tile.first[0] + x, tile.first[1] + y);
    let (upper, lower) = (y as u8 * width + x as u8, (y as u8 + 1) * width + x as u8);
    let (top, left) = (border(row == 0, ends), border(column == 0, sides));
    let (bottom, right) = (border(row + 1 == rows, ends), border(column + 1 == columns, sides));
    [
        triangle([upper + 1, upper, lower], [top, left, Border::Smooth], positions),
        triangle([upper + 1, lower, lower + 1], [Border::Smooth, bottom, right], positions),
    ]
}

/// The bits of an edge 0. Two triangles run along a shared edge opposite ways, and the one that ascends draws it.
const fn edge(from: [i16; 3], to: [i16; 3], beyond: Border) -> u8 {
    const fn rank([x, y, z]: [i16; 3]) -> i64 {
        ((x as i64) << 32) + ((y as i64) << 16) + z as i64
    }
    match (beyond, rank(from) < rank(to)) {
        (Border::Open, _) | (Border::Crease, true) => 0b1001,
        (Border::Smooth, true) => 0b0001,
        (_, false) => 0,
    }
}

/// `None` if the triangle has no area.
const fn face_normal(a: [i16; 3], b: [i16; 3], c: [i16; 3]) -> Option<Normal> {
    const fn side(from: [i16; 3], to: [i16; 3]) -> [i64; 3] {
        [to[0] as i64 - from[0] as i64, to[1] as i64 - from[1] as i64, to[2] as i64 - from[2] as i64]
    }
    let (p, q) = (side(a, b), side(a, c));
    let [x, y, z] = [p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]];
    let Some(bits) = (x.abs() | y.abs() | z.abs()).checked_ilog2() else { return None };
    let drop = bits.saturating_sub(29);
    Some(Normal::new(Vec3::from_bits([(x >> drop) as i32, (y >> drop) as i32, (z >> drop) as i32])))
}

const fn cone(normals: &[Normal]) -> Option<Cone> {
    let (mut sum, mut rest) = ([0; 3], normals);
    while let [normal, others @ ..] = rest {
        let [x, y, z] = normal.parts();
        (sum, rest) = ([sum[0] + x, sum[1] + y, sum[2] + z], others);
    }
    let (axis, mut widest, mut rest) = (Normal::new(Vec3::from_bits(sum)), 0, normals);
    while let [normal, others @ ..] = rest {
        if dot(axis.parts(), normal.parts()) <= 0 {
            return None;
        }
        let [x, y, z] = cross(axis.parts(), normal.parts());
        let square = (x as i64).pow(2) + (y as i64).pow(2) + (z as i64).pow(2);
        (widest, rest) = (if square > widest { square } else { widest }, others);
    }
    // The margin covers rounding up, and the normals' own ten bits.
    let spread = widest.isqrt() * 256 / (511 * 511) + 2;
    if spread < 256 { Some(Cone { axis, spread: spread as u8 }) } else { None }
}
