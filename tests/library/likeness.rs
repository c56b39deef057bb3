//! Judging a picture against the reference's.

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics_simulator::{OutputSettings, SimulatorDisplay};
use glam::DVec3;

use crate::reference::{self, rgb};
use crate::support::draw::Setup;
use crate::support::panel::Panel;
use crate::support::world::World;

pub const SETUP: Setup = Setup::new(128, 96);

/// Of 255: about a step and a half of a five-bit channel.
pub const TOLERANCE: f64 = 13.0;

pub fn colors<C: Copy + Into<Rgb888>>(panel: &Panel<C>) -> Vec<DVec3> {
    panel.pixels.iter().map(|pixel| rgb(pixel.unwrap().into())).collect()
}

/// Two pictures of one size.
pub struct Pair {
    pub size: Size,
    pub got: Vec<DVec3>,
    pub right: Vec<DVec3>,
}

impl Pair {
    pub fn of(world: &World, setup: &Setup) -> Self {
        let right = reference::picture(world, setup.size, if setup.antialiased { 6 } else { 1 });
        Self { size: setup.size, got: colors(&world.rendered::<Rgb565>(setup, 30_000)), right }
    }

    /// The pixels that are, in either picture, outside the range of the other's 3x3 pixels there.
    pub fn wrong(&self, tolerance: f64) -> usize {
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        let outside = |picture: &[DVec3], other: &[DVec3], index: usize| {
            let near = |middle: usize, count: usize| middle.saturating_sub(1)..count.min(middle + 2);
            let around =
                near(index / width, height).flat_map(|y| near(index % width, width).map(move |x| other[y * width + x]));
            let (low, high) =
                around.fold((DVec3::ONE, DVec3::ZERO), |(low, high), color| (low.min(color), high.max(color)));
            (low - picture[index]).max(picture[index] - high).max_element() * 255.0 > tolerance
        };
        (0..width * height)
            .filter(|&i| outside(&self.got, &self.right, i) || outside(&self.right, &self.got, i))
            .count()
    }

    /// The pixels that differ from the one in the same place.
    pub fn different(&self, tolerance: f64) -> usize {
        self.got.iter().zip(&self.right).filter(|&(&got, &right)| !got.abs_diff_eq(right, tolerance / 255.0)).count()
    }

    /// The reference's pixels that are not black.
    pub fn drawn(&self) -> usize {
        self.right.iter().filter(|&&color| color != DVec3::ZERO).count()
    }

    /// Writes both pictures side by side, and says where.
    pub fn save(&self, name: &str) -> String {
        let mut display = SimulatorDisplay::<Rgb888>::new(Size::new(2 * self.size.width, self.size.height));
        let width = self.size.width as usize;
        let rows = self.got.chunks(width).zip(self.right.chunks(width)).flat_map(|(got, right)| [got, right]);
        let colors = rows.flatten().map(|color| color.to_array().map(|channel| (channel * 255.0).round() as u8));
        let Ok(()) = display.fill_contiguous(&display.bounding_box(), colors.map(|[r, g, b]| Rgb888::new(r, g, b)));
        let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
        let path = format!("{}/{test:.40}-{name}.png", env!("CARGO_TARGET_TMPDIR"));
        display.to_rgb_output_image(&OutputSettings::default()).save_png(&path).unwrap();
        path
    }

    /// An edge may fall a pixel aside, but few may, and at most 0.3% of the pixels may be wrong.
    #[track_caller]
    pub fn assert_alike(&self, tolerance: f64, name: &str) {
        let (wrong, different, drawn) = (self.wrong(tolerance), self.different(tolerance), self.drawn());
        assert!(drawn > 300, "{name} shows too little to judge");
        let alike = wrong * 1000 <= drawn * 3 && different * 12 <= drawn;
        assert!(alike, "of {drawn} pixels {wrong} are wrong and {different} differ: see {}", self.save(name));
    }
}

#[track_caller]
pub fn assert_like_reference(world: &World, name: &str) {
    Pair::of(world, &SETUP).assert_alike(TOLERANCE, name);
}

/// Runs every case, so that one failure does not hide the others.
pub fn each<T: std::fmt::Debug>(cases: impl IntoIterator<Item = T>, check: impl Fn(&T, &str)) {
    let fails = |(index, case): &(usize, T)| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(case, &index.to_string()))).is_err()
    };
    let failed: Vec<_> = cases.into_iter().enumerate().filter(fails).collect();
    assert!(failed.is_empty(), "failed on {failed:?}");
}

/// Every pair of one from each.
pub fn pairs<A: Clone, B: Clone>(first: &[A], second: &[B]) -> Vec<(A, B)> {
    first.iter().flat_map(|a| second.iter().map(|b| (a.clone(), b.clone()))).collect()
}
