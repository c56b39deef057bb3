//! How a surface looks.

use core::fmt;
use core::ops::Range;

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};

use crate::color::{Blend, PixelFormat};
use crate::frame::record::faces::{SORTING, Sorting};
use crate::frame::record::{self, Record};
use crate::geometry::Placed;
use crate::light::Light;
use crate::math::Fixed;
use crate::raster::{Bias, Setup};
use crate::shade::select::{self, Select};
use crate::shade::{Highlight, Lighting};
use crate::texture::Texture;

/// What is drawn of a mesh, and where its light is worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shading {
    /// A pixel for each vertex.
    Points,
    /// Every edge, back faces' too.
    Wireframe,
    /// The edges at which the surface bends sharply or ends.
    Creases,
    /// Faces, without light.
    Unlit,
    /// Faces, lit by their own normals.
    Flat,
    /// Faces, lit at each vertex.
    Gouraud,
    /// Faces, lit from normals that are interpolated across them.
    Phong,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fog {
    pub color: Rgb888,
    pub start: Fixed,
    pub end: Fixed,
}

/// A material's settings, which do not depend on the pixel format.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Look<'a> {
    pub shading: Shading,
    pub color: Rgb888,
    pub texture: Option<&'a Texture<'a>>,
    pub sphere_map: bool,
    pub vertex_colors: bool,
    pub highlight: Highlight,
    pub two_sided: bool,
    pub blend: Blend,
    pub fog: Option<Fog>,
    pub depth_bias: i8,
    pub smooth_lines: bool,
    /// The colour of the faces that hide lines behind them.
    pub hiding_fill: Option<Rgb888>,
}

impl Look<'_> {
    pub const fn draws_faces(&self) -> bool {
        !matches!(self.shading, Shading::Points | Shading::Wireframe | Shading::Creases)
    }

    pub const fn uses_normals(&self) -> bool {
        self.draws_faces() && (self.sphere_map || !matches!(self.shading, Shading::Unlit))
    }

    /// Whether it needs what is behind it to be drawn first.
    pub const fn is_translucent(&self) -> bool {
        !matches!(self.blend, Blend::Opaque) || self.smooth_lines && !self.draws_faces()
    }
}

/// How a surface looks, for pixels of format `F`.
///
/// A material that is made in a `const` or `static` links only the code that it needs. Lines and points take its
/// colour, blend and depth bias, and nothing else.
///
/// ```
/// use embedded_graphics::pixelcolor::Rgb888;
/// use microraster::{Blend, Material, fx};
///
/// const GLASS: Material = Material::phong(Rgb888::new(120, 200, 255)).specular(fx(0.8), 48).blend(Blend::Alpha(96));
/// ```
#[derive(Clone, Copy)]
pub struct Material<'a, F: PixelFormat = Rgb565> {
    pub(crate) look: Look<'a>,
    pub(crate) record: Record<F>,
    pub(crate) select: Option<Select<F>>,
    pub(crate) switch_on: Option<fn(&mut Lighting, &[Light], &Placed<'_>)>,
    /// Set if it is translucent.
    pub(crate) sorting: Option<&'static Sorting>,
    /// Set if it has a depth bias.
    pub(crate) bias: Option<Bias>,
}

impl<'a, F: PixelFormat> Material<'a, F> {
    /// A material of one colour.
    #[inline(always)]
    pub const fn new(shading: Shading, color: Rgb888) -> Self {
        Self::of(Look {
            shading,
            color,
            texture: None,
            sphere_map: false,
            vertex_colors: false,
            highlight: Highlight { strength: 0, shininess: 1 },
            two_sided: false,
            blend: Blend::Opaque,
            fog: None,
            depth_bias: 0,
            smooth_lines: false,
            hiding_fill: None,
        })
    }

    #[inline(always)]
    const fn of(look: Look<'a>) -> Self {
        Self {
            record: record::for_look(&look),
            select: if look.draws_faces() { Some(select::for_look(&look)) } else { None },
            switch_on: if look.uses_normals() { Some(Lighting::switch_on) } else { None },
            sorting: if look.is_translucent() { Some(&SORTING) } else { None },
            bias: if look.depth_bias != 0 { Some(Setup::move_nearer) } else { None },
            look,
        }
    }

    /// [`Shading::Points`].
    #[inline(always)]
    pub const fn points(color: Rgb888) -> Self {
        Self::new(Shading::Points, color)
    }

    /// [`Shading::Wireframe`].
    #[inline(always)]
    pub const fn wireframe(color: Rgb888) -> Self {
        Self::new(Shading::Wireframe, color)
    }

    /// [`Shading::Creases`].
    #[inline(always)]
    pub const fn creases(color: Rgb888) -> Self {
        Self::new(Shading::Creases, color)
    }

    /// A wireframe on faces of the colour `fill`, which hide the lines behind them.
    #[inline(always)]
    pub const fn hidden_line(color: Rgb888, fill: Rgb888) -> Self {
        Self::of(Look { hiding_fill: Some(fill), ..Self::wireframe(color).look })
    }

    /// Creases on faces of the colour `fill`, which hide the lines behind them.
    #[inline(always)]
    pub const fn hidden_creases(color: Rgb888, fill: Rgb888) -> Self {
        Self::of(Look { hiding_fill: Some(fill), ..Self::creases(color).look })
    }

    /// [`Shading::Unlit`].
    #[inline(always)]
    pub const fn unlit(color: Rgb888) -> Self {
        Self::new(Shading::Unlit, color)
    }

    /// [`Shading::Flat`].
    #[inline(always)]
    pub const fn flat(color: Rgb888) -> Self {
        Self::new(Shading::Flat, color)
    }

    /// [`Shading::Gouraud`].
    #[inline(always)]
    pub const fn gouraud(color: Rgb888) -> Self {
        Self::new(Shading::Gouraud, color)
    }

    /// [`Shading::Phong`].
    #[inline(always)]
    pub const fn phong(color: Rgb888) -> Self {
        Self::new(Shading::Phong, color)
    }

    /// The same with another shading.
    #[inline(always)]
    pub const fn with_shading(self, shading: Shading) -> Self {
        Self::of(Look { shading, ..self.look })
    }

    /// The same with another colour. This links no more code, so it suits colours that change every frame.
    pub const fn with_color(self, color: Rgb888) -> Self {
        Self { look: Look { color, ..self.look }, ..self }
    }

    /// Multiplies the colour by a texture, at the mesh's texture coordinates.
    #[inline(always)]
    pub const fn texture(self, texture: &'a Texture<'a>) -> Self {
        Self::of(Look { texture: Some(texture), sphere_map: false, ..self.look })
    }

    /// Multiplies the colour by a picture of a mirror ball, at the place that has the same normal as seen on screen.
    #[inline(always)]
    pub const fn sphere_map(self, texture: &'a Texture<'a>) -> Self {
        Self::of(Look { texture: Some(texture), sphere_map: true, ..self.look })
    }

    /// Multiplies the colour by the mesh's vertex colours.
    #[inline(always)]
    pub const fn vertex_colors(self) -> Self {
        Self::of(Look { vertex_colors: true, ..self.look })
    }

    /// Adds a Blinn-Phong highlight of each light's colour, with a `strength` of 0 to 4.
    #[inline(always)]
    pub const fn specular(self, strength: Fixed, shininess: u16) -> Self {
        let strength = match strength.to_bits() {
            ..0 => 0,
            bits @ 0..0x4_0000 => (bits + 128) >> 8,
            _ => 4 << 8,
        };
        Self::of(Look { highlight: Highlight { strength, shininess: shininess as u32 }, ..self.look })
    }

    /// Draws back faces too, lit on their own side.
    pub const fn two_sided(self) -> Self {
        Self { look: Look { two_sided: true, ..self.look }, ..self }
    }

    /// Sets how it combines with what is behind. A view draws its translucent triangles last, from far to near.
    #[inline(always)]
    pub const fn blend(self, blend: Blend) -> Self {
        Self::of(Look { blend, ..self.look })
    }

    /// Fades evenly into `color` over a range of distances ahead of the camera.
    #[inline(always)]
    pub const fn fog(self, color: Rgb888, distances: Range<Fixed>) -> Self {
        Self::of(Look { fog: Some(Fog { color, start: distances.start, end: distances.end }), ..self.look })
    }

    /// Moves it towards the camera in the depth test alone. 2 keeps a decal on its surface; -6 on a surface lets lines
    /// on it show.
    pub const fn depth_bias(self, steps: i8) -> Self {
        Self { look: Look { depth_bias: steps, ..self.look }, bias: Some(Setup::move_nearer), ..self }
    }

    /// Antialiases a wireframe's lines, by blending them with what is behind.
    #[inline(always)]
    pub const fn smooth_lines(self) -> Self {
        Self::of(Look { smooth_lines: true, ..self.look })
    }

    /// Its shading.
    pub const fn shading(&self) -> Shading {
        self.look.shading
    }

    /// Its colour.
    pub const fn color(&self) -> Rgb888 {
        self.look.color
    }
}

/// One material serves a whole mesh.
impl<'a, F: PixelFormat> AsRef<[Material<'a, F>]> for Material<'a, F> {
    fn as_ref(&self) -> &[Self] {
        core::slice::from_ref(self)
    }
}

impl<F: PixelFormat> fmt::Debug for Material<'_, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.look.fmt(formatter)
    }
}
