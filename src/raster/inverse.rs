//! Inverses of the lengths of short edges and lines. A multiply by one takes a quarter of the hardware divider's time.

/// `2^23 / length`, rounded down, for up to 17 pixels in sixteenths.
pub static INVERSES: [i32; 17 * 16] = {
    let (mut table, mut length) = ([0; _], 1);
    while length < table.len() {
        table[length] = (1 << 23) / length as i32;
        length += 1;
    }
    table
};
