//! Every read from disk goes through here, so that Cargo and the viewer know which files to watch.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fmt, fs};

use image::RgbaImage;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::decode::{ImageFault, decode_image};
use crate::limits::MAX_FILE_BYTES;
use crate::{Error, Result};

/// The files that an import has read, the warnings that they gave, and the images that its models share.
#[derive(Default)]
pub struct Files {
    paths: Vec<PathBuf>,
    warnings: Vec<Error>,
    warned: FxHashSet<Error>,
    images: FxHashMap<Vec<u8>, Rc<RgbaImage>>,
}

impl Files {
    /// Every file that was read or looked for, in order.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// What was missing or left out, without stopping the import.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// Adds a warning, unless it has been given already.
    pub(crate) fn warn(&mut self, warning: Error) {
        if self.warned.insert(warning.clone()) {
            self.warnings.push(warning);
        }
    }

    pub(crate) fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.watch(path);
        let unreadable = |error| Error::new(path, format!("cannot be read: {error}"));
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(Error::new(path, "is not a file"));
        }
        if metadata.len() > MAX_FILE_BYTES {
            let message = format!("is larger than the limit of {} GB; export less of it", MAX_FILE_BYTES >> 30);
            return Err(Error::new(path, message));
        }
        fs::read(path).map_err(unreadable)
    }

    /// Reads a text file, with `\n` ending every line.
    pub fn text(&mut self, path: &Path) -> Result<String> {
        Ok(decode_text(&self.bytes(path)?))
    }

    /// Finds the file that `named_in` calls `name`, as it would be found on the machine that wrote it: with either
    /// kind of slash and in any letter case. A file that has lost its folder is looked for beside `named_in`, and
    /// in `textures` there.
    pub fn find(&mut self, named_in: &Path, name: &str) -> Option<PathBuf> {
        let folder = named_in.parent().unwrap_or(Path::new(""));
        let name = name.trim_matches('"').replace('\\', "/");
        let bare = name.rsplit('/').next().unwrap_or_default();
        let found = [&name, bare, &format!("textures/{bare}")].into_iter().find_map(|name| in_any_case(folder, name));
        if found.is_none() {
            self.watch(&folder.join(name));
        }
        found
    }

    /// Reads an image file.
    pub(crate) fn image(&mut self, path: &Path) -> Result<Rc<RgbaImage>> {
        let bytes = self.bytes(path)?;
        self.decode(bytes, path).map_err(|fault| Error::new(path, fault))
    }

    /// The texture that `named_in` calls `name`. A model is still of use without it, so a missing one is a warning.
    pub(crate) fn texture(&mut self, named_in: &Path, name: &str) -> Result<Option<Rc<RgbaImage>>> {
        let Some(path) = self.find(named_in, name) else {
            self.warn(Error::new(named_in, format!("the texture `{name}` is missing; put it beside this file")));
            return Ok(None);
        };
        let bytes = self.bytes(&path)?;
        self.texture_from_bytes(bytes, &path, "the texture")
    }

    pub(crate) fn texture_from_bytes(
        &mut self,
        bytes: Vec<u8>,
        path: &Path,
        what: &str,
    ) -> Result<Option<Rc<RgbaImage>>> {
        match self.decode(bytes, path) {
            Ok(image) => Ok(Some(image)),
            Err(fault @ ImageFault::Format) => {
                self.warn(Error::new(path, format!("{what} is left out: it {fault}")));
                Ok(None)
            }
            Err(fault) => Err(Error::new(path, format!("{what} {fault}"))),
        }
    }

    /// Equal bytes give the same image, whichever file they came from.
    fn decode(&mut self, bytes: Vec<u8>, path: &Path) -> std::result::Result<Rc<RgbaImage>, ImageFault> {
        if let Some(image) = self.images.get(&bytes) {
            return Ok(image.clone());
        }
        let image = Rc::new(decode_image(&bytes, path)?);
        self.images.insert(bytes, image.clone());
        Ok(image)
    }

    fn watch(&mut self, path: &Path) {
        if !self.paths.iter().any(|known| known == path) {
            self.paths.push(path.to_owned());
        }
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Files").field("paths", &self.paths).field("warnings", &self.warnings).finish_non_exhaustive()
    }
}

pub(crate) fn decode_text(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

fn in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for step in Path::new(name).iter() {
        if path.join(step).exists() {
            path.push(step);
        } else {
            let wanted = step.to_string_lossy().to_lowercase();
            let names = fs::read_dir(Path::new(".").join(&path)).ok()?.flatten().map(|entry| entry.file_name());
            path.push(names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?);
        }
    }
    path.is_file().then_some(path)
}
