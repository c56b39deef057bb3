//! Meshes that own their data.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, dvec3};
use microraster::mesh::{Cone, Grid, Meshlet, MeshletData, Normal, Triangle};

use super::world::{fixed, float};

#[derive(Clone, Debug, Default)]
pub struct Part {
    pub positions: Vec<[i16; 3]>,
    pub triangles: Vec<Triangle>,
    pub normals: Vec<Normal>,
    pub face_normals: Vec<Normal>,
    pub uvs: Vec<[i16; 2]>,
    pub uv_fraction_bits: u8,
    pub colors: Vec<[u8; 3]>,
    pub face_colors: Vec<[u8; 3]>,
    pub material: u16,
    pub cone: Option<Cone>,
}

impl Part {
    pub fn meshlet(&self) -> Meshlet<'_> {
        let Self { positions, triangles, normals, face_normals, uvs, colors, face_colors, .. } = self;
        let &Self { uv_fraction_bits, material, cone, .. } = self;
        let data = MeshletData {
            positions,
            triangles,
            normals,
            face_normals,
            uvs,
            uv_fraction_bits,
            colors,
            face_colors,
            material,
            cone,
        };
        Meshlet::new(data).unwrap()
    }

    pub fn position(&self, vertex: u8) -> DVec3 {
        DVec3::from_array(self.positions[usize::from(vertex)].map(f64::from))
    }

    pub fn face_normal(&self, triangle: &Triangle) -> DVec3 {
        let [a, b, c] = triangle.corners.map(|vertex| self.position(vertex));
        (b - a).cross(c - a).normalize_or_zero()
    }

    fn tightest_cone(&self) -> Option<Cone> {
        let normals = self.triangles.iter().map(|triangle| self.face_normal(triangle)).filter(|n| *n != DVec3::ZERO);
        let axis = Normal::new(fixed(normals.clone().sum()));
        let cosine = normals.map(|normal| normal.dot(float(axis.to_vec3()).normalize())).fold(1.0, f64::min);
        (cosine > 0.1).then(|| Cone { axis, spread: (cosine.acos().sin() * 256.0).ceil() as u8 })
    }
}

#[derive(Clone, Debug)]
pub struct Model {
    pub grid: Grid,
    pub parts: Vec<Part>,
}

impl Model {
    /// A lattice of quads, whose `point` and normal at (u, v) are within 2 of the origin. Its border is a crease.
    pub fn surface(columns: usize, rows: usize, point: impl Fn(f64, f64) -> [DVec3; 2]) -> Self {
        let mut parts = Vec::new();
        for (top, left) in (0..rows).step_by(7).flat_map(|top| (0..columns).step_by(7).map(move |left| (top, left))) {
            let (right, bottom) = (columns.min(left + 7), rows.min(top + 7));
            let mut part = Part { uv_fraction_bits: 10, ..Part::default() };
            for (row, column) in (top..=bottom).flat_map(|row| (left..=right).map(move |column| (row, column))) {
                let (u, v) = (column as f64 / columns as f64, row as f64 / rows as f64);
                let ([position, normal], here) = (point(u, v), part.positions.len() as u8);
                part.positions.push(position.to_array().map(|part| (part * 16_384.0).round() as i16));
                part.normals.push(Normal::new(fixed(normal)));
                part.uvs.push([u, v].map(|part| (part * 1024.0).round() as i16));
                part.colors.push([u, v, 1.0 - u * v].map(|part| (part * 255.0) as u8));
                if column < right && row < bottom {
                    let below = here + (right - left + 1) as u8;
                    let [first, last] = [[column == 0, row + 1 == rows], [column + 1 == columns, row == 0]];
                    let edges = |a: bool, b: bool| u8::from(a) << 3 | u8::from(b) << 4 | 7;
                    part.triangles.push(Triangle::new(here, below, below + 1, edges(first[0], first[1])));
                    // Every other part is in pairs, which may be drawn as quadrilaterals.
                    part.triangles.push(match (top + left) % 2 {
                        0 => Triangle::new(here, below + 1, here + 1, (edges(last[0], last[1]) & !7) << 1 | 7),
                        _ => Triangle::new(below + 1, here + 1, here, edges(last[0], last[1])),
                    });
                }
            }
            parts.push(Part { cone: part.tightest_cone(), ..part });
        }
        Self { grid: Grid::centered(-14), parts }
    }

    /// A square from -1 to 1 that faces +z.
    pub fn sheet(cells: usize) -> Self {
        Self::surface(cells, cells, |u, v| [dvec3(2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0), DVec3::Z])
    }

    /// From -1 to 1, with a material for each side.
    pub fn cube(cells: usize) -> Self {
        let sides = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).zip(0..).map(|(out, material)| {
            let right = dvec3(out.z, out.x, out.y).abs();
            let side = |u: f64, v: f64| [out + right * (2.0 * u - 1.0) + out.cross(right) * (1.0 - 2.0 * v), out];
            Self::surface(cells, cells, side).parts.into_iter().map(move |part| Part { material, ..part })
        });
        Self { grid: Grid::centered(-14), parts: sides.flatten().collect() }
    }

    pub fn sphere(rings: usize) -> Self {
        Self::surface(2 * rings, rings, |u, v| {
            [dvec3((u * TAU).sin() * (v * PI).sin(), (v * PI).cos(), (u * TAU).cos() * (v * PI).sin()); 2]
        })
    }

    pub fn torus(rings: usize) -> Self {
        Self::surface(2 * rings, rings, |u, v| {
            let out = dvec3((u * TAU).sin(), 0.0, (u * TAU).cos());
            let normal = out * (v * TAU).sin() + DVec3::Y * (v * TAU).cos();
            [out * 0.7 + normal * 0.3, normal]
        })
    }

    /// Maps each texture coordinate to `coordinate * times + offset`.
    pub fn tiled(mut self, times: i16, offset: f64) -> Self {
        let coordinates = self.parts.iter_mut().flat_map(|part| part.uvs.as_flattened_mut());
        coordinates.for_each(|coordinate| *coordinate = *coordinate * times + (offset * 1024.0) as i16);
        self
    }

    pub fn with_face_normals(mut self) -> Self {
        for part in &mut self.parts {
            part.face_normals = part.triangles.iter().map(|face| Normal::new(fixed(part.face_normal(face)))).collect();
        }
        self
    }

    pub fn with_face_colors(mut self) -> Self {
        for part in &mut self.parts {
            let colors = [[255, 90, 40], [60, 255, 200], [255; 3]].into_iter().flat_map(|color| [color; 6]);
            part.face_colors = colors.cycle().take(part.triangles.len()).collect();
        }
        self
    }
}
