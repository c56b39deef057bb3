//! One model, from its file to meshlets.

use glam::DVec3;
use microraster::mesh::Grid;
use microraster::{Blend, fx};
use rustc_hash::FxHashMap;

use crate::model::{Bounds, Material, Model, Texture, color_bytes};
use crate::names::Names;
use crate::pack::meshlet::OwnedMeshlet;
use crate::pack::{self, CREASE_ANGLE};
use crate::packed::{Level, PackedModel, PackedPart};
use crate::read::Format;
use crate::textures::Textures;
use crate::{Error, Files, Import, Look, Result, Shading};

/// Each level of detail has this many times fewer triangles than the last, and none has fewer than the minimum.
const LEVEL_RATIO: usize = 3;
const LEVEL_MIN_TRIANGLES: usize = 12;

/// A normal within about a degree of its face's is the face's.
const FACETED_COSINE: f64 = 0.9998;

/// A few slivers vanish from any model when its positions are rounded. More than this share is detail being lost.
const LOST_SHARE: f64 = 0.05;

impl PackedModel {
    pub(crate) fn new(
        import: &Import,
        module: String,
        files: &mut Files,
        textures: &mut Textures,
        progress: &dyn Fn(&str),
    ) -> Result<Self> {
        let fault = |message: String| Error::new(&import.path, message);
        import.check().and(import.textures.check()).map_err(|rule| fault(rule.into()))?;
        progress("reading");
        let mut model = Model::read(&import.path, files)?;
        let (triangles_read, area_read, materials_read) = (model.faces.len(), model.area(), model.materials.len());

        progress("cleaning");
        model.weld();
        if model.faces.is_empty() {
            return Err(fault("has no triangle with three different corners; export a mesh with faces".into()));
        }
        let is_stl = Format::of(&import.path)? == Format::Stl;
        model.make_normals(import.crease_angle.or(is_stl.then_some(CREASE_ANGLE)));
        place(&mut model, import);
        override_materials(&mut model, import, files)?;
        let sphere_map = import.sphere_map.as_ref().map(|path| files.image(path)).transpose()?;
        let sphere_map = sphere_map.map(|image| textures.add(&Texture::new(image), &import.textures));
        let may_bake = import.textures.color_key.is_none() && !import.keep_uvs;
        let baked = may_bake && model.bake_palettes();
        let mut shadings = shadings(&model, import);
        let bounds = model.bounds();
        let grid = pack::grid_for(bounds).map_err(fault)?;

        let (mut looks, mut known) = (Vec::new(), FxHashMap::default());
        let (mut levels, mut error) = (Vec::<Level>::new(), 0.0);
        let mut budget = import.triangles.unwrap_or(usize::MAX);
        while levels.is_empty() || levels.len() < import.levels.into() && budget >= LEVEL_MIN_TRIANGLES {
            progress("simplifying");
            let moved = model.simplify(budget);
            error += if levels.is_empty() { 0.0 } else { moved };
            budget = model.faces.len() / LEVEL_RATIO;
            if baked {
                model.flatten_slight_ramps();
            }
            // The border of the ground colour would hold back the simplifying of further levels.
            if may_bake && import.levels == 1 {
                model.bake_grounds().into_iter().for_each(|origin| shadings.push(shadings[origin]));
            }
            progress("packing");
            let is_colored = model.faces.iter().any(|face| face.corners[0].color != [255; 3]);
            let look_of = |material: u32, ramp: bool| {
                let index = *known.entry((material, ramp)).or_insert_with(|| {
                    let (material, shading) = (&model.materials[material as usize], shadings[material as usize]);
                    let texture = material.texture.as_ref().map(|texture| textures.add(texture, &import.textures));
                    // Under Phong shading, only a material with vertex colours has a quick way to draw faces' colours.
                    let vertex_colors = ramp || shading == Shading::Phong && is_colored && texture.is_none();
                    looks.push(Look { texture, sphere_map, vertex_colors, ..plain_look(material, shading) });
                    looks.len() - 1
                });
                let index = u16::try_from(index).map_err(|_| "has more than 65,536 materials; merge some of them")?;
                Ok((index, looks[usize::from(index)].clone()))
            };
            let meshlets = pack::pack(&model, grid, import.keep_uvs, look_of).map_err(fault)?;
            let kept: usize = meshlets.iter().map(|meshlet| meshlet.data().triangles.len()).sum();
            let lost = model.faces.len() - kept;
            if lost as f64 > LOST_SHARE * model.faces.len() as f64 {
                let message = "are too small beside the whole for 16-bit positions; export its large pieces separately";
                files.warn(fault(format!("{lost} triangles {message}")));
            }
            levels.push(Level { meshlets, below_pixels: (bounds.extent() / error).min(f64::from(u16::MAX)) as u32 });
        }
        let parts = parts(&model, &levels[0], grid, bounds);
        let import = import.clone();
        Ok(Self { module, triangles_read, area_read, materials_read, looks, parts, import, grid, levels })
    }
}

fn place(model: &mut Model, import: &Import) {
    if import.z_up {
        model.z_up_to_y_up();
    }
    let center = if import.center { model.bounds().center() } else { DVec3::ZERO };
    let radius = model.points.iter().map(|point| point.distance(center)).fold(0.0, f64::max);
    let scale = import.scale * import.fit.map_or(1.0, |diameter| diameter / 2.0 / radius);
    model.move_points(|point| (point - center) * scale);
}

fn override_materials(model: &mut Model, import: &Import, files: &mut Files) -> Result<()> {
    let painted = import.shading.is_none_or(Shading::is_painted);
    let image = import.texture.as_ref().map(|path| files.image(path)).transpose()?;
    let mut corners = model.faces.iter().flat_map(|face| &face.corners);
    if image.is_some() && corners.all(|corner| corner.uv == glam::Vec2::ZERO) {
        files.warn(Error::new(&import.path, "has no texture coordinates, so it takes one colour of the texture"));
    }
    for material in &mut model.materials {
        // An image that the user names is meant as it looks, holes and all.
        let given = image.clone().map(|image| Texture { cutoff: 128, ..Texture::new(image) });
        material.texture = given.or(material.texture.take()).filter(|_| painted && import.sphere_map.is_none());
        if let (Some(texture), Some(clamp)) = (&mut material.texture, import.textures.clamp) {
            texture.clamp = [clamp; 2];
        }
        if !import.colors {
            material.color = glam::Vec3::ONE;
        }
        material.two_sided = import.two_sided.unwrap_or(material.two_sided);
    }
    for face in &mut model.faces {
        if !import.keep_uvs && model.materials[face.material as usize].texture.is_none() {
            face.corners.iter_mut().for_each(|corner| corner.uv = glam::Vec2::ZERO);
        }
        if !import.parts {
            face.part = 0;
        }
        if !(painted && import.colors) {
            face.corners.iter_mut().for_each(|corner| corner.color = [255; 3]);
        }
    }
    Ok(())
}

/// The shading of each material.
fn shadings(model: &Model, import: &Import) -> Vec<Shading> {
    let mut shadings = vec![Shading::Flat; model.materials.len()];
    for face in &model.faces {
        let own = model.area_normal(face).normalize_or_zero();
        if own != DVec3::ZERO && face.corners.iter().any(|corner| corner.normal.as_dvec3().dot(own) < FACETED_COSINE) {
            shadings[face.material as usize] = Shading::Gouraud;
        }
    }
    let choose =
        |(lit, material): (_, &Material)| import.shading.unwrap_or(if material.unlit { Shading::Unlit } else { lit });
    shadings.into_iter().zip(&model.materials).map(choose).collect()
}

fn plain_look(material: &Material, shading: Shading) -> Look {
    let alpha = (material.opacity * 255.0).round() as u8;
    Look {
        name: material.name.clone(),
        shading,
        color: color_bytes(material.color),
        fill: [0; 3],
        texture: None,
        sphere_map: None,
        vertex_colors: false,
        two_sided: material.two_sided,
        specular: None,
        blend: if alpha < 255 && shading.is_painted() { Blend::Alpha(alpha) } else { Blend::Opaque },
        fog: None,
        depth_bias: 0,
        smooth_lines: false,
    }
}

fn parts(model: &Model, finest: &Level, grid: Grid, whole: Bounds) -> Vec<PackedPart> {
    let step = f64::from(grid.step_log2).exp2();
    let origin = DVec3::from(grid.origin.map(f64::from));
    let mut names = Names::default();
    let part_of = |meshlets: &[OwnedMeshlet]| {
        let (index, part) = (meshlets[0].part, &model.parts[meshlets[0].part as usize]);
        let positions = meshlets.iter().flat_map(|meshlet| meshlet.data().positions);
        let bounds = Bounds::around(positions.map(|position| DVec3::from(position.map(f64::from))));
        // A pivot has to be on the grid, and within the reach of both the grid and the library's numbers.
        let usable = |pivot: &DVec3| pivot.abs().max_element() < f64::from(1 << 30);
        let pivot = part.pivot.map(|pivot| pack::steps(grid, pivot)).filter(usable).unwrap_or(bounds.center().round());
        let reach = DVec3::splat((f64::from(i16::MAX) / step).floor());
        let pivot = (pivot + origin).clamp(-reach, reach);
        let [x, y, z] = (pivot * step).to_array().map(fx);
        PackedPart {
            name: part.name.clone(),
            module: names.identifier(&part.name, "part"),
            pivot: microraster::Vec3::new(x, y, z),
            grid: Grid { origin: (origin - pivot).to_array().map(|steps| steps as i32), ..grid },
            share: bounds.extent() * step / whole.extent(),
            index,
        }
    };
    let parts: Vec<_> = finest.meshlets.chunk_by(|a, b| a.part == b.part).map(part_of).collect();
    if parts.len() > 1 { parts } else { Vec::new() }
}
