//! Filling a run with one value, a word at a time.

use core::hint::black_box;

use bytemuck::Pod;

use super::unroll::count_down;
use super::{Coverage, keep_apart};

/// How many stores are unrolled, and how many blocks of them.
const ROUNDS: usize = 16;
const BLOCKS: usize = 96;

/// [`fill`] for a loop over spans, which are often short.
#[inline(always)]
pub fn fill_span<W: Pod + Into<u32>>(run: &mut [W], value: W) {
    match run.len().wrapping_sub(1) {
        last @ ..ROUNDS => count_down!(index from last, of ROUNDS => { run[index] = value }),
        _ => fill(run, value),
    }
}

/// `run.fill(value)`, at 0.75 cycles a 16-bit pixel on a Cortex-M0+ where the standard one takes 3.
#[inline(never)]
pub fn fill<W: Pod + Into<u32>>(run: &mut [W], value: W) {
    // Writing the ends twice is quicker than finding out whether they are whole words.
    let (length, part_word) = (run.len(), 4 / size_of::<W>() - 1);
    if length < 8 {
        return run.fill(value);
    }
    run[..part_word].fill(value);
    run[length - part_word..].fill(value);
    let word = value.into() * (u32::MAX / (u32::MAX >> (32 - 8 * size_of::<W>())));
    let words = bytemuck::pod_align_to_mut::<W, u32>(run).1;
    if words.len() >= 10 * ROUNDS {
        return fill_long(words, word);
    }
    let (blocks, rest) = words.as_chunks_mut::<{ 2 * ROUNDS }>();
    blocks.iter_mut().for_each(|block| *block = [word; _]);
    let Some(end) = rest.last_mut() else { return };
    *end = word;
    let pairs = rest.as_chunks_mut::<2>().0;
    if let last @ ..ROUNDS = pairs.len().wrapping_sub(1) {
        count_down!(index from last, of ROUNDS => { pairs[index] = [word; 2] });
    }
}

#[inline(never)]
fn fill_long(words: &mut [u32], word: u32) {
    let (blocks, rest) = words.as_chunks_mut();
    rest.fill(word);
    let (whole, last) = blocks.as_chunks_mut::<BLOCKS>();
    whole.iter_mut().for_each(|blocks| fill_blocks(blocks, word));
    fill_blocks(last, word);
}

/// Fills up to [`BLOCKS`] blocks. Each is one instruction, since each word has a register and each round a pointer.
#[inline(never)]
fn fill_blocks(mut blocks: &mut [[u32; 5]], word: u32) {
    let block = [word, black_box(word), black_box(word), black_box(word), black_box(word)];
    keep_apart();
    if let last @ ..BLOCKS = blocks.len().wrapping_sub(1) {
        count_down!(_round from last, of BLOCKS => {
            if let [next, rest @ ..] = blocks {
                (*next, blocks) = (block, rest);
            }
        });
    }
}

impl Coverage<'_> {
    /// Fills the span of every row.
    #[inline(never)]
    pub fn fill<W: Pod + Into<u32>>(&self, pixels: &mut [W], value: W) {
        for &[start, end] in &*self.spans {
            if start < end && usize::from(end) <= pixels.len() {
                fill_span(&mut pixels[start.into()..end.into()], value);
            }
        }
    }
}
