//! A [`Scene`] as a [`Stage`]: in memory for the host, and as Rust source for a board.
//!
//! Each value's two forms stand side by side. The firmware tests check that they draw the same pixels.

use embedded_graphics::pixelcolor::Rgb888;
use image::RgbImage;
use microraster::{Angle, Camera, Stats};
use microraster_demos::stage::{self, Motion, Shot, Stage};
use microraster_import::literal::{self, color, fixed, vec3};

use super::values::{Rgb, Vector};
use super::{Light, LightKind, Object, Scene, file};
use crate::orbit::Orbit;
use crate::panel::{Format, Panel, Subject, photograph};

/// One frame of a scene, from where the user has moved the camera.
pub struct SceneFrame<'a> {
    pub scene: &'a Scene,
    pub orbit: Orbit,
    pub frame: u32,
}

impl Subject for SceneFrame<'_> {
    fn draw<F: Format>(&self, panel: &Panel) -> anyhow::Result<(RgbImage, Stats)> {
        let scene = self.scene;
        scene.assets.load(|loaded| {
            let materials =
                |object: &Object| object.looks.iter().map(|look| look.to_material(loaded.textures)).collect();
            let materials: Vec<Vec<_>> = scene.objects.iter().map(materials).collect();
            let objects = scene.objects.iter().zip(&materials).map(|(object, materials)| stage::Object {
                mesh: &loaded.meshes[object.model],
                materials,
                motion: object.motion(),
            });
            let stage = Stage::<F> {
                size: scene.size,
                frames: scene.frames,
                background: scene.background.into(),
                antialiased: scene.antialiased,
                painters_order: scene.painters_order,
                shot: scene.camera.orbited(self.orbit).shot(),
                lights: &scene.lights.iter().map(Light::light).collect::<Vec<_>>(),
                objects: &objects.collect::<Vec<_>>(),
            };
            let mut memory = Vec::new();
            let mut renderer = panel.renderer(stage.screen(panel.screen(stage.size)), &mut memory)?;
            Ok(photograph(&mut renderer, |target| stage.draw(target, self.frame)))
        })
    }
}

impl Scene {
    /// Source that defines `STAGE`, for a crate that depends on `microraster` and `microraster-demos`.
    pub fn to_rust(&self, panel: &Panel) -> anyhow::Result<String> {
        let Self { size, frames, antialiased, painters_order, .. } = self;
        let (models, imports, format) = (self.assets.to_rust()?, literal::IMPORTS, panel.color().rust_type());
        let (width, height, background) = (size.width, size.height, color(self.background.0));
        let shot = self.camera.shot_rust();
        let lights: String = self.lights.iter().map(|light| format!("            {},\n", light.light_rust())).collect();
        let objects: String = self.objects.iter().map(|object| self.object_rust(object)).collect();
        Ok(format!(
            "/// The scene.
#[rustfmt::skip]
#[allow(unused_imports, long_running_const_eval, clippy::all)]
pub static STAGE: microraster_demos::stage::Stage<{format}> = {{
    {imports}
    use microraster_demos::stage::{{Motion, Object, Shot, Stage}};
    Stage {{
        size: Size::new({width}, {height}),
        frames: {frames},
        background: {background},
        antialiased: {antialiased},
        painters_order: {painters_order},
        shot: {shot},
        lights: &[
{lights}        ],
        objects: &[
{objects}        ],
    }}
}};

{models}"
        ))
    }

    fn object_rust(&self, object: &Object) -> String {
        let (name, motion) = (&self.assets.models()[object.model].module, object.motion_rust());
        let texture = |texture| format!("self::{}", self.assets.texture_path(texture));
        let materials: String =
            object.looks.iter().map(|look| format!("{:20}{},\n", "", look.to_rust(texture))).collect();
        format!(
            "            Object {{
                mesh: &self::{name}::MESH,
                materials: &[
{materials}                ],
                motion: {motion},
            }},\n"
        )
    }
}

impl From<Rgb> for Rgb888 {
    fn from(Rgb([r, g, b]): Rgb) -> Self {
        Self::new(r, g, b)
    }
}

fn angle_rust(degrees: f64) -> String {
    format!("Angle::from_degrees({degrees:?})")
}

fn vector_rust(vector: Vector) -> String {
    vec3(vector.fixed())
}

impl file::Camera {
    fn orbited(mut self, orbit: Orbit) -> Self {
        if orbit != Orbit::default() {
            self.eye = (self.target.float() + orbit.turn(self.eye.float() - self.target.float())).into();
            self.height.iter_mut().for_each(|height| height.0 *= orbit.distance);
        }
        self
    }

    fn shot(&self) -> Shot {
        let depths = self.near.fixed()..self.far.fixed();
        let lens = match self.fov_y {
            Some(fov_y) => Camera::perspective(Angle::from_degrees(fov_y.0), depths),
            None => Camera::orthographic(self.height.unwrap_or_default().fixed(), depths),
        };
        Shot::new(lens, self.eye.fixed(), self.target.fixed(), self.step.fixed())
    }

    fn shot_rust(&self) -> String {
        let depths = format!("{}..{}", fixed(self.near.fixed()), fixed(self.far.fixed()));
        let lens = match self.fov_y {
            Some(fov_y) => format!("Camera::perspective({}, {depths})", angle_rust(fov_y.0)),
            None => format!("Camera::orthographic({}, {depths})", fixed(self.height.unwrap_or_default().fixed())),
        };
        format!("Shot::new({lens}, {})", [self.eye, self.target, self.step].map(vector_rust).join(", "))
    }
}

impl Light {
    fn light(&self) -> microraster::Light {
        use microraster::Light;
        let light = match self.kind {
            LightKind::Ambient => Light::ambient(),
            LightKind::Directional(travel) => Light::directional(travel),
            LightKind::Point(at, range) => Light::point(at, range),
            LightKind::Spot(at, travel, range, angle) => Light::spot(at, travel, range, Angle::from_degrees(angle)),
        };
        light.color(self.color.into()).strength(self.strength)
    }

    fn light_rust(&self) -> String {
        let light = match self.kind {
            LightKind::Ambient => "ambient()".into(),
            LightKind::Directional(travel) => format!("directional({})", vec3(travel)),
            LightKind::Point(at, range) => format!("point({}, {})", vec3(at), fixed(range)),
            LightKind::Spot(at, travel, range, angle) => {
                format!("spot({}, {}, {}, {})", vec3(at), vec3(travel), fixed(range), angle_rust(angle))
            }
        };
        format!("Light::{light}.color({}).strength({})", color(self.color.0), fixed(self.strength))
    }
}

impl Object {
    fn motion(&self) -> Motion {
        let [rotate, spin] = [self.rotate, self.spin].map(|angles| angles.to_array().map(Angle::from_degrees));
        Motion::new(self.translate.fixed(), self.step.fixed(), rotate, spin, self.scale.fixed())
    }

    fn motion_rust(&self) -> String {
        let [rotate, spin] = [self.rotate, self.spin].map(|angles| angles.to_array().map(angle_rust).join(", "));
        let [translate, step, scale] = [self.translate, self.step, self.scale].map(vector_rust);
        format!("Motion::new({translate}, {step}, [{rotate}], [{spin}], {scale})")
    }
}
