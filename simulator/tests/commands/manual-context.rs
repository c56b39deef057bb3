//! What the manual's snippets take for granted. `manual.rs` adds a copy of `snippet` for each of them.
#![allow(unused)]

use embedded_graphics::{mono_font::MonoTextStyle, primitives::Rectangle, text::Text};
use embedded_hal::digital::OutputPin;
use embedded_hal_async::{delay::DelayNs, spi::SpiDevice};
use microraster::shader::{Fragment, Shader, Vertex};
use microraster::shapes::{CUBE, SQUARE, Shape};
use microraster::{AsyncRenderer, BigEndian565, Canvas, DcsPanel, DynamicMesh, Picker, View, mesh, prelude::*, valid};
use microraster_rp::{Renderer, boards::*, *};

static TEAPOT: Mesh = CUBE;
static MIRROR_BALL: Texture = valid(Texture::rgb565(Size::new(1, 1), &[0]));
const HEAT: Material = Material::unlit(Rgb888::RED);
const SPARK: Material = HEAT;
const TRIANGLES: [[u16; 3]; 1] = [[0, 1, 2]];
const LENS: Camera = Camera::perspective(Angle::degrees(60), fx(1.0)..fx(9.0));
const LANDSCAPE: u8 = 0x60;
const INVERTED: bool = true;

struct Delay;

impl DelayNs for Delay {
    async fn delay_ns(&mut self, _: u32) {}
}

struct AnyError;

impl<E: core::fmt::Debug> From<E> for AnyError {
    fn from(_: E) -> Self {
        Self
    }
}

fn describe(scene: &mut Scene) {}

fn draw(scene: &mut Scene, frame: u32) {}

async fn snippet(
    (scene, view): (&mut Scene<'_>, &mut View<'_, '_>),
    (screen, camera, material): (Screen, Camera, Material<'static>),
    (transform, body, position, angle): (Transform, Transform, Vec3, Angle),
    (positions, colors): ([Vec3; 3], [[u8; 3]; 3]),
    (label, finger): (Text<'_, MonoTextStyle<'_, Rgb565>>, Point),
    (spi, dc, memory): (impl SpiDevice, impl OutputPin, &mut [u32]),
    micromath_quaternion: micromath::Quaternion,
    mut frame: u32,
) -> Result<(), AnyError> {
    SNIPPET;
    Ok(())
}
