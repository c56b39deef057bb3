//! The command that holds lines or points, and how a band draws it.
//!
//! After its [`Settings`] come the strokes, and then the meshlet's vertices.

use bytemuck::{Pod, Zeroable};
use embedded_graphics::geometry::Point;

use super::Job;
use crate::color::{Blend, PixelFormat};
use crate::raster::line::{Brush, Pen};
use crate::raster::{Bounds, Place, ShortPosition, Strip, keep_apart, ordered};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Settings {
    pub color: u32,
    pub count: u16,
    /// A [`Blend::code`].
    pub blend: u16,
    /// The columns in which it has pixels.
    pub left: i16,
    pub right: i16,
}

pub const SETTINGS_WORDS: usize = size_of::<Settings>() / 4;

/// The vertices at the ends of a line, or twice that of a point.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(2))]
pub struct Stroke(pub [u8; 2]);

impl Stroke {
    /// The words that some take.
    pub const fn words(count: usize) -> usize {
        count.div_ceil(2)
    }

    #[inline(always)]
    pub fn ends<T>(self, vertices: &[T]) -> Option<[&T; 2]> {
        let from = vertices.get(usize::from(self.0[0]))?;
        keep_apart();
        Some([from, vertices.get(usize::from(self.0[1]))?])
    }
}

/// A command's settings, strokes and vertices.
#[inline(always)]
fn read<'j>(job: &Job<'j>) -> Option<(&'j Settings, &'j [Stroke], &'j [Place])> {
    let (settings, rest) = job.body.split_first_chunk::<SETTINGS_WORDS>()?;
    let settings: &Settings = bytemuck::cast_ref(settings);
    let count = usize::from(settings.count);
    let (strokes, places) = rest.split_at_checked(Stroke::words(count))?;
    let strokes = bytemuck::cast_slice(strokes).get(job.only.map_or(0..count, |only| only..only + 1))?;
    Some((settings, strokes, bytemuck::cast_slice(places.as_chunks::<2>().0)))
}

pub fn draw_lines<F: PixelFormat, const SMOOTH: bool>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    let (Some((settings, strokes, places)), bounds, sampling) = (read(job), strip.bounds(), job.screen.sampling) else {
        return;
    };
    let (color, blend) = (F::word(settings.color), u32::from(settings.blend));
    let is_between_sides = strip.setup.coverage.holds(settings.left.into(), settings.right.into());
    let is_plain = !SMOOTH && sampling == 0 && blend == Blend::OPAQUE;
    if is_plain && strip.depths.is_empty() {
        let mut pen = Pen::new(strip.pixels, &bounds, color);
        return match is_between_sides && pen.takes_short_lines() {
            true => each_line(strokes, places, &bounds, |[upper, lower], _| pen.line_between_sides(upper, lower)),
            false => each_line(strokes, places, &bounds, |[upper, lower], _| pen.line(upper, lower)),
        };
    }
    let mut brush = Brush::new(strip.pixels, strip.depths, &bounds);
    brush.is_between_sides = is_between_sides;
    if is_plain {
        return each_line(strokes, places, &bounds, |_, ends| brush.opaque(ends, color));
    }
    if SMOOTH && sampling == 0 && blend != Blend::ADD {
        return each_line(strokes, places, &bounds, |_, ends| brush.smooth::<F>(ends, color, blend.min(256)));
    }
    each_line(strokes, places, &bounds, |_, ends| {
        brush.widened(sampling, |brush| match blend {
            Blend::OPAQUE => brush.opaque(ends, color),
            _ => brush.translucent(ends, move |pixel| *pixel = Blend::apply::<F>(blend, *pixel, color)),
        });
    });
}

/// Calls `draw` with the ends of each line that can touch the rows of `bounds`, however it is nudged: from the top
/// down, and as recorded.
#[inline(never)]
fn each_line(
    strokes: &[Stroke],
    places: &[Place],
    bounds: &Bounds,
    mut draw: impl FnMut([ShortPosition; 2], [&Place; 2]),
) {
    let row = |row: i32| ShortPosition::new([-ShortPosition::RAISE, row * 16]);
    let (above, below) = (row(bounds.top - 1), row(bounds.bottom + 1));
    for stroke in strokes {
        let Some(ends @ [from, to]) = stroke.ends(places) else { return };
        let [upper, lower] = ordered(from.position, to.position);
        if lower >= above {
            keep_apart();
            if upper < below {
                draw([upper, lower], ends);
            }
        }
    }
}

/// Colours a pixel, and says whether that hides what is behind.
#[inline(always)]
fn paint<F: PixelFormat>(pixel: &mut F::Word, color: F::Word, blend: u32) -> bool {
    *pixel = if blend == Blend::OPAQUE { color } else { Blend::apply::<F>(blend, *pixel, color) };
    blend == Blend::OPAQUE
}

pub fn draw_points<F: PixelFormat>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    let (Some((settings, strokes, places)), bounds, sampling) = (read(job), strip.bounds(), job.screen.sampling) else {
        return;
    };
    for place in strokes.iter().filter_map(|stroke| places.get(usize::from(stroke.0[0]))) {
        // The samples of one pixel's size that are nearest.
        let [x, y] = place.position.position().map(|position| (position + 8 - 8 * sampling as i32) >> 4);
        for sample in 0..1 << (2 * sampling) {
            let Some(index) = bounds.index_of(Point::new(x + sample % 2, y + sample / 2)) else { continue };
            let stored = strip.depths.get_mut(index);
            let shows = stored.as_ref().is_none_or(|stored| place.depth > **stored);
            if shows && paint::<F>(&mut strip.pixels[index], F::word(settings.color), settings.blend.into()) {
                stored.into_iter().for_each(|stored| *stored = place.depth);
            }
        }
    }
}
