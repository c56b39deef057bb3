//! The panel that a frame is for.

use embedded_graphics::geometry::{Point, Size};

use crate::Error;
use crate::color::PixelFormat;
use crate::frame::record::faces::{SORTING, Sorting};
use crate::raster::{Bounds, MAX_SIDE};

/// How far the picture is turned clockwise on the panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rotation {
    /// Upright.
    #[default]
    Deg0,
    /// The picture's top is at the panel's right.
    Deg90,
    /// Upside down.
    Deg180,
    /// The picture's top is at the panel's left.
    Deg270,
}

impl Rotation {
    /// Where the picture's right and down point on the panel.
    pub(crate) const fn axes(self) -> [[i32; 2]; 2] {
        match self {
            Self::Deg0 => [[1, 0], [0, 1]],
            Self::Deg90 => [[0, 1], [-1, 0]],
            Self::Deg180 => [[-1, 0], [0, -1]],
            Self::Deg270 => [[0, -1], [1, 0]],
        }
    }
}

/// A panel's size and shape, and how frames for it are drawn. A `Size` converts to a plain one.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    panel: Size,
    pub(crate) rotation: Rotation,
    /// The columns of a row that can be seen, if not all.
    pub(crate) visible: Option<fn(Size, i32) -> [i32; 2]>,
    /// 1 if a pixel is 2x2 samples, else 0.
    pub(crate) sampling: u32,
    /// Set in the painter's order.
    pub(crate) sorting: Option<&'static Sorting>,
}

impl From<Size> for Screen {
    fn from(panel: Size) -> Self {
        Self::new(panel)
    }
}

impl Screen {
    /// A panel of this size, as it is written to.
    pub const fn new(panel: Size) -> Self {
        Self { panel, rotation: Rotation::Deg0, visible: None, sampling: 0, sorting: None }
    }

    /// Turns the picture in the renderer, so that bands still follow the panel's scan.
    pub const fn rotated(self, rotation: Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// For a round panel: triangles are not drawn in its corners, and bands keep out of them.
    pub const fn round(self) -> Self {
        Self { visible: Some(inside_circle), ..self }
    }

    /// Draws four samples a pixel, which smooths every edge without seams. Bands take four times the memory and fill.
    pub const fn antialiased(self) -> Self {
        Self { sampling: 1, ..self }
    }

    /// Uses no depth buffer: each view's triangles are drawn from far to near, and equally far ones in call order.
    pub const fn painters_order(self) -> Self {
        Self { sorting: Some(&SORTING), ..self }
    }

    pub(crate) const fn has_depth(&self) -> bool {
        self.sorting.is_none()
    }

    /// The size of the panel, in which bands are given.
    pub const fn panel_size(&self) -> Size {
        self.panel
    }

    /// The size of the picture, in which scenes are described.
    pub const fn size(&self) -> Size {
        match self.rotation {
            Rotation::Deg0 | Rotation::Deg180 => self.panel,
            Rotation::Deg90 | Rotation::Deg270 => Size::new(self.panel.height, self.panel.width),
        }
    }

    /// Whether a pixel of the panel can be seen.
    pub fn shows(&self, Point { x, y }: Point) -> bool {
        let [left, right] = self.visible_columns(y);
        (0..self.panel.height as i32).contains(&y) && (left..right).contains(&x)
    }

    /// How many pixels a band can have, with buffers of these lengths.
    pub const fn band_pixels(&self, words: usize, depths: usize) -> usize {
        (if self.has_depth() && depths < words { depths } else { words }) >> (2 * self.sampling)
    }

    /// The 32-bit words that the colours and the depths of `rows` whole rows take.
    pub(crate) const fn words_for<F: PixelFormat>(&self, rows: usize) -> [usize; 2] {
        let samples = (self.panel.width as usize * rows) << (2 * self.sampling);
        [(samples * size_of::<F::Word>()).div_ceil(4), if self.has_depth() { samples.div_ceil(2) } else { 0 }]
    }

    /// The 32-bit words that one row takes, with its depths.
    pub(crate) const fn row_words<F: PixelFormat>(&self) -> usize {
        let [colors, depths] = self.words_for::<F>(1);
        colors + depths
    }

    pub(crate) const fn checked(self) -> Result<Self, Error> {
        let longest = MAX_SIDE >> self.sampling;
        if self.panel.width > longest || self.panel.height > longest { Err(Error::ScreenTooLarge) } else { Ok(self) }
    }

    pub(crate) fn visible_columns(&self, row: i32) -> [i32; 2] {
        self.visible.map_or([0, self.panel.width as i32], |visible| visible(self.panel, row))
    }

    /// Where a part of the picture is on the panel.
    pub(crate) const fn to_panel(self, area: &Bounds) -> Bounds {
        turned(area, self.rotation, self.size())
    }

    /// Where a part of the panel is in the picture.
    pub(crate) const fn to_picture(self, area: &Bounds) -> Bounds {
        let back = [Rotation::Deg0, Rotation::Deg270, Rotation::Deg180, Rotation::Deg90][self.rotation as usize];
        turned(area, back, self.panel)
    }
}

/// Where `area` goes when the rectangle of `size` that holds it is turned.
const fn turned(area: &Bounds, rotation: Rotation, size: Size) -> Bounds {
    let (Bounds { left, top, right, bottom }, width, height) = (*area, size.width as i32, size.height as i32);
    match rotation {
        Rotation::Deg0 => *area,
        Rotation::Deg90 => Bounds { left: height - bottom, top: left, right: height - top, bottom: right },
        Rotation::Deg180 => {
            Bounds { left: width - right, top: height - bottom, right: width - left, bottom: height - top }
        }
        Rotation::Deg270 => Bounds { left: top, top: width - right, right: bottom, bottom: width - left },
    }
}

/// The pixels of a row that the circle touches, which spans the panel's longer side.
fn inside_circle(panel: Size, row: i32) -> [i32; 2] {
    // In half pixels, to the nearer edge of the row.
    let (diameter, width) = (panel.width.max(panel.height).min(MAX_SIDE), panel.width.min(MAX_SIDE) as i32);
    let rise =
        (2 * i64::from(row) + 1 - i64::from(panel.height)).unsigned_abs().saturating_sub(1).min(diameter.into()) as u32;
    let half_chord = (diameter * diameter - rise * rise).isqrt() as i32 + 1;
    let left = ((width - half_chord) >> 1).max(0);
    [left, width - left]
}
