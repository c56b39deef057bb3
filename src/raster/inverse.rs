//! Inverses of the lengths of short edges and lines. A multiply by one takes a quarter of the hardware divider's time.

/// `2^31 / length`, rounded down, for under 32 pixels in sixteenths.
pub static INVERSES: [u32; 32 * 16] = {
    let (mut table, mut length) = ([0; _], 1);
    while length < table.len() {
        table[length] = (1 << 31) / length as u32;
        length += 1;
    }
    table
};
