//! What to import, and how.

use std::path::PathBuf;

use crate::{Assets, Result, Shading};

/// One model file and what to do with it. Every option has a default that keeps the model as it is.
///
/// ```no_run
/// // build.rs
/// use microraster_import::{Import, Result};
///
/// fn main() -> Result<()> {
///     Import::new("car.glb").triangles(2000).fit(2.0).build()
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Import {
    pub(crate) path: PathBuf,
    pub(crate) name: Option<String>,
    pub(crate) triangles: Option<usize>,
    pub(crate) levels: u8,
    pub(crate) center: bool,
    pub(crate) fit: Option<f64>,
    pub(crate) scale: f64,
    pub(crate) z_up: bool,
    pub(crate) crease_angle: Option<f64>,
    pub(crate) shading: Option<Shading>,
    pub(crate) two_sided: Option<bool>,
    pub(crate) colors: bool,
    pub(crate) parts: bool,
    pub(crate) keep_uvs: bool,
    pub(crate) texture: Option<PathBuf>,
    pub(crate) sphere_map: Option<PathBuf>,
    pub(crate) textures: TextureOptions,
}

impl Import {
    /// Imports an OBJ, glTF, GLB or STL file. In a build script, a relative path starts at the package's folder.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            name: None,
            triangles: None,
            levels: 1,
            center: false,
            fit: None,
            scale: 1.0,
            z_up: false,
            crease_angle: None,
            shading: None,
            two_sided: None,
            colors: true,
            parts: true,
            keep_uvs: false,
            texture: None,
            sphere_map: None,
            textures: TextureOptions::default(),
        }
    }

    /// Names the generated module. The default is the file's name, in snake case.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// Simplifies the model to at most this many triangles.
    pub fn triangles(self, budget: usize) -> Self {
        Self { triangles: Some(budget), ..self }
    }

    /// Makes up to this many levels of detail in all, each with a third of the triangles of the last. The renderer
    /// takes the coarsest that is right to about a pixel.
    pub fn levels(self, levels: u8) -> Self {
        Self { levels, ..self }
    }

    /// Moves the middle of the model's box to the origin.
    pub fn center(self) -> Self {
        Self { center: true, ..self }
    }

    /// Centres the model, and scales it to just fit a ball of this diameter however it is turned.
    pub fn fit(self, diameter: f64) -> Self {
        Self { fit: Some(diameter), ..self.center() }
    }

    /// Multiplies the model's size, after [`fit`](Self::fit).
    pub fn scale(self, factor: f64) -> Self {
        Self { scale: factor, ..self }
    }

    /// Says that the file's up is +z, as in most CAD programs, and stands the model upright.
    pub fn z_up(self) -> Self {
        Self { z_up: true, ..self }
    }

    /// Where normals have to be made, keeps an edge hard if its faces meet at more than this many degrees. The
    /// default is 30 for STL; other formats are smooth throughout.
    pub fn crease_angle(self, degrees: f64) -> Self {
        Self { crease_angle: Some(degrees), ..self }
    }

    /// Shades every material this way, and stores only what that needs. The default is flat for a material whose
    /// normals are all its faces' own, unlit for one that the file marks so, and otherwise Gouraud.
    pub fn shading(self, shading: Shading) -> Self {
        Self { shading: Some(shading), ..self }
    }

    /// Draws or culls back faces, whatever the file says. Blender marks every material two-sided; culling a closed
    /// model's backs halves the triangles to draw.
    pub fn two_sided(self, two_sided: bool) -> Self {
        Self { two_sided: Some(two_sided), ..self }
    }

    /// Leaves out the file's vertex and material colours. Only what comes from its textures is not white.
    pub fn without_colors(self) -> Self {
        Self { colors: false, ..self }
    }

    /// Joins all the named parts into one, which is a little smaller and faster.
    pub fn without_parts(self) -> Self {
        Self { parts: false, ..self }
    }

    /// Keeps the texture coordinates of every face, for firmware that puts its own textures on the model. By default
    /// a face loses them if it has no texture, or shows only plain colour.
    pub fn keep_uvs(self) -> Self {
        Self { keep_uvs: true, ..self }
    }

    /// Gives every material this image in place of its own.
    pub fn texture(self, path: impl Into<PathBuf>) -> Self {
        Self { texture: Some(path.into()), ..self }
    }

    /// Makes every material reflect this picture of a mirrored ball, in place of its texture.
    pub fn sphere_map(self, path: impl Into<PathBuf>) -> Self {
        Self { sphere_map: Some(path.into()), ..self }
    }

    /// Sets how images are stored and sampled.
    pub fn texture_options(self, textures: TextureOptions) -> Self {
        Self { textures, ..self }
    }

    /// From a build script, writes the model to `$OUT_DIR/<name>.rs`. See [`Assets::build`].
    pub fn build(self) -> Result<()> {
        let mut assets = Assets::new();
        let index = assets.add(&self)?;
        assets.build(&format!("{}.rs", assets.models()[index].module))
    }

    pub(crate) fn check(&self) -> std::result::Result<(), &'static str> {
        let positive = |value: f64| value.is_finite() && value > 0.0;
        let rules = [
            (self.triangles != Some(0), "`triangles` must be at least 1"),
            (self.levels > 0, "`levels` must be at least 1"),
            (self.fit.is_none_or(positive), "`fit` must be more than 0"),
            (positive(self.scale), "`scale` must be more than 0"),
            (self.crease_angle.is_none_or(|angle| (0.0..=180.0).contains(&angle)), "`crease_angle` must be 0 to 180"),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(*rule))
    }
}

/// How images are stored and sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureOptions {
    /// A larger image is scaled down to this many texels a side. The default is 256: at most 128 KB.
    pub max_side: u32,
    /// Forces a palette of at most this many colours, 2 to 256. By default an image gets a palette only if that
    /// moves no texel by more than one step of RGB565.
    pub palette: Option<u16>,
    /// Adds mipmaps, which take a third more flash and stop distant surfaces from sparkling.
    pub mipmaps: bool,
    /// Blends the four nearest texels.
    pub bilinear: bool,
    /// Clamps or repeats, whatever the file says.
    pub clamp: Option<bool>,
    /// Texels of exactly this colour become holes.
    pub color_key: Option<[u8; 3]>,
}

impl TextureOptions {
    pub(crate) fn check(&self) -> std::result::Result<(), &'static str> {
        if !(1..=microraster::Texture::MAX_SIDE).contains(&self.max_side) {
            return Err("the size of a texture must be 1 to 4096");
        }
        self.palette.is_none_or(|colors| (2..=256).contains(&colors)).then_some(()).ok_or("`palette` must be 2 to 256")
    }
}

impl Default for TextureOptions {
    fn default() -> Self {
        Self { max_side: 256, palette: None, mipmaps: false, bilinear: false, clamp: None, color_key: None }
    }
}
