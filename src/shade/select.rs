//! The cheapest effect that draws a surface right.
//!
//! A material picks one of these functions when it is made, from its own settings, so firmware links only the effects
//! that its materials can need. The function then picks an effect for each meshlet, from its attributes and the lights.

use super::base::{Base, Colored, Plain};
use super::general::{FOGGED, GLOSSY, PerVertex, TINTED};
use super::glints::Glints;
use super::per_pixel::{self, PerPixel};
use super::phong::{Gloss, Phong};
use super::plain::{Colors, FaceShades, Faces, Shades};
use super::source::{Direct, Indexed, Kind, Square};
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
    let takes_tables = !(blended || keyed || look.fog.is_some() || F::DEEP);
    match (look.shading, look.texture) {
        (Shading::Phong, None) if takes_tables && look.vertex_colors => phong::<F, Colored, 4, 6, 7>,
        (Shading::Phong, None) if takes_tables => phong::<F, Plain, 1, 3, 4>,
        (Shading::Phong | Shading::Gouraud | Shading::Flat, Some(texture))
            if takes_tables && (glossy || matches!(look.shading, Shading::Phong)) =>
        {
            match (texture.is_plain(), texture.texels) {
                (true, Texels::Rgb565(_)) => tabled::<F, Direct<'_>>(look.shading),
                (true, Texels::Paletted { .. }) => tabled::<F, Indexed<'_>>(look.shading),
                (false, _) => tabled::<F, Sampler<'_>>(look.shading),
            }
        }
        (Shading::Phong, _) if blended || keyed => per_pixel::<F, true>,
        (Shading::Phong, _) => per_pixel::<F, false>,
        (_, Some(_)) if glossy => per_vertex::<F, Anything, true, GLOSSY>,
        (_, Some(texture)) if look.fog.is_some() => match (texture.is_plain() && !blended, texture.texels) {
            (true, Texels::Rgb565(_)) => per_vertex::<F, Direct<'_>, false, FOGGED>,
            (true, Texels::Paletted { .. }) => per_vertex::<F, Indexed<'_>, false, FOGGED>,
            (false, _) => per_vertex::<F, Anything, true, FOGGED>,
        },
        (_, Some(_)) if blended || keyed => textured::<F, Sampler<'_>, true>(look.shading),
        (_, Some(texture)) => match (texture.is_plain(), texture.texels) {
            (true, Texels::Rgb565(_)) => textured::<F, Direct<'_>, false>(look.shading),
            (true, Texels::Paletted { .. }) => match (look.shading, texture.width, texture.height) {
                (Shading::Gouraud, 64, 64) => smoothly_lit::<F, Indexed<'_>, Square<'_, 64>, false>,
                (Shading::Gouraud, 128, 128) => smoothly_lit::<F, Indexed<'_>, Square<'_, 128>, false>,
                (Shading::Gouraud, 256, 256) => smoothly_lit::<F, Indexed<'_>, Square<'_, 256>, false>,
                _ => textured::<F, Indexed<'_>, false>(look.shading),
            },
            (false, _) => textured::<F, Sampler<'_>, false>(look.shading),
        },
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
        Some(_) => colors::<F, BLENDED>(surface),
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

#[inline(always)]
const fn tabled<F: PixelFormat, K: Kind>(shading: Shading) -> Select<F> {
    if matches!(shading, Shading::Phong) { phong::<F, K, 3, 5, 6> } else { glinting_texture::<F, K> }
}

fn glinting<F: PixelFormat>(surface: &mut Surface<'_>) -> &'static Program<F> {
    if suits_tables::<Plain>(surface) { Program::of::<Glints<Plain, 1>, 2>() } else { colors::<F, false>(surface) }
}

fn glinting_texture<F: PixelFormat, K: Kind>(surface: &mut Surface<'_>) -> &'static Program<F> {
    match suits_tables::<K>(surface) {
        true => Program::of::<Glints<K, 3>, 4>(),
        false => per_vertex::<F, K, false, GLOSSY>(surface),
    }
}

fn phong<F: PixelFormat, B: Base, const MATT: usize, const SHINING: usize, const N: usize>(
    surface: &mut Surface<'_>,
) -> &'static Program<F> {
    let highlight = surface.look.highlight;
    if !suits_tables::<B>(surface) || highlight.strength != 0 && highlight.shininess > Gloss::MOST_SHININESS {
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

#[inline(always)]
const fn textured<F: PixelFormat, K: Kind, const BLENDED: bool>(shading: Shading) -> Select<F> {
    match shading {
        Shading::Gouraud => smoothly_lit::<F, K, K, BLENDED>,
        Shading::Flat => flatly_lit::<F, K, BLENDED>,
        _ => lit_by_face::<F, K, BLENDED>,
    }
}

/// `Quick` reads the texture under grey light, and `K` otherwise.
fn smoothly_lit<F: PixelFormat, K: Kind, Quick: Kind, const BLENDED: bool>(
    surface: &mut Surface<'_>,
) -> &'static Program<F> {
    match is_evenly_lit(surface) && !F::DEEP {
        true => Program::of::<Textured<Quick, BLENDED>, 3>(),
        false => Program::of::<PerVertex<K, BLENDED>, TINTED>(),
    }
}

fn flatly_lit<F: PixelFormat, K: Kind, const BLENDED: bool>(surface: &mut Surface<'_>) -> &'static Program<F> {
    match surface.has_one_light_a_face() && !F::DEEP {
        true => lit_by_face::<F, K, BLENDED>(surface),
        false => smoothly_lit::<F, K, K, BLENDED>(surface),
    }
}

fn lit_by_face<F: PixelFormat, K: Kind, const BLENDED: bool>(surface: &mut Surface<'_>) -> &'static Program<F> {
    match is_evenly_lit(surface) {
        true => Program::of::<Textured<K, BLENDED>, 2>(),
        false => Program::of::<PerVertex<K, BLENDED>, TINTED>(),
    }
}
