//! Finds the files that compiler and linker flags refer to. Build tools do not track them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The file names that the library `{}` may have on any system.
const LIBRARIES: [&str; 7] = ["lib{}.so", "lib{}.a", "lib{}.dylib", "lib{}.tbd", "lib{}.dll.a", "{}.lib", "{}"];
/// Options whose argument is an output file.
const OUTPUT_OPTIONS: [&str; 7] = ["-Map", "--Map", "-map", "-MF", "--dependency-file", "--out-implib", "--output-def"];
/// The size up to which a file is read as a possible response file or linker script.
const MAX_TEXT: u64 = 64 << 10;

/// The files that `flags` refer to, directly or through a response file or linker script.
///
/// The result also has every path in the search folders where a `-l` library could be, whether or not it exists yet.
/// `folder` is the tools' working directory.
pub fn files_named(flags: &BTreeSet<String>, folder: &Path) -> BTreeSet<PathBuf> {
    let (mut words, mut found) = (Vec::from_iter(flags.iter().flat_map(|flag| split(flag))), BTreeSet::new());
    loop {
        let new = &candidates(&words, folder) - &found;
        if new.is_empty() {
            return found;
        }
        let small = new.iter().filter(|path| path.metadata().is_ok_and(|it| it.len() <= MAX_TEXT));
        let texts = small.filter_map(|path| fs_err::read_to_string(path).ok()).filter(|text| !text.contains('\0'));
        words.extend(texts.flat_map(|text| split(&text)));
        found.extend(new);
    }
}

fn candidates(words: &[String], folder: &Path) -> BTreeSet<PathBuf> {
    let read = (0..words.len()).filter(|&at| at == 0 || !OUTPUT_OPTIONS.contains(&words[at - 1].as_str()));
    // A file may be spelled `FILE`, `@FILE`, `-TFILE` or, in a linker script, `INPUT(FILE)`.
    let spellings = read.map(|at| &words[at]).flat_map(|word| {
        let in_brackets = word.trim_end_matches(')').rsplit('(').next();
        [Some(word.trim_start_matches('@')), word.strip_prefix('-').and_then(|rest| rest.get(1..)), in_brackets]
    });
    let mut found = BTreeSet::from_iter(spellings.flatten().map(|name| folder.join(name)).filter(|it| it.is_file()));

    let values = |option: &'static str| {
        let value = |(at, word): (usize, &'_ String)| match word.strip_prefix(option)? {
            "" => words.get(at + 1).cloned(),
            value => Some(value.to_owned()),
        };
        BTreeSet::from_iter(words.iter().enumerate().filter_map(value))
    };
    let mut libraries = values("-l");
    libraries.extend(words.iter().filter_map(|word| word.strip_suffix(".lib")).map(String::from));
    for place in ["-L", "/LIBPATH:", "-LIBPATH:", "/libpath:"].into_iter().flat_map(values) {
        let names = libraries.iter().flat_map(|name| LIBRARIES.map(|it| it.replace("{}", name.trim_matches(':'))));
        found.extend(names.map(|name| folder.join(&place).join(name)).filter(|path| !path.is_dir()));
    }
    found
}

/// Splits flags at white space, commas and `=`, as `-Wl,--version-script=FILE` needs. A backslash is a path separator,
/// not an escape.
fn split(text: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = text.split(|letter: char| {
        is_quoted ^= matches!(letter, '"' | '\'');
        !is_quoted && (letter.is_whitespace() || matches!(letter, ',' | '='))
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace(['"', '\''], "")).collect()
}
