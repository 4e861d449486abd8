//! Finds the oldest C and C++ runtimes that can load a Linux package, from the symbol versions that its code requires.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use goblin::elf::Elf;

use crate::cmake::Version;
use crate::files;

pub const GLIBC: &str = "GLIBC";
const FAMILIES: [&str; 3] = [GLIBC, "GLIBCXX", "CXXABI"];

/// The highest required version of each symbol family, such as `GLIBC` 2.34. Empty if bin/ holds no ELF file.
pub fn needed_by(package: &Path) -> Result<BTreeMap<String, String>> {
    let folder = package.join("bin");
    let mut needed = Vec::new();
    for name in files::list(&folder)?.iter().filter(|name| !folder.join(name).is_symlink()) {
        let bytes = fs_err::read(folder.join(name))?;
        let Ok(Elf { verneed: Some(libraries), dynstrtab: names, .. }) = Elf::parse(&bytes) else { continue };
        for library in &libraries {
            needed.extend(library.iter().filter_map(|need| family_and_version(names.get_at(need.vna_name)?)));
        }
    }
    // After sorting, each family's highest version comes last, so the map keeps it.
    needed.sort();
    Ok(needed.into_iter().map(|(family, version)| (family.to_owned(), version.to_string())).collect())
}

fn family_and_version(name: &str) -> Option<(&'static str, Version)> {
    // Packed relocations need glibc 2.36, which the linker records under this name instead of a number.
    let (family, version) = if name == "GLIBC_ABI_DT_RELR" { ("GLIBC", "2.36") } else { name.split_once('_')? };
    Some((FAMILIES.into_iter().find(|known| *known == family)?, version.parse().ok()?))
}
