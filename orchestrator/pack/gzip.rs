//! A gzip writer that compresses on every core and produces one ordinary stream.
//!
//! The input is split at fixed offsets, and each block uses the preceding bytes as its dictionary. The output therefore
//! does not depend on the number of cores, and is barely larger than a serial compressor's.

use std::io::{self, Write};

use flate2::write::ZlibEncoder;
use flate2::{Compress, Compression, Crc};

use super::COMPRESSION_LEVEL;
use super::jobs::Jobs;

const BLOCK: usize = 256 * 1024;
const WINDOW: usize = 32 * 1024;
/// A gzip header for deflate, with no file name, time or operating system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255];

pub struct GzipWriter<W> {
    output: W,
    jobs: Jobs<io::Result<Vec<u8>>>,
    window: Vec<u8>,
    block: Vec<u8>,
    crc: Crc,
}

impl<W: Write> GzipWriter<W> {
    pub fn new(mut output: W, cores: usize) -> io::Result<Self> {
        output.write_all(&HEADER)?;
        Ok(Self { output, jobs: Jobs::new(cores), window: Vec::new(), block: Vec::new(), crc: Crc::new() })
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.start_block(true)?;
        while let Some(compressed) = self.jobs.finish_oldest() {
            self.output.write_all(&compressed?)?;
        }
        self.output.write_all(&self.crc.sum().to_le_bytes())?;
        self.output.write_all(&self.crc.amount().to_le_bytes())?;
        Ok(self.output)
    }

    fn start_block(&mut self, last: bool) -> io::Result<()> {
        let block = std::mem::replace(&mut self.block, Vec::with_capacity(BLOCK));
        let window = std::mem::replace(&mut self.window, block[block.len().saturating_sub(WINDOW)..].to_vec());
        self.crc.update(&block);
        match self.jobs.start(move || deflate(&window, &block, last)) {
            Some(compressed) => self.output.write_all(&compressed?),
            None => Ok(()),
        }
    }
}

impl<W: Write> Write for GzipWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.block.len() == BLOCK {
            self.start_block(false)?;
        }
        let taken = bytes.len().min(BLOCK - self.block.len());
        self.block.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    /// Does nothing, because ending a block early would change the output.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn deflate(window: &[u8], block: &[u8], last: bool) -> io::Result<Vec<u8>> {
    let mut raw_deflate = Compress::new(Compression::new(COMPRESSION_LEVEL), false);
    raw_deflate.set_dictionary(window)?;
    let mut encoder = ZlibEncoder::new_with_compress(Vec::with_capacity(BLOCK / 2), raw_deflate);
    encoder.write_all(block)?;
    if last {
        return encoder.finish();
    }
    // A sync flush ends on a byte boundary and leaves the stream open, so that the next block can be appended.
    encoder.flush()?;
    Ok(std::mem::take(encoder.get_mut()))
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    fn compress(input: &[u8], cores: usize, piece: usize) -> Vec<u8> {
        let mut writer = GzipWriter::new(Vec::new(), cores).unwrap();
        input.chunks(piece).for_each(|piece| writer.write_all(piece).unwrap());
        writer.finish().unwrap()
    }

    #[test]
    fn output_is_the_same_for_any_core_count_and_write_size() {
        let text: Vec<u8> = (0..200_000u64).flat_map(|n| format!("{} ", n * n % 99_991).into_bytes()).collect();
        for length in [0, 1, BLOCK - 1, BLOCK, BLOCK + 1, 4 * BLOCK + 7] {
            let input = &text[..length];
            let compressed = compress(input, 1, 511);
            assert!(compressed == compress(input, 7, 3 * BLOCK), "{length} bytes");

            let mut restored = Vec::new();
            flate2::read::GzDecoder::new(&compressed[..]).read_to_end(&mut restored).unwrap();
            assert!(restored == input, "{length} bytes");
        }
    }
}
