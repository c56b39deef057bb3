//! The user's own vertex and fragment functions.

use core::marker::PhantomData;

use bytemuck::Pod;
use embedded_graphics::geometry::Point;
use embedded_graphics::pixelcolor::{Rgb565, Rgb888};

use crate::color::{Blend, PixelFormat};
use crate::frame::{Batch, View, record};
use crate::geometry::clip::{Homogeneous, Volume};
use crate::geometry::corners::Corner;
use crate::geometry::sieve::Straightness;
use crate::geometry::{FAR_DEPTH, NEAR_DEPTH, Space, Spread, Vertices};
use crate::material::{Material, Shading};
use crate::math::integer::{saturate, shift_wide};
use crate::math::{Fixed, Scaled, Transform, Vec3};
use crate::mesh::{Geometry, Grid, Meshlet, Normal};
use crate::raster::{Painter, Strip};
use crate::screen::Screen;
use crate::shade::{Blended, Effect, MAX_VALUES, Program, Surface, TEXELS};
use crate::texture::Sampler;

/// A vertex function and a fragment function, with `N` values (at most 12) interpolated between them.
///
/// They are compiled into the same span loop as the built-in shadings. `C` is the screen's colour type.
///
/// ```
/// use embedded_graphics::{pixelcolor::Rgb565, prelude::*};
/// use microraster::shader::{Fragment, Shader, Vertex};
/// use microraster::{Fixed, Vec3, fx};
///
/// struct Toon { to_light: Vec3 }
///
/// impl Shader<Rgb565, 1> for Toon {
///     type Uniforms = ();
///     fn uniforms(&self) {}
///
///     fn vertex(&self, vertex: &Vertex) -> [Fixed; 1] {
///         [vertex.normal_dot(self.to_light)]
///     }
///
///     fn fragment(_: &(), fragment: &Fragment<1>) -> Option<Rgb565> {
///         Some(if fragment.values[0] > fx(0.4) { Rgb565::YELLOW } else { Rgb565::RED })
///     }
/// }
/// ```
pub trait Shader<C, const N: usize> {
    /// What the fragment function needs: plain data of up to 512 bytes, such as `()` or `[i32; 3]`. It is copied into
    /// the frame, since pixels are coloured after the shader itself may be gone.
    type Uniforms: Pod;

    /// Values keep 16 bits over `-2^RANGE_LOG2..2^RANGE_LOG2` (0 to 15), and are clamped to 99% of that.
    const RANGE_LOG2: u32 = 1;

    /// Whether [`position`](Self::position) places the vertices, in place of the transform and the camera.
    const PLACES_VERTICES: bool = false;

    /// The uniforms for this object.
    fn uniforms(&self) -> Self::Uniforms;

    /// A vertex's x, y, z and w in OpenGL's clip space, each within ±16,000. By default, its own position.
    fn position(&self, vertex: &Vertex<'_>) -> [Fixed; 4] {
        let Vec3 { x, y, z } = vertex.position();
        [x, y, z, Fixed::ONE]
    }

    /// The values at a vertex.
    fn vertex(&self, vertex: &Vertex<'_>) -> [Fixed; N];

    /// The colour of a pixel, or `None` to leave it.
    fn fragment(uniforms: &Self::Uniforms, fragment: &Fragment<'_, N>) -> Option<C>;
}

/// A vertex of the mesh, in the model's own space.
#[derive(Debug)]
pub struct Vertex<'v> {
    meshlet: &'v Meshlet<'v>,
    grid: Grid,
    index: usize,
    /// With 511 for 1.
    normal: [i32; 3],
}

impl Vertex<'_> {
    /// Where it is.
    #[inline]
    pub fn position(&self) -> Vec3 {
        let position = self.meshlet.data.positions.get(self.index).copied().unwrap_or_default();
        let coordinate = |axis: usize| i64::from(position[axis]) + i64::from(self.grid.origin[axis]);
        Vec3::from_bits(
            [0, 1, 2].map(|axis| saturate(shift_wide(coordinate(axis), i32::from(self.grid.step_log2) + 16))),
        )
    }

    /// Its normal, or its face's under flat shading.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        Vec3::from_bits(self.normal.map(|part| (part * 513) >> 2))
    }

    /// The dot product of its normal and a direction of length 1: a tenth of the cost of [`Vec3::dot`].
    #[inline]
    pub fn normal_dot(&self, direction: Vec3) -> Fixed {
        let products = self.normal.iter().zip(direction.to_bits()).map(|(normal, part)| normal.wrapping_mul(part));
        Fixed::from_bits(products.fold(0, i32::wrapping_add) >> 9)
    }

    /// Its texture coordinates; zero if the mesh has none.
    #[inline]
    pub fn uv(&self) -> [Fixed; 2] {
        let uv = self.meshlet.data.uvs.get(self.index).copied().unwrap_or_default();
        uv.map(|coordinate| Fixed::from_bits(i32::from(coordinate) << (16 - self.meshlet.data.uv_fraction_bits)))
    }

    /// Its colour; white if the mesh has none.
    #[inline]
    pub fn color(&self) -> Rgb888 {
        let [red, green, blue] = self.meshlet.data.colors.get(self.index).copied().unwrap_or([255; 3]);
        Rgb888::new(red, green, blue)
    }
}

/// One pixel of a triangle.
#[derive(Debug)]
pub struct Fragment<'f, const N: usize> {
    /// The vertices' values, interpolated with perspective.
    pub values: [Fixed; N],
    sampler: &'f Option<Sampler<'f>>,
}

impl<const N: usize> Fragment<'_, N> {
    /// The material's texture at full size; `None` if it has none, or a hole here.
    #[inline]
    pub fn texel(&self, u: Fixed, v: Fixed) -> Option<Rgb565> {
        Some(Rgb565::load(self.sampler.as_ref()?.sample(u.to_bits(), v.to_bits())?, Point::zero()))
    }
}

impl<'a, F: PixelFormat> View<'_, 'a, F> {
    /// Draws a mesh with a [`Shader`].
    ///
    /// The material gives the texture, blend, depth bias and sides, and with flat shading the faces' normals.
    pub fn draw_with<S: Shader<F::Color, N>, const N: usize>(
        &mut self,
        geometry: &impl Geometry,
        transform: &Transform,
        material: &Material<'a, F>,
        shader: &S,
    ) {
        const { assert!(N <= MAX_VALUES, "a shader has at most 12 values") };
        const { assert!(S::RANGE_LOG2 <= 15, "a shader's range is at most 2^15") };
        const {
            assert!(
                size_of::<S::Uniforms>() <= 512 && align_of::<S::Uniforms>() <= 4,
                "uniforms are at most 512 bytes, aligned to 4"
            )
        };
        let mut material = Material {
            record: record::faces::record::<F>,
            select: Some(select::<F, S, N>),
            switch_on: None,
            ..*material
        };
        if material.look.shading != Shading::Flat {
            material.look.shading = Shading::Gouraud;
        }
        let clip_space = ClipSpace::new(&self.scene.screen);
        self.record(
            geometry,
            transform,
            &[material],
            Some(&Bound::<F, S, N> { shader, grid: geometry.grid(), clip_space, format: PhantomData }),
        );
    }
}

fn select<F: PixelFormat, S: Shader<F::Color, N>, const N: usize>(surface: &mut Surface<'_>) -> &'static Program<F> {
    if surface.look.blend == Blend::Opaque {
        Program::of::<Own<S, false>, N>()
    } else {
        Program::of::<Own<S, true>, N>()
    }
}

/// The half of a shader that runs while the frame is recorded.
pub(crate) trait Recorded {
    fn write_uniforms(&self, words: &mut [u32]);
    fn write_values(&self, surface: &Surface<'_>, corner: Corner, values: &mut [u16]);
    fn space(&self) -> Option<&dyn Space>;
}

struct ClipSpace {
    volume: Volume,
    picture_axes: [[i32; 2]; 2],
}

impl ClipSpace {
    fn new(screen: &Screen) -> Self {
        let (size, one) = (screen.panel_size(), Scaled::int(1));
        let half = [size.width, size.height].map(|side| (side << (3 + screen.sampling)) as i32);
        let depth = [Scaled::new(FAR_DEPTH - NEAR_DEPTH, -1), Scaled::new(NEAR_DEPTH - FAR_DEPTH, -1)];
        let volume =
            Volume::new(half.map(Scaled::int), half.map(|half| half - 8), [[one, one], [Scaled::int(-1), one]], depth);
        Self { volume, picture_axes: screen.rotation.axes() }
    }
}

/// A shader, for one object.
struct Bound<'b, F, S, const N: usize> {
    shader: &'b S,
    grid: Grid,
    clip_space: ClipSpace,
    format: PhantomData<F>,
}

impl<F: PixelFormat, S: Shader<F::Color, N>, const N: usize> Recorded for Bound<'_, F, S, N> {
    fn write_uniforms(&self, words: &mut [u32]) {
        words.fill(0);
        bytemuck::cast_slice_mut(words)[..size_of::<S::Uniforms>()]
            .copy_from_slice(bytemuck::bytes_of(&self.shader.uniforms()));
    }

    fn write_values(&self, surface: &Surface<'_>, corner: Corner, values: &mut [u16]) {
        let ([x, y, z], sign) = (surface.stored_normal(corner), if surface.back { -1 } else { 1 });
        let vertex = Vertex {
            meshlet: surface.meshlet,
            grid: self.grid,
            index: corner.vertex.into(),
            normal: [x * sign, y * sign, z * sign],
        };
        for (half, value) in values.iter_mut().zip(self.shader.vertex(&vertex)) {
            *half = (value.to_bits() >> (S::RANGE_LOG2 + 1)).clamp(-32_512, 32_512) as u16 ^ 0x8000;
        }
    }

    fn space(&self) -> Option<&dyn Space> {
        if S::PLACES_VERTICES { Some(self) } else { None }
    }
}

impl<F: PixelFormat, S: Shader<F::Color, N>, const N: usize> Space for Bound<'_, F, S, N> {
    fn project(&self, meshlet: &Meshlet<'_>, vertices: &mut Vertices) -> Spread {
        let vertices = vertices.get_mut(..meshlet.data.positions.len()).unwrap_or_default();
        for (index, vertex) in (0..).zip(vertices.iter_mut()) {
            *vertex = self.volume().project_if_inside(&self.homogeneous(meshlet, index));
        }
        Spread::of(vertices)
    }

    fn homogeneous(&self, meshlet: &Meshlet<'_>, vertex: u8) -> Homogeneous {
        let normal = meshlet.data.normals.get(usize::from(vertex)).copied().map_or([0; 3], Normal::parts);
        let position = self.shader.position(&Vertex { meshlet, grid: self.grid, index: vertex.into(), normal });
        let [x, y, z, w] = position.map(|coordinate| coordinate.to_bits().clamp(-16_000 << 16, 16_000 << 16));
        let [right, down] = self.clip_space.picture_axes;
        [x * right[0] - y * down[0], x * right[1] - y * down[1], z, w]
    }

    fn volume(&self) -> &Volume {
        &self.clip_space.volume
    }
}

/// A shader as an [`Effect`].
struct Own<S, const BLENDED: bool>(PhantomData<S>);

struct Painting<'p, F: PixelFormat, S: Shader<F::Color, N>, const N: usize> {
    uniforms: &'p S::Uniforms,
    sampler: &'p Option<Sampler<'p>>,
}

impl<F: PixelFormat, S: Shader<F::Color, N>, const N: usize> Clone for Painting<'_, F, S, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: PixelFormat, S: Shader<F::Color, N>, const N: usize> Copy for Painting<'_, F, S, N> {}

impl<F: PixelFormat, S: Shader<F::Color, N>, const N: usize> Painter<F::Word, N> for Painting<'_, F, S, N> {
    const OPAQUE: bool = false;

    #[inline(always)]
    fn paint(&self, lanes: &[i32; N], pixel: &mut F::Word) -> bool {
        let values = core::array::from_fn(|lane| Fixed::from_bits((lanes[lane] ^ i32::MIN) >> (15 - S::RANGE_LOG2)));
        S::fragment(self.uniforms, &Fragment { values, sampler: self.sampler })
            .map(|color| *pixel = F::store(color))
            .is_some()
    }
}

impl<F: PixelFormat, S: Shader<F::Color, N>, const N: usize, const BLENDED: bool> Effect<F, N> for Own<S, BLENDED> {
    const STRAIGHTNESS: Straightness = TEXELS;
    const UNIFORM_WORDS: usize = size_of::<S::Uniforms>().div_ceil(4);

    fn uniforms(surface: &Surface<'_>, words: &mut [u32]) {
        surface.custom.iter().for_each(|custom| custom.write_uniforms(words));
    }

    #[inline(always)]
    fn corner(surface: &Surface<'_>, corner: Corner) -> [u16; N] {
        let mut values = [0; N];
        surface.custom.iter().for_each(|custom| custom.write_values(surface, corner, &mut values));
        values
    }

    #[inline(always)]
    fn draw(batch: &Batch<'_>, strip: &mut Strip<'_, F::Word>) {
        let Some(uniforms) = batch.uniforms() else { return };
        let painter = Painting::<F, S, N> { uniforms, sampler: &batch.texture.map(Sampler::new) };
        batch.each(strip, |strip, face| match BLENDED {
            false => face.fill(strip, painter),
            true => face.fill(strip, Blended::<F, _>::new(painter, batch.blend())),
        });
    }
}
