//! The commands, run as a user runs them.

mod boards;
mod firmware;
mod manual;
mod models;
mod project;
mod scenes;

use std::process::{Command, Output};

use image::RgbImage;

/// A square of side 2 about the origin, facing +z, with the whole image on it.
const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

/// Where every test's firmware is built, so that later runs are quick.
const FIRMWARE_TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/firmware");

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("square.obj", SQUARE);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.read(name)).unwrap();
        assert!(text.contains(old), "{name} lacks `{old}`");
        self.write(name, &text.replace(old, new));
    }

    fn picture(&self, name: &str) -> RgbImage {
        image::load_from_memory(&self.read(name)).unwrap().into_rgb8()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_microraster"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_remove("DISPLAY");
        command.env("CARGO_TARGET_DIR", FIRMWARE_TARGET);
        command
    }

    fn output(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// What a command that must succeed prints.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let output = self.output(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn fails(&self, arguments: &str, expected: &str) {
        let output = self.output(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(message.contains(expected), "`{expected}` is not in `{message}`");
    }

    #[track_caller]
    fn render(&self, arguments: &str) -> RgbImage {
        self.run(&format!("render {arguments} --out out.png"));
        self.picture("out.png")
    }
}

/// The left, top, right and bottom of the pixels that differ from the corner's, the last two exclusive.
fn extent(picture: &RgbImage) -> [u32; 4] {
    let drawn = picture.enumerate_pixels().filter(|(.., pixel)| *pixel != picture.get_pixel(0, 0));
    drawn.fold([u32::MAX, u32::MAX, 0, 0], |[l, t, r, b], (x, y, _)| [l.min(x), t.min(y), r.max(x + 1), b.max(y + 1)])
}
