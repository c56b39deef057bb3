//! Point and spot lights.

use bytemuck::{Pod, Zeroable};

use super::lighting::{Arrive, turn_to_view};
use crate::color::channels;
use crate::geometry::Placed;
use crate::light::Place;
use crate::math::Scaled;
use crate::math::integer::{dot, mul_high, normalize, normalize_short};

/// Where a light is and how far it shines, in an object's view space shifted down by `down`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Reach {
    position: [i32; 3],
    down: u32,
    /// The further shift that leaves 14 bits of the way to whatever is in range, and 2^28 over the range after it.
    coarse: u32,
    short_inverse_range: u32,
    /// 2^47 over the range; never zero for a local light.
    inverse_range: i32,
    axis: [i32; 3],
    /// The cosine at which the cone is dark, how much more it takes to be full, and 2^29 over that.
    dark: i32,
    fade: i32,
    inverse_fade: i32,
}

impl Reach {
    pub const NONE: Self = Self {
        position: [0; 3],
        down: 0,
        coarse: 0,
        short_inverse_range: 0,
        inverse_range: 0,
        axis: [0; 3],
        dark: 0,
        fade: 0,
        inverse_fade: 0,
    };

    pub fn is_local(&self) -> bool {
        self.inverse_range != 0
    }
}

/// The code for local lights. A light carries it, so that it is linked only where there is one.
#[derive(Debug)]
pub struct Local {
    /// `None` if the object is out of range.
    pub(super) place: fn(&Place, &Placed<'_>) -> Option<Reach>,
    pub(super) arrive: Arrive,
}

pub static LOCAL: Local = Local { place, arrive };

fn place(place: &Place, placed: &Placed<'_>) -> Option<Reach> {
    let position = placed.lens.to_view(place.position).map(|coordinate| coordinate >> placed.unit_log2);
    let farthest = position.iter().fold(0, |bits, coordinate| bits | coordinate.unsigned_abs());
    let down = (64 - farthest.leading_zeros()).saturating_sub(29);
    let range = Scaled::new(place.range.to_bits().max(1), 16 - placed.unit_log2 - down as i32);
    let fade = (place.cone[1] - place.cone[0]).max(1);
    let position = position.map(|coordinate| (coordinate >> down) as i32);
    let [least, most] = placed.distances_from(position, down);
    let coarse = range.bits().min(32 - most.leading_zeros() as i32).max(14) - 14;
    (least < range.round().unsigned_abs()).then(|| Reach {
        position,
        down,
        coarse: coarse as u32,
        short_inverse_range: range.inverse().shifted(28 + coarse).round().min(1 << 17) as u32,
        inverse_range: range.inverse().shifted(47).round().max(1),
        axis: turn_to_view(placed, place.axis),
        dark: place.cone[0],
        fade,
        inverse_fade: (1 << 29) / fade,
    })
}

/// An [`Arrive`].
#[inline(always)]
pub(super) fn arrive(reach: &Reach, position: [i32; 3], normal: [i32; 3]) -> ([i32; 3], i32) {
    const DARK: ([i32; 3], i32) = ([0; 3], 0);
    let way = channels(|axis| reach.position[axis] - (position[axis] >> reach.down));
    let short = channels(|axis| way[axis] >> reach.coarse);
    let raised = |axis: usize| (short[axis] + (1 << 14)) as u32;
    if (raised(0) | raised(1) | raised(2)) >> 15 != 0 {
        return DARK;
    }
    let (toward, near_enough) = if dot(short, short) >> 22 != 0 {
        if dot(short, normal) <= 0 {
            return DARK;
        }
        let (toward, distance) = normalize_short(short);
        (toward, (1 << 15) - ((distance * reach.short_inverse_range) >> 13) as i32)
    } else {
        // So close to the lamp, too few of the 14 bits are in use.
        core::hint::cold_path();
        let (toward, distance) = normalize(channels(|axis| way[axis] >> 1));
        (toward, (1 << 15) - 2 * mul_high(distance as i32, reach.inverse_range))
    };
    let (near_enough, into_cone) = (near_enough.clamp(0, 1 << 15), -(dot(toward, reach.axis) >> 14) - reach.dark);
    if into_cone >= reach.fade {
        return (toward, near_enough);
    }
    (toward, (near_enough * ((into_cone.max(0) * reach.inverse_fade) >> 14)) >> 15)
}
