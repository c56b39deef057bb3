//! What goes wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// A fault in a file: the file, the place in it, and what to do. Warnings have the same form.
///
/// `Debug` prints the same text as `Display`, so `?` and `unwrap` in a build script give a readable message.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Error {
    file: PathBuf,
    line: Option<usize>,
    message: String,
}

/// The result of importing.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A fault in `file` as a whole, or at a place that the message names.
    pub(crate) fn new(file: &Path, message: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), line: None, message: message.to_string() }
    }

    /// A fault on a line of `file`. Lines count from 1.
    pub fn at_line(file: &Path, line: usize, message: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(file, message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        // Messages quote the file. A line break there would be a new instruction to Cargo, and an escape one to the
        // terminal.
        f.write_str(&format!("{}{line}: {}", self.file.display(), self.message).replace(char::is_control, " "))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Quotes a word from a file, cut short if it is long.
pub(crate) fn quote(word: &str) -> String {
    match word.char_indices().nth(40) {
        Some((end, _)) => format!("`{}...`", &word[..end]),
        None => format!("`{word}`"),
    }
}
