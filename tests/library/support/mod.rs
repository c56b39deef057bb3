//! Scenes as plain data, random ones, and every way to draw them. The fuzz targets use these too.

pub mod dice;
pub mod draw;
pub mod hostile;
pub mod image;
pub mod model;
pub mod overlay;
pub mod panel;
pub mod random;
pub mod world;
