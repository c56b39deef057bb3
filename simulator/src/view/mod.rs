//! The window on the demos or on a file.

mod demos;
mod file;
mod status;

use std::path::Path;
use std::time::{Duration, Instant};

use image::RgbImage;
use microraster::Stats;

pub use self::demos::show_demos;
pub use self::file::View;
use self::status::with_status;
use crate::orbit::Orbit;
use crate::output::save_png;
use crate::window::{Key, Window};

/// What the window shows.
trait Show {
    /// The keys that it takes, as a line of help.
    const KEYS: &str;

    /// Takes the keys that were pressed, if any, once for each picture. Returns whether to start afresh.
    fn update(&mut self, keys: &[Key]) -> bool;

    fn draw(&self, time: Duration, orbit: Orbit) -> anyhow::Result<(RgbImage, Stats)>;

    /// What is on show.
    fn caption(&self) -> String;

    /// What has gone wrong since it was opened, in place of the help.
    fn trouble(&self) -> Option<&str> {
        None
    }
}

fn run<S: Show>(mut show: S) -> anyhow::Result<()> {
    let (mut time, mut orbit, mut paused) = (Duration::ZERO, Orbit::default(), false);
    let (picture, stats) = show.draw(time, orbit)?;
    let first = with_status(&picture, &show, &stats);
    let Ok(mut window) = Window::open("microraster", first.width(), first.height()) else {
        return save_instead(&picture);
    };
    let mut last = Instant::now();
    while window.is_open() {
        let keys = window.pressed_keys();
        paused ^= keys.contains(&Key::Space);
        if show.update(&keys) || keys.contains(&Key::R) {
            (time, orbit) = (Duration::ZERO, Orbit::default());
        }
        orbit.follow_mouse(&mut window);
        let passed = std::mem::replace(&mut last, Instant::now()).elapsed();
        time += if paused { Duration::ZERO } else { passed };
        let (picture, stats) = show.draw(time, orbit)?;
        window.show(&with_status(&picture, &show, &stats))?;
    }
    Ok(())
}

/// Steps through `count` shadings with Up and Down. `None`, the subject's own, is before the first and after the last.
fn next_shading(now: Option<usize>, count: usize, key: Key) -> Option<usize> {
    match key {
        Key::Down => Some(now.map_or(0, |index| index + 1)).filter(|index| *index < count),
        Key::Up => now.unwrap_or(count).checked_sub(1),
        _ => now,
    }
}

/// Writes to the first free name, so that no file is lost.
fn save_instead(picture: &RgbImage) -> anyhow::Result<()> {
    let numbered = (2..).map(|number| format!("microraster-{number}.png"));
    let mut names = std::iter::once("microraster.png".to_owned()).chain(numbered);
    let path = std::path::absolute(names.find(|name| !Path::new(name).exists()).unwrap_or_default())?;
    save_png(&path, picture)?;
    println!("There is no display to open a window on, so the picture is in {}", path.display());
    Ok(())
}
