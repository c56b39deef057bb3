//! Integer helpers. The Cortex-M0+ multiplies 32 by 32 bits into 32, so wide products are built from halves.

/// 1.0 in the 2.30 format of sines and unit vectors.
pub const UNIT: i32 = 1 << 30;

/// `a * b >> 32`, at most 3 too low.
#[inline(always)]
pub const fn mul_high(a: i32, b: i32) -> i32 {
    let (a_high, b_high) = (a >> 16, b >> 16);
    a_high * b_high + ((a_high * (b & 0xffff)) >> 16) + (((a & 0xffff) * b_high) >> 16)
}

/// `a` times a 2.30 number. The product must fit.
#[inline(never)]
pub const fn mul_unit(a: i32, unit: i32) -> i32 {
    mul_high(a, unit) << 2
}

/// `a * fraction >> 16` exactly, for a `fraction` of at most 65,536.
#[inline(always)]
pub const fn mul_fraction(a: i32, fraction: u32) -> i32 {
    ((a >> 16) * fraction as i32).wrapping_add((((a & 0xffff) as u32 * fraction) >> 16) as i32)
}

/// `a * short >> 16` exactly, for a `short` in the range of an `i16`.
#[inline(always)]
pub const fn mul_short(a: i32, short: i32) -> i32 {
    (a >> 16) * short + (((a & 0xffff) * short) >> 16)
}

/// The dot product of two vectors whose products sum within 31 bits.
#[inline(always)]
pub const fn dot(a: [i32; 3], b: [i32; 3]) -> i32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The cross product of two vectors whose products differ within 31 bits.
#[inline(always)]
pub const fn cross(a: [i32; 3], b: [i32; 3]) -> [i32; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The nearest value that an `i32` holds.
pub const fn saturate(value: i64) -> i32 {
    if value as i32 as i64 == value { value as i32 } else { (value >> 63) as i32 ^ i32::MAX }
}

/// `value * 2^by` for either sign of `by`. The result must fit.
#[inline]
pub const fn shift(value: i32, by: i32) -> i32 {
    if by >= 0 { value.unbounded_shl(by as u32) } else { value.unbounded_shr(by.unsigned_abs()) }
}

/// `value * 2^by`, saturating at 2^60 so that a few results can be added.
#[inline(never)]
pub const fn shift_wide(value: i64, by: i32) -> i64 {
    if by <= 0 {
        value.unbounded_shr(by.unsigned_abs())
    } else if by + 4 > value.unsigned_abs().leading_zeros() as i32 {
        value.signum() << 60
    } else {
        value << by
    }
}

/// `1 / sqrt(x)` in 1.15 at the middle of each of the 64ths of 1 to 4; `x` is the index over 16.
const INVERSE_ROOTS: [u16; 64] = {
    let mut table = [0; 64];
    // One entry early, for a square that rounding has left just short.
    let mut index = 15;
    while index < 64 {
        table[index] = ((32u64 << 30) / (2 * index as u64 + 1)).isqrt() as u16;
        index += 1;
    }
    table
};

/// `2^29 / sqrt(square)` for a `square` of 2^28 to 2^30, good to 1 part in 2,500.
#[inline(always)]
const fn inverse_root(square: u32) -> i32 {
    let guess = INVERSE_ROOTS[(square >> 24) as usize & 63] as u32;
    let product = (((guess * guess) >> 15) * (square >> 14)) >> 14;
    ((guess * ((3 << 15) - product)) >> 16) as i32
}

/// The direction of `vector` in 2.14, and its length. A zero vector stays zero.
#[inline(never)]
pub const fn normalize(vector: [i32; 3]) -> ([i32; 3], u32) {
    let magnitudes = vector[0].unsigned_abs() | vector[1].unsigned_abs() | vector[2].unsigned_abs();
    if magnitudes == 0 {
        return ([0; 3], 0);
    }
    // With the largest part in 2^13..=2^14 the square is in 2^26..2^30. Up and then down needs no branch.
    let spare = magnitudes.leading_zeros().saturating_sub(1);
    let mut short = [(vector[0] << spare) >> 17, (vector[1] << spare) >> 17, (vector[2] << spare) >> 17];
    let mut up = spare as i32 - 17;
    let mut square = dot(short, short) as u32;
    if square < 1 << 28 {
        (short, square, up) = ([short[0] * 2, short[1] * 2, short[2] * 2], square * 4, up + 1);
    }
    let inverse = inverse_root(square);
    let length = ((square >> 14) * inverse as u32) >> 15;
    let length = if up >= 0 { length >> up } else { length << -up };
    ([(short[0] * inverse) >> 15, (short[1] * inverse) >> 15, (short[2] * inverse) >> 15], length)
}

/// [`normalize`] for parts of at most 2^14. It is inlined, and counts no bits unless the vector is under 2^11 long.
#[inline(always)]
pub fn normalize_short(vector: [i32; 3]) -> ([i32; 3], u32) {
    let (mut square, mut down) = (dot(vector, vector) as u32, 15);
    if square >> 26 == 0 {
        if square >> 22 == 0 {
            core::hint::cold_path();
            return normalize(vector);
        }
        (square, down) = (square << 4, 13);
    }
    if square >> 28 == 0 {
        (square, down) = (square << 2, down - 1);
    }
    let inverse = inverse_root(square);
    let unit = |axis: usize| (vector[axis] * inverse) >> down;
    ([unit(0), unit(1), unit(2)], ((square >> 14) * inverse as u32) >> (30 - down))
}

/// Scales `parts` to length 1 in 2.30, to about 27 bits; `None` if all are zero.
pub const fn normalize_finely<const N: usize>(mut parts: [i32; N]) -> Option<[i32; N]> {
    let (mut magnitudes, mut i) = (0, 0);
    while i < N {
        magnitudes |= parts[i].unsigned_abs();
        i += 1;
    }
    if magnitudes == 0 {
        return None;
    }
    // With the largest part in 1/4..=1/2, up to four squares sum to 1/16..=1.
    let (mut square, mut i) = (0, 0);
    while i < N {
        parts[i] = shift(parts[i], magnitudes.leading_zeros() as i32 - 3);
        square += mul_unit(parts[i], parts[i]);
        i += 1;
    }
    // Newton's steps on a quarter of the inverse root, so that it fits 2.30.
    let mut quarter =
        if square < UNIT / 4 { inverse_root(square as u32 * 4) << 15 } else { inverse_root(square as u32 - 1) << 14 };
    let mut step = 0;
    while step < 2 {
        let excess = mul_unit(mul_unit(square, quarter), quarter) - UNIT / 16;
        quarter -= mul_unit(quarter, excess * 8);
        step += 1;
    }
    let mut i = 0;
    while i < N {
        parts[i] = mul_unit(parts[i] * 2, quarter) * 2;
        i += 1;
    }
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_at_the_end_of_a_range_has_a_root() {
        for parts in [[1 << 28, -1, 0, 0], [1, 1, 1, 1]] {
            let square: f64 = normalize_finely(parts).unwrap().iter().map(|&part| f64::from(part).powi(2)).sum();
            assert!((square.sqrt() / f64::from(UNIT) - 1.0).abs() < 1e-6, "{parts:?}");
        }
    }

    #[test]
    fn a_short_vector_is_normalized_like_any_other() {
        for (size, whole) in (0..=1 << 14).flat_map(|size| [[4, 0, 0], [-4, 4, -4], [1, -2, 3]].map(|v| (size, v))) {
            let vector = whole.map(|part| part * size / 4);
            let ((unit, length), (right_unit, right_length)) = (normalize_short(vector), normalize(vector));
            assert!((0..3).all(|axis| unit[axis].abs_diff(right_unit[axis]) <= 8), "{vector:?}");
            assert!(length.abs_diff(right_length) <= 1 + right_length / 2000, "{vector:?}");
        }
    }

    #[test]
    fn normalizing_keeps_the_direction_at_every_size() {
        for vector in [[1, 0, 0], [0, -1, 0], [3, 4, 12], [i32::MIN; 3], [i32::MAX, 5, -9], [-70_000, 65_536, 1]] {
            let length = vector.iter().map(|&part| f64::from(part).powi(2)).sum::<f64>().sqrt();
            let (coarse, measured) = normalize(vector);
            let fine = normalize_finely(vector).unwrap();
            assert!((f64::from(measured) - length).abs() <= 1.0 + length / 1000.0, "{vector:?}");
            for axis in 0..3 {
                let exact = f64::from(vector[axis]) / length;
                assert!((f64::from(coarse[axis]) / 16384.0 - exact).abs() < 1e-3, "{vector:?}");
                assert!((f64::from(fine[axis]) / f64::from(UNIT) - exact).abs() < 1e-6, "{vector:?}");
            }
        }
    }
}
