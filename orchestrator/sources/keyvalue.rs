//! Parses `KEY=value` files such as versions.conf and mirrors.conf, and edits their values in place.

use std::ops::Range;

use anyhow::{Result, bail, ensure};

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: String,
    pub value: String,
    pub line: usize,
    /// The value's byte range in the text, without its quotes.
    span: Range<usize>,
}

/// Parses text with LF line ends. `file` is the name that errors show.
pub fn parse(file: &str, text: &str) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut end = 0;
    for (line, content) in (1..).zip(text.split('\n')) {
        let line_end = end + content.len();
        end = line_end + 1;
        if content.trim().is_empty() || content.trim_start().starts_with('#') {
            continue;
        }
        let Some((key, rest)) = content.split_once('=').filter(|(key, _)| !key.trim().is_empty()) else {
            bail!("{file}:{line}: expected KEY=value, found `{}`", content.trim());
        };
        let Some(within) = value_span(rest) else {
            bail!("{file}:{line}: the quotes around `{}` do not match", rest.trim());
        };
        let start = line_end - rest.len();
        let key = key.trim();
        let value = rest[within.clone()].trim();
        ensure!(!value.contains(['“', '”', '‘', '’']), "{file}:{line}: `{value}` has curly quotes; use \" or none");
        entries.push(Entry {
            key: key.strip_prefix("export ").unwrap_or(key).trim().to_owned(),
            value: value.to_owned(),
            line,
            span: start + within.start..start + within.end,
        });
    }
    Ok(entries)
}

/// Finds the value in the text after `=`. An unquoted value ends at a `#` that starts a word.
fn value_span(rest: &str) -> Option<Range<usize>> {
    let value = rest.trim_start();
    let start = rest.len() - value.len();
    if let Some(quote) = value.chars().next().filter(|first| ['"', '\''].contains(first)) {
        let (inside, after) = value[1..].split_once(quote)?;
        let ends_well = after.trim().is_empty() || after.trim_start().starts_with('#');
        return ends_well.then(|| start + 1..start + 1 + inside.len());
    }
    let mut hashes = value.match_indices('#').map(|(at, _)| at);
    let comment = hashes.find(|&at| at == 0 || value[..at].ends_with(char::is_whitespace));
    Some(match value[..comment.unwrap_or(value.len())].trim_end().len() {
        0 => 0..0,
        length => start..start + length,
    })
}

/// Replaces the value of `entry` in `text`, and preserves everything else.
pub fn replace(text: &str, entry: &Entry, value: &str) -> String {
    let (before, after) = (&text[..entry.span.start], &text[entry.span.end..]);
    let gap = if after.starts_with('#') { " " } else { "" };
    format!("{before}{value}{gap}{after}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn pairs(text: &str) -> Vec<(String, String)> {
        parse("f", text).unwrap().into_iter().map(|entry| (entry.key, entry.value)).collect()
    }

    #[test]
    fn errors_name_the_line() {
        let error = |text| parse("f", text).unwrap_err().to_string();
        assert_eq!(error("# note\nSFML_TAG: 3"), "f:2: expected KEY=value, found `SFML_TAG: 3`");
        assert_eq!(error("A=\"b"), "f:1: the quotes around `\"b` do not match");
        assert_eq!(error("A=“b”"), "f:1: `“b”` has curly quotes; use \" or none");
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_text_is_parsed_or_refused(text in "[A=#'\" \té\u{a0}\n]{0,24}") {
            for entry in parse("f", &text).unwrap_or_default() {
                prop_assert_eq!(text[entry.span].trim(), entry.value);
            }
        }

        #[test]
        fn layout_changes_neither_reading_nor_editing(
            value in "([a-z/é=]([a-z #]?[a-z]){0,3})?".prop_filter("is a comment", |value| !value.contains(" #")),
            space in "[ \t]{0,2}",
            quote in "['\"]?",
            export in "(export )?",
            comment in "( # it's \"a\" = note)?",
        ) {
            let text = format!("# A=0\n{space}{export}A{space}={space}{quote}{value}{quote}{space}{comment}\nB=2\n");
            let with = |value: &str| vec![("A".to_owned(), value.to_owned()), ("B".to_owned(), "2".to_owned())];
            prop_assert_eq!(pairs(&text), with(&value));

            let edited = replace(&text, &parse("f", &text).unwrap()[0], "v1 abc");
            prop_assert_eq!(pairs(&edited), with("v1 abc"));
            prop_assert!(edited.starts_with("# A=0\n") && edited.contains(&comment));
        }
    }
}
