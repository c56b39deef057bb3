//! Recording filled triangles.

use bytemuck::Zeroable;

use super::values::Shaded;
use super::{Piece, Scratch, Uniforms};
use crate::color::PixelFormat;
use crate::frame::Scene;
use crate::frame::arena::{Binding, HEADER_WORDS, sorted_item};
use crate::frame::batch::{FACE_WORDS, SETTINGS_WORDS, Settings};
use crate::frame::order::{ENTRY_WORDS, Order};
use crate::geometry::corners::{Corner, MAX_CORNERS, share_corners};
use crate::geometry::faces::{Candidate, Face, facing, turn_over, vertex};
use crate::geometry::sieve::Straightness;
use crate::geometry::{Space, Spread, Vertices};
use crate::material::{Material, Shading};
use crate::mesh::Meshlet;
use crate::raster::{Bounds, Place, Position};
use crate::shade::{Program, Surface};

pub fn record<F: PixelFormat>(piece: &mut Piece<'_, '_, F>) {
    let hidden = !piece.material.look.two_sided && piece.placed.is_behind(piece.meshlet);
    if hidden || !piece.placed.may_show(piece.meshlet) {
        return;
    }
    // It is counted first, so that its keys are the same whichever others a run leaves out.
    piece.scene.order.next_meshlet();
    if piece.sorting.is_none_or(|sorting| (sorting.may_admit)(&mut piece.scene.order, piece.space, piece.meshlet)) {
        let spread = piece.space.project(piece.meshlet, &mut piece.scratch.vertices);
        record_projected(piece, piece.material, &spread);
    }
}

/// Records a meshlet whose vertices are in the scratch.
#[inline(never)]
pub fn record_projected<'a, F: PixelFormat>(piece: &mut Piece<'_, 'a, F>, material: &Material<'a, F>, spread: &Spread) {
    let (Some(select), look, data) = (material.select, &material.look, &piece.meshlet.data) else { return };
    let mut surface = Surface {
        look,
        meshlet: piece.meshlet,
        placed: piece.placed,
        lighting: piece.lighting,
        back: false,
        flat: look.shading == Shading::Flat || data.normals.is_empty(),
        haze: Zeroable::zeroed(),
        gloss: Zeroable::zeroed(),
        custom: piece.custom,
    };
    let program = select(&mut surface);
    if material.bias.is_some() {
        piece.scene.arena.bias = material.bias;
    }
    let own_space = piece.custom.is_some_and(|custom| custom.space().is_some());
    let Scratch { vertices, sieve, candidates, corners } = &mut *piece.scratch;
    let (window, samples) = (piece.scene.window, spread.samples());
    let seen = samples.overlap(&window);
    if seen.is_none() && spread.all_inside {
        return;
    }
    let bounds = Bounds { left: samples.left, right: samples.right, ..seen.unwrap_or_default() };
    (sieve.window, sieve.may_bend, sieve.depth_of_infinity) =
        (window, program.values > 0, piece.placed.lens.depth_of_infinity);
    let pairs = match piece.sorting.is_some() {
        true => 0,
        false => piece.meshlet.pairs[usize::from(surface.flat && look.uses_normals())].into(),
    };
    if sieve.may_bend {
        // Close to the camera, even a small face can lie steeply enough.
        let [nearest, farthest] = piece.placed.distances(piece.meshlet);
        sieve.small = if farthest / 2 < nearest && !own_space { 8 } else { 2 };
    }
    // A shader's own depths say nothing of its w.
    sieve.straightness = if own_space { Straightness::zeroed() } else { program.straightness };
    loop {
        piece.scene.order.is_back = surface.back;
        let clockwise = surface.back != (piece.placed.matrix.mirrors && !own_space);
        let mut faces = facing(candidates, data.triangles, pairs, vertices, clockwise);
        sieve.set_aside = [0; _];
        if !spread.all_inside {
            faces = sieve.inside(faces, data.triangles, vertices);
        }
        let contrast = &|corners, triangle| {
            let shaded: &mut Shaded = &mut [0; _];
            (program.corners)(&surface, vertices, &Corner::of_face(corners, triangle), shaded);
            program.interpolation.map_or(0, |interpolation| (interpolation.contrast)(shaded, program.values))
        };
        faces = match seen == Some(samples) {
            true => sieve.covering::<false>(faces, vertices, contrast),
            false => sieve.covering::<true>(faces, vertices, contrast),
        };
        if clockwise {
            turn_over(faces);
        }
        let (scene, uniforms, sorting) = (&mut *piece.scene, &mut *piece.uniforms, piece.sorting);
        let mut writer = Writer { scene, uniforms, sorting, material, program, surface: &surface, vertices };
        if !faces.is_empty() && (sorting.is_some() || writer.scene.order.first_run) {
            writer.batches(faces, corners, &bounds);
        }
        if sieve.set_aside.iter().any(|&bits| bits != 0) {
            writer.singles(piece.space, &sieve.set_aside, pairs, clockwise);
        }
        if surface.back || !look.two_sided {
            break;
        }
        surface.back = true;
    }
}

static EVERY_VERTEX: [Corner; Meshlet::MAX_VERTICES] = {
    let mut corners = [Corner { vertex: 0, triangle: 0 }; _];
    let mut index = 0;
    while index < corners.len() {
        corners[index].vertex = index as u8;
        index += 1;
    }
    corners
};

pub(super) fn far_to_near([a, b, c]: [u16; 3]) -> i32 {
    (i32::from(a) + i32::from(b) + i32::from(c)) >> 1
}

/// Picks what a run of a sorted view takes. As pointers, these are linked only where something is sorted.
#[derive(Debug)]
pub struct Sorting {
    may_admit: fn(&mut Order, &dyn Space, &Meshlet<'_>) -> bool,
    admit: for<'f> fn(&mut Order, &Vertices, &'f mut [Candidate]) -> &'f mut [Candidate],
}

pub static SORTING: Sorting = Sorting { may_admit, admit };

fn may_admit(order: &mut Order, space: &dyn Space, meshlet: &Meshlet<'_>) -> bool {
    order.may_admit(|| space.depths(meshlet).map(|depth| far_to_near([depth; 3])))
}

fn admit<'f>(order: &mut Order, vertices: &Vertices, faces: &'f mut [Candidate]) -> &'f mut [Candidate] {
    let mut count = 0;
    for index in 0..faces.len() {
        let Candidate { face: Face { corners: [a, b, c, _], .. }, triangle } = faces[index];
        let depth = |index: u8| vertex(vertices, index).depth;
        if order.admits(order.key(far_to_near([depth(a), depth(b), depth(c)]), triangle.into(), 0)) {
            (faces[count], count) = (faces[index], count + 1);
        }
    }
    &mut faces[..count]
}

/// Writes the batches of one side of a meshlet.
pub(super) struct Writer<'w, 'a, F: PixelFormat> {
    pub scene: &'w mut Scene<'a, F>,
    uniforms: &'w mut Option<Uniforms>,
    pub sorting: Option<&'static Sorting>,
    material: &'w Material<'a, F>,
    pub program: &'w Program<F>,
    pub surface: &'w Surface<'w>,
    pub vertices: &'w Vertices,
}

impl<F: PixelFormat> Writer<'_, '_, F> {
    pub fn vertex_words(&self, count: usize) -> usize {
        count * Place::words_with(self.program.values)
    }

    /// How many faces a batch may have, for it to fit an empty arena.
    fn most_faces(&self, faceted: bool) -> usize {
        let room = self.scene.arena.limit - 3 * HEADER_WORDS - SETTINGS_WORDS - self.program.uniform_words;
        let per_face = self.program.face_words + ENTRY_WORDS;
        match faceted {
            false if room >= Meshlet::MAX_TRIANGLES * per_face + self.vertex_words(Meshlet::MAX_VERTICES) => {
                Meshlet::MAX_TRIANGLES
            }
            _ => (room / (per_face + self.vertex_words(4))).min(MAX_CORNERS / 4),
        }
    }

    /// Starts a batch, and returns the words for its vertices; `None` if nothing more is recorded in this run.
    #[inline(never)]
    pub fn start(
        &mut self,
        faces: &[Candidate],
        bounds: &Bounds,
        has_perspective: bool,
        words: usize,
    ) -> Option<&mut [u32]> {
        let rows = (self.sorting.is_none() && !has_perspective).then_some([bounds.top, bounds.bottom]);
        let (look, program) = (&self.material.look, self.program);
        let body_words = SETTINGS_WORDS + faces.len() * self.program.face_words + words;
        let entry_words = if rows.is_none() { faces.len() * ENTRY_WORDS } else { 0 };
        let needed = 2 * HEADER_WORDS + program.uniform_words + body_words + entry_words;
        let binding = self.scene.reserve(needed, Binding { draw: program.draw, texture: look.texture })?;
        if rows.is_none() && self.scene.order.has_failed() {
            return None;
        }
        let owner = [
            core::ptr::from_ref(self.material).addr(),
            core::ptr::from_ref(program).addr(),
            self.scene.generation as usize,
        ];
        if program.uniform_words > 0 && !self.uniforms.is_some_and(|uniforms| uniforms.owner.iter().eq(&owner)) {
            (program.uniforms)(self.surface, self.scene.arena.push(binding, false, [0; 2], program.uniform_words));
            *self.uniforms = Some(Uniforms { owner, offset: (self.scene.arena.newest + HEADER_WORDS) as u16 });
        }
        self.scene.stats.triangles +=
            (faces.len() + faces.iter().filter(|candidate| candidate.face.is_quad()).count()) as u32;
        let settings = Settings {
            count: faces.len() as u8,
            has_perspective: has_perspective.into(),
            depth_bias: look.depth_bias,
            uv_fraction_bits: self.surface.uv_fraction_bits(),
            uniforms: self.uniforms.filter(|_| program.uniform_words > 0).map_or(0, |uniforms| uniforms.offset),
            blend: look.blend.code() as u16,
            left: bounds.left as i16,
            right: bounds.right as i16,
        };
        let body = self.scene.arena.push(binding, program.uniform_words > 0, rows.unwrap_or_default(), body_words);
        let (head, rest) = body.split_first_chunk_mut::<SETTINGS_WORDS>()?;
        let (recorded, rest) = rest.split_at_mut_checked(faces.len() * program.face_words)?;
        *head = bytemuck::cast(settings);
        (program.faces)(self.surface, faces, recorded);
        Some(rest)
    }

    /// Records faces that share vertices, and whose values are interpolated straight.
    #[inline(never)]
    fn batches(&mut self, mut faces: &mut [Candidate], corners: &mut [Corner; MAX_CORNERS], bounds: &Bounds) {
        let (program, surface, vertices) = (self.program, self.surface, self.vertices);
        if let Some(sorting) = self.sorting {
            faces = (sorting.admit)(&mut self.scene.order, vertices, faces);
        }
        // A face with a shade of its own has nothing else at its corners that depends on it, but for a sphere map.
        let has_own_shade = program.face_words > FACE_WORDS && !surface.look.sphere_map;
        let faceted = program.interpolation.filter(|_| surface.is_faceted() && !has_own_shade);
        for faces in faces.chunks_mut(self.most_faces(faceted.is_some()).max(1)) {
            let vertex_count = surface.meshlet.data.positions.len();
            let listed = if let Some(interpolation) = faceted {
                let count = (interpolation.share_alike)(faces, corners, surface.meshlet);
                corners.get(..count)
            } else if program.values <= 1 && 2 * faces.len() > vertex_count {
                // Most are used, and they are small: it is quicker to keep them all than to renumber them.
                EVERY_VERTEX.get(..vertex_count)
            } else {
                let count = share_all(faces, corners);
                corners.get(..count)
            };
            let Some((corners, count)) = listed.map(|corners| (corners, corners.len())) else { return };
            let Some(words) = self.start(faces, bounds, false, self.vertex_words(count)) else { return };
            (program.corners)(surface, vertices, corners, words);
            let few = self.scene.overlap.expects(faces.len());
            if few || self.sorting.is_some() {
                self.note_each(faces, corners, few);
            }
        }
        if self.scene.overlap.is_crowded() {
            self.scene.extents.mark(bounds);
        }
    }

    /// Gives the newest batch's faces their entries, and in a frame of `few` triangles notes their outlines.
    #[cold]
    #[inline(never)]
    fn note_each(&mut self, faces: &[Candidate], corners: &[Corner], few: bool) {
        for (index, Candidate { face, triangle }) in faces.iter().enumerate() {
            let corner = |corner: usize| vertex(self.vertices, corners[usize::from(face.corners[corner])].vertex);
            let (a, b, c, rows) = (corner(0), corner(1), corner(2), self.rows_of(face));
            if self.sorting.is_some() {
                let key = self.scene.order.key(far_to_near([a.depth, b.depth, c.depth]), usize::from(*triangle), 0);
                self.scene.arena.push_entry(key, sorted_item(rows, index));
            }
            if few {
                let outline = [a, b, c, corner(3)].map(|corner| corner.position.position());
                self.note_overlap(&outline);
                self.scene.extents.mark_outline(&outline[..3 + usize::from(face.is_quad())], rows);
            }
        }
    }

    #[inline(never)]
    pub fn note_overlap(&mut self, &[a, b, c, d]: &[Position; 4]) {
        self.scene.overlap.add_triangle(&[a, b, c]);
        if d != a {
            self.scene.overlap.add_triangle(&[a, c, d]);
        }
    }

    fn rows_of(&self, face: &Face) -> [i32; 2] {
        let [top, bottom] = face.rows();
        [self.scene.window.top.max(top), self.scene.window.bottom.min(bottom)]
    }
}

#[inline(never)]
fn share_all(faces: &mut [Candidate], corners: &mut [Corner; MAX_CORNERS]) -> usize {
    share_corners(faces, corners, |_, _| false)
}
