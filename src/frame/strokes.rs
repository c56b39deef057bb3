//! The command that holds lines or points, and how a band draws it.
//!
//! After its [`Settings`] come the strokes, and then the meshlet's vertices.

use bytemuck::{Pod, Zeroable};
use embedded_graphics::geometry::Point;

use super::Job;
use crate::color::{Blend, PixelFormat};
use crate::raster::line::{Line, Pen};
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

/// Up to three lines round a triangle of vertices, or a point at the first.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Stroke {
    pub corners: [u8; 3],
    /// A bit for each line that is drawn, from each corner to the next.
    pub edges: u8,
}

impl Stroke {
    /// Calls `line` with the ends of each line.
    #[inline(always)]
    pub fn each_line(&self, mut line: impl FnMut(u8, u8)) {
        let ([mut from, mut to, mut third], mut edges) = (self.corners, self.edges);
        while edges != 0 {
            if edges & 1 != 0 {
                line(from, to);
            }
            (from, to, third, edges) = (to, third, from, edges >> 1);
        }
    }
}

/// A command's settings, strokes and vertices.
#[inline(always)]
fn read<'j>(job: &Job<'j>) -> Option<(&'j Settings, &'j [Stroke], &'j [Place])> {
    let (settings, rest) = job.body.split_first_chunk::<SETTINGS_WORDS>()?;
    let settings: &Settings = bytemuck::cast_ref(settings);
    let (strokes, places) = rest.split_at_checked(settings.count.into())?;
    let strokes = bytemuck::cast_slice(job.only.map_or(Some(strokes), |only| strokes.get(only..=only))?);
    Some((settings, strokes, bytemuck::cast_slice(places.as_chunks::<2>().0)))
}

/// A bit for a position that is clear above some rows, and another for one that is clear below, however it is nudged.
#[inline(always)]
fn side_of(y: i32, top: i32, bottom: i32) -> u8 {
    ((y - top * 16 + 17) as u32 >> 31 | ((bottom * 16 - y) as u32 >> 31) << 1) as u8
}

pub fn draw_lines<F: PixelFormat, const SMOOTH: bool>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    let (Some((settings, strokes, places)), bounds, sampling) = (read(job), strip.bounds(), job.screen.sampling) else {
        return;
    };
    let mut pen = Pen::new(strip.pixels, &bounds, F::word(settings.color));
    if !SMOOTH
        && strip.depths.is_empty()
        && sampling == 0
        && u32::from(settings.blend) == Blend::OPAQUE
        && job.only.is_none()
    {
        if pen.takes_short_lines() && strip.setup.coverage.holds(settings.left.into(), settings.right.into()) {
            return draw_plain(&mut pen, strokes, places, &bounds);
        }
        return draw_cut(&mut pen, strokes, places, &bounds);
    }
    each_line(strokes, places, &bounds, |line| draw_any::<F, SMOOTH>(strip, settings, sampling, line));
}

/// Opaque lines that are one sample wide and not tested.
#[inline(never)]
fn draw_plain<W: Copy>(pen: &mut Pen<'_, W>, strokes: &[Stroke], places: &[Place], bounds: &Bounds) {
    let row = |row: i32| ShortPosition::new([-ShortPosition::RAISE, row * 16]);
    let (above, below) = (row(bounds.top - 1), row(bounds.bottom));
    let mut strokes = strokes.iter();
    while let Some(stroke) = next_between(&mut strokes, places, &[above, below]) {
        let end = |corner: usize| places.get(usize::from(stroke.corners[corner])).map(|place| place.position);
        for (edge, (from, to)) in [(0, 1), (1, 2), (2, 0)].into_iter().enumerate() {
            keep_apart();
            if stroke.edges >> edge & 1 != 0 {
                let Some(from) = end(from) else { return };
                keep_apart();
                let Some(to) = end(to) else { return };
                let [upper, lower] = ordered(from, to);
                if lower >= above {
                    keep_apart();
                    if upper < below {
                        pen.line_between_sides(upper, lower);
                    }
                }
            }
        }
    }
}

/// The next stroke that is not all above one position, nor all below the other.
#[inline(always)]
fn next_between<'s>(
    strokes: &mut core::slice::Iter<'s, Stroke>,
    places: &[Place],
    &[above, below]: &[ShortPosition; 2],
) -> Option<&'s Stroke> {
    loop {
        let stroke = strokes.next()?;
        let end = |corner: usize| {
            keep_apart();
            places.get(usize::from(stroke.corners[corner])).map(|place| place.position)
        };
        let first = end(0)?;
        let is_clear = match first < above {
            true => end(1)? < above && end(2)? < above,
            false => first >= below && end(1)? >= below && end(2)? >= below,
        };
        if !is_clear {
            return Some(stroke);
        }
    }
}

#[inline(never)]
fn draw_cut<W: Copy>(pen: &mut Pen<'_, W>, strokes: &[Stroke], places: &[Place], bounds: &Bounds) {
    each_line(strokes, places, bounds, |Line { ends: [from, to], .. }| {
        pen.line(ShortPosition::new(from), ShortPosition::new(to));
    });
}

/// Calls `draw` with each line that can touch the rows of `bounds`.
#[inline(always)]
fn each_line(strokes: &[Stroke], places: &[Place], bounds: &Bounds, mut draw: impl FnMut(Line)) {
    for stroke in strokes {
        stroke.each_line(|from, to| {
            let (Some(from), Some(to)) = (places.get(usize::from(from)), places.get(usize::from(to))) else { return };
            let ends = [from.position.position(), to.position.position()];
            if side_of(ends[0][1], bounds.top, bounds.bottom) & side_of(ends[1][1], bounds.top, bounds.bottom) == 0 {
                draw(Line { ends, depths: [from.depth.into(), to.depth.into()], nudge: 0 });
            }
        });
    }
}

/// Any line that is not simply opaque, one sample wide and untested.
#[inline(never)]
fn draw_any<F: PixelFormat, const SMOOTH: bool>(
    strip: &mut Strip<'_, F::Word>,
    settings: &Settings,
    sampling: u32,
    mut line: Line,
) {
    let (color, blend, bounds) = (F::word(settings.color), u32::from(settings.blend), &strip.bounds());
    for &nudge in Line::nudges(sampling) {
        line.nudge = nudge;
        if SMOOTH && sampling == 0 && blend != Blend::ADD {
            line.draw_smooth::<F>(strip.pixels, strip.depths, bounds, color, blend.min(256));
        } else {
            line.draw(strip.pixels, strip.depths, bounds, |pixel| paint::<F>(pixel, color, blend));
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
    for place in strokes.iter().filter_map(|stroke| places.get(usize::from(stroke.corners[0]))) {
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
