//! A display that checks what it is sent.

use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use microraster::{Canvas, PixelFormat, Rotation, Screen};

/// A display that takes only pixels that are on it, and can fail.
#[derive(Clone, Debug)]
pub struct Panel<C> {
    pub size: Size,
    /// `None` until it is written.
    pub pixels: Vec<Option<C>>,
    /// How many more pixels it takes before it fails.
    pub good_for: usize,
}

#[derive(Debug, PartialEq)]
pub struct BusFault;

impl<C: PixelColor + std::fmt::Debug> Panel<C> {
    pub fn new(size: Size) -> Self {
        Self { size, pixels: vec![None; (size.width * size.height) as usize], good_for: usize::MAX }
    }

    pub fn at(&self, point: Point) -> Option<C> {
        self.pixels[(point.y * self.size.width as i32 + point.x) as usize]
    }

    /// The picture that it shows turned by `rotation`.
    pub fn upright(&self, rotation: Rotation) -> Self {
        let mut panel = self.clone();
        for _ in 0..rotation as usize {
            let size = Size::new(panel.size.height, panel.size.width);
            let points = Rectangle::new(Point::zero(), size).points();
            let pixels = points.map(|Point { x, y }| panel.at(Point::new(size.height as i32 - 1 - y, x))).collect();
            panel = Self { size, pixels, ..panel };
        }
        panel
    }

    #[track_caller]
    pub fn assert_same(&self, right: &Self, screen: &Screen, way: impl std::fmt::Display) {
        let visible = self.bounding_box().points().filter(|&point| screen.shows(point));
        let mut wrong = visible.filter(|&point| self.at(point).is_none() || self.at(point) != right.at(point));
        if let Some(first) = wrong.next() {
            let (got, right, more) = (self.at(first), right.at(first), wrong.count());
            panic!("{way}: pixel {first} is {got:?}, not {right:?}, and {more} more differ, on {screen:?}");
        }
    }

    pub fn show<F: PixelFormat<Color = C>>(&mut self, band: &Canvas<'_, F>) {
        self.fill_contiguous(&band.bounding_box(), band.colors()).unwrap();
    }
}

impl<C> OriginDimensions for Panel<C> {
    fn size(&self) -> Size {
        self.size
    }
}

impl<C: PixelColor> DrawTarget for Panel<C> {
    type Color = C;
    type Error = BusFault;

    fn draw_iter<I: IntoIterator<Item = Pixel<C>>>(&mut self, pixels: I) -> Result<(), BusFault> {
        for Pixel(point, color) in pixels {
            assert!(self.bounding_box().contains(point), "{point} is off the panel");
            self.good_for = self.good_for.checked_sub(1).ok_or(BusFault)?;
            self.pixels[(point.y * self.size.width as i32 + point.x) as usize] = Some(color);
        }
        Ok(())
    }
}
