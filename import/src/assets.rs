//! Several models and images that go into one output.

use std::path::{Path, PathBuf};
use std::{env, fmt};

use bumpalo::Bump;
use microraster::mesh::Meshlet;
use microraster::{Mesh, valid};

use crate::model::Texture;
use crate::names::Names;
use crate::textures::Textures;
use crate::{Error, Files, Import, PackedModel, Result, TextureOptions, write_whole};

/// A Raspberry Pi Pico's 2 MB, less room for code.
const DEFAULT_FLASH_BUDGET: usize = (2048 - 128) * 1024;

/// Models and images that share their textures, on their way to one Rust file.
///
/// ```no_run
/// // build.rs
/// use microraster_import::{Assets, Import, Result, TextureOptions};
///
/// fn main() -> Result<()> {
///     let mut assets = Assets::new();
///     assets.add(&Import::new("house.glb"))?;
///     assets.add(&Import::new("tree.glb").levels(3))?;
///     assets.add_image("smoke.png", &TextureOptions::default())?;
///     assets.build("town.rs")
/// }
/// ```
pub struct Assets {
    pub(crate) models: Vec<PackedModel>,
    pub(crate) textures: Textures,
    /// The modules of the images that were added alone, with their files and textures.
    pub(crate) images: Vec<(String, PathBuf, usize)>,
    files: Files,
    names: Names,
    flash_budget: usize,
    progress: Box<Progress>,
}

type Progress = dyn Fn(&Path, &str);

/// The values that the generated Rust would hold, for drawing on the host.
#[derive(Clone, Copy, Debug)]
pub struct Loaded<'a> {
    /// The mesh of each of [`Assets::models`].
    pub meshes: &'a [Mesh<'a>],
    /// What a [`Look`](crate::Look) indexes.
    pub textures: &'a [microraster::Texture<'a>],
}

impl Assets {
    /// No models yet.
    pub fn new() -> Self {
        Self {
            models: Vec::new(),
            textures: Textures::default(),
            images: Vec::new(),
            files: Files::default(),
            names: Names::default(),
            flash_budget: DEFAULT_FLASH_BUDGET,
            progress: Box::new(|_, _| {}),
        }
    }

    /// Sets how many bytes of flash the output may take. The default, 1,920 KB, leaves a Pico room for code.
    pub fn set_flash_budget(&mut self, bytes: usize) {
        self.flash_budget = bytes;
    }

    /// Calls `report` with a file and a word, such as "simplifying", as each stage of the work starts.
    pub fn on_progress(&mut self, report: impl Fn(&Path, &str) + 'static) {
        self.progress = Box::new(report);
    }

    /// Reads and packs a model, unless the same import was added before. Returns its index in
    /// [`models`](Self::models).
    pub fn add(&mut self, import: &Import) -> Result<usize> {
        if let Some(index) = self.models.iter().position(|model| model.import == *import) {
            return Ok(index);
        }
        let name = self.names.identifier(&import.name.clone().unwrap_or_else(|| stem(&import.path)), "model");
        let progress = |stage: &str| (self.progress)(&import.path, stage);
        self.models.push(PackedModel::new(import, name, &mut self.files, &mut self.textures, &progress)?);
        Ok(self.models.len() - 1)
    }

    /// Adds an image on its own, as `<name>::TEXTURE`. Its transparent texels become holes.
    pub fn add_image(&mut self, path: impl AsRef<Path>, options: &TextureOptions) -> Result<()> {
        let path = path.as_ref();
        options.check().map_err(|rule| Error::new(path, rule))?;
        let clamp = [options.clamp.unwrap_or(false); 2];
        let texture = self.textures.add(&Texture { image: self.files.image(path)?, clamp, cutoff: 128 }, options);
        self.images.push((self.names.identifier(&stem(path), "image"), path.to_owned(), texture));
        Ok(())
    }

    /// The models, in the order in which they were added.
    pub fn models(&self) -> &[PackedModel] {
        &self.models
    }

    /// The files that were read, and their warnings.
    pub fn files(&mut self) -> &mut Files {
        &mut self.files
    }

    /// The flash that the meshes and images take.
    pub fn flash_bytes(&self) -> usize {
        self.models.iter().map(PackedModel::mesh_bytes).sum::<usize>() + self.image_bytes()
    }

    fn image_bytes(&self) -> usize {
        self.textures.images.iter().map(|image| image.flash_bytes()).sum()
    }

    /// Fails, and says what to cut, if the data is over the flash budget.
    pub fn check_flash(&self) -> Result<()> {
        let (needed, budget, images) = (self.flash_bytes(), self.flash_budget, self.image_bytes());
        if needed <= budget {
            return Ok(());
        }
        let largest = self.models.iter().max_by_key(|model| model.mesh_bytes());
        let advice = match largest.filter(|model| needed - budget < model.mesh_bytes() && images < budget / 2) {
            Some(model) => {
                let share = 1.0 - (needed - budget) as f64 / model.mesh_bytes() as f64;
                // Simplified meshes share fewer vertices.
                let triangles = (0.75 * share * model.triangle_count() as f64).ceil();
                format!("simplify it with `--triangles {triangles}` or `.triangles({triangles})`, or fewer for speed")
            }
            None => format!("images take {} KB of that; lower the texture size, or the triangles", images / 1024),
        };
        let file = largest.map(|model| &model.import.path).or(self.images.first().map(|image| &image.1));
        let sizes = format!("needs {} KB of flash, and the board has {} KB", needed.div_ceil(1024), budget / 1024);
        Err(Error::new(file.map_or(Path::new(""), PathBuf::as_path), format!("{sizes}; {advice}")))
    }

    /// From a build script, writes [`to_rust`](Self::to_rust) to `$OUT_DIR/<file_name>`, shows the warnings, and
    /// tells Cargo to run again when any file that was read changes.
    pub fn build(&self, file_name: &str) -> Result<()> {
        let outside = || Error::new(Path::new(file_name), "OUT_DIR is not set; call `build` from build.rs");
        let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(outside)?);
        for path in self.files.paths() {
            // A line break would start a new instruction. With it changed the file is not found, so Cargo always reruns.
            println!("cargo::rerun-if-changed={}", path.display().to_string().replace(char::is_control, "?"));
        }
        self.files.warnings().iter().for_each(|warning| println!("cargo::warning={warning}"));
        write_whole(&folder.join(file_name), self.to_rust()?.as_bytes())
    }

    /// Lends `with` the meshes and textures.
    pub fn load<T>(&self, with: impl FnOnce(Loaded<'_>) -> T) -> T {
        let arena = Bump::new();
        let meshes = arena.alloc_slice_fill_iter(self.models.iter().map(|model| load_mesh(model, &arena)));
        let textures = arena.alloc_slice_fill_iter(self.textures.samplers.iter().map(|at| self.textures.load(at)));
        with(Loaded { meshes, textures })
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn load_mesh<'a>(model: &'a PackedModel, arena: &'a Bump) -> Mesh<'a> {
    let levels = model.levels.iter().rev().map(|level| {
        let meshlets = level.meshlets.iter().map(|meshlet| valid(Meshlet::new(meshlet.data())));
        (valid(Mesh::new(model.grid, arena.alloc_slice_fill_iter(meshlets))), level.below_pixels)
    });
    let chain = |(coarser, below), (finer, next): (Mesh<'a>, u32)| {
        (valid(finer.with_coarser(arena.alloc(coarser), below)), next)
    };
    levels.reduce(chain).expect("a model has a level").0
}

impl Default for Assets {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.models.iter().map(|model| &model.module).collect();
        f.debug_struct("Assets").field("models", &names).field("files", &self.files).finish_non_exhaustive()
    }
}
