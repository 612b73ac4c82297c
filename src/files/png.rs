//! PNG files that this crate writes.

use image::RgbaImage;

/// Each file has a comment that starts with this, so that a later run knows it as ours.
const PNG_MARK: &str = "spritebounds";

/// The size of a 2048 × 2048 image. Above it, packing tightly takes seconds and saves little.
const MAX_TIGHTLY_PACKED_BYTES: usize = 16 << 20;

/// Small images are packed tightly, and large ones quickly. `note` follows the mark.
pub(crate) fn encode_png(image: &RgbaImage, note: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(if image.len() <= MAX_TIGHTLY_PACKED_BYTES {
        png::Compression::Balanced
    } else {
        png::Compression::Fast
    });
    let marked = encoder.add_text_chunk("Comment".into(), format!("{PNG_MARK}{note}"));
    // Only an image of no size can fail, and it leaves no bytes.
    let written = marked.and_then(|()| encoder.write_header()?.write_image_data(image));
    if written.is_ok() { bytes } else { Vec::new() }
}

/// If `head` starts a file from [`encode_png`], what follows the mark: its note, and then the rest
/// of `head`.
pub(crate) fn png_note(head: &[u8]) -> Option<&[u8]> {
    /// After the signature, the header chunk and the second chunk's length.
    const SECOND_CHUNK_TYPE: usize = 8 + 25 + 4;
    head.get(SECOND_CHUNK_TYPE..)?
        .strip_prefix(b"tEXtComment\0")?
        .strip_prefix(PNG_MARK.as_bytes())
}
