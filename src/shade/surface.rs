//! One side of a meshlet under its material and lights: what effects read while a frame is recorded.

use super::haze::Haze;
use super::lighting::{FULL, Lighting, Lit, cosine};
use super::phong::Gloss;
use crate::color::{Rgb, channels, modulate, rgb};
use crate::geometry::Placed;
use crate::geometry::corners::Corner;
use crate::material::{Look, Shading};
use crate::math::integer::{dot, normalize};
use crate::mesh::Meshlet;

/// Writes the values of a user's shader.
pub type Custom<'s> = &'s dyn crate::shader::Recorded;

pub struct Surface<'s> {
    pub look: &'s Look<'s>,
    pub meshlet: &'s Meshlet<'s>,
    pub placed: &'s Placed<'s>,
    pub lighting: &'s Lighting,
    /// Whether this is the back, whose normals point the other way.
    pub back: bool,
    /// Whether normals are the faces' own.
    pub flat: bool,
    /// Set by the selection of a fogged material.
    pub haze: Haze,
    /// Set by the selection of a material with a tabled highlight.
    pub gloss: Gloss,
    pub custom: Option<Custom<'s>>,
}

/// A vertex's texture coordinates, raised by 32,768.
#[inline(always)]
pub fn stored_uv(uvs: &[[i16; 2]], vertex: u8) -> [u16; 2] {
    let [u, v] = uvs.get(usize::from(vertex)).copied().unwrap_or_default();
    [u as u16 ^ 0x8000, v as u16 ^ 0x8000]
}

/// A stored normal in 2.14.
#[inline(always)]
fn widened(stored: [i32; 3]) -> [i32; 3] {
    channels(|axis| (stored[axis] * 513) >> 4)
}

impl Surface<'_> {
    pub fn is_lit(&self) -> bool {
        self.look.shading != Shading::Unlit
    }

    pub fn has_one_light_a_face(&self) -> bool {
        !self.is_lit() || self.flat && self.lighting.local.is_none()
    }

    /// Whether a vertex can differ from face to face.
    pub fn is_faceted(&self) -> bool {
        self.flat && self.look.uses_normals() || !self.meshlet.data.face_colors.is_empty()
    }

    pub fn has_vertex_colors(&self) -> bool {
        self.look.vertex_colors && !self.meshlet.data.colors.is_empty()
    }

    /// The normal in the model's space, with 511 for 1.
    #[inline(always)]
    pub fn stored_normal(&self, corner: Corner) -> [i32; 3] {
        match self.meshlet.data.normals.get(usize::from(corner.vertex)) {
            Some(normal) if !self.flat => normal.parts(),
            _ => self.meshlet.face_normal(corner.triangle.into()),
        }
    }

    /// The normal in the lighting's space, in 2.14.
    #[inline(never)]
    pub fn normal(&self, corner: Corner) -> [i32; 3] {
        let stored = self.stored_normal(corner);
        let normal = match &self.lighting.normal_matrix {
            Some(rows) if self.placed.matrix.keeps_angles => channels(|row| dot(rows[row], stored) >> 9),
            Some(rows) => normalize(channels(|row| dot(rows[row], stored))).0,
            None => widened(stored),
        };
        if self.back { channels(|axis| -normal[axis]) } else { normal }
    }

    /// [`normal`](Self::normal), without a call for the front of an object that is lit in its own space.
    #[inline(always)]
    pub fn inline_normal(&self, corner: Corner) -> [i32; 3] {
        if self.back || self.lighting.normal_matrix.is_some() {
            core::hint::cold_path();
            return self.normal(corner);
        }
        widened(self.stored_normal(corner))
    }

    /// The position in view space.
    pub fn position(&self, corner: Corner) -> [i32; 3] {
        self.meshlet
            .data
            .positions
            .get(usize::from(corner.vertex))
            .map_or([0; 3], |position| self.placed.to_view(position))
    }

    /// Its z alone.
    #[inline(always)]
    pub fn distance(&self, corner: Corner) -> i32 {
        self.meshlet.data.positions.get(usize::from(corner.vertex)).map_or(0, |position| self.placed.distance(position))
    }

    /// The position, if a light needs it.
    fn position_for_lights(&self, corner: Corner) -> [i32; 3] {
        if self.lighting.local.is_some() { self.position(corner) } else { [0; 3] }
    }

    /// The share of the lighting's tint that falls on a corner, in 1.15.
    #[inline(always)]
    pub fn level(&self, corner: Corner) -> i32 {
        if !self.lighting.simple {
            return self.level_of_several(corner);
        }
        let facing = dot(self.stored_normal(corner), self.lighting.lamps.first().toward) >> 8;
        if self.back { -facing } else { facing }.clamp(0, FULL)
    }

    #[inline(never)]
    fn level_of_several(&self, corner: Corner) -> i32 {
        self.lighting.level(self.normal(corner), self.position_for_lights(corner))
    }

    /// What multiplies the colour at a level; 256 is 1.
    #[inline(always)]
    pub fn diffuse_at(&self, level: i32) -> Rgb {
        channels(|c| self.lighting.lamps.ambient[c] + ((self.lighting.tint[c] * level + (1 << 14)) >> 15))
    }

    #[inline(always)]
    pub fn light(&self, corner: Corner) -> Lit {
        if !self.is_lit() {
            Lit { diffuse: [256; 3], specular: [0; 3] }
        } else if self.lighting.one_color && self.look.highlight.strength == 0 {
            Lit { diffuse: self.diffuse_at(self.level(corner)), specular: [0; 3] }
        } else {
            self.light_in_full(corner)
        }
    }

    #[inline(never)]
    fn light_in_full(&self, corner: Corner) -> Lit {
        let (position, arrive) = (self.position_for_lights(corner), self.lighting.arrive());
        let normal = self.normal(corner);
        self.lighting.lamps.light(normal, &self.look.highlight, |reach| Some(arrive?(reach, position, normal)))
    }

    /// The material's colour times the face's.
    #[inline(always)]
    pub fn face_color(&self, triangle: u8) -> Rgb {
        match self.meshlet.data.face_colors.get(usize::from(triangle)) {
            Some(color) => modulate(rgb(self.look.color), channels(|c| color[c].into())),
            None => rgb(self.look.color),
        }
    }

    /// A face's colour and light, as what multiplies each channel of a texel or a vertex, in 16.16.
    #[inline(always)]
    pub fn face_factors(&self, corner: Corner) -> Rgb {
        let (diffuse, color) = (self.light(corner).diffuse, self.face_color(corner.triangle));
        // A light is below 2^15, which leaves 8 bits for a colour.
        channels(|c| ((diffuse[c] * color[c]) * 257) >> 8)
    }

    /// The colour before lighting and texture.
    #[inline(always)]
    pub fn color(&self, corner: Corner) -> Rgb {
        let color = self.face_color(corner.triangle);
        match self.meshlet.data.colors.get(usize::from(corner.vertex)) {
            Some(own) if self.look.vertex_colors => modulate(color, channels(|c| own[c].into())),
            _ => color,
        }
    }

    /// Texture coordinates, raised by 32,768, with [`uv_fraction_bits`](Self::uv_fraction_bits).
    #[inline(always)]
    pub fn uv(&self, corner: Corner) -> [u16; 2] {
        if self.look.sphere_map {
            return self.sphere_uv(corner);
        }
        stored_uv(self.meshlet.data.uvs, corner.vertex)
    }

    #[inline(never)]
    fn sphere_uv(&self, corner: Corner) -> [u16; 2] {
        // A little short of the image's rim, where a repeating texture would wrap.
        let normal = self.normal(corner);
        let along = |axis: [i32; 3]| (0x8000 + (1 << 13) + ((cosine(normal, axis) * 127) >> 9)) as u16;
        [along(self.lighting.picture_axes[0]), along(self.lighting.picture_axes[1])]
    }

    pub fn uv_fraction_bits(&self) -> u8 {
        if self.look.sphere_map { 14 } else { self.meshlet.data.uv_fraction_bits }
    }
}

impl Lit {
    /// A colour under this light, from 0 to 255.
    #[inline(always)]
    pub fn on(&self, color: Rgb) -> Rgb {
        channels(|c| (((color[c] * self.diffuse[c] + 128) >> 8) + self.specular[c]).min(255))
    }
}
