//! Lists the symbols that libraries define, so that `bind` can skip functions that are declared but never defined.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use goblin::Object;
use goblin::mach::Mach;

/// The symbols that `libraries` define. A file that is not a library, such as a linker script, contributes none.
pub fn defined_in(libraries: &[PathBuf]) -> Result<HashSet<String>> {
    let mut symbols = HashSet::new();
    for library in libraries {
        match Object::parse(&fs_err::read(library)?) {
            Ok(Object::Elf(elf)) => {
                let defined = elf.dynsyms.iter().filter(|symbol| symbol.st_shndx != 0);
                symbols.extend(defined.filter_map(|symbol| elf.dynstrtab.get_at(symbol.st_name)).map(str::to_owned));
            }
            Ok(Object::Mach(Mach::Binary(image))) => symbols.extend(image.exports()?.into_iter().map(|it| it.name)),
            Ok(Object::Archive(archive)) => {
                // A Windows import library lists a variable only under the name of its pointer, `__imp_NAME`.
                let names = archive.summarize().into_iter().flat_map(|(.., names)| names);
                symbols.extend(names.map(|name| name.trim_start_matches("__imp_").to_owned()));
            }
            _ => {}
        }
    }
    Ok(symbols)
}
