//! Running the workloads of one firmware.

use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use image::{RgbImage, imageops};
use microraster::embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use microraster_emulator::{Board, Build, Chip, Emulator, Firmware, Profile};

use crate::protocol::{FRAMES, MARK, Way};
use crate::{Settings, repository};

/// A built firmware.
pub struct Suite<'s> {
    name: &'static str,
    elf: Vec<u8>,
    /// Where the choice of workload goes in the ELF.
    choice: usize,
    size: (u32, u32),
    settings: &'s Settings,
}

/// One workload, drawn one way.
pub struct Run {
    pub name: String,
    pub way: Way,
    pub profile: Profile,
    pub picture: RgbImage,
}

/// The build of one of our own suites.
pub fn ours(name: &str) -> Build {
    Build::new(&repository().join("boards"), "bench-firmware", Chip::Rp2040).env("MICRORASTER_SUITE", name)
}

/// Off the board, every format reaches the panel as RGB565.
fn colors(picture: &RgbImage) -> impl Iterator<Item = Rgb565> {
    picture.pixels().map(|pixel| Rgb888::new(pixel[0], pixel[1], pixel[2]).into())
}

impl<'s> Suite<'s> {
    pub fn build(name: &'static str, build: &Build, size: (u32, u32), settings: &'s Settings) -> Result<Self> {
        eprintln!("building the firmware for {name}");
        let elf = build.run()?;
        let mark = elf.windows(MARK.len()).position(|bytes| bytes == MARK).context("the firmware has no mark")?;
        Ok(Self { name, elf, choice: mark + MARK.len(), size, settings })
    }

    /// For each workload, its runs in those of `ways` that it can take.
    pub fn run_all(&self, ways: &[Way]) -> Result<Vec<Vec<Run>>> {
        let mut workloads = Vec::new();
        for index in 0..=u8::MAX {
            let runs = thread::scope(|scope| {
                let threads: Vec<_> = ways.iter().map(|&way| scope.spawn(move || self.run(index, way))).collect();
                let results = threads.into_iter().map(|thread| thread.join().expect("the emulator does not panic"));
                results.filter_map(Result::transpose).collect::<Result<Vec<_>>>()
            });
            let runs = runs.with_context(|| format!("workload {index} of {}", self.name))?;
            let Some(first) = runs.first() else { break };
            for run in runs.iter().filter(|run| run.way != Way::Peer) {
                ensure!(
                    colors(&run.picture).eq(colors(&first.picture)),
                    "{}: {:?} and {:?} draw different pixels",
                    run.name,
                    first.way,
                    run.way
                );
            }
            workloads.push(runs);
        }
        ensure!(!workloads.is_empty(), "{} has no workloads", self.name);
        Ok(workloads)
    }

    fn run(&self, index: u8, way: Way) -> Result<Option<Run>> {
        let mut elf = self.elf.clone();
        elf[self.choice..][..2].copy_from_slice(&[index, way as u8]);
        let mut emulator = Emulator::new(Firmware::parse(&elf)?, &Board::PICO_DISPLAY_2)?;
        let mut frame = emulator.next_frame()?;
        let log = emulator.take_log();
        if log.iter().any(|line| line.ends_with("nothing to run")) {
            return Ok(None);
        }
        let name = log.iter().find_map(|line| Some(line.split_once("workload ")?.1)).context("no name was logged")?;
        for _ in 1..FRAMES.len() {
            frame = emulator.next_frame()?;
        }
        let picture = imageops::crop_imm(&frame.picture, 0, 0, self.size.0, self.size.1).to_image();
        let profile = emulator.profile(FRAMES.len() as u32)?;
        if let Some(folder) = &self.settings.details {
            let stem = format!("{} {name} {way:?}", self.name).replace(|letter: char| !letter.is_alphanumeric(), "-");
            fs::create_dir_all(folder)?;
            picture.save(folder.join(&stem).with_extension("png"))?;
            fs::write(folder.join(&stem).with_extension("txt"), profile.to_string())?;
            fs::write(folder.join(&stem).with_extension("listing"), profile.listing(emulator.firmware()))?;
            fs::write(folder.join(&stem).with_extension("elf"), &elf)?;
        }
        Ok(Some(Run { name: name.into(), way, profile, picture }))
    }
}
