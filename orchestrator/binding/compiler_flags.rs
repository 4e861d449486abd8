//! Selects the compiler flags that change what a header declares, and translates them for libclang.

use std::path::Path;

use anyhow::{Context, Result};
use luasf::config;

/// Each accepted spelling with its Clang equivalent. A flag's value is either attached to it or the next word.
const FLAGS: [(&str, &str); 15] = [
    ("-D", "-D"),
    ("/D", "-D"),
    ("-U", "-U"),
    ("/U", "-U"),
    ("-I", "-I"),
    ("/I", "-I"),
    ("-isystem", "-isystem"),
    ("-iquote", "-iquote"),
    ("-idirafter", "-idirafter"),
    ("-imacros", "-imacros"),
    ("-include", "-include"),
    ("--include=", "-include"),
    ("--include", "-include"),
    ("-FI", "-include"),
    ("/FI", "-include"),
];
/// Flags to skip together with their value, because the flag or its value could be mistaken for one of `FLAGS`.
const OTHERS_WITH_VALUE: [&str; 4] = ["-include-pch", "-isysroot", "--sysroot", "-F"];

/// Reads a file with one flag a line, and returns the parser's arguments. As in CMake, a `SHELL:` line holds several
/// flags.
pub fn read(file: &Path) -> Result<Vec<String>> {
    let mut words = Vec::new();
    for line in config::read_text(file)?.lines().filter(|line| !line.is_empty()) {
        let split = line.strip_prefix("SHELL:").map_or(Some(vec![line.to_owned()]), shlex::split);
        words.extend(split.with_context(|| format!("{}: the quotes of `{line}` do not match", file.display()))?);
    }
    let (mut words, mut arguments) = (words.into_iter().filter(|word| word != "-Xclang"), Vec::new());
    while let Some(word) = words.next() {
        if OTHERS_WITH_VALUE.contains(&&*word) {
            words.next();
        } else if let Some((flag, joined)) = FLAGS.iter().find_map(|(it, flag)| Some((*flag, word.strip_prefix(it)?))) {
            let value = if joined.is_empty() { words.next().unwrap_or_default() } else { joined.to_owned() };
            // CMake puts the name of a precompiled header in `<>` or quotes.
            let value = if flag == "-include" { value.trim_matches(['<', '>', '"']) } else { &value };
            arguments.push(format!("{flag}{value}"));
        }
    }
    Ok(arguments)
}
