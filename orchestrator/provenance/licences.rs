//! Finds the licence texts in a component's sources.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::files;

/// Licence texts, by their file names in the package.
pub type Texts = BTreeMap<String, Vec<u8>>;

const FILE_PREFIXES: [&str; 6] = ["license", "licence", "copying", "copyright", "notice", "unlicense"];
/// The licence texts that the top-level files of FreeType and HarfBuzz only refer to.
const NESTED_FILES: [&str; 4] = ["docs/FTL.TXT", "src/bdf/README", "src/pcf/README", "src/ms-use/COPYING"];
const LEGAL_WORDS: [&str; 5] =
    ["Copyright", "SPDX-License-Identifier", "Permission is hereby granted", "public domain", "provided 'as-is'"];
/// A longer comment is cut after its legal text. Single-header libraries put their manual in their copyright comment.
const MAX_NOTICE_LINES: usize = 60;

/// The licence files at the top of a folder.
pub fn files_in(folder: &Path) -> Result<Texts> {
    let top = WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let is_licence =
        |path: &PathBuf| FILE_PREFIXES.iter().any(|prefix| name_of(path).to_lowercase().starts_with(prefix));
    let found = top.filter(is_licence).chain(NESTED_FILES.map(|name| folder.join(name))).filter(|path| path.is_file());
    found.map(|path| Ok((files::slashed(path.strip_prefix(folder)?), fs_err::read(&path)?))).collect()
}

/// Collects the legal comments of a source file or folder into a NOTICE.txt, for projects that have no licence file.
pub fn comments_in(sources: &Path) -> Result<Texts> {
    let mut notices: Vec<String> = Vec::new();
    for file in WalkDir::new(sources).sort_by_file_name().into_iter().flatten().filter(|file| file.path().is_file()) {
        for notice in legal_comments(&String::from_utf8_lossy(&fs_err::read(file.path())?)) {
            if !notices.contains(&notice) {
                notices.push(notice);
            }
        }
    }
    let text = (!notices.is_empty()).then(|| (notices.join("\n\n") + "\n").into_bytes());
    Ok(text.map(|text| ("NOTICE.txt".to_owned(), text)).into_iter().collect())
}

/// The comments that start at the beginning of a line and contain one of `LEGAL_WORDS`.
fn legal_comments(source: &str) -> Vec<String> {
    let mut notices = Vec::new();
    let mut lines = source.lines().peekable();
    while let Some(first) = lines.next() {
        let mut comment = Vec::new();
        if first.starts_with("//") {
            comment.push(first);
            comment.extend(std::iter::from_fn(|| lines.next_if(|line| line.starts_with("//"))));
        } else if first.starts_with("/*") {
            comment.push(first);
            while let Some(line) = lines.next_if(|_| comment.last().is_some_and(|last| !last.contains("*/"))) {
                comment.push(line);
            }
        }
        let is_legal = |line: &&str| LEGAL_WORDS.iter().any(|words| line.contains(words));
        if let Some(last_legal) = comment.iter().rposition(is_legal) {
            if comment.len() > MAX_NOTICE_LINES {
                let paragraph = comment[last_legal..].iter().take_while(|line| !line.trim().is_empty()).count();
                comment.truncate(last_legal + paragraph);
            }
            notices.push(comment.join("\n"));
        }
    }
    notices
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn takes_legal_comments_and_leaves_code_and_manuals() {
        let manual = "How to call it.\n".repeat(100);
        let source = format!(
            "// Copyright A\r\n// MIT\r\nint a; // Copyright field\n/* helper */\n\
             /*\nCopyright B\nAll rights reserved.\n\n{manual}*/\nint b;\n/* public domain */\nint c;"
        );
        assert_eq!(
            legal_comments(&source),
            ["// Copyright A\n// MIT", "/*\nCopyright B\nAll rights reserved.", "/* public domain */"]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_notice_is_a_legal_part_of_its_source(source in r"(//|/\*|\*/|Copyright|é| |\n|\n){0,40}") {
            for notice in legal_comments(&source) {
                prop_assert!(notice.starts_with('/') && notice.contains("Copyright") && source.contains(&notice));
            }
        }
    }
}
