//! Recording wireframes and points.

use super::{Piece, faces};
use crate::color::{Blend, PixelFormat, rgb};
use crate::frame::Scene;
use crate::frame::arena::{Binding, Draw, EVERY_ITEM, HEADER_WORDS, sorted_item};
use crate::frame::order::{ENTRY_WORDS, Key};
use crate::frame::strokes::{SETTINGS_WORDS, Settings, Stroke, draw_lines, draw_points};
use crate::geometry::clip::{Corner, Polygon};
use crate::geometry::{Projected, Space, Spread};
use crate::material::{Look, Material, Shading};
use crate::mesh::{Meshlet, Triangle};
use crate::raster::{Bounds, Place};

/// The most strokes in a command. With every vertex of a meshlet, they fit the least arena.
const MOST_STROKES: usize = 224;

/// A line strays up to half a pixel from its faces, so they are pushed back by a little more than that much slope.
const FILL_BIAS: i8 = -6;

pub fn record<F: PixelFormat, const SMOOTH: bool>(piece: &mut Piece<'_, '_, F>) {
    if piece.placed.may_show(piece.meshlet) {
        let spread = piece.space.project(piece.meshlet, &mut piece.scratch.vertices);
        record_edges(piece, draw_lines::<F, SMOOTH>, &spread);
    }
}

pub fn record_hidden<F: PixelFormat, const SMOOTH: bool>(piece: &mut Piece<'_, '_, F>) {
    let look = &piece.material.look;
    if let Some(color) = look.hiding_fill.filter(|_| piece.placed.may_show(piece.meshlet)) {
        let spread = piece.space.project(piece.meshlet, &mut piece.scratch.vertices);
        let mut fill = Material::unlit(color).depth_bias(look.depth_bias.saturating_add(FILL_BIAS));
        fill.look.two_sided = look.two_sided;
        piece.scene.order.next_meshlet();
        faces::record_projected(piece, &fill, &spread);
        record_edges(piece, draw_lines::<F, SMOOTH>, &spread);
    }
}

pub fn record_points<F: PixelFormat>(piece: &mut Piece<'_, '_, F>) {
    if piece.placed.may_show(piece.meshlet) {
        let spread = piece.space.project(piece.meshlet, &mut piece.scratch.vertices);
        let vertices = &piece.scratch.vertices[..piece.meshlet.data.positions.len()];
        let mut strokes = [Stroke::default(); Meshlet::MAX_VERTICES];
        let shown = (0..).zip(vertices).filter(|(_, vertex)| vertex.outside == 0);
        let count = strokes.iter_mut().zip(shown).map(|(stroke, (index, _))| *stroke = Stroke([index; 2])).count();
        let mut writer = Writer {
            scene: piece.scene,
            look: &piece.material.look,
            draw: draw_points::<F>,
            sorting: piece.sorting.is_some(),
        };
        writer.write(vertices, &spread, &mut strokes[..count]);
    }
}

#[inline(never)]
fn record_edges<F: PixelFormat>(piece: &mut Piece<'_, '_, F>, draw: Draw<F>, spread: &Spread) {
    let (look, data) = (&piece.material.look, &piece.meshlet.data);
    let Some(vertices) = piece.scratch.vertices.get(..data.positions.len()) else { return };
    let mut writer = Writer { scene: piece.scene, look, draw, sorting: piece.sorting.is_some() };
    let (mut strokes, mut triangles) = ([Stroke::default(); MOST_STROKES], data.triangles);
    while !triangles.is_empty() {
        let mut count =
            if look.shading == Shading::Creases { marked::<3> } else { marked::<0> }(&mut triangles, &mut strokes);
        if !spread.all_inside {
            count = writer.write_clipped(piece.space, piece.meshlet, vertices, &mut strokes[..count]);
        }
        writer.write(vertices, spread, &mut strokes[..count]);
    }
}

/// Takes triangles while `strokes` has room for their edges that are marked from bit `FIRST` on. Returns how many.
#[inline(never)]
fn marked<const FIRST: u32>(triangles: &mut &[Triangle], strokes: &mut [Stroke; MOST_STROKES]) -> usize {
    let (mut left, mut count) = (bytemuck::cast_slice::<_, u32>(triangles).iter(), 0);
    while count <= MOST_STROKES - 3
        && let Some(word) = left.next().map(|&word| u32::from_le(word))
    {
        let mut push = |edge: u32, ends: u32| {
            if word >> (24 + FIRST + edge) & 1 != 0 {
                (strokes[count], count) = (bytemuck::cast((ends as u16).to_le()), count + 1);
            }
        };
        push(0, word);
        push(1, word >> 8);
        push(2, word >> 16 & 0xff | word << 8);
    }
    *triangles = bytemuck::cast_slice(left.as_slice());
    count
}

struct Writer<'w, 'a, F: PixelFormat> {
    scene: &'w mut Scene<'a, F>,
    look: &'w Look<'a>,
    draw: Draw<F>,
    sorting: bool,
}

impl<F: PixelFormat> Writer<'_, '_, F> {
    /// Records the strokes that cross a clip plane, and returns how many others are left at the front.
    #[cold]
    fn write_clipped(
        &mut self,
        space: &dyn Space,
        meshlet: &Meshlet<'_>,
        vertices: &[Projected],
        strokes: &mut [Stroke],
    ) -> usize {
        let mut count = 0;
        for index in 0..strokes.len() {
            let stroke = strokes[index];
            if stroke.0.iter().all(|&end| vertices[usize::from(end)].outside == 0) {
                (strokes[count], count) = (stroke, count + 1);
                continue;
            }
            let mut line = Polygon::new();
            for end in stroke.0 {
                _ = line.push(Corner::new(0, space.homogeneous(meshlet, end), vertices[usize::from(end)]));
            }
            space.volume().clip(&mut line);
            let ends = if let [from, to] = &line[..] { &[from.projected, to.projected][..] } else { &[] };
            self.write(ends, &Spread::of(ends), &mut [Stroke([0, 1])][..ends.len() / 2]);
        }
        count
    }

    /// Records strokes between `vertices`, in as many commands as it takes.
    #[inline(never)]
    fn write(&mut self, vertices: &[Projected], spread: &Spread, mut strokes: &mut [Stroke]) {
        self.scene.order.next_meshlet();
        let Bounds { left, top, right, bottom } = spread.positions;
        let reach =
            Bounds { left: (left >> 4) - 1, top: (top >> 4) - 1, right: (right >> 4) + 3, bottom: (bottom >> 4) + 3 };
        let Some(seen) = reach.overlap(&self.scene.window).filter(|_| self.sorting || self.scene.order.first_run)
        else {
            return;
        };
        let bounds = Bounds { left: reach.left, right: reach.right, ..seen };
        let room = self.scene.arena.limit - 2 * HEADER_WORDS - SETTINGS_WORDS - vertices.len() * Place::words_with(0);
        // Blending one colour gives all but the same in any order, so with depths a meshlet's lines are sorted as one.
        if self.sorting && !self.scene.screen.has_depth() {
            let mut numbers = [0; MOST_STROKES];
            strokes = self.admitted(vertices, strokes, &mut numbers);
            let most = room / (1 + ENTRY_WORDS);
            for (strokes, numbers) in strokes.chunks(most).zip(numbers.chunks(most)) {
                if self.command(vertices, strokes, &bounds, strokes.len()).is_some() {
                    self.push_entries(vertices, strokes, numbers, &bounds);
                }
            }
        } else if !self.sorting {
            self.command(vertices, strokes, &bounds, 0);
        } else {
            let key = self.key(vertices.iter().filter(|vertex| vertex.outside == 0).map(|vertex| vertex.depth), 0);
            if !strokes.is_empty()
                && self.scene.order.admits(key)
                && self.command(vertices, strokes, &bounds, 1).is_some()
            {
                self.scene.arena.push_entry(key, sorted_item([bounds.top, bounds.bottom], EVERY_ITEM));
            }
        }
    }

    /// By the nearest vertex, so that an edge comes after the faces beside it.
    fn key(&self, depths: impl Iterator<Item = u16>, number: u8) -> Key {
        self.scene.order.key(
            i32::from(depths.max().unwrap_or(0)) * 3 / 2 + 1,
            usize::from(number / 8),
            usize::from(number % 8),
        )
    }

    fn stroke_key(&self, vertices: &[Projected], stroke: &Stroke, number: u8) -> Key {
        self.key(stroke.0.iter().map(|&end| vertices[usize::from(end)].depth), number)
    }

    /// The strokes that this run of a sorted view takes, and in `numbers` where each was.
    #[cold]
    fn admitted<'s>(
        &mut self,
        vertices: &[Projected],
        strokes: &'s mut [Stroke],
        numbers: &mut [u8],
    ) -> &'s mut [Stroke] {
        let mut count = 0;
        for index in 0..strokes.len() {
            if self.scene.order.admits(self.stroke_key(vertices, &strokes[index], index as u8)) {
                (strokes[count], numbers[count], count) = (strokes[index], index as u8, count + 1);
            }
        }
        &mut strokes[..count]
    }

    /// Writes one command, and leaves room for `entries`.
    #[inline(never)]
    fn command(&mut self, vertices: &[Projected], strokes: &[Stroke], bounds: &Bounds, entries: usize) -> Option<()> {
        let body_words = SETTINGS_WORDS + Stroke::words(strokes.len()) + vertices.len() * Place::words_with(0);
        strokes.first()?;
        let binding = self
            .scene
            .reserve(HEADER_WORDS + body_words + entries * ENTRY_WORDS, Binding { draw: self.draw, texture: None })?;
        if self.sorting && self.scene.order.has_failed() {
            return None;
        }
        let (color, rows) = (F::encode(rgb(self.look.color)).into(), [bounds.top, bounds.bottom]);
        let body = self.scene.arena.push(binding, false, if self.sorting { [0; 2] } else { rows }, body_words);
        let (head, rest) = body.split_first_chunk_mut::<SETTINGS_WORDS>()?;
        let (count, blend) = (strokes.len() as u16, self.look.blend.code() as u16);
        *head = bytemuck::cast(Settings { color, count, blend, left: bounds.left as i16, right: bounds.right as i16 });
        let (recorded, places) = rest.split_at_mut_checked(Stroke::words(strokes.len()))?;
        // An odd stroke leaves half a word, and stale bits there would look like a change.
        *recorded.last_mut()? = 0;
        bytemuck::cast_slice_mut(recorded).get_mut(..strokes.len())?.copy_from_slice(strokes);
        let places: &mut [Place] = bytemuck::cast_slice_mut(places.as_chunks_mut::<2>().0);
        places.copy_from_slice(bytemuck::cast_slice(vertices));
        if self.look.depth_bias != 0 {
            let bias = i16::from(self.look.depth_bias) * 8;
            places.iter_mut().for_each(|place| place.depth = place.depth.saturating_add_signed(bias).max(1));
        }
        self.scene.stats.triangles += strokes.len() as u32;
        // Among antialiased samples, smooth lines are drawn as plain ones.
        let is_blended = u32::from(blend) != Blend::OPAQUE || self.look.smooth_lines && self.scene.screen.sampling == 0;
        self.scene.overlap.add_lines((!is_blended).then_some((self.scene.objects, color)));
        self.scene.extents.mark(bounds);
        Some(())
    }

    #[cold]
    fn push_entries(&mut self, vertices: &[Projected], strokes: &[Stroke], numbers: &[u8], bounds: &Bounds) {
        for (index, (stroke, &number)) in strokes.iter().zip(numbers).enumerate() {
            let [a, b] = stroke.0.map(|end| vertices[usize::from(end)].position.position()[1] >> 4);
            let rows = [a.min(b) - 1, a.max(b) + 3].map(|row| row.clamp(bounds.top, bounds.bottom));
            self.scene.arena.push_entry(self.stroke_key(vertices, stroke, number), sorted_item(rows, index));
        }
    }
}
