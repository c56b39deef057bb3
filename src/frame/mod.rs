//! Describing a frame once, and drawing it in bands.

mod arena;
mod bands;
mod batch;
mod damage;
mod extents;
mod order;
mod overlap;
mod overlay;
mod pace;
mod passes;
mod pick;
pub(crate) mod record;
mod recorded;
mod scene;
mod strokes;
mod view;

pub(crate) use arena::{Draw, Job};
pub use bands::{Band, Bands};
pub(crate) use batch::{Batch, FACE_WORDS, RecordedFace};
pub use damage::Damage;
pub use pace::Pace;
pub(crate) use passes::Passes;
pub use pick::Picker;
pub use recorded::Frame;
pub use scene::Scene;
pub use view::View;
