//! The demos' models and textures. The compiler works them out, so the floats here never reach firmware.

/// An array whose entries are worked out from their index, at compile time.
macro_rules! table {
    ($blank:expr; $length:expr; |$index:ident| $entry:expr) => {{
        let (mut table, mut $index) = ([$blank; $length], 0);
        while $index < $length {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}

mod gear;
mod teapot;
pub mod textures;

pub(crate) use gear::{TEETH, gear};
use microraster::shapes::Shape;
use microraster::{Angle, Mesh, Vec3, fx, mesh};
pub use teapot::TEAPOT;

/// A ball of radius 1.
pub static BALL: Mesh = mesh!(Shape::sphere(fx(1.0), 20, 12));
/// A ring of radius 1, round a tube of 0.4.
pub static RING: Mesh = mesh!(Shape::torus(fx(1.0), fx(0.4), 28, 12));
/// A cylinder from -1 to 1.
pub static CYLINDER: Mesh = mesh!(Shape::cylinder(fx(1.0), fx(2.0), 20));
/// A cone from -1 to 1.
pub static CONE: Mesh = mesh!(Shape::cone(fx(1.0), fx(2.0), 20));

/// A vector from literals.
pub(crate) const fn at(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(fx(x), fx(y), fx(z))
}

/// A well-mixed number for each seed.
pub(crate) const fn scatter(seed: u32) -> u32 {
    let mixed = seed.wrapping_add(1).wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
    mixed ^ mixed >> 13
}

/// The triangles of a grid of vertices that is stored row by row, in strips that cut into square meshlets.
pub const fn grid_triangles<const COUNT: usize>(columns: usize, rows: usize) -> [[u16; 3]; COUNT] {
    const STRIP: usize = 7;
    assert!(COUNT == (columns - 1) * (rows - 1) * 2);
    table!([0; 3]; COUNT; |index| {
        let (left, cell) = (index / 2 / (STRIP * (rows - 1)) * STRIP, index / 2 % (STRIP * (rows - 1)));
        let width = if left + STRIP < columns { STRIP } else { columns - 1 - left };
        let upper = (cell / width * columns + left + cell % width) as u16;
        let lower = upper + columns as u16;
        if index % 2 == 0 { [upper + 1, upper, lower] } else { [upper + 1, lower, lower + 1] }
    })
}

const fn sin_cos(turns: f64) -> [f64; 2] {
    let angle = Angle::from_degrees(turns * 360.0);
    [angle.sin().to_f32() as f64, angle.cos().to_f32() as f64]
}

const fn root(square: f64) -> f64 {
    ((square * 1e12) as u64).isqrt() as f64 / 1e6
}
