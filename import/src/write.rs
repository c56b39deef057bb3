//! Output files.

use std::fs;
use std::path::Path;

use crate::{Error, Result};

/// Writes a file so that a failure leaves the old one as it was, and never half of the new one.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let written = if target.exists() && !target.is_file() {
        fs::write(&target, bytes) // A pipe or a device is not to be replaced.
    } else {
        let draft = target.with_added_extension(format!("{}.part", std::process::id()));
        let folder = fs::create_dir_all(target.parent().unwrap_or(Path::new("")));
        let written = folder.and_then(|()| fs::write(&draft, bytes)).and_then(|()| fs::rename(&draft, &target));
        written.inspect_err(|_| drop(fs::remove_file(&draft)))
    };
    written.map_err(|error| Error::new(path, format!("cannot be written: {error}")))
}
