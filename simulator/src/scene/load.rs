//! From a file to a [`Scene`]. The caller moves the assets into it afterwards.

use embedded_graphics::geometry::Size;
use glam::DVec3;
use microraster::{Blend, Fixed, Vec3, fx};
use microraster_import::{Assets, Import, Look, Result, Shading, TextureOptions};
use toml::Spanned;

use super::file::{self, SceneFile, Text};
use super::values::{Number, Rgb, Vector};
use super::{Light, LightKind, Object, Optionally, Scene, SceneOptions};
use crate::panel::{Color, DEFAULT_SIZE, Panel};

const WHITE: Rgb = Rgb([255; 3]);

/// A scene file says exactly what it wants to see, so its textures keep more than a bare model's.
const TEXTURE_SIZE: u32 = 512;

/// A bare model: centred, fitted, lit, and turning once in `FRAMES` frames.
pub(super) fn bare_model(options: &SceneOptions, panel: &Panel, assets: &mut Assets) -> Result<Scene> {
    const FRAMES: u32 = 120;
    const FOV_Y: f64 = 35.0;
    let import = Import::new(&options.file).fit(2.0).without_parts();
    let model = assets.add(&options.model.apply(import, TextureOptions::default()))?;
    let size = panel.size().unwrap_or(DEFAULT_SIZE);
    let background = Rgb(if panel.color() == Color::Mono { [0; 3] } else { [0x18, 0x20, 0x30] });
    let narrowing = (f64::from(size.width) / f64::from(size.height)).min(1.0);
    let distance = 1.02 / ((FOV_Y / 2.0).to_radians().tan() * narrowing).atan().sin();
    let look = |look: &Look| Look { fill: background.0, ..look.clone() };
    let object = Object {
        model,
        looks: assets.models()[model].looks.iter().map(look).collect(),
        translate: Vector::default(),
        step: Vector::default(),
        rotate: DVec3::new(0.0, -30.0, 0.0),
        spin: DVec3::new(0.0, 360.0 / f64::from(FRAMES), 0.0),
        scale: DVec3::ONE.into(),
    };
    let camera = file::Camera {
        fov_y: Some(Number(FOV_Y)),
        height: None,
        near: Number(0.25),
        far: Number(distance + 50.0),
        eye: (DVec3::new(0.0, 0.4, 1.0).normalize() * distance).into(),
        target: Vector::default(),
        step: Vector::default(),
    };
    Ok(Scene {
        size,
        frames: FRAMES,
        assets: Assets::new(),
        objects: vec![object],
        background,
        antialiased: false,
        painters_order: false,
        camera,
        lights: default_lights(),
    })
}

fn default_lights() -> Vec<Light> {
    let sun = LightKind::Directional(Vec3::int(2, -4, -3));
    [(LightKind::Ambient, 0.3), (sun, 0.7)]
        .map(|(kind, share)| Light { kind, color: WHITE, strength: fx(share) })
        .into()
}

pub(super) fn scene_file(options: &SceneOptions, panel: &Panel, assets: &mut Assets) -> Result<Scene> {
    let text = Text { path: &options.file, text: &assets.files().text(&options.file)? };
    let file = text.parse()?;
    let objects = file.object.iter().map(|entry| object(entry.get_ref(), &file, &text, options, assets));
    let objects = objects.collect::<Result<_>>()?;
    let [width, height] = file.size.0.map(|side| side.0 as u32);
    let mut lights = lights(&file);
    if lights.is_empty() && options.model.shading.is_some_and(Shading::is_lit) {
        lights = default_lights();
    }
    Ok(Scene {
        size: panel.size().unwrap_or(Size::new(width, height)),
        frames: file.frames.map_or(1, |frames| frames.0 as u32),
        assets: Assets::new(),
        objects,
        background: file.background,
        antialiased: file.antialias,
        painters_order: file.painters_order,
        camera: *file.camera.get_ref(),
        lights,
    })
}

fn lights(file: &SceneFile) -> Vec<Light> {
    let mut lights = Vec::new();
    if let Some(sun) = &file.light {
        lights.push(Light { kind: LightKind::Ambient, color: WHITE, strength: sun.ambient.fixed() });
        let kind = LightKind::Directional(sun.direction.0.fixed());
        lights.push(Light { kind, color: sun.color.unwrap_or(WHITE), strength: sun.diffuse.fixed() });
    }
    for lamp in file.lamp.iter().map(Spanned::get_ref) {
        let travel = lamp.direction.map_or(Vec3::ZERO, |direction| direction.0.fixed());
        let kind = match (lamp.position.zip(lamp.range), lamp.angle) {
            (Some((position, range)), Some(angle)) => LightKind::Spot(position.fixed(), travel, range.fixed(), angle.0),
            (Some((position, range)), None) => LightKind::Point(position.fixed(), range.fixed()),
            (None, _) => LightKind::Directional(travel),
        };
        let strength = lamp.strength.map_or(Fixed::ONE, Number::fixed);
        lights.push(Light { kind, color: lamp.color.unwrap_or(WHITE), strength });
    }
    lights
}

fn object(
    entry: &file::Object,
    file: &SceneFile,
    text: &Text,
    options: &SceneOptions,
    assets: &mut Assets,
) -> Result<Object> {
    let mut find = |name: &Spanned<String>| {
        let advice =
            if name.get_ref().contains(char::is_control) { "write `/` for `\\`" } else { "paths start at this file" };
        let missing = || text.fault(name.span().start, format!("`{}` is missing; {advice}", name.get_ref()));
        assets.files().find(text.path, name.get_ref()).ok_or_else(missing)
    };
    // 16.16 holds a factor near 1 well and 0.001 badly, so the mesh takes whole powers of 256.
    let scale = entry.scale.map_or(DVec3::ONE, |scale| scale.0);
    let coarse_scale = (8.0 * (scale.abs().element_product().log2() / 24.0).round()).exp2();
    let import = Import::new(find(&entry.model)?)
        .without_parts()
        .shading(entry.shading.0)
        .two_sided(entry.two_sided)
        .scale(coarse_scale)
        .with(entry.texture.as_ref().map(&mut find).transpose()?, Import::texture)
        .with(entry.sphere_map.as_ref().map(&mut find).transpose()?, Import::sphere_map)
        .with(entry.triangles.map(|budget| budget.0 as usize), Import::triangles)
        .with(entry.levels.map(|levels| levels.0 as u8), Import::levels)
        .with(entry.fit.map(|diameter| diameter.0), Import::fit)
        .with(entry.crease_angle.map(|angle| angle.0), Import::crease_angle)
        .when(entry.color.is_some(), Import::without_colors)
        .when(entry.center, Import::center)
        .when(entry.z_up, Import::z_up);
    let textures = TextureOptions {
        max_side: entry.texture_size.map_or(TEXTURE_SIZE, |side| side.0 as u32),
        palette: entry.palette.map(|colors| colors.0 as u16),
        mipmaps: entry.mipmaps,
        bilinear: entry.bilinear,
        clamp: entry.clamp,
        color_key: entry.color_key.map(|key| key.0),
    };
    let model = assets.add(&options.model.apply(import, textures))?;
    Ok(Object {
        model,
        looks: assets.models()[model].looks.iter().map(|own| look(own, entry, file)).collect(),
        translate: entry.translate,
        step: entry.step,
        rotate: entry.rotate.float(),
        spin: entry.spin.float(),
        scale: (scale / coarse_scale).into(),
    })
}

/// A model's own look, as an object changes it.
fn look(own: &Look, entry: &file::Object, file: &SceneFile) -> Look {
    let shininess = entry.shininess.map_or(1, |exponent| exponent.0.round() as u16);
    let fog = file.fog.as_ref().map(Spanned::get_ref);
    // A model that is given a colour was imported white, but for the plain parts of its textures.
    let tinted = |own: u8, given: u8| ((u32::from(own) * u32::from(given) + 127) / 255) as u8;
    Look {
        color: entry.color.map_or(own.color, |color| std::array::from_fn(|c| tinted(own.color[c], color.0[c]))),
        fill: entry.fill.unwrap_or(file.background).0,
        specular: (entry.specular.0 > 0.0 && own.shading.is_lit()).then_some((entry.specular.fixed(), shininess)),
        blend: match entry.opacity.map(|opacity| (opacity.0 * 255.0).round() as u8) {
            Some(u8::MAX) => Blend::Opaque,
            Some(alpha) => Blend::Alpha(alpha),
            None if entry.additive => Blend::Add,
            None => own.blend,
        },
        fog: fog.map(|fog| (fog.color.unwrap_or(file.background).0, fog.start.fixed()..fog.end.fixed())),
        depth_bias: entry.depth_bias.map_or(0, |bias| bias.0 as i8),
        smooth_lines: entry.smooth_lines,
        ..own.clone()
    }
}
