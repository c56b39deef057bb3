//! The command line's options for importing.

use clap::Args;
use microraster_import::{Import, Shading, TextureOptions};

/// What to do to each model.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Model")]
pub struct ModelOptions {
    /// Simplify each model to at most N triangles
    #[arg(long, value_name = "N")]
    pub triangles: Option<usize>,
    /// Make up to N levels of detail
    #[arg(long, value_name = "N")]
    pub levels: Option<u8>,
    /// points, wireframe, creases, hidden-line, hidden-creases, unlit, flat, gouraud or phong
    #[arg(long)]
    pub shading: Option<Shading>,
    /// The file's up is +z, as in most CAD programs
    #[arg(long)]
    pub z_up: bool,
    /// Where normals have to be made, keep edges sharper than this hard [default: 30 for STL]
    #[arg(long, value_name = "DEGREES")]
    pub crease_angle: Option<f64>,
    /// Draw or cull back faces, whatever the file says
    #[arg(long, value_name = "BOOL")]
    pub two_sided: Option<bool>,
    /// Scale larger textures down to this side [default: 256; 512 in a scene file]
    #[arg(long, value_name = "TEXELS")]
    pub texture_size: Option<u32>,
    /// Give every texture a palette of at most N colours
    #[arg(long, value_name = "N")]
    pub palette: Option<u16>,
    /// Add mipmaps to textures
    #[arg(long)]
    pub mipmaps: bool,
    /// Filter textures
    #[arg(long)]
    pub bilinear: bool,
}

impl ModelOptions {
    /// `textures`, with what was asked for here.
    pub fn textures(&self, textures: TextureOptions) -> TextureOptions {
        TextureOptions {
            max_side: self.texture_size.unwrap_or(textures.max_side),
            palette: self.palette.or(textures.palette),
            mipmaps: self.mipmaps || textures.mipmaps,
            bilinear: self.bilinear || textures.bilinear,
            ..textures
        }
    }

    /// `import`, with what was asked for here.
    pub fn apply(&self, import: Import, textures: TextureOptions) -> Import {
        (import.texture_options(self.textures(textures)))
            .with(self.triangles, Import::triangles)
            .with(self.levels, Import::levels)
            .with(self.shading, Import::shading)
            .with(self.crease_angle, Import::crease_angle)
            .with(self.two_sided, Import::two_sided)
            .when(self.z_up, Import::z_up)
    }
}

/// Builder calls that are made only if an option was given.
pub trait Optionally: Sized {
    fn with<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }

    fn when(self, wanted: bool, set: impl FnOnce(Self) -> Self) -> Self {
        if wanted { set(self) } else { self }
    }
}

impl Optionally for Import {}
