//! The cheapest effect that draws a surface right.
//!
//! A material picks one of these functions when it is made, from its own settings, so firmware links only the effects
//! that its materials can need. The function then picks an effect for each meshlet, from its attributes and the lights.

use super::base::{Base, Colored, Plain};
use super::even::{EvenlyLit, Gray, Tint};
use super::fogged::{Fogged, Mist};
use super::general::{FOGGED, GLOSSY, PerVertex, TINTED};
use super::glints::Glints;
use super::per_pixel::{self, PerPixel};
use super::phong::{Gloss, Phong};
use super::plain::{Colors, FaceShades, Faces, Shades};
use super::source::{Direct, Indexed, Kind, Square, Tile};
use super::textured::{Textured, is_evenly_lit};
use super::{Program, Surface};
use crate::color::{Blend, PixelFormat};
use crate::material::{Look, Shading};
use crate::texture::{Sampler, Texels, Texture};

pub type Select<F> = fn(&mut Surface<'_>) -> &'static Program<F>;

/// Any texture, or none.
type Anything = Option<Sampler<'static>>;

/// For the faces of a material.
#[inline(always)]
pub const fn for_look<F: PixelFormat>(look: &Look<'_>) -> Select<F> {
    let (blended, glossy) = (!matches!(look.blend, Blend::Opaque), look.highlight.strength != 0);
    let extras = look.fog.is_some() || look.vertex_colors;
    let keyed = matches!(look.texture, Some(Texture { key: Some(_), .. }));
    let is_phong = matches!(look.shading, Shading::Phong);
    // Phong costs so much more without tables that it keeps them up to where any fog starts.
    let takes_tables = !(blended || keyed || F::DEEP) && (is_phong || look.fog.is_none());
    match (look.shading, look.texture) {
        (Shading::Phong, None) if takes_tables && look.vertex_colors => phong::<F, Colored, 4, 6, 7>,
        (Shading::Phong, None) if takes_tables => phong::<F, Plain, 1, 3, 4>,
        (_, Some(texture)) if takes_tables || !(blended || keyed || glossy || is_phong || look.fog.is_some()) => {
            match (texture.is_plain(), texture.texels, [texture.width, texture.height]) {
                (true, Texels::Rgb565(_), _) => opaque::<F, Direct<'_>, Direct<'_>>(look),
                (true, _, [16, 16]) => opaque::<F, Indexed<'_>, Square<'_, 16>>(look),
                (true, _, [32, 32]) => opaque::<F, Indexed<'_>, Square<'_, 32>>(look),
                (true, _, [64, 64]) => opaque::<F, Indexed<'_>, Square<'_, 64>>(look),
                (true, _, [128, 128]) => opaque::<F, Indexed<'_>, Square<'_, 128>>(look),
                (true, _, [256, 256]) => opaque::<F, Indexed<'_>, Square<'_, 256>>(look),
                (true, ..) => opaque::<F, Indexed<'_>, Indexed<'_>>(look),
                (false, ..) if texture.is_tile() => opaque::<F, Tile<'_>, Tile<'_>>(look),
                (false, ..) => opaque::<F, Sampler<'_>, Sampler<'_>>(look),
            }
        }
        (Shading::Phong, _) if blended || keyed => per_pixel::<F, true>,
        (Shading::Phong, _) => per_pixel::<F, false>,
        (_, Some(_)) if glossy => per_vertex::<F, Anything, true, GLOSSY>,
        (_, Some(texture)) if look.fog.is_some() => match (blended || keyed, texture.texels) {
            (false, Texels::Rgb565(_)) if texture.is_plain() => fogged_texture::<F, Direct<'_>, Direct<'_>, false>,
            (false, _) if texture.is_plain() => fogged_texture::<F, Indexed<'_>, Indexed<'_>, false>,
            (false, _) if texture.is_tile() => fogged_texture::<F, Tile<'_>, Tile<'_>, false>,
            (false, _) => fogged_texture::<F, Sampler<'_>, Sampler<'_>, false>,
            (true, _) if texture.is_tile() => fogged_texture::<F, Tile<'_>, Tile<'_>, true>,
            (true, _) => fogged_texture::<F, Anything, Sampler<'_>, true>,
        },
        (_, Some(texture)) if texture.is_tile() => textured::<F, Tile<'_>, Tile<'_>, true>(look.shading),
        (_, Some(_)) => textured::<F, Sampler<'_>, Sampler<'_>, true>(look.shading),
        _ if look.fog.is_some() && glossy => fogged::<F, GLOSSY>,
        _ if look.fog.is_some() => fogged::<F, FOGGED>,
        (Shading::Gouraud, _) if !(blended || extras || F::DEEP) => {
            if glossy {
                glinting::<F>
            } else {
                gouraud::<F>
            }
        }
        (Shading::Flat, _) if !extras => {
            if blended {
                flat::<F, true>
            } else {
                flat::<F, false>
            }
        }
        (Shading::Flat | Shading::Gouraud, _) => {
            if blended {
                colors::<F, true>
            } else {
                colors::<F, false>
            }
        }
        _ => match (extras, blended) {
            (false, false) => unlit::<F, false>,
            (false, true) => unlit::<F, true>,
            (true, false) => colors::<F, false>,
            (true, true) => colors::<F, true>,
        },
    }
}

pub fn unlit<F: PixelFormat, const BLENDED: bool>(_: &mut Surface<'_>) -> &'static Program<F> {
    Program::of::<Faces<false, BLENDED>, 0>()
}

fn flat<F: PixelFormat, const BLENDED: bool>(surface: &mut Surface<'_>) -> &'static Program<F> {
    // The light of a lamp nearby changes across a face.
    match surface.lighting.local {
        None if !BLENDED && !F::DEEP && FaceShades::suits(surface) => Program::of::<FaceShades, 0>(),
        None => Program::of::<Faces<true, BLENDED>, 0>(),
        Some(_) => Program::of::<Colors<BLENDED, false, true>, 3>(),
    }
}

fn colors<F: PixelFormat, const BLENDED: bool>(_: &mut Surface<'_>) -> &'static Program<F> {
    Program::of::<Colors<BLENDED, false>, 3>()
}

fn gouraud<F: PixelFormat>(surface: &mut Surface<'_>) -> &'static Program<F> {
    match surface.lighting.one_color && surface.meshlet.data.face_colors.is_empty() {
        true => Program::of::<Shades, 1>(),
        false => colors::<F, false>(surface),
    }
}

/// Whether tables serve: there is one light, which is directional.
fn suits_tables<B: Base>(surface: &Surface<'_>) -> bool {
    surface.lighting.lamps.lit().len() == 1 && surface.lighting.local.is_none() && B::suits(surface)
}

fn glinting<F: PixelFormat>(surface: &mut Surface<'_>) -> &'static Program<F> {
    if suits_tables::<Plain>(surface) { Program::of::<Glints<Plain, 1>, 2>() } else { colors::<F, false>(surface) }
}

fn glinting_texture<F: PixelFormat, K: Kind, Quick: Kind>(surface: &mut Surface<'_>) -> &'static Program<F> {
    match suits_tables::<Quick>(surface) {
        true => Program::of::<Glints<Quick, 3>, 4>(),
        false => per_vertex::<F, K, false, GLOSSY>(surface),
    }
}

fn phong<F: PixelFormat, B: Base, const MATT: usize, const SHINING: usize, const N: usize>(
    surface: &mut Surface<'_>,
) -> &'static Program<F> {
    let highlight = surface.look.highlight;
    let is_too_sharp = highlight.strength != 0 && highlight.shininess > Gloss::MOST_SHININESS;
    if !suits_tables::<B>(surface) || is_too_sharp || surface.look.fog.is_some() && surface.reaches_fog() {
        return per_pixel::<F, false>(surface);
    }
    surface.gloss = Gloss::new(surface);
    Program::of::<Phong<B, MATT, SHINING>, N>()
}

fn per_pixel<F: PixelFormat, const BLENDED: bool>(surface: &mut Surface<'_>) -> &'static Program<F> {
    surface.gather_fog();
    Program::of::<PerPixel<BLENDED>, { per_pixel::VALUES }>()
}

fn per_vertex<F: PixelFormat, K: Kind, const BLENDED: bool, const N: usize>(
    surface: &mut Surface<'_>,
) -> &'static Program<F> {
    surface.gather_fog();
    Program::of::<PerVertex<K, BLENDED>, N>()
}

fn fogged<F: PixelFormat, const N: usize>(surface: &mut Surface<'_>) -> &'static Program<F> {
    surface.gather_fog();
    match surface.look.blend == Blend::Opaque && surface.has_even_fog() {
        true => Program::of::<Colors<false, true>, 3>(),
        false => Program::of::<PerVertex<Anything, true>, N>(),
    }
}

/// Here and below, `Quick` reads the texture under grey light or one light a face, and `K` otherwise.
fn fogged_texture<F: PixelFormat, K: Kind, Quick: Kind, const BLENDED: bool>(
    surface: &mut Surface<'_>,
) -> &'static Program<F> {
    surface.gather_fog();
    match !F::DEEP && Mist::suits(surface) {
        true => Program::of::<Fogged<Quick, BLENDED>, 4>(),
        false => Program::of::<PerVertex<K, BLENDED>, FOGGED>(),
    }
}

/// For a texture without holes, and without fog unless the shading is Phong.
#[inline(always)]
const fn opaque<F: PixelFormat, K: Kind, Quick: Kind>(look: &Look<'_>) -> Select<F> {
    match look.shading {
        Shading::Phong if !F::DEEP => phong::<F, Quick, 3, 5, 6>,
        Shading::Gouraud | Shading::Flat if !F::DEEP && look.highlight.strength != 0 => glinting_texture::<F, K, Quick>,
        shading => textured::<F, K, Quick, false>(shading),
    }
}

#[inline(always)]
const fn textured<F: PixelFormat, K: Kind, Quick: Kind, const BLENDED: bool>(shading: Shading) -> Select<F> {
    match shading {
        Shading::Gouraud => lit_by_vertex::<F, K, Quick, BLENDED>,
        _ => lit_by_face::<F, K, Quick, BLENDED>,
    }
}

fn lit_by_vertex<F: PixelFormat, K: Kind, Quick: Kind, const BLENDED: bool>(
    surface: &mut Surface<'_>,
) -> &'static Program<F> {
    match !F::DEEP && is_evenly_lit(surface) {
        true => Program::of::<Textured<Quick, BLENDED>, 3>(),
        false => Program::of::<PerVertex<K, BLENDED>, TINTED>(),
    }
}

fn lit_by_face<F: PixelFormat, K: Kind, Quick: Kind, const BLENDED: bool>(
    surface: &mut Surface<'_>,
) -> &'static Program<F> {
    if !surface.has_one_light_a_face() || surface.has_vertex_colors() {
        Program::of::<PerVertex<K, BLENDED>, TINTED>()
    } else if !(F::DEEP && surface.is_lit()) && is_evenly_lit(surface) {
        Program::of::<EvenlyLit<Quick, Gray, BLENDED>, 2>()
    } else {
        Program::of::<EvenlyLit<Quick, Tint, BLENDED>, 2>()
    }
}
