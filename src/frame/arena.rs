//! A recorded frame's commands, in one slice of words.
//!
//! Commands grow from the start, in call order. Entries that wait to be sorted grow from the end.

use bytemuck::{Pod, Zeroable};

use crate::canvas::Canvas;
use crate::color::PixelFormat;
use crate::hardware::Loan;
use crate::raster::deferred::{Deferred, Settle};
use crate::raster::{Bias, Bounds, STRIP_ROWS, Strip};
use crate::screen::Screen;
use crate::texture::Texture;

pub const HEADER_WORDS: usize = 2;
/// The least room for commands: it holds the largest uniforms and one triangle with perspective.
pub const LEAST_WORDS: usize = 256;
/// Offsets are 16 bits.
const MOST_WORDS: usize = u16::MAX as usize;
/// The binding of a command that lists items of other commands, in the order in which they are drawn.
pub const SORTED: u8 = u8::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Header {
    /// In words, with the header.
    pub length: u16,
    pub binding: u8,
    /// Whether it reads commands before it.
    pub refers: u8,
    /// The rows of samples that it draws in; none for one that is only read by others.
    pub top: u16,
    pub bottom: u16,
}

impl Header {
    #[inline(always)]
    fn rows(&self) -> [i32; 2] {
        [self.top.into(), self.bottom.into()]
    }
}

/// What a command is given to draw itself.
pub struct Job<'j> {
    pub body: &'j [u32],
    pub commands: &'j [u32],
    pub texture: Option<&'j Texture<'j>>,
    /// The one item to draw, if not all.
    pub only: Option<usize>,
    pub screen: &'j Screen,
}

pub type Draw<F> = fn(&Job<'_>, &mut Strip<'_, <F as PixelFormat>::Word>);

/// The references that a command needs, which words cannot hold.
#[derive(Clone, Copy)]
pub struct Binding<'a, F: PixelFormat> {
    pub draw: Draw<F>,
    pub texture: Option<&'a Texture<'a>>,
}

#[repr(C)] // the long field last
pub struct Arena<'a, F: PixelFormat> {
    pub words: &'a mut [u32],
    /// The words before this are for commands and entries; those after it may hold pixels.
    pub limit: usize,
    pub used: usize,
    /// Where the entries start.
    pub entries: usize,
    /// Where the newest command starts.
    pub newest: usize,
    /// Set once a batch has had a depth bias.
    pub bias: Option<Bias>,
    /// Set while there is an item that [`DEFERS`].
    pub settle: Option<Settle>,
    pub bindings: heapless::Vec<Binding<'a, F>, 24>,
}

impl<'a, F: PixelFormat> Arena<'a, F> {
    pub fn new(words: &'a mut [u32]) -> Self {
        let limit = words.len().min(MOST_WORDS);
        Self {
            words,
            limit,
            used: 0,
            entries: limit,
            newest: 0,
            bindings: heapless::Vec::new(),
            bias: None,
            settle: None,
        }
    }

    /// The words for commands, if none are kept for pixels.
    pub fn capacity(&self) -> usize {
        self.words.len().min(MOST_WORDS)
    }

    /// Empties it, and keeps the last `reserved` words for pixels.
    pub fn reset(&mut self, reserved: usize) {
        self.limit = (self.words.len() - reserved).min(MOST_WORDS);
        self.clear();
    }

    pub fn clear(&mut self) {
        (self.used, self.entries, self.newest, self.settle) = (0, self.limit, 0, None);
        self.bindings.clear();
    }

    /// The words that are free. A header's worth is kept back, for the command that the entries become.
    pub fn room(&self) -> usize {
        (self.entries - self.used).saturating_sub(HEADER_WORDS)
    }

    /// The index of a binding, unless it is new and there is no room for it.
    pub fn bind(&mut self, binding: Binding<'a, F>) -> Option<u8> {
        let address = |texture: Option<&Texture<'_>>| texture.map(|texture| core::ptr::from_ref(texture).addr());
        let same = |other: &Binding<'a, F>| {
            core::ptr::fn_addr_eq(other.draw, binding.draw) && address(other.texture) == address(binding.texture)
        };
        let index = self
            .bindings
            .iter()
            .rposition(same)
            .or_else(|| self.bindings.push(binding).ok().map(|()| self.bindings.len() - 1));
        index.map(|index| index as u8)
    }

    /// Adds a command for which there is room, and returns its body.
    pub fn push(&mut self, binding: u8, refers: bool, [top, bottom]: [i32; 2], body_words: usize) -> &mut [u32] {
        let length = HEADER_WORDS + body_words;
        let header =
            Header { length: length as u16, binding, refers: refers.into(), top: top as u16, bottom: bottom as u16 };
        (self.newest, self.used) = (self.used, self.used + length);
        let (head, body) = self.words[self.newest..self.used].split_at_mut(HEADER_WORDS);
        [head[0], head[1]] = bytemuck::cast(header);
        body
    }

    /// Sets the rows of the newest command, and takes the words that were added since into it.
    pub fn end_newest(&mut self, [top, bottom]: [i32; 2]) {
        if let Some(head) = self.words[self.newest..].first_chunk_mut::<HEADER_WORDS>() {
            let header: &mut Header = bytemuck::cast_mut(head);
            (header.length, header.top, header.bottom) = ((self.used - self.newest) as u16, top as u16, bottom as u16);
        }
    }

    /// Each command's header and body.
    pub fn commands(&self) -> impl Iterator<Item = (Header, &[u32])> {
        commands(&self.words[..self.used])
    }
}

#[inline(always)]
fn commands(mut rest: &[u32]) -> impl Iterator<Item = (Header, &[u32])> {
    core::iter::from_fn(move || {
        let header: Header = bytemuck::cast(*rest.first_chunk::<HEADER_WORDS>()?);
        let (command, after) = rest.split_at_checked(header.length.into())?;
        rest = after;
        Some((header, command.get(HEADER_WORDS..)?))
    })
}

/// The index that stands for all of a command's items.
pub const EVERY_ITEM: usize = 0xff;

/// Added to the index of an item that is drawn with perspective, so that its depths can be [`Deferred`].
pub const DEFERS: usize = 0x100;

/// The rows and index of one item of a command, as a [`SORTED`] command lists it.
pub const fn sorted_item([top, bottom]: [i32; 2], index: usize) -> u32 {
    (top as u32) << 21 | (bottom as u32) << 10 | index as u32
}

/// Draws commands into a canvas. With `deferred`, its depths count as empty, and are left unusable.
#[inline(never)]
pub fn execute<F: PixelFormat>(
    words: &[u32],
    bindings: &[Binding<'_, F>],
    bias: Option<Bias>,
    mut deferred: Option<&mut Deferred>,
    screen: &Screen,
    canvas: &mut Canvas<'_, F>,
) {
    let _hardware = Loan::take();
    canvas.strips(0, i32::MAX, |strip| {
        let visible = screen.visible.map(|_| visible_spans(screen, &strip.bounds()));
        let mut palette = None;
        let strip = &mut strip.within(visible.as_ref().map_or(&[], |visible| &visible[..]));
        (strip.setup.bias, strip.palette) = (bias, Some(&mut palette));
        if let Some(deferred) = &mut deferred {
            deferred.start(strip.depths, strip.bounds().width());
            strip.deferred = Some(deferred);
        }
        let Bounds { top, bottom, .. } = strip.bounds();
        let mut run = |header: Header, body: &[u32], rows: [i32; 2], index: usize| {
            if index & DEFERS == 0 {
                strip.settle(rows);
            }
            if let Some(binding) = bindings.get(usize::from(header.binding)) {
                let only = Some(index & EVERY_ITEM).filter(|&index| index != EVERY_ITEM);
                (binding.draw)(&Job { body, commands: words, texture: binding.texture, only, screen }, strip);
            }
        };
        let is_here = |rows: [i32; 2]| rows[0] < bottom && rows[1] > top;
        for (header, body) in commands(words).filter(|(header, _)| is_here(header.rows())) {
            if header.binding != SORTED {
                run(header, body, header.rows(), EVERY_ITEM);
                continue;
            }
            let rows_of = |item: u32| [item >> 21, (item << 11) >> 21].map(|row| row as i32);
            for &[item, offset] in body.as_chunks().0.iter().filter(|[item, _]| is_here(rows_of(*item))) {
                if let Some((header, body)) = words.get(offset as usize..).and_then(|rest| commands(rest).next()) {
                    run(header, body, rows_of(item), item as usize);
                }
            }
        }
    });
}

#[cold]
#[inline(never)]
fn visible_spans(screen: &Screen, bounds: &Bounds) -> [[u16; 2]; STRIP_ROWS] {
    let mut spans = [[0; 2]; STRIP_ROWS];
    for (row, span) in (bounds.top..bounds.bottom).zip(&mut spans) {
        *span = screen
            .visible_columns(row >> screen.sampling)
            .map(|x| ((x << screen.sampling) - bounds.left).max(0) as u16);
    }
    spans
}
