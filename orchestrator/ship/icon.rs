//! A game's icon, in the sizes and the formats of Windows and macOS.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use icns::{IconElement, IconFamily, IconType};
use image::codecs::ico::{IcoEncoder, IcoFrame};
use image::imageops::{self, FilterType};
use image::{DynamicImage, ExtendedColorType, ImageFormat, ImageReader, Limits, Rgba, Rgba32FImage};

use crate::error::Hint;
use crate::ui;

const MAX_SIDE: u32 = 4096;
const SMALLEST_SHARP_SIDE: u32 = 16;
const WINDOWS_SIDES: [u32; 6] = [16, 24, 32, 48, 64, 256];
const MACOS_TYPES: [IconType; 6] = [
    IconType::RGBA32_16x16_2x,
    IconType::RGBA32_32x32_2x,
    IconType::RGBA32_128x128,
    IconType::RGBA32_256x256,
    IconType::RGBA32_512x512,
    IconType::RGBA32_512x512_2x,
];

/// A square image with premultiplied alpha, so that transparent pixels do not tint the edges when it is scaled.
pub struct Icon(Rgba32FImage);

impl Icon {
    pub fn read(path: &Path) -> Result<Self> {
        let picture = decode(path)
            .with_context(|| format!("cannot read the icon {} as a PNG", path.display()))
            .hint(format!("`icon` in game.yaml must name a PNG file of up to {MAX_SIDE} pixels a side"))?;
        let side = picture.width().max(picture.height());
        if picture.width() != picture.height() || side < SMALLEST_SHARP_SIDE {
            let (width, height) = picture.dimensions();
            ui::warning(format_args!("the icon is {width} by {height} pixels; a square of 256 or more looks best"));
        }
        let (left, top) = ((side - picture.width()) / 2, (side - picture.height()) / 2);
        let mut square = Rgba32FImage::new(side, side);
        for (x, y, &Rgba([red, green, blue, alpha])) in picture.enumerate_pixels() {
            square.put_pixel(left + x, top + y, Rgba([red * alpha, green * alpha, blue * alpha, alpha]));
        }
        Ok(Self(square))
    }

    pub fn to_ico(&self) -> Result<Vec<u8>> {
        let frame = |side| Ok(IcoFrame::with_encoded(self.to_png(side)?, side, side, ExtendedColorType::Rgba8)?);
        let mut bytes = Vec::new();
        IcoEncoder::new(&mut bytes)
            .encode_images(&WINDOWS_SIDES.into_iter().map(frame).collect::<Result<Vec<_>>>()?)?;
        Ok(bytes)
    }

    pub fn to_icns(&self) -> Result<Vec<u8>> {
        let (mut family, mut bytes) = (IconFamily::new(), Vec::new());
        for kind in MACOS_TYPES.into_iter().filter(|kind| kind.pixel_width() <= self.0.width().max(256)) {
            family.elements.push(IconElement::new(kind.ostype(), self.to_png(kind.pixel_width())?));
        }
        family.write(&mut bytes)?;
        Ok(bytes)
    }

    fn to_png(&self, side: u32) -> Result<Vec<u8>> {
        // Nearest-neighbour keeps pixel art sharp. Neither filter uses libm, so every host produces the same bytes.
        let filter = if side.is_multiple_of(self.0.width()) { FilterType::Nearest } else { FilterType::CatmullRom };
        let mut scaled = imageops::resize(&self.0, side, side, filter);
        for Rgba([colours @ .., alpha]) in scaled.pixels_mut().filter(|pixel| pixel[3] > 0.0) {
            *colours = colours.map(|colour| colour / *alpha);
        }
        let mut bytes = Cursor::new(Vec::new());
        DynamicImage::from(scaled).into_rgba8().write_to(&mut bytes, ImageFormat::Png)?;
        Ok(bytes.into_inner())
    }
}

fn decode(path: &Path) -> Result<Rgba32FImage> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    let mut reader = ImageReader::open(path)?.with_guessed_format()?;
    reader.limits(limits);
    Ok(reader.decode()?.into_rgba32f())
}
