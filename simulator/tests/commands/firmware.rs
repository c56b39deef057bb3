//! `profile`, `emulate` and `flash`, with scenes that are built into firmware.

use serde_json::Value;

use crate::Folder;

impl Folder {
    /// With `gems.toml` and its model.
    fn with_gems() -> Self {
        let folder = Self::new();
        folder.write("gems.toml", &include_str!("../gems.toml").replace("../template/", ""));
        folder.write("model.obj", include_str!("../../template/model.obj"));
        folder.write("model.mtl", include_str!("../../template/model.mtl"));
        folder
    }

    /// Profiles frames 0, 3 and 7, which the panel must show just as `render` draws them.
    #[track_caller]
    fn profile(&self, scene: &str, options: &str) -> Value {
        let figures = self.run(&format!("profile {scene} {options} --frames 0,3,7 --json --out panel"));
        for frame in [0, 3, 7] {
            let drawn = self.render(&format!("{scene} --frame {frame}"));
            assert!(self.picture(&format!("panel/{frame}.png")) == drawn, "frame {frame} differs");
        }
        serde_json::from_str(&figures).unwrap()
    }
}

#[test]
fn one_core_sends_every_pixel_that_render_draws() {
    let folder = Folder::with_gems();
    let figures = folder.profile("gems.toml", "--cores 1 --full-refresh --elf firmware");
    let figure = |name: &str| figures[name].as_f64().unwrap();
    assert!((153_600.0..154_600.0).contains(&figure("spi_bytes")));
    assert!(figure("fps") < 62.5e6 / 8.0 / 153_600.0 && figure("fps") < 125e6 / figure("cycles"));
    assert!(figure("fps") > 1.0 / (figure("cycles") / 125e6 + 0.025));
    assert!(figures["core_cycles"][1].as_f64().unwrap() < figure("cycles") / 1000.0);
    assert!(figure("code_bytes") < figure("flash_bytes") && (50e3..264e3).contains(&figure("ram_bytes")), "{figures}");

    folder.run("flash firmware --uf2 gems.uf2");
    for file in ["firmware", "gems.uf2"] {
        folder.run(&format!("emulate {file} --frame 1 --out second.png"));
        assert!(folder.picture("second.png") == folder.picture("panel/3.png"), "{file}");
    }
    folder.fails("flash firmware --uf2 gems.uf2 --board pico2-display-2", "is for an RP2040");
    folder.fails("emulate firmware --out x.png --board waveshare-round", "wired to SPI1");
    folder.fails("profile firmware --listing firmware", "one of the files that were read");
    folder.fails("profile firmware --cores 1", "apply only to a model or a scene file");
}

#[test]
fn two_cores_send_only_changes_to_a_panel_of_the_scenes_size() {
    let folder = Folder::with_gems();
    let scene = String::from_utf8(folder.read("gems.toml")).unwrap();
    folder.write("small.toml", &scene.replace("[320, 240]", "[201, 151]"));
    let figures = folder.profile("small.toml --color rgb444 --memory 32768", "");
    assert!(figures["spi_bytes"].as_u64().unwrap() < 201 * 151 * 3 / 2);
    assert!(figures["core_cycles"][1].as_u64().unwrap() > figures["cycles"].as_u64().unwrap() / 10);
}

#[test]
fn two_cores_share_the_passes_of_a_scene_that_outgrows_the_memory() {
    let folder = Folder::with_gems();
    let scene = String::from_utf8(folder.read("gems.toml")).unwrap();
    let object = &scene[scene.find("[[object]]").unwrap()..];
    folder.write("crowd.toml", &format!("{scene}{}", object.repeat(3)));
    let figures = folder.profile("crowd.toml", "--memory 32768");
    let share = figures["core_cycles"][1].as_f64().unwrap() / figures["cycles"].as_f64().unwrap();
    assert!((0.35..0.65).contains(&share), "{figures}");
}

#[test]
fn what_cannot_be_built_is_refused_with_what_to_do() {
    let folder = Folder::with_gems();
    folder.write("wide.toml", &String::from_utf8(folder.read("gems.toml")).unwrap().replace("[320,", "[480,"));
    folder.fails("profile wide.toml", "not 480x240; pass --board");
    folder.fails("profile gems.toml --sources .", "pass --sources");
    folder.fails("profile gems.toml --board pico-ili9341 --color rgb444", "takes --color rgb565");
    folder.fails("profile gems.toml --memory 400000", "KB more RAM than an RP2040 has");
    folder.fails("flash taepot --uf2 x.uf2", "neither a file nor a demo");
    folder.fails("flash gems.toml --uf2 model.obj", "must end in .uf2");
}

#[cfg(unix)]
#[test]
fn flash_calls_probe_rs_or_says_what_to_do() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    std::fs::write(folder.0.path().join("firmware"), &*crate::boards::PICO2_ELF).unwrap();
    let flash = || {
        let output = folder.command("flash firmware").env("PATH", folder.0.path()).output().unwrap();
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let stand_in = |script: &str| {
        folder.write("probe-rs", &format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(folder.0.path().join("probe-rs"), PermissionsExt::from_mode(0o755)).unwrap();
    };

    let (flashed, text) = flash();
    assert!(!flashed && text.contains("cargo install --locked probe-rs-tools") && text.contains("--uf2"), "{text}");
    // What probe-rs 0.32 prints.
    stand_in("echo 'No debug probes were found.'");
    let (flashed, text) = flash();
    assert!(!flashed && text.contains("no debug probe") && text.contains("--uf2"), "{text}");
    stand_in(r#"echo "$@""#);
    let (flashed, text) = flash();
    assert!(flashed && text.contains("download --chip RP235x --binary-format elf /"), "{text}");
    assert!(text.contains("reset --chip RP235x"), "{text}");
}
