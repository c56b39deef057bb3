//! The command that holds triangles, and how a band reads it.
//!
//! After its [`Settings`] come the faces, each with a word more if the effect wants one, and the vertices that the faces
//! share. A batch with perspective has one face, its vertices, and then its planes.

use bytemuck::{Pod, Zeroable};

use super::Job;
use crate::geometry::faces::Face;
use crate::raster::perspective::{Perspective, Varying};
use crate::raster::plane::{ExactPlanes, Plane};
use crate::raster::{Painter, Place, ShortPosition, Strip, keep_apart};
use crate::texture::Texture;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Settings {
    pub count: u8,
    pub has_perspective: u8,
    pub depth_bias: i8,
    pub uv_fraction_bits: u8,
    /// Where the effect's uniforms start among the commands.
    pub uniforms: u16,
    /// A [`Blend::code`](crate::Blend).
    pub blend: u16,
    /// The columns in which it has pixels.
    pub left: i16,
    pub right: i16,
}

pub const SETTINGS_WORDS: usize = size_of::<Settings>() / 4;
pub const FACE_WORDS: usize = size_of::<Face>() / 4;

pub struct Batch<'b> {
    settings: &'b Settings,
    faces: &'b [u32],
    face_words: usize,
    /// The vertices, and then any planes.
    rest: &'b [u32],
    /// The words of a vertex.
    stride: usize,
    commands: &'b [u32],
    pub texture: Option<&'b Texture<'b>>,
}

impl<'b> Batch<'b> {
    #[inline(always)]
    pub fn read(job: &Job<'b>, stride: usize, has_shades: bool) -> Option<Self> {
        let (settings, rest) = job.body.split_first_chunk::<SETTINGS_WORDS>()?;
        let settings: &Settings = bytemuck::cast_ref(settings);
        let face_words = FACE_WORDS + usize::from(has_shades);
        let (mut faces, rest) = rest.split_at_checked(usize::from(settings.count) * face_words)?;
        if let Some(only) = job.only {
            faces = faces.get(only * face_words..(only + 1) * face_words)?;
        }
        Some(Self { settings, faces, face_words, rest, stride, commands: job.commands, texture: job.texture })
    }

    #[inline(always)]
    pub fn blend(&self) -> u32 {
        self.settings.blend.into()
    }

    #[inline(always)]
    pub fn uv_fraction_bits(&self) -> u32 {
        u32::from(self.settings.uv_fraction_bits) & 15
    }

    /// The effect's uniforms, and whatever follows them.
    #[inline(always)]
    pub fn uniform_words(&self) -> &'b [u32] {
        self.commands.get(self.settings.uniforms.into()..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn uniforms<T: Pod>(&self) -> Option<&'b T> {
        bytemuck::try_from_bytes(bytemuck::cast_slice::<u32, u8>(self.uniform_words()).get(..size_of::<T>())?).ok()
    }

    /// Prepares each face that has rows in the strip, and calls `draw` to colour it.
    #[inline(always)]
    pub fn each<W>(&self, strip: &mut Strip<'_, W>, mut draw: impl FnMut(&mut Strip<'_, W>, &RecordedFace<'_>)) {
        let (top, height) = (strip.bounds().top + Face::RAISE, strip.bounds().height() as i32);
        strip.setup.coverage.expect(self.settings.left.into(), self.settings.right.into());
        strip.setup.depth_bias = self.settings.depth_bias.into();
        let perspective = (self.settings.has_perspective != 0).then_some(self.rest);
        let mut second_triangle;
        for words in self.faces.chunks_exact(self.face_words) {
            let mut face: &Face = bytemuck::cast_ref(words.first_chunk().unwrap_or(&[0; FACE_WORDS]));
            let from = i32::from(face.top) - top;
            if from >= height {
                continue;
            }
            keep_apart();
            let to = i32::from(face.bottom) - top;
            if to <= 0 {
                continue;
            }
            strip.setup.rows = strip.setup.coverage.rows_among(from, to);
            while let Some(vertices @ [a, b, c, d]) = self.vertices_of(face) {
                strip.setup.prepare([place(a), place(b), place(c), place(d)]);
                draw(strip, &RecordedFace { vertices, words, perspective });
                if !strip.setup.is_split {
                    break;
                }
                let [a, _, c, d] = face.corners;
                second_triangle = Face { corners: [a, c, d, a], ..*face };
                (face, strip.setup.is_split) = (&second_triangle, false);
                let Some(vertices) = self.vertices_of(face) else { break };
                strip.setup.rows = strip.setup.coverage.rows_of(vertices.map(|vertex| place(vertex).position));
            }
        }
    }

    #[inline(always)]
    fn vertices_of(&self, Face { corners, .. }: &Face) -> Option<[&'b [u32]; 4]> {
        Some([self.vertex(corners[0])?, self.vertex(corners[1])?, self.vertex(corners[2])?, self.vertex(corners[3])?])
    }

    #[inline(always)]
    fn vertex(&self, index: u8) -> Option<&'b [u32]> {
        #[inline(always)]
        fn chunk<const WORDS: usize>(words: &[u32], index: usize) -> Option<&[u32]> {
            Some(words.as_chunks::<WORDS>().0.get(index)?)
        }
        // The stride is a constant, and a chunk of a known size takes one compare to find.
        match (self.stride, usize::from(index)) {
            (2, index) => chunk::<2>(self.rest, index),
            (3, index) => chunk::<3>(self.rest, index),
            (4, index) => chunk::<4>(self.rest, index),
            (stride, index) => self.rest.get(index * stride..(index + 1) * stride),
        }
    }
}

#[inline(always)]
fn place(vertex: &[u32]) -> &Place {
    bytemuck::cast_ref(vertex.first_chunk().unwrap_or(&[0; 2]))
}

/// One of the values of a recorded vertex.
#[inline(always)]
pub fn value(vertex: &[u32], lane: usize) -> i32 {
    bytemuck::cast_slice::<u32, u16>(vertex)[3 + lane].into()
}

/// A face that is ready to be coloured.
#[derive(Clone, Copy)]
pub struct RecordedFace<'f> {
    vertices: [&'f [u32]; 4],
    words: &'f [u32],
    /// With perspective, its vertices and then its planes.
    perspective: Option<&'f [u32]>,
}

impl RecordedFace<'_> {
    /// The effect's word for this face.
    #[inline(always)]
    pub fn shade(&self) -> u32 {
        self.words.get(FACE_WORDS).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn has_perspective(&self) -> bool {
        self.perspective.is_some()
    }

    /// One value at each corner. A triangle's fourth is its first again.
    #[inline(always)]
    pub fn values(&self, lane: usize) -> [i32; 4] {
        let [a, b, c, d] = self.vertices;
        [value(a, lane), value(b, lane), value(c, lane), value(d, lane)]
    }

    /// Colours the face from its first `N` values.
    #[inline(always)]
    pub fn fill<W, P: Painter<W, N>, const N: usize>(&self, strip: &mut Strip<'_, W>, painter: P) {
        if N > 0 && self.has_perspective() {
            core::hint::cold_path();
            self.fill_perspective(strip, painter);
        } else {
            self.fill_affine(strip, painter);
        }
    }

    #[inline(always)]
    pub fn fill_affine<W, P: Painter<W, N>, const N: usize>(&self, strip: &mut Strip<'_, W>, painter: P) {
        strip.affine(
            painter,
            #[inline(always)]
            |lane| self.values(lane),
        );
    }

    #[inline(always)]
    pub fn fill_perspective<W, P: Painter<W, N>, const N: usize>(&self, strip: &mut Strip<'_, W>, painter: P) {
        if let Some(triangle) = self.perspective.and_then(|words| perspective(words, self.vertices[0].len())) {
            strip.perspective(painter, &triangle);
        }
    }
}

/// Reads the planes after four vertices of `stride` words.
#[inline(always)]
fn perspective<const N: usize>(words: &[u32], stride: usize) -> Option<Perspective<'_, N>> {
    let first = place(words).position.position();
    let (nearness, varyings) = words.get(4 * stride..)?.split_first_chunk::<3>()?;
    Some(Perspective {
        origin: ShortPosition::new(ExactPlanes::origin(first).map(|pixel| pixel * 16)),
        nearness: bytemuck::cast_ref::<_, Plane>(nearness),
        varyings: bytemuck::cast_slice::<_, Varying>(varyings.as_chunks::<4>().0).first_chunk()?,
    })
}
