//! `profile`.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use microraster_emulator::{Board, Chip, Emulator};
use microraster_import::write_whole;
use serde_json::json;

use super::logged;
use super::program::{Playback, ProgramOptions};
use crate::output::{check_not_an_input, save_png};
use crate::progress::Progress;

/// The fewest frames to run before measuring, and to measure. By then the cache and the queue of frames are full, and
/// the renderer has shared out its memory, which holds up a frame.
const SETTLING_FRAMES: usize = 6;
const MEASURED_FRAMES: usize = 6;

#[derive(Args)]
pub struct Profile {
    /// The frames to show, in turn, over and over [default: the animation's first 16]
    #[arg(long, value_name = "K,K,..", value_delimiter = ',')]
    frames: Vec<u32>,
    /// Write what the panel showed as DIR/K.png
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// How many of the costliest functions to list
    #[arg(long, value_name = "N", default_value_t = 15)]
    functions: u16,
    /// Write each instruction's runs, cycles and flash misses to this file, by address
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
    /// Keep the firmware as this file
    #[arg(long, value_name = "FILE")]
    elf: Option<PathBuf>,
    #[command(flatten)]
    program: ProgramOptions,
}

impl Profile {
    pub fn run(self) -> anyhow::Result<()> {
        let mut program = self.program.load(Playback::Looped(&self.frames))?;
        self.elf.iter().chain(&self.listing).try_for_each(|out| check_not_an_input(out, &program.inputs))?;
        if let Some(path) = &self.elf {
            write_whole(path, &program.file)?;
        }
        if let Some(folder) = &self.out {
            fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        }
        let (board, looped) = (program.board, program.frames.take());
        let mut emulator = program.boot()?;
        let progress = Progress::new();
        progress.stage("emulating");
        let count = match looped {
            Some(frames) => self.settle_loop(&mut emulator, &frames)?,
            None => self.settle_sequence(&mut emulator)?,
        };
        let figures = logged(&mut emulator, |emulator| emulator.profile(count as u32))?;
        drop(progress);
        if let Some(path) = &self.listing {
            write_whole(path, figures.listing(emulator.firmware()).as_bytes())?;
        }
        self.print(&figures, &board);
        Ok(())
    }

    /// Frames overlap, so only whole rounds of the list give its mean. Returns how many frames to measure.
    fn settle_loop(&self, emulator: &mut Emulator, frames: &[u32]) -> anyhow::Result<usize> {
        for &number in frames.iter().cycle().take(SETTLING_FRAMES.next_multiple_of(frames.len())) {
            self.take_frame(emulator, Some(number))?;
        }
        Ok(MEASURED_FRAMES.next_multiple_of(frames.len()))
    }

    /// Firmware that was not built here picks its own frames, so it runs past the last one listed.
    fn settle_sequence(&self, emulator: &mut Emulator) -> anyhow::Result<usize> {
        let last = self.frames.iter().copied().fold(SETTLING_FRAMES as u32 - 1, u32::max);
        for number in 0..=last {
            self.take_frame(emulator, (self.frames.is_empty() || self.frames.contains(&number)).then_some(number))?;
        }
        Ok(2 * MEASURED_FRAMES)
    }

    fn take_frame(&self, emulator: &mut Emulator, keep_as: Option<u32>) -> anyhow::Result<()> {
        let frame = logged(emulator, Emulator::next_frame)?;
        match (&self.out, keep_as) {
            (Some(folder), Some(number)) => save_png(&folder.join(format!("{number}.png")), &frame.picture),
            _ => Ok(()),
        }
    }

    fn print(&self, figures: &microraster_emulator::Profile, board: &Board) {
        let listed = usize::from(self.functions);
        if !self.json {
            let (width, height) = board.glass.screen();
            let caveat = if board.chip == Chip::Rp2350 { ", whose cycles are only indicative" } else { "" };
            println!("{width}x{height} on an emulated {}{caveat}; mean of {} frames\n", board.chip, figures.frames);
            return print!("{figures:.listed$}");
        }
        let functions = figures.functions.iter().take(listed).map(|(name, cost)| {
            let frames = u64::from(figures.frames);
            json!({ "name": name, "cycles": cost.cycles / frames, "flash_misses": cost.flash_misses / frames })
        });
        let report = json!({
            "chip": board.chip.to_string(),
            "cycles": figures.cycles,
            "core_cycles": figures.core_cycles,
            "fps": (figures.fps * 100.0).round() / 100.0,
            "ram_bytes": figures.ram_bytes,
            "stack_bytes": figures.stack_bytes,
            "code_bytes": figures.code_bytes,
            "flash_bytes": figures.flash_bytes,
            "spi_bytes": figures.spi_bytes,
            "spi_hz": figures.spi_hz,
            "flash_misses": figures.flash_misses,
            "functions": Vec::from_iter(functions),
        });
        println!("{report:#}");
    }
}
