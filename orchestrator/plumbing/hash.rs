//! SHA-256 digests, and fingerprints that let a step skip itself when its inputs are unchanged.

use std::io::Read;
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::Result;
use sha2::{Digest, Sha256};

use crate::files;

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn sha256_file(path: &Path) -> Result<String> {
    sha256_reader(fs_err::File::open(path)?)
}

pub fn sha256_reader(mut reader: impl Read) -> Result<String> {
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}

/// A digest of a step's inputs.
#[derive(Clone, Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    /// Starts from the running `luasf`, which stands for its code and its embedded files.
    pub fn of_this_program() -> Result<Self> {
        let mut fingerprint = Self::default();
        fingerprint.file(&std::env::current_exe()?);
        Ok(fingerprint)
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update((bytes.as_ref().len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    /// Adds a file's path, size and time of last change, or the fact that it is missing.
    pub fn file(&mut self, path: &Path) -> &mut Self {
        let state = path.metadata().ok().map(|metadata| {
            (metadata.len(), metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()))
        });
        self.bytes(path.as_os_str().as_encoded_bytes()).bytes(format!("{state:?}"))
    }

    /// Adds every file under a folder, as `file` does.
    pub fn tree(&mut self, folder: &Path) -> Result<&mut Self> {
        for name in files::list(folder)? {
            self.file(&folder.join(name));
        }
        Ok(self)
    }

    pub fn hex(&self) -> String {
        hex::encode(self.0.clone().finalize())
    }

    /// Whether `record` last stored this fingerprint in `stamp`.
    pub fn matches(&self, stamp: &Path) -> bool {
        fs_err::read_to_string(stamp).is_ok_and(|recorded| recorded == self.hex())
    }

    pub fn record(&self, stamp: &Path) -> Result<()> {
        files::write(stamp, self.hex())
    }
}
