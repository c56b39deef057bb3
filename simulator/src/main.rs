//! The `microraster` command.

mod convert;
mod demo;
mod firmware;
mod info;
mod orbit;
mod output;
mod panel;
mod progress;
mod render;
mod scene;
mod view;
mod window;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// 3D on a microcontroller's LCD: look at it, convert it, time it and flash it.
///
/// With no command, a window shows the demos.
#[derive(Parser)]
#[command(name = "microraster", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show a model or a scene file in a window, and again whenever it is saved
    View(view::View),
    /// Draw one frame to a PNG, or the animation to a GIF
    Render(render::Render),
    /// Print a model's triangles, area, vertices, materials and size in flash
    Info(info::Info),
    /// Write models as Rust statics
    Convert(convert::Convert),
    #[command(flatten)]
    Firmware(firmware::Command),
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Some(command) = arguments.command else { return view::show_demos(Default::default(), Default::default()) };
    match command {
        Command::View(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Info(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Firmware(command) => command.run(),
    }
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
