//! `convert`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;
use image::ImageFormat;
use microraster_import::{Assets, Import, PackedModel, TextureOptions, write_whole};

use crate::output::check_not_an_input;
use crate::panel::{Panel, board_parser};
use crate::scene::{self, ModelOptions, Optionally, SceneOptions, is_scene_file};

#[derive(Args)]
pub struct Convert {
    /// Models and images; those in one output share their textures
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The Rust file to write
    #[arg(long, short)]
    out: PathBuf,
    /// The board whose flash it has to fit [default: pico-display-2]
    #[arg(long, value_parser = board_parser())]
    board: Option<microraster_emulator::Board>,
    #[command(flatten)]
    model: ModelOptions,
    /// Move the model's middle to the origin
    #[arg(long)]
    center: bool,
    /// Centre the model, and scale it to fit a ball of this diameter
    #[arg(long, value_name = "DIAMETER")]
    fit: Option<f64>,
    /// Multiply the model's size
    #[arg(long, value_name = "FACTOR")]
    scale: Option<f64>,
}

impl Convert {
    pub fn run(self) -> anyhow::Result<()> {
        let panel = Panel { board: self.board, ..Panel::default() };
        let (source, mut assets) = match &self.files[..] {
            [file] if is_scene_file(file) => {
                let placed = self.center || self.fit.is_some() || self.scale.is_some();
                ensure!(!placed, "a scene file places its own models; put `center`, `fit` and `scale` there");
                let scene = SceneOptions { file: file.clone(), model: self.model.clone() }.load(&panel)?;
                (scene.to_rust(&panel)?, scene.assets)
            }
            files => {
                let (assets, added) =
                    scene::import(&panel, |assets| files.iter().try_for_each(|file| self.add(file, assets)));
                added?;
                (assets.to_rust()?, assets)
            }
        };
        check_not_an_input(&self.out, assets.files().paths())?;
        write_whole(&self.out, source.as_bytes())?;
        let triangles: usize = assets.models().iter().map(PackedModel::triangle_count).sum();
        eprintln!("wrote {}: {triangles} triangles, {} bytes of flash", self.out.display(), assets.flash_bytes());
        Ok(())
    }

    fn add(&self, file: &Path, assets: &mut Assets) -> microraster_import::Result<()> {
        if ImageFormat::from_path(file).is_ok() {
            return assets.add_image(file, &self.model.textures(TextureOptions::default()));
        }
        let import = Import::new(file)
            .when(self.center, Import::center)
            .with(self.fit, Import::fit)
            .with(self.scale, Import::scale);
        assets.add(&self.model.apply(import, TextureOptions::default())).map(drop)
    }
}
