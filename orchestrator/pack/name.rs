//! The names of archives, which other projects' download scripts rely on.

use clap::ValueEnum;

use crate::cmake::Config;
use crate::info::PackageInfo;
use crate::platform::{Arch, Compiler, System};
use crate::variant::Variant;

pub const SOURCE_PREFIX: &str = "LuaSF-source";
pub const EMBEDDED_PREFIX: &str = "LuaSF-embedded";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, derive_more::Display)]
pub enum Format {
    #[value(name = "tar.gz")]
    #[display("tar.gz")]
    TarGz,
    #[display("zip")]
    Zip,
}

impl Format {
    pub fn file_name(self, stem: &str) -> String {
        format!("{stem}.{self}")
    }

    /// Splits an archive's file name into its stem and its format.
    pub fn split(file_name: &str) -> Option<(&str, Self)> {
        Self::value_variants().iter().find_map(|format| Some((file_name.strip_suffix(&format.file_name(""))?, *format)))
    }

    /// Removes duplicates, preserving the order.
    pub fn distinct(all: &[Self]) -> Vec<Self> {
        (0..all.len()).filter(|&at| !all[..at].contains(&all[at])).map(|at| all[at]).collect()
    }

    pub fn media_type(self) -> &'static str {
        if self == Self::Zip { "application/zip" } else { "application/gzip" }
    }
}

pub fn source_stem(variant: Variant) -> String {
    stem(SOURCE_PREFIX, variant.of_source_archive(), "")
}

pub fn embedded_stem(variant: Variant, os: &System, arch: &Arch, compiler: &Compiler, config: Config) -> String {
    stem(EMBEDDED_PREFIX, variant, &format!("-{os}-{arch}-{compiler}{}", suffix(config)))
}

pub fn of_package(PackageInfo { origin, platform, config, .. }: &PackageInfo) -> String {
    embedded_stem(origin.variant, &platform.os, &platform.arch, &platform.compiler, *config)
}

/// The file name that an archive would have if it held a Release build.
pub fn as_release(file: &str) -> String {
    let without = |file: String, config: &Config| file.replace(&format!("{}.", suffix(*config)), ".");
    Config::value_variants().iter().fold(file.to_owned(), without)
}

fn suffix(config: Config) -> String {
    if config == Config::Release { String::new() } else { format!("-{config}") }
}

/// Unusual characters become `_`, because GitHub would rewrite them in an asset's name.
fn stem(prefix: &str, variant: Variant, rest: &str) -> String {
    let fork = variant.fork().map(|fork| format!("-{fork}")).unwrap_or_default();
    format!("{prefix}{fork}{rest}").replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "_")
}
