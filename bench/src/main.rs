//! `cargo benchmark`: emulated cycles of real firmware. docs/performance.md has the method.

mod chart;
mod models;
mod peer;
#[path = "../protocol.rs"]
mod protocol;
mod recorded;
mod report;
mod scenes;
mod suite;
mod workloads;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};

/// Prints the emulated cycles of scenes, 2D drawing and every feature, beside other libraries'.
#[derive(Parser)]
#[command(name = "cargo benchmark")]
struct Arguments {
    /// Scene files of your own, to measure as well
    files: Vec<PathBuf>,
    /// Run only these sections [default: all]
    #[arg(long, value_name = "SECTION,..", value_delimiter = ',')]
    only: Vec<Section>,
    /// The folder of the nine reference scenes, for which other libraries' figures are quoted
    #[arg(long, value_name = "DIR")]
    reference: Option<PathBuf>,
    /// Fail if a count has grown by more than 3% over bench/recorded.tsv; leaves out peers and scenes' frame rates
    #[arg(long, conflicts_with_all = ["record", "write"])]
    check: bool,
    /// Put the counts in bench/recorded.tsv
    #[arg(long)]
    record: bool,
    /// Put the tables and charts in docs/performance.md
    #[arg(long)]
    write: bool,
    /// Leave out scenes' frame rates, which take two more builds each
    #[arg(long)]
    no_fps: bool,
    /// Keep each workload's picture, profile and firmware in this folder
    #[arg(long, value_name = "DIR")]
    details: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Section {
    /// The scene files given
    Files,
    /// The scenes of --reference
    Reference,
    /// The project's own scenes
    Scenes,
    /// Lines, triangles and text
    #[value(name = "2d")]
    Flat,
    /// Each feature, through each way in
    Features,
    /// Each pixel format
    Formats,
    /// 500 to 50,000 triangles
    Growth,
    /// The demos
    Demos,
}

/// What every section needs to know.
struct Settings {
    with_peers: bool,
    with_scene_fps: bool,
    details: Option<PathBuf>,
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("bench/ is in the repository")
}

fn run(Arguments { files, only, reference, check, record, write, no_fps, details }: Arguments) -> Result<()> {
    anyhow::ensure!(reference.is_some() || !only.contains(&Section::Reference), "that section needs --reference DIR");
    let counts_only = (check || record) && !write;
    let settings = Settings { with_peers: !counts_only, with_scene_fps: !counts_only && !no_fps, details };
    let mut failures = Vec::new();
    for &section in Section::value_variants().iter().filter(|section| only.is_empty() || only.contains(section)) {
        let report = match (section, &reference) {
            (Section::Files, _) if files.is_empty() => continue,
            (Section::Files, _) => scenes::files(&files, &settings)?,
            (Section::Reference, None) => continue,
            (Section::Reference, Some(folder)) => scenes::reference(folder, &settings)?,
            (Section::Scenes, _) => scenes::own(&settings)?,
            (Section::Flat, _) => workloads::flat(&settings)?,
            (Section::Features, _) => workloads::features(&settings)?,
            (Section::Formats, _) => workloads::formats(&settings)?,
            (Section::Growth, _) => workloads::growth(&settings)?,
            (Section::Demos, _) => workloads::demos(&settings)?,
        };
        println!("## {}\n\n{}", report.name, report.markdown());
        if check {
            failures.extend(recorded::check(&report)?);
        }
        if record {
            recorded::record(&report)?;
        }
        if write && section != Section::Files {
            report.write_into_manual()?;
        }
    }
    anyhow::ensure!(failures.is_empty(), "{}\nIf that is meant, run `cargo benchmark --record`.", failures.join("\n"));
    Ok(())
}

fn main() -> ExitCode {
    run(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
