//! Turning meshlets into commands.

pub mod faces;
mod lines;
mod singles;
pub mod values;

use bytemuck::Zeroable;

use super::Scene;
use crate::color::PixelFormat;
use crate::geometry::corners::{Corner, MAX_CORNERS};
use crate::geometry::faces::Candidates;
use crate::geometry::sieve::Sieve;
use crate::geometry::{Placed, Space, Vertices};
use crate::material::{Look, Material, Shading};
use crate::mesh::Meshlet;
use crate::shade::{Custom, Lighting};

/// What a meshlet is worked on in. It lives on the stack, for one view.
#[derive(Zeroable)]
pub struct Scratch {
    vertices: Vertices,
    sieve: Sieve,
    candidates: Candidates,
    corners: [Corner; MAX_CORNERS],
}

/// The uniforms that an object last wrote.
#[derive(Clone, Copy)]
pub struct Uniforms {
    /// The addresses of the material and the program, and the scene's generation.
    owner: [usize; 3],
    offset: u16,
}

/// One meshlet of an object, with all that recording it takes.
pub struct Piece<'p, 'a, F: PixelFormat> {
    pub scene: &'p mut Scene<'a, F>,
    pub scratch: &'p mut Scratch,
    pub placed: &'p Placed<'p>,
    pub space: &'p dyn Space,
    pub lighting: &'p Lighting,
    pub material: &'p Material<'a, F>,
    pub meshlet: &'p Meshlet<'p>,
    /// Set if all of it is drawn from far to near.
    pub sorting: Option<&'static faces::Sorting>,
    pub custom: Option<Custom<'p>>,
    pub uniforms: &'p mut Option<Uniforms>,
}

pub type Record<F> = fn(&mut Piece<'_, '_, F>);

/// The recorder that a material needs; the others are not linked for it.
#[inline(always)]
pub const fn for_look<F: PixelFormat>(look: &Look<'_>) -> Record<F> {
    match (look.shading, look.hiding_fill.is_some(), look.smooth_lines) {
        _ if look.draws_faces() => faces::record::<F>,
        (Shading::Points, ..) => lines::record_points::<F>,
        (_, false, false) => lines::record::<F, false>,
        (_, false, true) => lines::record::<F, true>,
        (_, true, false) => lines::record_hidden::<F, false>,
        (_, true, true) => lines::record_hidden::<F, true>,
    }
}
