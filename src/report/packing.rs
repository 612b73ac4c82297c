//! Bitmaps as short text, which `web/data.js` unpacks.
//!
//! Each row is its number of run ends, and then each end less the same end in the row above. An
//! outline moves little from row to row, so as zigzag varints most of those numbers take one byte.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use crate::mask::Bitmap;

/// The rows, with the first column at x = `left`.
pub(super) fn pack_rows(bits: &Bitmap, left: i32) -> String {
    let mut bytes = Vec::new();
    let mut ends_above = Vec::new();
    for y in 0..bits.height() {
        let columns = bits.runs(y).flat_map(|run| [run.start, run.end]);
        let ends: Vec<i32> = columns.map(|x| left + x as i32).collect();
        push_varint(&mut bytes, ends.len() as i32);
        for (index, end) in ends.iter().enumerate() {
            push_varint(&mut bytes, end - ends_above.get(index).unwrap_or(&0));
        }
        ends_above = ends;
    }
    BASE64.encode(bytes)
}

/// Numbers go 0, -1, 1, -2 and so on. Each byte has seven bits, and a top bit that says if more
/// follow.
fn push_varint(bytes: &mut Vec<u8>, number: i32) {
    let mut zigzag = ((number << 1) ^ (number >> 31)) as u32;
    while zigzag >= 0x80 {
        bytes.push(zigzag as u8 | 0x80);
        zigzag >>= 7;
    }
    bytes.push(zigzag as u8);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_numbers_of_either_sign_take_one_byte() {
        let mut bytes = Vec::new();
        for number in [0, -1, 63, -65] {
            push_varint(&mut bytes, number);
        }
        assert_eq!(bytes, [0, 1, 126, 0x81, 1]);
    }
}
