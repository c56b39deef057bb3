//! A material as plain data, which becomes either the library's value or the Rust that makes it.

use std::fmt::Write;
use std::ops::Range;
use std::str::FromStr;

use embedded_graphics::pixelcolor::Rgb888;
use microraster::{Blend, Fixed, Material, PixelFormat, Texture};

use crate::literal;

/// How a surface is drawn. Each is the [`Material`] constructor of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shading {
    /// A dot at each vertex.
    Points,
    /// Every edge.
    Wireframe,
    /// The sharp edges.
    Creases,
    /// The edges that are in sight.
    HiddenLine,
    /// The sharp edges that are in sight.
    HiddenCreases,
    /// Filled, with no light.
    Unlit,
    /// Lit once for each face.
    Flat,
    /// Lit at each vertex.
    Gouraud,
    /// Lit at each pixel.
    Phong,
}

impl Shading {
    /// Every shading, with its name in scene files and on the command line.
    pub const ALL: [(Self, &'static str); 9] = [
        (Self::Points, "points"),
        (Self::Wireframe, "wireframe"),
        (Self::Creases, "creases"),
        (Self::HiddenLine, "hidden-line"),
        (Self::HiddenCreases, "hidden-creases"),
        (Self::Unlit, "unlit"),
        (Self::Flat, "flat"),
        (Self::Gouraud, "gouraud"),
        (Self::Phong, "phong"),
    ];

    /// Its name in [`ALL`](Self::ALL).
    pub const fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether it needs lights.
    pub const fn is_lit(self) -> bool {
        matches!(self, Self::Flat | Self::Gouraud | Self::Phong)
    }

    /// Whether it shows textures and vertex colours.
    pub(crate) const fn is_painted(self) -> bool {
        self.is_lit() || matches!(self, Self::Unlit)
    }

    pub(crate) const fn hides_back_faces(self) -> bool {
        !matches!(self, Self::Points | Self::Wireframe | Self::Creases)
    }
}

impl FromStr for Shading {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|(_, name)| name.eq_ignore_ascii_case(&text.trim().replace('_', "-")));
        let names = Self::ALL.map(|(_, name)| name).join(", ");
        found.map(|(shading, _)| *shading).ok_or_else(|| format!("unknown shading `{text}`, expected one of {names}"))
    }
}

/// The settings of one [`Material`].
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The material's name in its file.
    pub name: String,
    /// How it is drawn.
    pub shading: Shading,
    /// Red, green and blue.
    pub color: [u8; 3],
    /// The colour of the faces between hidden lines.
    pub fill: [u8; 3],
    /// An index among the textures of its [`Assets`](crate::Assets).
    pub texture: Option<usize>,
    /// Likewise, for a picture that it reflects.
    pub sphere_map: Option<usize>,
    /// Whether its meshlets have a colour for each vertex.
    pub vertex_colors: bool,
    /// Whether back faces are drawn.
    pub two_sided: bool,
    /// The strength and the exponent of highlights.
    pub specular: Option<(Fixed, u16)>,
    /// How it mixes with what is behind it.
    pub blend: Blend,
    /// The fog's colour, and the distances over which it closes in.
    pub fog: Option<([u8; 3], Range<Fixed>)>,
    /// How far it is pulled towards the camera.
    pub depth_bias: i8,
    /// Whether lines are antialiased.
    pub smooth_lines: bool,
}

impl Look {
    /// The material itself. `textures` are those of [`Loaded`](crate::Loaded).
    pub fn to_material<'a, F: PixelFormat>(&self, textures: &'a [Texture<'a>]) -> Material<'a, F> {
        let rgb = |[r, g, b]: [u8; 3]| Rgb888::new(r, g, b);
        let (color, fill) = (rgb(self.color), rgb(self.fill));
        let mut material = match self.shading {
            Shading::Points => Material::points(color),
            Shading::Wireframe => Material::wireframe(color),
            Shading::Creases => Material::creases(color),
            Shading::HiddenLine => Material::hidden_line(color, fill),
            Shading::HiddenCreases => Material::hidden_creases(color, fill),
            Shading::Unlit => Material::unlit(color),
            Shading::Flat => Material::flat(color),
            Shading::Gouraud => Material::gouraud(color),
            Shading::Phong => Material::phong(color),
        };
        for step in self.steps() {
            material = match step {
                Step::Texture(index) => material.texture(&textures[index]),
                Step::SphereMap(index) => material.sphere_map(&textures[index]),
                Step::VertexColors => material.vertex_colors(),
                Step::TwoSided => material.two_sided(),
                Step::Specular(strength, shininess) => material.specular(strength, shininess),
                Step::Blend(blend) => material.blend(blend),
                Step::Fog(color, range) => material.fog(rgb(color), range),
                Step::DepthBias(bias) => material.depth_bias(bias),
                Step::SmoothLines => material.smooth_lines(),
            };
        }
        material
    }

    /// A constant expression for the same material. `texture` gives the path of a texture's `static`.
    pub fn to_rust(&self, texture: impl Fn(usize) -> String) -> String {
        let mut colors = literal::color(self.color);
        if matches!(self.shading, Shading::HiddenLine | Shading::HiddenCreases) {
            colors += &format!(", {}", literal::color(self.fill));
        }
        let mut text = format!("Material::{}({colors})", self.shading.name().replace('-', "_"));
        for step in self.steps() {
            let _ = match step {
                Step::Texture(index) => write!(text, ".texture(&{})", texture(index)),
                Step::SphereMap(index) => write!(text, ".sphere_map(&{})", texture(index)),
                Step::VertexColors => write!(text, ".vertex_colors()"),
                Step::TwoSided => write!(text, ".two_sided()"),
                Step::Specular(strength, shininess) => {
                    write!(text, ".specular({}, {shininess})", literal::fixed(strength))
                }
                Step::Blend(blend) => write!(text, ".blend(Blend::{blend:?})"),
                Step::Fog(color, Range { start, end }) => {
                    write!(text, ".fog({}, {}..{})", literal::color(color), literal::fixed(start), literal::fixed(end))
                }
                Step::DepthBias(bias) => write!(text, ".depth_bias({bias})"),
                Step::SmoothLines => write!(text, ".smooth_lines()"),
            };
        }
        text
    }

    fn steps(&self) -> impl Iterator<Item = Step> {
        let steps = [
            self.texture.map(Step::Texture),
            self.sphere_map.map(Step::SphereMap),
            self.vertex_colors.then_some(Step::VertexColors),
            self.two_sided.then_some(Step::TwoSided),
            self.specular.map(|(strength, shininess)| Step::Specular(strength, shininess)),
            (self.blend != Blend::Opaque).then_some(Step::Blend(self.blend)),
            self.fog.clone().map(|(color, range)| Step::Fog(color, range)),
            (self.depth_bias != 0).then_some(Step::DepthBias(self.depth_bias)),
            self.smooth_lines.then_some(Step::SmoothLines),
        ];
        steps.into_iter().flatten()
    }
}

/// One call on a material.
enum Step {
    Texture(usize),
    SphereMap(usize),
    VertexColors,
    TwoSided,
    Specular(Fixed, u16),
    Blend(Blend),
    Fog([u8; 3], Range<Fixed>),
    DepthBias(i8),
    SmoothLines,
}
