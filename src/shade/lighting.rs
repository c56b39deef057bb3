//! A view's lights, as one object meets them.

use bytemuck::{Pod, Zeroable};

use super::Local;
use super::local::Reach;
use crate::color::{Rgb, channels, rgb};
use crate::geometry::Placed;
use crate::light::{Light, Source};
use crate::math::integer::{dot, normalize, normalize_short};

/// The most lights that are not ambient.
pub const MAX_LAMPS: usize = 4;

/// Shares of light are 1.15, and stop one step short of 1.
pub const FULL: i32 = (1 << 15) - 1;

/// A light that is not ambient. Directions are 2.14, in the [`Lighting`]'s space.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Lamp {
    pub toward: [i32; 3],
    /// Between that and the viewer, for a directional light.
    pub halfway: [i32; 3],
    pub color: Rgb,
    /// 256 is 1.
    pub strength: i32,
    /// The colour times the strength; 256 is 1.
    intensity: Rgb,
    /// All zero for a directional light.
    pub reach: Reach,
}

/// The part of [`Lighting`] that per-pixel shading records.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Lamps {
    /// 256 is 1.
    pub ambient: Rgb,
    pub to_viewer: [i32; 3],
    count: u32,
    all: [Lamp; MAX_LAMPS],
}

/// A Blinn-Phong highlight.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Highlight {
    /// 256 is 1.
    pub strength: i32,
    pub shininess: u32,
}

/// The light at a point.
pub struct Lit {
    /// What multiplies the colour; 256 is 1.
    pub diffuse: Rgb,
    /// What is then added.
    pub specular: Rgb,
}

/// Finds the way to a point or spot light from a position, and the share of it that arrives. Both may be zero where it
/// cannot light a surface with the normal that comes last.
pub type Arrive = fn(&Reach, [i32; 3], [i32; 3]) -> ([i32; 3], i32);

/// Lights in the object's own space where they can be, so that its normals are used as stored; else in view space.
pub struct Lighting {
    pub lamps: Lamps,
    pub local: Option<&'static Local>,
    /// Takes normals to view space, if that is where the lights are: to 2.23 if angles are kept, or else to any length.
    pub normal_matrix: Option<[[i32; 3]; 3]>,
    /// The picture's right and down.
    pub picture_axes: [[i32; 3]; 2],
    /// Whether all lamps have one colour, so that the light at a point is `ambient + tint * level`.
    pub one_color: bool,
    /// The sum of the lamps; 256 is 1.
    pub tint: Rgb,
    /// Whether there is one lamp, which is directional, and normals need no matrix.
    pub simple: bool,
}

impl Lighting {
    pub const DARK: Self = Self {
        lamps: Lamps { ambient: [0; 3], to_viewer: [0; 3], count: 0, all: [Lamp::OFF; MAX_LAMPS] },
        local: None,
        normal_matrix: None,
        picture_axes: [[0; 3]; 2],
        one_color: true,
        tint: [0; 3],
        simple: false,
    };

    /// Adds those of `lights` that reach the object to a [`DARK`](Self::DARK) lighting.
    pub fn switch_on(&mut self, lights: &[Light], placed: &Placed<'_>) {
        for light in lights {
            let (color, strength) = (rgb(light.color), (light.strength.to_bits().clamp(0, 16 << 16) + 128) >> 8);
            let intensity = channels(|c| (color[c] * strength * 257 + (1 << 15)) >> 16);
            let mut lamp = Lamp { color, strength, intensity, ..Lamp::OFF };
            match light.source {
                Source::Ambient => {
                    self.lamps.ambient = channels(|c| (self.lamps.ambient[c] + intensity[c]).min(16 << 8));
                    continue;
                }
                Source::Directional(toward) => lamp.toward = turn_to_view(placed, toward),
                Source::Local(place, local) => {
                    let Some(reach) = (local.place)(&place, placed) else { continue };
                    (lamp.reach, self.local) = (reach, Some(local));
                }
            }
            self.one_color &= self.lamps.lit().iter().all(|other| other.color == color);
            self.tint = channels(|c| self.tint[c] + intensity[c]);
            self.lamps.all[self.lamps.count as usize % MAX_LAMPS] = lamp;
            self.lamps.count += 1;
        }
        let in_view_space = !placed.matrix.keeps_angles || self.local.is_some();
        let from_view =
            |direction: [i32; 3]| if in_view_space { direction } else { unturn(&placed.rotation, direction) };
        let Lamps { to_viewer, count, all, .. } = &mut self.lamps;
        *to_viewer = from_view([0, 0, -1 << 14]);
        for lamp in all.iter_mut().take(*count as usize) {
            lamp.toward = from_view(lamp.toward);
            lamp.halfway = normalize(between(lamp.toward, *to_viewer)).0;
        }
        self.picture_axes = placed.lens.picture_axes.map(|[x, y]| from_view([x << 14, y << 14, 0]));
        self.simple = self.lamps.count == 1 && !in_view_space;
        if in_view_space && placed.matrix.keeps_angles {
            // A stored normal has 511 for 1.
            self.normal_matrix = Some(placed.rotation.map(|row| row.map(|entry| entry + (entry >> 9))));
        } else if in_view_space {
            let sign = if placed.matrix.mirrors { -1 } else { 1 };
            let mut matrix = crate::Transform::rigid(placed.matrix.cofactors(), 0).normalized().rows;
            // Leaves room for three products with a 10-bit normal.
            matrix.as_flattened_mut().iter_mut().for_each(|entry| *entry = sign * (*entry >> 10));
            self.normal_matrix = Some(matrix);
        }
    }

    /// The share of [`tint`](Self::tint) that falls on a point.
    pub fn level(&self, normal: [i32; 3], position: [i32; 3]) -> i32 {
        let (mut sum, mut total) = (0, 0);
        for lamp in self.lamps.lit() {
            let (toward, arriving) = lamp.arrival(position, normal, self.arrive());
            sum += ((cosine(normal, toward).max(0) * arriving) >> 15) * lamp.strength;
            total += lamp.strength as u32;
        }
        (sum as u32 / total.max(1)) as i32
    }

    pub fn arrive(&self) -> Option<Arrive> {
        self.local.map(|local| local.arrive)
    }
}

impl Lamp {
    const OFF: Self =
        Self { toward: [0; 3], halfway: [0; 3], color: [0; 3], strength: 0, intensity: [0; 3], reach: Reach::NONE };

    #[inline(always)]
    fn arrival(&self, position: [i32; 3], normal: [i32; 3], arrive: Option<Arrive>) -> ([i32; 3], i32) {
        match arrive {
            Some(arrive) if self.reach.is_local() => arrive(&self.reach, position, normal),
            _ => (self.toward, 1 << 15),
        }
    }
}

impl Lamps {
    pub fn lit(&self) -> &[Lamp] {
        &self.all[..(self.count as usize).min(MAX_LAMPS)]
    }

    pub fn first(&self) -> &Lamp {
        &self.all[0]
    }

    /// The light at a point with a 2.14 normal. `arrive` is an [`Arrive`] for that point.
    #[inline(always)]
    pub fn light(
        &self,
        normal: [i32; 3],
        highlight: &Highlight,
        arrive: impl Fn(&Reach) -> Option<([i32; 3], i32)>,
    ) -> Lit {
        let mut lit = Lit { diffuse: self.ambient, specular: [0; 3] };
        for lamp in self.lit() {
            let local = if lamp.reach.is_local() { arrive(&lamp.reach) } else { None };
            let (toward, arriving) = local.unwrap_or((lamp.toward, 1 << 15));
            let share = ((dot(normal, toward) >> 13) * arriving) >> 15;
            if share <= 0 {
                continue;
            }
            lit.diffuse = channels(|c| lit.diffuse[c] + ((lamp.intensity[c] * share + (1 << 14)) >> 15));
            if highlight.strength != 0 {
                let halfway = match local {
                    Some(_) => normalize_short(between(toward, self.to_viewer).map(|part| part >> 1)).0,
                    None => lamp.halfway,
                };
                let cosine = (dot(normal, halfway) >> 13).min(FULL);
                if highlight.may_reach(cosine) {
                    let share = (highlight.share(cosine) * arriving) >> 15;
                    lit.specular = channels(|c| lit.specular[c] + ((lamp.color[c] * share + 128) >> 8));
                }
            }
        }
        lit
    }
}

impl Highlight {
    /// Whether its [`share`](Self::share) can be a 256th or more: `cos^n` is under `exp(-n (1 - cos))`.
    #[inline(always)]
    pub fn may_reach(&self, cosine: i32) -> bool {
        (FULL - cosine.max(0)) as u32 * self.shininess < 7 << 15
    }

    /// The highlight where the normal is at this 1.15 cosine from the halfway direction; 256 is 1.
    #[inline(never)]
    pub fn share(&self, cosine: i32) -> i32 {
        let (mut power, mut base, mut exponent) = (1 << 15, cosine.max(0), self.shininess);
        while exponent != 0 {
            if base < 64 {
                return 0;
            }
            if exponent & 1 != 0 {
                power = (power * base + (1 << 14)) >> 15;
            }
            (base, exponent) = ((base * base + (1 << 14)) >> 15, exponent >> 1);
        }
        (power * self.strength + (1 << 14)) >> 15
    }
}

/// The direction halfway between two others, at a length of up to 2.
#[inline(always)]
fn between(a: [i32; 3], b: [i32; 3]) -> [i32; 3] {
    channels(|axis| a[axis] + b[axis])
}

/// The cosine between two 2.14 directions, in 1.15.
#[inline(always)]
pub fn cosine(a: [i32; 3], b: [i32; 3]) -> i32 {
    (dot(a, b) >> 13).clamp(-FULL, FULL)
}

/// A 2.14 direction of the world in view space.
#[inline(never)]
pub fn turn_to_view(placed: &Placed<'_>, direction: [i32; 3]) -> [i32; 3] {
    placed.lens.axes.rows.map(|[x, y, z]| dot([x >> 15, y >> 15, z >> 15], direction) >> 14)
}

/// A 2.14 direction turned by the inverse of `rotation`.
#[inline(never)]
fn unturn([x, y, z]: &[[i32; 3]; 3], direction: [i32; 3]) -> [i32; 3] {
    channels(|axis| (dot([x[axis], y[axis], z[axis]], direction) + (1 << 13)) >> 14)
}
