//! Putting the two halves of each quadrilateral side by side, so that the renderer can draw them as one.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::meshlet::Source;

/// Two triangles farther from a flat parallelogram than this are rarely drawn as one.
const WORST_SKEW: f64 = 1.5;
/// Normals this close, under a degree, are made equal: flat shading cannot tell them apart.
const SAME_COSINE: f64 = 0.9999;

/// A triangle of a meshlet.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) corners: [u32; 3],
    positions: [DVec3; 3],
    pub(super) edges: u8,
    pub(super) normal: DVec3,
    pub(super) color: [u8; 3],
}

impl Member {
    /// With `has_vertex_colors` it has no colour of its own.
    pub(super) fn new(source: &Source, corners: [u32; 3], has_vertex_colors: bool) -> Self {
        let positions = source.positions.map(|position| DVec3::from(position.map(f64::from)));
        Self {
            corners,
            positions,
            edges: source.edges,
            normal: source.normal.normalize_or_zero(),
            color: if has_vertex_colors { [255; 3] } else { source.face.corners[0].color },
        }
    }

    /// The same triangle, starting from corner `first`.
    fn turned(mut self, first: usize) -> Self {
        self.corners.rotate_left(first);
        self.positions.rotate_left(first);
        let turn = |bits: u8| (bits | bits << 3) >> first & 7;
        Self { edges: turn(self.edges & 7) | turn(self.edges >> 3 & 7) << 3, ..self }
    }
}

/// The same triangles, with each pair as `a, b, c` and then `a, c, d`. The flattest and squarest are paired first.
///
/// The renderer joins only the pairs at the start, and under flat shading only those of one normal, so these lead.
pub(super) fn paired(members: &[Member]) -> Vec<Member> {
    let (mut sides, mut pairs) = (FxHashMap::default(), Vec::new());
    for (index, side) in (0..members.len()).flat_map(|index| (0..3).map(move |side| (index, side))) {
        let second = members[index].turned(side);
        sides.insert((second.corners[0], second.corners[1]), (index, side));
        if let Some(&(other, other_side)) = sides.get(&(second.corners[1], second.corners[0])) {
            let first = members[other].turned((other_side + 1) % 3);
            let ([a, b, c], d) = (first.positions, second.positions[2]);
            let skew = (a + c - b - d).length() / a.distance(c) + 40.0 * (1.0 - first.normal.dot(second.normal));
            if skew < WORST_SKEW && first.color == second.color {
                pairs.push((skew, [other, index], first, second));
            }
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut taken, mut ordered, mut bent) = (vec![false; members.len()], Vec::new(), Vec::new());
    for (_, [one, other], first, second) in pairs {
        if one != other && !taken[one] && !taken[other] {
            (taken[one], taken[other]) = (true, true);
            if first.normal.dot(second.normal) > SAME_COSINE {
                ordered.extend([first, Member { normal: first.normal, ..second }]);
            } else {
                bent.extend([first, second]);
            }
        }
    }
    ordered.extend(bent);
    ordered.extend(members.iter().zip(taken).filter(|(_, taken)| !taken).map(|(member, _)| *member));
    ordered
}
