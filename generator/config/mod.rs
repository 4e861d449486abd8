//! Reads YAML configuration files, tolerating byte order marks and any line ends, and explains mistakes in them.

mod lines;

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

pub use lines::{Lines, Place};

/// The size limit of a configuration file.
pub const MAX_BYTES: u64 = 4 << 20;
const MAX_NESTING: usize = 256;

/// Reads a UTF-8 file, and normalizes its text.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    fs_err::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "{} is larger than the limit of {} MiB", path.display(), MAX_BYTES >> 20);
    let text = str::from_utf8(&bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|byte| *byte == b'\n').count();
        anyhow!("{}:{line}: the file must be saved as UTF-8", path.display())
    })?;
    Ok(normalize(text))
}

/// Drops a byte order mark and turns every line end into LF.
pub fn normalize(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// The candidate that is closest to `word`, if one is close enough for `word` to be a misspelling of it.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, candidate)| *distance <= candidate.len().div_ceil(3))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// "; did you mean `x`?" to append to a message, or nothing when no candidate is close.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    closest(word, candidates).map(|candidate| format!("; did you mean `{candidate}`?")).unwrap_or_default()
}

/// Parses YAML. An error starts with `name:line:`, and suggests a key where `T` denies unknown fields.
pub fn from_yaml<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    let text = normalize(text);
    refuse_deep_nesting(name, &text)?;
    let mut documents = serde_yaml::Deserializer::from_str(&text);
    let first = documents.next().with_context(|| format!("{name} is empty"))?;
    let value = T::deserialize(first).map_err(|error| {
        let message = error.to_string();
        let Some(at) = error.location() else { return anyhow!("{name}: {}", with_suggestion(&message)) };
        let message = message.replacen(&format!(" at line {} column {}", at.line(), at.column()), "", 1);
        let line = text.lines().nth(at.line().saturating_sub(1)).unwrap_or_default();
        anyhow!("{name}:{}: {}{}", at.line(), with_suggestion(&message), likely_cause(&text, line, &message))
    })?;
    ensure!(documents.next().is_none(), "{}: a second YAML document starts here", Lines::new(name, &text).document(1));
    Ok(value)
}

/// Limits the depth of brackets, because the YAML parser's time grows with the square of that depth.
fn refuse_deep_nesting(name: &str, text: &str) -> Result<()> {
    let mut depth = 0_usize;
    for (number, line) in (1..).zip(text.lines()) {
        for character in line.chars() {
            match character {
                '[' | '{' => depth += 1,
                ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            ensure!(depth <= MAX_NESTING, "{name}:{number}: brackets nest deeper than the limit of {MAX_NESTING}");
        }
    }
    Ok(())
}

fn likely_cause(text: &str, line: &str, message: &str) -> &'static str {
    if line.trim_start_matches(' ').starts_with('\t') {
        " (this line is indented with a tab, and YAML needs spaces)"
    } else if line.contains('\u{a0}') {
        " (this line has a no-break space, and YAML needs a plain one)"
    } else if text.contains(":\u{a0}") {
        " (a colon in this file has a no-break space after it, and YAML needs a plain one)"
    } else if ["an alias", "unknown anchor", "enum input", "scanning a tag"].iter().any(|it| message.contains(it)) {
        " (text that starts with `*`, `&` or `!` needs quotes)"
    } else if message.ends_with("expected a boolean") {
        " (write `true` or `false`, without quotes)"
    } else {
        ""
    }
}

/// Replaces the list in serde's "unknown field `a`, expected one of `b`, `c`" with the closest field, if one is close.
fn with_suggestion(message: &str) -> String {
    let suggested = || {
        let (problem, expected) = message.split_once("`, expected ")?;
        let (_, word) = problem.rsplit_once('`')?;
        let candidate = closest(word, expected.split('`').skip(1).step_by(2))?;
        Some(format!("{problem}`; did you mean `{candidate}`?"))
    };
    suggested().unwrap_or_else(|| message.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Row {
        target: String,
        variant: String,
    }

    fn error(text: &str) -> String {
        from_yaml::<Row>("rows.yaml", text).unwrap_err().to_string()
    }

    #[test]
    fn a_windows_file_reads_like_a_clean_one() {
        let clean: Row = from_yaml("a", "target: host\nvariant: ME\n").unwrap();
        assert_eq!(clean, from_yaml("a", "\u{feff}target: \"host\"  # here\r\nvariant: ME\r\n").unwrap());
    }

    #[test]
    fn tabs_no_break_spaces_and_deep_brackets_are_named() {
        assert!(error("target:\n\t- a").ends_with("indented with a tab, and YAML needs spaces)"));
        assert!(error("target:\u{a0}a").contains("has a no-break space"));
        assert!(error("target:\u{a0}a\nvariant: b").contains("a no-break space"));
        let deep = format!("\ntarget: {}", "[".repeat(200_000));
        assert_eq!(error(&deep), "rows.yaml:2: brackets nest deeper than the limit of 256");
    }

    #[test]
    fn a_wrong_key_gets_its_line_and_a_suggestion() {
        assert_eq!(error("target: a\nvarient: b"), "rows.yaml:2: unknown field `varient`; did you mean `variant`?");
        assert_eq!(error("TARGET: a"), "rows.yaml:1: unknown field `TARGET`; did you mean `target`?");
        assert_eq!(error("colour: a"), "rows.yaml:1: unknown field `colour`, expected `target` or `variant`");
    }
}
