//! A fixed-point, allocation-free 3D rasterizer for SPI LCDs on microcontrollers.
//!
//! Describe a frame to a [`Scene`], and a [`Renderer`] draws it in bands to any embedded-graphics `DrawTarget`. A
//! [`Frame`] is the piece under that, for a loop with DMA or two cores, and a [`Canvas`] draws at once into slices.
//!
//! # Conventions
//!
//! - Space is right-handed with y up, and a camera looks along its -z. Front faces run counter-clockwise.
//! - Pixel (0, 0) is at the top left, with its centre at (0.5, 0.5). Vertices are kept to a sixteenth of a pixel.
//! - A triangle covers the pixels whose centres are inside it, or exactly on a top or left edge.
//! - Depth is 16 bits. Greater is nearer, and a tie goes to what was drawn first.
//! - Texture coordinates start at the image's top left. Light works on the stored (sRGB) values.
//! - Meshes, textures and buffers are checked when they are made. After that, drawing cannot fail or panic; what is
//!   outside the stated ranges is left out and named in [`Stats::refused`].
#![no_std]
#![forbid(unsafe_code)]
#![deny(missing_docs)]

#[cfg(test)]
extern crate std;

mod camera;
mod canvas;
mod color;
mod error;
mod frame;
mod geometry;
mod hardware;
mod light;
mod material;
mod math;
mod memory;
pub mod mesh;
mod pipelined;
mod raster;
mod renderer;
mod screen;
mod shade;
pub mod shader;
pub mod shapes;
mod stats;
mod texture;

pub use camera::Camera;
pub use canvas::{Canvas, Subpixel};
pub use color::{BigEndian565, Blend, Dithered, PixelFormat, Rgb444};
pub use embedded_graphics;
pub use error::{Error, Refusal, valid};
pub use frame::{Band, Bands, Damage, Frame, Pace, Picker, Scene, View};
pub use light::Light;
pub use material::{Material, Shading};
pub use math::{Angle, Fixed, Quaternion, Transform, Vec3, fx, vec3};
pub use memory::Memory;
pub use mesh::{DynamicMesh, Mesh};
pub use pipelined::{AsyncRenderer, BandSink, DcsError, DcsPanel};
pub use renderer::Renderer;
pub use screen::{Rotation, Screen};
pub use stats::Stats;
pub use texture::{Filter, Texture, Wrap};

/// What most programs use, of this crate and of embedded-graphics.
///
/// Use it in place of embedded-graphics' own prelude, which has an `Angle` and a `Transform` of its own.
pub mod prelude {
    pub use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
    pub use embedded_graphics::prelude::{
        Dimensions, DrawTarget, Drawable, OriginDimensions, Pixel, Point, Primitive, RgbColor, Size, WebColors,
    };

    pub use crate::{
        Angle, Blend, Camera, Fixed, Light, Material, Memory, Mesh, PixelFormat, Quaternion, Renderer, Scene, Screen,
        Shading, Texture, Transform, Vec3, fx, vec3,
    };
}

#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/tutorial.md"))]
struct Manual;
