//! The oldest C and C++ runtimes that can load a Linux package, from the symbol versions that its code asks for.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use goblin::elf::Elf;

use crate::cmake::Version;
use crate::files;

pub const GLIBC: &str = "GLIBC";
const FAMILIES: [&str; 3] = [GLIBC, "GLIBCXX", "CXXABI"];

/// Versions by family, such as `GLIBC` 2.34. A package with no ELF program or shared library needs none.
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
    // The newest version of each family comes last, and so stays in the map.
    needed.sort();
    Ok(needed.into_iter().map(|(family, version)| (family.to_owned(), version.to_string())).collect())
}

fn family_and_version(name: &str) -> Option<(&'static str, Version)> {
    // A linker that packs relocations asks for that feature of glibc 2.36 by name.
    let (family, version) = if name == "GLIBC_ABI_DT_RELR" { ("GLIBC", "2.36") } else { name.split_once('_')? };
    Some((FAMILIES.into_iter().find(|known| *known == family)?, version.parse().ok()?))
}
