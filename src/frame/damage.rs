//! Which parts of the panel to send.

use super::extents::{CELLS, Extent, Extents, cells_of};
use super::{Bands, Frame};
use crate::color::PixelFormat;
use crate::raster::keep_apart;
use crate::screen::Screen;

/// Cells are compared with the last frame's in groups of this many.
const GROUP: usize = 4;
/// Rows whose commands say nothing sure of their pixels.
const UNKNOWN: u64 = 0;

/// Remembers what the panel shows, so that only what changed is drawn and sent.
///
/// That is whatever this frame or the last drew on the background, less the rows whose commands are the same as
/// before. Rows with a texture always count as changed, since it may be in RAM.
#[derive(Clone, Debug)]
pub struct Damage {
    /// Where the last whole frame drew, and where this one has so far.
    shown: Extents,
    drawn: Extents,
    /// The rows of this frame so far.
    rows_done: u32,
    background: u32,
    /// A 64-bit hash of the commands in each group of cells.
    signatures: [u64; CELLS / GROUP],
}

impl Damage {
    /// For a panel whose contents are unknown.
    pub fn new(screen: impl Into<Screen>) -> Self {
        let screen = screen.into();
        let (shown, drawn) = (Extents::new(&screen), Extents::new(&screen));
        let mut damage = Self { shown, drawn, rows_done: 0, background: 0, signatures: [UNKNOWN; _] };
        damage.refresh_all();
        damage
    }

    /// Forgets what the panel shows. Call it between frames, after a send failed or something else drew.
    pub fn refresh_all(&mut self) {
        self.shown.fill();
        self.drawn.clear();
        self.rows_done = 0;
        self.signatures.fill(UNKNOWN);
    }

    /// The bands that bring the frame's rows up to date. Call it once after each `record`, and send them all.
    ///
    /// The passes of a picture may come in any order, and must hold each row once.
    #[inline(never)]
    pub fn update<F: PixelFormat>(&mut self, frame: &Frame<'_, F>) -> Bands {
        let (scene, rows) = (&frame.scene, frame.rows());
        if core::mem::replace(&mut self.background, scene.background.into()) != scene.background.into() {
            self.shown.fill();
            self.signatures.fill(UNKNOWN);
        }
        let (mut extents, signatures) = (scene.extents.clone(), signatures(frame));
        for cell in cells_of(&rows, extents.cell_log2) {
            let unchanged =
                signatures[cell / GROUP] != UNKNOWN && signatures[cell / GROUP] == self.signatures[cell / GROUP];
            self.drawn.cells[cell] = self.drawn.cells[cell].joined(extents.cells[cell]);
            extents.cells[cell] =
                if unchanged { Extent::NONE } else { extents.cells[cell].joined(self.shown.cells[cell]) };
        }
        for cell in cells_of(&rows, extents.cell_log2) {
            self.signatures[cell / GROUP] = signatures[cell / GROUP];
        }
        self.rows_done += rows.len() as u32;
        if self.rows_done >= scene.screen.panel_size().height {
            self.rows_done = 0;
            self.shown.cells = self.drawn.cells;
            self.drawn.clear();
        }
        Bands::new(extents, frame)
    }
}

#[inline(never)]
fn signatures<F: PixelFormat>(frame: &Frame<'_, F>) -> [u64; CELLS / GROUP] {
    #[inline(never)]
    fn mix([mut low, mut high]: [u32; 2], words: &[u32]) -> [u32; 2] {
        let mut take = |word: &u32| {
            // Loaded ahead, the words would not fit the registers.
            keep_apart();
            low = (low ^ word).wrapping_mul(0x9e37_79b1).rotate_right(15);
            high = high.wrapping_add(low);
        };
        let (blocks, rest) = words.as_chunks::<8>();
        blocks.iter().for_each(|block| block.iter().for_each(&mut take));
        rest.iter().for_each(take);
        [low, high]
    }
    let (scene, rows) = (&frame.scene, frame.rows());
    if frame.is_pixels() {
        return [UNKNOWN; _];
    }
    let group_log2 = scene.extents.cell_log2 + GROUP.ilog2();
    let (mut hashes, mut unknown) = ([[1, 1]; CELLS / GROUP], 0u32);
    // The commands that draw nothing themselves, but that later ones may read.
    let (mut context, mut textured_context) = ([1, 1], false);
    for (header, body) in scene.arena.commands() {
        let binding = scene.arena.bindings.get(usize::from(header.binding));
        let textured = binding.is_some_and(|binding| binding.texture.is_some());
        let hash =
            if textured { [0; 2] } else { mix([binding.map_or(0, |binding| binding.draw as usize as u32), 1], body) };
        if header.top == header.bottom {
            (context, textured_context) = (mix(context, &hash), textured_context | textured);
            continue;
        }
        let hash = if header.refers != 0 { mix(hash, &context) } else { hash };
        let group = |row: u16| usize::from(row) >> (group_log2 + scene.screen.sampling);
        for group in group(header.top)..=group(header.bottom - 1).min(hashes.len() - 1) {
            hashes[group] = mix(hashes[group], &hash);
            unknown |= u32::from(textured || header.refers != 0 && textured_context) << group;
        }
    }
    let mut signatures = [UNKNOWN; _];
    for group in rows.start.div_ceil(1 << group_log2)..rows.end.div_ceil(1 << group_log2) {
        let is_whole = ((group + 1) << group_log2).min(scene.screen.panel_size().height) <= rows.end;
        if is_whole && unknown >> group & 1 == 0 {
            signatures[group as usize % hashes.len()] = bytemuck::cast(hashes[group as usize % hashes.len()]);
        }
    }
    signatures
}
