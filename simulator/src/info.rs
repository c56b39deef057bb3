//! `info`.

use clap::Args;
use microraster_import::{Import, PackedModel, TextureOptions};
use serde::Serialize;

use crate::panel::Panel;
use crate::scene::{self, SceneOptions, is_scene_file};

#[derive(Args)]
pub struct Info {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SceneOptions,
}

#[derive(Serialize)]
struct Report<'a> {
    triangles: usize,
    area: f64,
    vertices: usize,
    materials: usize,
    flash_bytes: usize,
    drawn_triangles: usize,
    parts: Vec<&'a str>,
}

impl Info {
    pub fn run(self) -> anyhow::Result<()> {
        let (SceneOptions { file, model }, panel) = (&self.source, Panel::default());
        let (assets, shown) = if is_scene_file(file) {
            let scene = self.source.load(&panel)?;
            (scene.assets, scene.objects.iter().map(|object| object.model).collect())
        } else {
            // Where a model lies changes no figure here, and a centred one always fits the library's numbers.
            let import = model.apply(Import::new(file).center(), TextureOptions::default());
            let (assets, index) = scene::import(&panel, |assets| assets.add(&import));
            (assets, vec![index?])
        };
        let (stored, shown) = (|| assets.models().iter(), || shown.iter().map(|index| &assets.models()[*index]));
        let report = Report {
            triangles: shown().map(|model| model.triangles_read).sum(),
            area: shown().map(|model| model.area_read).sum(),
            vertices: stored().map(PackedModel::vertex_count).sum(),
            materials: stored().map(|model| model.materials_read).sum(),
            flash_bytes: assets.flash_bytes(),
            drawn_triangles: shown().map(PackedModel::triangle_count).sum(),
            parts: stored().flat_map(|model| &model.parts).map(|part| part.module.as_str()).collect(),
        };
        if let Err(too_large) = assets.check_flash() {
            eprintln!("warning: {too_large}");
        }
        println!("{}", if self.json { serde_json::to_string_pretty(&report)? } else { report.table() });
        Ok(())
    }
}

impl Report<'_> {
    fn table(&self) -> String {
        let Self { triangles, area, vertices, materials, flash_bytes, drawn_triangles, parts } = self;
        let parts = if parts.is_empty() { "none".into() } else { parts.join(", ") };
        format!(
            "triangles  {triangles} as read, {drawn_triangles} drawn\narea       {}\nvertices   {vertices}\n\
             materials  {materials}\nflash      {flash_bytes} bytes\nparts      {parts}",
            *area as f32
        )
    }
}
