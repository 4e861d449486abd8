//! The part of a draft's text that luasf writes. Its markers also show that the draft is luasf's own.

use std::ops::Range;

use super::assets::Asset;

const START: &str = "<!-- luasf release: start -->";
const END: &str = "<!-- luasf release: end -->";
const UNFINISHED: &str = "**Do not publish: the upload has not finished.** If it has stopped, run it again.\n\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Uploading,
    Verified,
}

fn section(text: &str) -> Option<Range<usize>> {
    let start = text.find(START)?;
    Some(start..start + text[start..].find(END)? + END.len())
}

pub fn is_ours(text: &str) -> bool {
    section(text).is_some()
}

/// Whether an earlier run listed this asset, and so uploaded it.
pub fn lists(text: &str, name: &str) -> bool {
    section(text).is_some_and(|ours| text[ours].lines().any(|line| line.split_whitespace().nth(1) == Some(name)))
}

/// `text` with our section brought up to date. What people wrote around it stays.
pub fn updated(text: &str, assets: &[Asset], progress: Progress) -> String {
    let warning = if progress == Progress::Uploading { UNFINISHED } else { "" };
    let sums: Vec<String> = assets.iter().map(|asset| format!("{}  {}", asset.sha256, asset.name)).collect();
    let ours = format!("{START}\n{warning}## SHA-256\n\n```text\n{}\n```\n{END}", sums.join("\n"));
    let mut text = text.to_owned();
    text.replace_range(section(&text).unwrap_or(0..0), &ours);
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
            let text = |progress| format!("{above}{}{below}", updated("", &[], progress));
            prop_assert!(is_ours(&text(Progress::Uploading)) && !is_ours(&[&above, END, &below, START].concat()));
            prop_assert_eq!(updated(&text(Progress::Uploading), &[], Progress::Verified), text(Progress::Verified));
        }
    }
}
