//! The section of a draft's text that `luasf` maintains. Two marker comments delimit it, and identify the draft as one
//! that `luasf` made.
//!
//! The section ends with its own checksum, so an edit inside it is detected and never overwritten.

use std::ops::Range;

use super::assets::Asset;
use crate::hash;

const START: &str = "<!-- luasf release: start -->";
const END: &str = "<!-- luasf release: end -->";
const UNFINISHED: &str = "**Do not publish: the upload has not finished.** If it has stopped, run it again.\n\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Uploading,
    Verified,
}

/// The byte range between the markers.
fn section(text: &str) -> Option<Range<usize>> {
    let start = text.find(START)? + START.len();
    Some(start..start + text[start..].find(END)?)
}

fn with_checksum(list: &str) -> String {
    format!("{list}<!-- luasf release: checksum {} -->\n", &hash::sha256(list)[..16])
}

pub fn has_markers(text: &str) -> bool {
    section(text).is_some()
}

/// Whether someone has edited the section. Line ends are ignored, because GitHub's editor saves CRLF.
pub fn is_section_edited(text: &str) -> bool {
    let inside = section(text).map(|inside| text[inside].replace("\r\n", "\n")).unwrap_or_default();
    let list_end = inside.trim_end().rfind('\n').map_or(0, |position| position + 1);
    !inside.trim().is_empty() && inside != with_checksum(&inside[..list_end])
}

/// Whether `luasf` wrote the whole text.
pub fn is_untouched(text: &str) -> bool {
    let outside = |inside: Range<usize>| [text[..inside.start].trim(), text[inside.end..].trim()];
    section(text).map(outside) == Some([START, END]) && !is_section_edited(text)
}

/// The SHA-256 that the section lists for the asset `name`. A listed asset is one that `luasf` uploaded.
pub fn listed_sha256<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut sums = text[section(text)?].lines().filter_map(|line| line.split_once("  "));
    sums.find(|(_, listed)| *listed == name).map(|(sha256, _)| sha256)
}

/// The text of a new draft.
pub fn fresh(assets: &[Asset]) -> String {
    updated(&[START, END].concat(), assets, Progress::Uploading)
}

/// Rewrites the section in `text`, and preserves the text around it.
pub fn updated(text: &str, assets: &[Asset], progress: Progress) -> String {
    let warning = if progress == Progress::Uploading { UNFINISHED } else { "" };
    let sums: Vec<String> = assets.iter().map(|asset| format!("{}  {}", asset.sha256, asset.name)).collect();
    let list = format!("\n{warning}## SHA-256\n\n```text\n{}\n```\n", sums.join("\n"));
    let mut text = text.to_owned();
    if let Some(inside) = section(&text) {
        text.replace_range(inside, &with_checksum(&list));
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn what_people_wrote_stays_around_one_section(above in "[a<!> é\r\n-]{0,12}", below in "[a<!> é\r\n-]{0,12}") {
            let text = |progress| format!("{above}{}{below}", updated(&fresh(&[]), &[], progress));
            prop_assert!(has_markers(&text(Progress::Uploading)) && !has_markers(&[&above, END, &below, START].concat()));
            prop_assert!(!is_section_edited(&text(Progress::Verified).replace('\n', "\r\n")));
            prop_assert_eq!(updated(&text(Progress::Uploading), &[], Progress::Verified), text(Progress::Verified));
        }

        #[test]
        fn a_word_typed_anywhere_is_noticed(at in 0..=fresh(&[]).len(), word in "[a-zé#]{1,4}\n?") {
            let mut text = fresh(&[]);
            prop_assert!(is_untouched(&text));
            text.insert_str(at, &word);
            prop_assert!(!is_untouched(&text));
            let would_be_rewritten = has_markers(&text) && !is_section_edited(&text);
            prop_assert!(!would_be_rewritten || updated(&text, &[], Progress::Uploading) == text);
        }
    }
}
