//! Where a frame differs from its background: a range of columns for each few rows.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::raster::{Bounds, Position};
use crate::screen::Screen;

pub const CELLS: usize = 64;

/// A cell is two to the power of this many rows.
pub const fn cell_log2(screen: &Screen) -> u32 {
    screen.panel_size().height.div_ceil(CELLS as u32).next_power_of_two().ilog2()
}

/// The cells that some rows of pixels touch.
#[inline(always)]
pub fn cells_of(rows: &Range<u32>, cell_log2: u32) -> Range<usize> {
    (rows.start >> cell_log2) as usize..(((rows.end + (1 << cell_log2) - 1) >> cell_log2) as usize).min(CELLS)
}

/// The columns `left..right`, in pixels.
#[derive(Clone, Copy, Debug, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Extent {
    pub left: u16,
    pub right: u16,
}

impl PartialEq for Extent {
    /// As one word.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        bytemuck::cast::<_, u32>(*self) == bytemuck::cast(*other)
    }
}

impl Extent {
    pub const NONE: Self = Self { left: u16::MAX, right: 0 };

    #[inline(always)]
    pub fn joined(self, other: Self) -> Self {
        Self { left: self.left.min(other.left), right: self.right.max(other.right) }
    }

    /// The part of it that `other` has too.
    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        let (left, right) = (self.left.max(other.left), self.right.min(other.right));
        if left < right { Self { left, right } } else { Self::NONE }
    }

    pub fn width(self) -> usize {
        self.right.saturating_sub(self.left).into()
    }
}

#[derive(Clone, Debug)]
pub struct Extents {
    pub cells: [Extent; CELLS],
    pub cell_log2: u32,
    sampling: u32,
    width: i32,
}

impl Extents {
    /// Extents that have yet to be [cleared](Self::clear) or [filled](Self::fill).
    pub const fn new(screen: &Screen) -> Self {
        let (cells, width) = ([Extent { left: 0, right: 0 }; CELLS], screen.panel_size().width as i32);
        Self { cells, cell_log2: cell_log2(screen), sampling: screen.sampling, width }
    }

    pub fn fill(&mut self) {
        self.set_all(Extent { left: 0, right: self.width as u16 });
    }

    pub fn clear(&mut self) {
        self.set_all(Extent::NONE);
    }

    #[inline(never)]
    fn set_all(&mut self, extent: Extent) {
        self.cells = [extent; CELLS];
    }

    #[inline(always)]
    fn extent(&self, left: i32, right: i32) -> Extent {
        let pixel = |sample: i32| (sample >> self.sampling).clamp(0, self.width) as u16;
        Extent { left: pixel(left), right: pixel(right + self.sampling as i32) }
    }

    /// Adds some samples, whose rows are on the screen.
    #[inline(never)]
    pub fn mark(&mut self, samples: &Bounds) {
        let (extent, down) = (self.extent(samples.left, samples.right), self.cell_log2 + self.sampling);
        for cell in self
            .cells
            .get_mut((samples.top >> down) as usize..=((samples.bottom - 1) >> down) as usize)
            .unwrap_or_default()
        {
            *cell = cell.joined(extent);
        }
    }

    /// Adds a large face edge by edge, since its box would be half empty. `rows` are on the screen.
    #[inline(never)]
    pub fn mark_outline(&mut self, corners: &[Position], [top, bottom]: [i32; 2]) {
        let (down, mut previous) = (self.cell_log2 + self.sampling + 4, corners.last().copied().unwrap_or_default());
        for &corner in corners {
            let ([x, y], [far_x, far_y]) =
                if previous[1] < corner[1] { (previous, corner) } else { (corner, previous) };
            previous = corner;
            // In 20.12, so that over 2^15 sixteenths it is off by half a sample at most.
            let slope = ((far_x - x) << 12) / (far_y - y).max(1);
            let (mut here, end) = (y.max(top * 16), far_y.min(bottom * 16 - 16));
            if here > end {
                continue;
            }
            let mut from = x + ((slope * (here - y)) >> 12);
            for cell in (here >> down)..=(end >> down) {
                here = ((cell + 1) << down).min(end);
                let to = if here == far_y { far_x } else { x + ((slope * (here - y)) >> 12) };
                let extent = self.extent((from.min(to) + 6) >> 4, (from.max(to) + 24) >> 4);
                self.cells[cell as usize % CELLS] = self.cells[cell as usize % CELLS].joined(extent);
                from = to;
            }
        }
    }
}
