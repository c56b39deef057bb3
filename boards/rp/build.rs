//! Chooses the chip from the target, and puts its linker scripts where the firmware's linker finds them.

use std::{env, error::Error, fs, path::PathBuf};

/// The lists of functions that `microraster.x` places.
const PARTS: [(&str, &str); 3] = [
    ("INCLUDE inner.x", include_str!("link/inner.x")),
    ("INCLUDE outer.x", include_str!("link/outer.x")),
    ("INCLUDE near.x", include_str!("link/near.x")),
];

fn main() -> Result<(), Box<dyn Error>> {
    let (chip, layout) = match env::var("TARGET")?.as_str() {
        "thumbv6m-none-eabi" => ("rp2040", include_str!("link/rp2040.x")),
        "thumbv8m.main-none-eabihf" => ("rp2350", include_str!("link/rp2350.x")),
        other => {
            println!(
                "cargo::error=cannot build for {other}: pass --target thumbv6m-none-eabi for an RP2040, \
                 or --target thumbv8m.main-none-eabihf for an RP2350"
            );
            return Ok(());
        }
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    // cortex-m-rt's script comes last, since a section goes to the first pattern that it matches.
    let script = [layout, include_str!("link/microraster.x"), "INCLUDE link.x\nINCLUDE defmt.x\n"].concat();
    let lean = script.replacen("INCLUDE outer.x", "", 1);
    // The linker includes no file twice.
    let pasted = |script: &str| PARTS.iter().fold(script.to_owned(), |script, (line, part)| script.replace(line, part));
    fs::write(out.join("microraster.x"), pasted(&script))?;
    fs::write(out.join("microraster-lean.x"), pasted(&lean))?;
    fs::write(out.join("memory.x"), "/* `link.x` includes this; the memory has been described by then. */\n")?;
    println!("cargo::rustc-link-arg-examples=-Tmicroraster.x");
    println!("cargo::rustc-link-search={}", out.display());
    println!(r#"cargo::rustc-check-cfg=cfg(chip, values("rp2040", "rp2350"))"#);
    println!(r#"cargo::rustc-cfg=chip="{chip}""#);
    println!("cargo::rerun-if-changed=link");
    Ok(())
}
