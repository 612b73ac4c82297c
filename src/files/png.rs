//! PNG files that this crate writes.

use image::RgbaImage;

/// How the comment in each of them starts.
const PNG_MARK: &str = "spritebounds";

/// Small images are packed tightly, and large ones quickly. `note` follows the mark.
pub(crate) fn encode_png(image: &RgbaImage, note: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(if image.len() <= 16 << 20 {
        png::Compression::Balanced
    } else {
        png::Compression::Fast
    });
    let marked = encoder.add_text_chunk("Comment".into(), format!("{PNG_MARK}{note}"));
    // Only an image of no size can fail, and it leaves no bytes.
    let written = marked.and_then(|()| encoder.write_header()?.write_image_data(image));
    if written.is_ok() { bytes } else { Vec::new() }
}

/// If `head` starts a file from [`encode_png`], what follows the mark: its note, and then the rest of `head`.
pub(crate) fn png_note(head: &[u8]) -> Option<&[u8]> {
    const SECOND_CHUNK_TYPE: usize = 37;
    head.get(SECOND_CHUNK_TYPE..)?
        .strip_prefix(b"tEXtComment\0")?
        .strip_prefix(PNG_MARK.as_bytes())
}
