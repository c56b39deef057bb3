//! From an image file's bytes to its pixels.

use std::fmt;
use std::io::Cursor;
use std::path::Path;

use image::{ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use crate::limits::MAX_IMAGE_SIDE;

pub(crate) enum ImageFault {
    Format,
    Size(u32, u32),
    Damaged(String),
}

impl fmt::Display for ImageFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format => write!(f, "is not a PNG, JPEG, BMP or TGA image; save it as PNG"),
            Self::Size(width, height) => {
                write!(f, "is {width}x{height} pixels; resize it to between 1 and {MAX_IMAGE_SIDE} a side")
            }
            Self::Damaged(cause) => write!(f, "is damaged ({cause}); save it again"),
        }
    }
}

pub(crate) fn decode_image(bytes: &[u8], path: &Path) -> Result<RgbaImage, ImageFault> {
    // TGA files have no signature.
    let tga = ImageFormat::from_path(path).ok().filter(|format| *format == ImageFormat::Tga);
    let format = image::guess_format(bytes).ok().or(tga).filter(ImageFormat::reading_enabled);
    let format = format.ok_or(ImageFault::Format)?;
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(ImageFault::Damaged("it is cut short".into()));
    }
    let damaged = |error: image::ImageError| ImageFault::Damaged(error.to_string());
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if width.min(height) == 0 || width.max(height) > MAX_IMAGE_SIDE {
        return Err(ImageFault::Size(width, height));
    }
    Ok(image::DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8())
}

/// The decoder fills the rest of a truncated JPEG with grey and says nothing.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
    let (start_of_scan, end_of_image) = (0xda, 0xd9);
    last(end_of_image) > last(start_of_scan)
}
