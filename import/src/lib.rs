#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![deny(missing_docs, missing_debug_implementations)]

mod assets;
mod bake;
mod clean;
mod decode;
mod error;
mod files;
mod import;
pub mod limits;
pub mod literal;
mod look;
#[doc(hidden)] // The tests look at a model between its stages.
pub mod model;
mod names;
mod pack;
mod packed;
mod pipeline;
mod read;
mod simplify;
mod source;
mod textures;
mod write;

pub use assets::{Assets, Loaded};
pub use error::{Error, Result};
pub use files::Files;
pub use import::{Import, TextureOptions};
pub use look::{Look, Shading};
pub use packed::{PackedModel, PackedPart};
pub use write::write_whole;
