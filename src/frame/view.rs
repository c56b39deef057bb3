//! Objects seen through one camera.

use core::fmt;

use bytemuck::Zeroable;
use embedded_graphics::pixelcolor::Rgb565;

use super::order::Order;
use super::record::{Piece, Scratch};
use super::{Job, Scene};
use crate::Refusal;
use crate::camera::Camera;
use crate::color::PixelFormat;
use crate::geometry::{Lens, Placed, Projector, Space};
use crate::light::{Light, Source};
use crate::material::Material;
use crate::math::Transform;
use crate::mesh::{Geometry, Meshlet};
use crate::raster::{Strip, fill};
use crate::shade::{Custom, Lighting, MAX_LAMPS};

/// A camera and its lights, through which objects are [drawn](Self::draw). [`Scene::view`] makes one.
pub struct View<'v, 'a, F: PixelFormat = Rgb565> {
    pub(crate) scene: &'v mut Scene<'a, F>,
    lens: Lens,
    lights: &'v [Light],
    scratch: &'v mut Scratch,
    /// Whether this run takes the surfaces that are sorted across the whole view, and not the opaque ones.
    sorting: bool,
    has_sorted: bool,
    /// Set in a run that draws nothing, and only finds how far out the near plane could be.
    free_depth: Option<i64>,
}

fn clear_depths<F: PixelFormat>(_: &Job<'_>, strip: &mut Strip<'_, F::Word>) {
    fill(strip.depths, 0);
}

impl<'a, F: PixelFormat> Scene<'a, F> {
    /// Draws what `describe` puts in front of `camera`, over everything so far.
    ///
    /// `describe` may run more than once. A camera that can see nothing, or more than four lights that are not
    /// ambient, leaves the view out and sets [`Stats::refused`](crate::Stats::refused).
    #[inline]
    pub fn view(&mut self, camera: &Camera, lights: &[Light], describe: impl Fn(&mut View<'_, 'a, F>)) {
        self.record_view(camera, lights, &describe);
    }

    #[inline(never)]
    fn record_view(&mut self, camera: &Camera, lights: &[Light], describe: &dyn Fn(&mut View<'_, 'a, F>)) {
        let window = self.window;
        if window.pixel_count() == 0 {
            return;
        }
        let Some(lens) = Lens::new(camera, &self.screen, &window) else { return self.refuse(Refusal::Camera) };
        if lights.iter().filter(|light| !matches!(light.source, Source::Ambient)).count() > MAX_LAMPS {
            return self.refuse(Refusal::TooManyLights);
        }
        if core::mem::replace(&mut self.has_depths, true) {
            self.push(clear_depths::<F>, &window, 0);
        }
        let (first_object, has_depth) = (self.objects, self.screen.has_depth());
        let mut view = View {
            scene: self,
            lens,
            lights,
            scratch: &mut Scratch::zeroed(),
            sorting: !has_depth,
            has_sorted: false,
            free_depth: None,
        };
        if let Some(farthest) = view.lens.farthest_near() {
            view.free_depth = Some(farthest);
            describe(&mut view);
            view.lens.move_near_towards(view.free_depth.take().unwrap_or(0));
        }
        view.scene.order = Order::FIRST_RUN;
        loop {
            describe(&mut view);
            if view.sorting {
                view.has_sorted = view.scene.needs_another_run();
            } else {
                (view.sorting, view.scene.order) = (true, Order::FIRST_RUN);
            }
            if !view.has_sorted {
                break;
            }
            view.scene.objects = first_object;
        }
    }
}

impl<'a, F: PixelFormat> View<'_, 'a, F> {
    /// Draws a mesh, placed in the world by `transform`.
    ///
    /// `materials` is one [`Material`], or a slice that the meshlets index; past its end they take the last.
    #[inline]
    pub fn draw(
        &mut self,
        geometry: &impl Geometry,
        transform: &Transform,
        materials: &(impl AsRef<[Material<'a, F>]> + ?Sized),
    ) {
        self.record(geometry, transform, materials.as_ref(), None);
    }

    pub(crate) fn record(
        &mut self,
        geometry: &dyn Geometry,
        transform: &Transform,
        materials: &[Material<'a, F>],
        custom: Option<Custom<'_>>,
    ) {
        if self.free_depth.is_some() {
            return self.survey(geometry, transform, custom);
        }
        if let Some(first) = materials.first() {
            let (probe, solid) = (self.scene.probe, &mut None);
            let materials = probe.map_or(materials, |probe| (probe.before)(self.scene, first, solid));
            self.record_object(geometry, transform, materials, custom);
            if let Some(probe) = probe {
                (probe.after)(self.scene);
            }
        } else {
            self.scene.refuse(Refusal::NoMaterial);
        }
        self.scene.objects += 1;
    }

    #[cold]
    #[inline(never)]
    fn survey(&mut self, geometry: &dyn Geometry, transform: &Transform, custom: Option<Custom<'_>>) {
        let Some(free) = self.free_depth.as_mut().filter(|free| self.lens.gains_by(**free)) else { return };
        *free = match custom.and_then(|custom| custom.space()) {
            Some(_) => 0,
            None => Placed::new(&self.lens, transform, geometry.grid(), geometry.reach()).free_depth().min(*free),
        };
    }

    #[inline(never)]
    fn record_object(
        &mut self,
        geometry: &dyn Geometry,
        transform: &Transform,
        materials: &[Material<'a, F>],
        custom: Option<Custom<'_>>,
    ) {
        let (sorting, painters_order) = (self.sorting, self.scene.screen.sorting);
        let sorting_of = |material: &Material<'a, F>| material.sorting.or(painters_order);
        let is_wanted = |material: &Material<'a, F>| sorting == sorting_of(material).is_some();
        let wanted = materials.iter().filter(|material| is_wanted(material)).count();
        self.has_sorted |= wanted != materials.len();
        if self.scene.overflowed || wanted == 0 {
            return;
        }
        let own_space = custom.and_then(|custom| custom.space());
        let mut placed = Placed::new(&self.lens, transform, geometry.grid(), geometry.reach());
        match if own_space.is_some() { Ok(placed.never_cull()) } else { placed.is_in_view() } {
            Ok(true) => {}
            Ok(false) => return,
            Err(refusal) => return self.scene.refuse(refusal),
        }
        let (placed, mut lighting) = (&placed, Lighting::DARK);
        if let Some(switch_on) = materials.iter().find_map(|material| material.switch_on) {
            switch_on(&mut lighting, self.lights, placed);
        }
        let projector = Projector::new(placed);
        let space: &dyn Space = own_space.unwrap_or(&projector);
        let pixels_across = placed.samples_across() >> self.scene.screen.sampling;
        let (scene, scratch, lighting, mut uniforms) = (&mut *self.scene, &mut *self.scratch, &lighting, None);
        if !sorting {
            scene.order = Order::FIRST_RUN;
        }
        loop {
            geometry.meshlets(pixels_across, &mut |meshlet: &Meshlet<'_>| {
                let Some(material) = materials.get(usize::from(meshlet.data.material)).or(materials.last()) else {
                    return;
                };
                if !placed.holds(meshlet) {
                    scene.refuse(Refusal::MeshletOutOfReach);
                } else if is_wanted(material) && !scene.overflowed {
                    let uniforms = &mut uniforms;
                    (material.record)(&mut Piece {
                        scene,
                        scratch,
                        placed,
                        space,
                        lighting,
                        material,
                        meshlet,
                        sorting: sorting_of(material),
                        custom,
                        uniforms,
                    });
                }
            });
            // An opaque object's own triangles with perspective are sorted, nearest first, to colour fewer pixels.
            if sorting || !scene.needs_another_run() {
                break;
            }
        }
    }
}

impl<F: PixelFormat> fmt::Debug for View<'_, '_, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("View").field("lights", &self.lights).finish_non_exhaustive()
    }
}
