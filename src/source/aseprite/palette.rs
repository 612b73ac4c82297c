//! An indexed file's colours, which any frame may change.

use super::bytes::Bytes;
use crate::error::Result;

/// A pixel's index is one byte.
const MAX_COLORS: usize = 256;
const BLACK: [u8; 4] = [0, 0, 0, 255];

pub(crate) struct Palette(Vec<[u8; 4]>);

impl Palette {
    pub(crate) fn black(colors: usize) -> Self {
        Self(vec![BLACK; colors.min(MAX_COLORS)])
    }

    /// As in Aseprite, an index past the end is clear.
    pub(crate) fn color(&self, index: u8) -> [u8; 4] {
        self.0.get(usize::from(index)).copied().unwrap_or_default()
    }

    pub(crate) fn apply(&mut self, change: &PaletteChange) {
        if let Some(length) = change.new_length {
            self.0.resize(length.min(MAX_COLORS), BLACK);
        }
        for &(index, color) in change
            .colors
            .iter()
            .filter(|(index, _)| *index < MAX_COLORS)
        {
            self.0.resize(self.0.len().max(index + 1), BLACK);
            self.0[index] = color;
        }
    }
}

pub(crate) struct PaletteChange {
    new_length: Option<usize>,
    /// Each with its index.
    colors: Vec<(usize, [u8; 4])>,
}

impl PaletteChange {
    pub(crate) fn read(mut bytes: Bytes) -> Result<Self> {
        const HAS_NAME: u16 = 1;

        let new_length = bytes.double_word()? as usize;
        let first = bytes.double_word()? as usize;
        let last = bytes.double_word()? as usize;
        bytes.skip(8)?;
        let mut colors = Vec::new();
        for index in first..=last {
            let flags = bytes.word()?;
            colors.push((index, bytes.array()?));
            if flags & HAS_NAME != 0 {
                bytes.string()?;
            }
        }
        Ok(Self {
            new_length: (new_length > 0).then_some(new_length),
            colors,
        })
    }

    /// The old chunks have runs of opaque colours.
    pub(crate) fn read_old(mut bytes: Bytes, has_six_bits: bool) -> Result<Self> {
        let widened = |level: u8| {
            if has_six_bits {
                level << 2 | level >> 4
            } else {
                level
            }
        };
        let mut colors = Vec::new();
        let mut start = 0;
        for _ in 0..bytes.word()? {
            start += usize::from(bytes.byte()?);
            let count = match bytes.byte()? {
                0 => MAX_COLORS,
                count => count.into(),
            };
            for index in start..start + count {
                let [red, green, blue] = bytes.array()?.map(widened);
                colors.push((index, [red, green, blue, 255]));
            }
        }
        Ok(Self {
            new_length: None,
            colors,
        })
    }
}
