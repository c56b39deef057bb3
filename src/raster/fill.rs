//! Filling a run with one value, a word at a time.

use bytemuck::Pod;

use super::Coverage;
use super::unroll::count_down;

/// How many stores are unrolled.
const ROUNDS: usize = 16;

/// [`fill`] for a loop over spans, which are often short.
#[inline(always)]
pub fn fill_span<W: Pod + Into<u32>>(run: &mut [W], value: W) {
    match run.len().wrapping_sub(1) {
        last @ ..ROUNDS => count_down!(index from last, of ROUNDS => { run[index] = value }),
        _ => fill(run, value),
    }
}

/// `run.fill(value)`, at about 1 cycle a 16-bit pixel on a Cortex-M0+ where the standard one takes 3.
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
    let (blocks, rest) = bytemuck::pod_align_to_mut::<W, u32>(run).1.as_chunks_mut::<{ 2 * ROUNDS }>();
    if let Some(last) = rest.last_mut() {
        *last = word;
    }
    let pairs = rest.as_chunks_mut::<2>().0;
    if let Some(last) = pairs.len().checked_sub(1) {
        count_down!(index from last, of ROUNDS => { pairs[index] = [word; 2] });
    }
    blocks.iter_mut().for_each(|block| *block = [word; _]);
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
