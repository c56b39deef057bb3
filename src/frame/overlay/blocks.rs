//! Images, in blocks of a few rows or a part of one.

use bytemuck::{Pod, Zeroable};
use embedded_graphics::geometry::Point;
use embedded_graphics::primitives::Rectangle;

use super::plotter::Plotter;
use crate::canvas::visible_colors;
use crate::color::PixelFormat;
use crate::frame::{Job, Scene};
use crate::raster::{Bounds, Strip};

/// The first `count` pixels of an area of the picture. Its words follow, or two words and a bit for each pixel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
struct Block {
    left: u16,
    top: u16,
    width: u16,
    count: u8,
    two_colors: u8,
}

const BLOCK_WORDS: usize = size_of::<Block>() / 4;
const BLOCK_PIXELS: usize = 224;

impl<F: PixelFormat> Scene<'_, F> {
    /// Records a `part` of the `area` that `colors` fill.
    #[inline(always)]
    pub(super) fn push_image(&mut self, area: &Rectangle, part: &Bounds, colors: impl Iterator<Item = F::Color>) {
        let (mut pixels, width) = (heapless::Vec::<F::Word, BLOCK_PIXELS>::new(), part.width());
        let mut first = Point::new(part.left, part.top);
        visible_colors(area, part, colors, |y, colors| {
            let mut count = 0;
            for color in colors {
                if pixels.is_full() {
                    self.push_block(first, width, &pixels);
                    pixels.clear();
                    first = Point::new(part.left + count as i32, y);
                }
                (_, count) = (pixels.push(F::store(color)), count + 1);
            }
            // A block is whole rows, or a part of one.
            if first.x != part.left || pixels.len() + width > BLOCK_PIXELS {
                self.push_block(first, width, &pixels);
                pixels.clear();
                first = Point::new(part.left, y + 1);
            }
            count == width && !self.overflowed
        });
        self.push_block(first, width, &pixels);
    }

    /// Records and forgets `pixels`, which start at `first` and run in rows of `width`.
    #[inline(never)]
    fn push_block(&mut self, first: Point, width: usize, pixels: &[F::Word]) -> Option<()> {
        let (&main, count) = (pixels.first()?, pixels.len());
        let other = pixels.iter().copied().find(|&word| word != main).unwrap_or(main);
        let two_colors = pixels.iter().all(|&word| word == main || word == other);
        let (right, bottom) = (first.x + width.min(count) as i32, first.y + count.div_ceil(width.max(1)) as i32);
        let samples = self.mark(&Bounds { left: first.x, top: first.y, right, bottom });
        let words = if two_colors { 2 + count.div_ceil(32) } else { size_of_val(pixels).div_ceil(4) };
        let (head, body) =
            self.push(draw_block::<F>, &samples, BLOCK_WORDS + words)?.split_first_chunk_mut::<BLOCK_WORDS>()?;
        *head = bytemuck::cast(Block {
            left: first.x as u16,
            top: first.y as u16,
            width: width as u16,
            count: count as u8,
            two_colors: two_colors.into(),
        });
        if two_colors {
            (body[0], body[1]) = (main.into(), other.into());
            for (bits, pixels) in body[2..].iter_mut().zip(pixels.chunks(32)) {
                *bits = pixels.iter().rfold(0, |bits, &word| bits << 1 | u32::from(word != main));
            }
        } else {
            *body.last_mut()? = 0;
            bytemuck::cast_slice_mut(body)[..count].copy_from_slice(pixels);
        }
        Some(())
    }
}

fn draw_block<F: PixelFormat>(job: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    let (Some((head, body)), mut plotter) = (job.body.split_first_chunk::<BLOCK_WORDS>(), Plotter::new(job, strip))
    else {
        return;
    };
    let block: &Block = bytemuck::cast_ref(head);
    let (left, width, count) = (i32::from(block.left), usize::from(block.width).max(1), usize::from(block.count));
    for (y, first) in (i32::from(block.top)..).zip((0..count).step_by(width)) {
        let right = left + width.min(count - first) as i32;
        if block.two_colors != 0 {
            let bit = |index: usize| (body[2 + index / 32] >> (index % 32)) as usize & 1;
            plotter.row(y, left, right, |column| Some(F::word(body[bit(first + column)])));
        } else {
            let words: &[F::Word] = &bytemuck::cast_slice(body)[first..];
            plotter.row(y, left, right, |column| words.get(column).copied());
        }
    }
}
