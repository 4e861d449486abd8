//! The names of archives, which other projects' download scripts rely on.

use crate::variant::Variant;

pub const SOURCE_PREFIX: &str = "LuaSF-source";
pub const EMBEDDED_PREFIX: &str = "LuaSF-embedded";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Format {
    #[value(name = "tar.gz")]
    TarGz,
    Zip,
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Self::TarGz => ".tar.gz",
            Self::Zip => ".zip",
        }
    }

    pub fn file_name(self, stem: &str) -> String {
        format!("{stem}{}", self.extension())
    }

    /// An archive's name without its extension, and its format.
    pub fn split(file_name: &str) -> Option<(&str, Self)> {
        [Self::TarGz, Self::Zip]
            .into_iter()
            .find_map(|format| Some((file_name.strip_suffix(format.extension())?, format)))
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::TarGz => "application/gzip",
            Self::Zip => "application/zip",
        }
    }
}

pub fn source_stem(variant: Variant) -> String {
    stem(SOURCE_PREFIX, variant.of_source_archive(), &[])
}

pub fn embedded_stem(variant: Variant, os: &str, arch: &str, compiler: &str) -> String {
    stem(EMBEDDED_PREFIX, variant, &[os, arch, compiler])
}

/// GitHub rewrites unusual characters in an asset's name, so they become `_` here already.
fn stem(prefix: &str, variant: Variant, platform: &[&str]) -> String {
    let parts: Vec<&str> = std::iter::once(prefix).chain(variant.fork()).chain(platform.iter().copied()).collect();
    parts.join("-").replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "_")
}
