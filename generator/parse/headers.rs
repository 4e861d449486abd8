//! Decides which included files belong to the same library as a header that the module names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::libclang::Inclusion;

/// The headers in `names`, and the files that they include from their own folders and below.
///
/// A file is left out if it is a system header while the named header is not, or if it has a nearer include folder. If
/// the named header is in a system folder such as /usr/include, only files included with quotes count.
pub fn library_of(names: &[String], inclusions: &[Inclusion], include_dirs: &[PathBuf]) -> HashSet<PathBuf> {
    let root_of =
        |file: &Path| include_dirs.iter().filter(|dir| file.starts_with(dir)).max_by_key(|dir| dir.iter().count());
    let mut library = HashSet::new();
    for name in names {
        // The inclusion need not be direct: if an earlier header included the file, its guard suppresses the direct
        // one.
        let candidates = inclusions.iter().filter(|it| it.file.ends_with(name));
        let Some(named) = candidates.min_by_key(|it| (!it.is_direct, it.file.iter().count())) else { continue };
        library.insert(named.file.clone());
        let folder = named.file.parent().unwrap_or(Path::new(""));
        let is_shared = folder.join("stdio.h").exists();
        for inclusion in inclusions.iter().filter(|it| it.file.starts_with(folder) && it.is_system == named.is_system) {
            let is_own = if is_shared {
                is_quoted(inclusion, &library)
            } else {
                root_of(&inclusion.file) == root_of(&named.file)
            };
            library.extend(is_own.then(|| inclusion.file.clone()));
        }
    }
    library
}

fn is_quoted(Inclusion { from: (file, line), .. }: &Inclusion, library: &HashSet<PathBuf>) -> bool {
    let has_quotes = |text: Vec<u8>| {
        let directive = String::from_utf8_lossy(&text).lines().nth(*line as usize - 1).map(str::to_owned);
        directive.is_some_and(|text| text.matches(['<', '"']).next() == Some("\""))
    };
    library.contains(Path::new(file)) && fs_err::read(file).is_ok_and(has_quotes)
}
