//! Images that this crate writes, and how a later run knows them as ours.

use image::RgbaImage;
use png::DeflateCompression;

use super::checksum;

/// Each file has a comment that starts with this, so that a later run knows it as ours.
pub(crate) const PNG_MARK: &str = "spritebounds";

/// The size of a 2048 × 2048 image. Above it, packing tightly takes seconds and saves little.
const MAX_TIGHTLY_PACKED_BYTES: usize = 16 << 20;

/// For a page, which may hold thousands.
pub(crate) fn encode_quick_png(image: &RgbaImage) -> Vec<u8> {
    encode(image, "", DeflateCompression::Level(2))
}

/// Small images are packed tightly, and large ones quickly. `note` follows the mark.
pub(crate) fn encode_png(image: &RgbaImage, note: &str) -> Vec<u8> {
    if image.len() <= MAX_TIGHTLY_PACKED_BYTES {
        encode(image, note, DeflateCompression::Level(6))
    } else {
        encode(image, note, DeflateCompression::FdeflateUltraFast)
    }
}

fn encode(image: &RgbaImage, note: &str, compression: DeflateCompression) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(compression);
    let marked = encoder.add_text_chunk("Comment".into(), format!("{PNG_MARK}{note}"));
    // Only an image of no size can fail, and it leaves no bytes.
    let written = marked.and_then(|()| encoder.write_header()?.write_image_data(image));
    if written.is_ok() { bytes } else { Vec::new() }
}

/// Why a PNG file is written. One is replaced unasked only by another for the same purpose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A page of an annotated picture.
    Picture,
    /// Art for an engine.
    Art,
}

/// As [`encode_png`], with a note by which [`is_unedited_png`] knows it.
pub(crate) fn encode_signed_png(image: &RgbaImage, purpose: Purpose) -> Vec<u8> {
    encode_png(image, &checksum_of(image, purpose))
}

/// A hash of the pixels, not of the file, since the file holds the checksum.
fn checksum_of(image: &RgbaImage, purpose: Purpose) -> String {
    let hash = checksum::hash(image.iter().copied());
    match purpose {
        Purpose::Picture => format!(" picture {hash}"),
        Purpose::Art => format!(" {hash}"),
    }
}

/// Whether this crate wrote `content` for `purpose`, and nobody has drawn on it since.
pub(crate) fn is_unedited_png(content: &[u8], purpose: Purpose) -> bool {
    let Some(note) = png_note(content) else {
        return false;
    };
    let Ok(image) = image::load_from_memory(content) else {
        return false;
    };
    let image = image.into_rgba8();
    note.starts_with(checksum_of(&image, purpose).as_bytes())
}
/// If `head` starts a file from [`encode_png`], what follows the mark: its note, and then the rest
/// of `head`.
pub(crate) fn png_note(head: &[u8]) -> Option<&[u8]> {
    /// After the signature, the header chunk and the second chunk's length.
    const SECOND_CHUNK_TYPE: usize = 8 + 25 + 4;
    /// An animation's control chunk may come between.
    const CONTROL_CHUNK: usize = 20;
    let mut rest = head.get(SECOND_CHUNK_TYPE..)?;
    if rest.starts_with(b"acTL") {
        rest = rest.get(CONTROL_CHUNK..)?;
    }
    rest.strip_prefix(b"tEXtComment\0")?
        .strip_prefix(PNG_MARK.as_bytes())
}

/// Whether `head` starts a GIF that this crate wrote.
pub(crate) fn is_our_gif(head: &[u8]) -> bool {
    /// After the signature, the screen's description and a full palette.
    const FIRST_BLOCK: usize = 6 + 7 + 3 * 256;
    let comment = head
        .get(FIRST_BLOCK..)
        .and_then(|block| block.strip_prefix(b"\x21\xfe")?.get(1..));
    head.starts_with(b"GIF") && comment.is_some_and(|text| text.starts_with(PNG_MARK.as_bytes()))
}
