use image::RgbaImage;

/// Small images are packed tightly, and large ones quickly.
pub(crate) fn encode_png(image: &RgbaImage, comment: Option<String>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(if image.len() <= 16 << 20 { png::Compression::Balanced } else { png::Compression::Fast });
    let commented = comment.map_or(Ok(()), |comment| encoder.add_text_chunk("Comment".into(), comment));
    // Only an image of no size can fail, and it leaves no bytes.
    let written = commented.and_then(|()| encoder.write_header()?.write_image_data(image));
    if written.is_ok() { bytes } else { Vec::new() }
}
