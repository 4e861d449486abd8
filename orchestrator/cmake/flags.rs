//! The files that compiler and linker flags name, which no build tool watches.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The file names of the library `{}`, on any system.
const LIBRARIES: [&str; 7] = ["lib{}.so", "lib{}.a", "lib{}.dylib", "lib{}.tbd", "lib{}.dll.a", "{}.lib", "{}"];
/// The word after one of these is a file that the tool writes.
const WRITING: [&str; 7] = ["-Map", "--Map", "-map", "-MF", "--dependency-file", "--out-implib", "--output-def"];

/// The files that `flags` name, and each place in their search folders where one of their libraries may appear.
/// `folder` is where the tools start.
pub fn files_named(flags: &BTreeSet<String>, folder: &Path) -> BTreeSet<PathBuf> {
    let (mut words, mut found) = (Vec::from_iter(flags.iter().flat_map(|flag| split(flag))), BTreeSet::new());
    let mut next = 0;
    while let Some(word) = words.get(next) {
        let (path, is_response_file) = (folder.join(word.trim_start_matches('@')), word.starts_with('@'));
        if path.is_file() && found.insert(path.clone()) && is_response_file {
            words.extend(split(&String::from_utf8_lossy(&fs_err::read(path).unwrap_or_default())));
        }
        next += if WRITING.contains(&words[next].as_str()) { 2 } else { 1 };
    }

    let values = |option: &'static str| {
        let value = |(at, word): (usize, &'_ String)| match word.strip_prefix(option)? {
            "" => words.get(at + 1).cloned(),
            value => Some(value.to_owned()),
        };
        Vec::from_iter(words.iter().enumerate().filter_map(value))
    };
    let mut libraries = values("-l");
    libraries.extend(words.iter().filter_map(|word| word.strip_suffix(".lib")).map(String::from));
    for place in ["-L", "/LIBPATH:", "-LIBPATH:", "/libpath:"].into_iter().flat_map(values) {
        let names = libraries.iter().flat_map(|name| LIBRARIES.map(|it| it.replace("{}", name.trim_matches(':'))));
        found.extend(names.map(|name| folder.join(&place).join(name)).filter(|path| !path.is_dir()));
    }
    found
}

/// Splits also where `-Wl,--version-script=FILE` needs it. A backslash is no escape, since Windows' paths have them.
fn split(text: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = text.split(|letter: char| {
        is_quoted ^= matches!(letter, '"' | '\'');
        !is_quoted && (letter.is_whitespace() || matches!(letter, ',' | '='))
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace(['"', '\''], "")).collect()
}
