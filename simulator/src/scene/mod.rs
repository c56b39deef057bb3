//! A scene file or a bare model, loaded and packed.

mod file;
mod load;
mod model_options;
mod stage;
mod values;

use std::path::{Path, PathBuf};

use clap::Args;
use embedded_graphics::geometry::Size;
use glam::DVec3;
use microraster_import::{Assets, Look, Shading};

pub use self::file::MAX_FRAMES;
pub use self::model_options::{ModelOptions, Optionally};
pub use self::stage::SceneFrame;
use self::values::{Rgb, Vector};
use crate::panel::Panel;
use crate::progress::Progress;

#[derive(Args, Clone, Debug)]
pub struct SceneOptions {
    /// A model (OBJ, glTF, GLB or STL) or a scene file (TOML)
    pub file: PathBuf,
    #[command(flatten)]
    pub model: ModelOptions,
}

pub struct Scene {
    pub size: Size,
    pub frames: u32,
    pub assets: Assets,
    pub objects: Vec<Object>,
    background: Rgb,
    antialiased: bool,
    painters_order: bool,
    camera: file::Camera,
    lights: Vec<Light>,
}

pub struct Object {
    /// An index into the scene's assets.
    pub model: usize,
    looks: Vec<Look>,
    translate: Vector,
    step: Vector,
    rotate: DVec3,
    spin: DVec3,
    scale: Vector,
}

struct Light {
    kind: LightKind,
    color: Rgb,
    strength: microraster::Fixed,
}

enum LightKind {
    Ambient,
    Directional(microraster::Vec3),
    Point(microraster::Vec3, microraster::Fixed),
    Spot(microraster::Vec3, microraster::Vec3, microraster::Fixed, f64),
}

pub fn is_scene_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// Runs `work` on new assets, with its progress shown, and then prints the warnings.
pub fn import<T>(panel: &Panel, work: impl FnOnce(&mut Assets) -> T) -> (Assets, T) {
    let mut assets = Assets::new();
    assets.set_flash_budget(panel.flash_budget());
    let progress = Progress::new();
    assets.on_progress(move |file, stage| progress.stage(&format!("{stage} {}", file.display())));
    let result = work(&mut assets);
    assets.on_progress(|_, _| {});
    assets.files().warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    (assets, result)
}

impl SceneOptions {
    pub fn load(&self, panel: &Panel) -> anyhow::Result<Scene> {
        self.load_and_list(panel).0
    }

    /// Also gives the files that were read, even if one of them was bad.
    pub fn load_and_list(&self, panel: &Panel) -> (anyhow::Result<Scene>, Vec<PathBuf>) {
        let read = if is_scene_file(&self.file) { load::scene_file } else { load::bare_model };
        let (mut assets, scene) = import(panel, |assets| read(self, panel, assets));
        let files = assets.files().paths().to_vec();
        (scene.map(|scene| Scene { assets, ..scene }).map_err(Into::into), files)
    }
}

impl Scene {
    /// How long a frame is shown in a window or a GIF. A short animation is slowed to last about two seconds.
    pub fn frame_milliseconds(&self) -> u32 {
        if self.frames == 1 { 20 } else { (100 / self.frames).clamp(1, 10) * 20 }
    }

    /// The shading of the first material.
    pub fn shading(&self) -> Option<Shading> {
        Some(self.objects.first()?.looks.first()?.shading)
    }
}
