//! A model that is ready for flash.

use std::ops::Range;

use microraster::mesh::Grid;

use crate::pack::meshlet::OwnedMeshlet;
use crate::{Import, Look};

/// A model that has been read, cleaned and cut into meshlets.
#[derive(Debug)]
pub struct PackedModel {
    /// The name of its module.
    pub module: String,
    /// Its triangles as read, with every instance counted, before any clean-up.
    pub triangles_read: usize,
    /// Their area, in the file's units.
    pub area_read: f64,
    /// How many of the file's materials they use.
    pub materials_read: usize,
    /// Its materials, in the order in which its meshlets index them.
    pub looks: Vec<Look>,
    /// The pieces that can be drawn alone. Empty if there would be only one.
    pub parts: Vec<PackedPart>,
    pub(crate) import: Import,
    pub(crate) grid: Grid,
    /// From the finest to the coarsest.
    pub(crate) levels: Vec<Level>,
}

/// A named piece of a [`PackedModel`]. Its mesh has its pivot as its origin, and shares the whole model's meshlets.
#[derive(Debug)]
pub struct PackedPart {
    /// Its name in the file.
    pub name: String,
    /// The name of its module.
    pub module: String,
    /// Where it belongs in the model.
    pub pivot: microraster::Vec3,
    pub(crate) grid: Grid,
    /// Its size, as a share of the model's.
    pub(crate) share: f64,
    pub(crate) index: u32,
}

#[derive(Debug)]
pub(crate) struct Level {
    pub(crate) meshlets: Vec<OwnedMeshlet>,
    /// It stands in for the level before while the model is smaller than this on screen.
    pub(crate) below_pixels: u32,
}

impl Level {
    pub(crate) fn range_of(&self, part: &PackedPart) -> Range<usize> {
        let start = |part: u32| self.meshlets.partition_point(|meshlet| meshlet.part < part);
        start(part.index)..start(part.index + 1)
    }
}

impl PackedModel {
    /// The triangles that are drawn at the finest level.
    pub fn triangle_count(&self) -> usize {
        self.levels[0].meshlets.iter().map(|meshlet| meshlet.data().triangles.len()).sum()
    }

    /// The vertices that are stored for them.
    pub fn vertex_count(&self) -> usize {
        self.levels[0].meshlets.iter().map(|meshlet| meshlet.data().positions.len()).sum()
    }

    /// The flash that its meshes take, without textures.
    pub(crate) fn mesh_bytes(&self) -> usize {
        self.levels.iter().flat_map(|level| &level.meshlets).map(OwnedMeshlet::flash_bytes).sum()
    }
}
