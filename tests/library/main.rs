//! The library's promises, tested through its public API.
//!
//! `SEEDS=100 cargo test --test library` tries a hundred times as many random cases, and `SEED=7` only that one.

mod coverage;
mod formats;
mod geometry;
mod hostile;
mod likeness;
mod numbers;
mod passes;
mod ranges;
mod reference;
mod refusals;
mod sameness;
mod seeds;
mod support;
mod surfaces;
mod target;
mod textures;
mod updates;
mod visibility;
