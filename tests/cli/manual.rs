//! Keeps the manual true: its links lead somewhere, and its samples are code that the tests run.

use std::path::{Path, PathBuf};

use fs_err as fs;

use crate::support::{Context, files_under, in_checkout};

/// Each Markdown page, with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = files_under(&in_checkout("docs")).into_iter().map(|file| in_checkout("docs").join(file));
    docs.chain(["README.md", "ARCHITECTURE.md"].map(in_checkout))
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// The language and the code of each fenced block.
fn samples(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// What GitHub calls each heading in a link.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.replace(|letter: char| !letter.is_alphanumeric() && !" -_".contains(letter), "");
        words.trim().to_lowercase().replace(' ', "-")
    };
    fs::read_to_string(page).unwrap().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut dead = Vec::new();
    for (page, text) in pages() {
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor)) {
                dead.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn every_sample_is_run_or_is_quoted_from_a_file_that_is() {
    let texts = |folder: PathBuf| {
        files_under(&folder).into_iter().filter_map(move |file| fs::read_to_string(folder.join(file)).ok())
    };
    let sources: Vec<_> = ["examples", "variants"].map(in_checkout).into_iter().flat_map(texts).collect();
    let lua_tests = fs::read_to_string(in_checkout("tests/runtime/sfml/CMakeLists.txt")).unwrap();

    for (page, text) in pages() {
        let name = page.file_name().unwrap().to_str().unwrap();
        for (language, sample) in samples(&text) {
            let context = Context::new();
            match (name, language) {
                (_, "sh" | "text" | "") => {}
                (_, "lua") if lua_tests.contains(&format!("docs/{name}")) => {}
                ("targets.md", "yaml") => {
                    context.write("toolchains/sample.yaml", sample);
                    assert!(context.run(&["doctor", "--list"]).succeeds().stdout.contains("\nsample "));
                }
                ("configuration.md", "ini") => {
                    context.write("mirrors.conf", sample);
                    context.run(&["init", "--offline"]).fails().says("/srv/git/SFML");
                }
                _ => assert!(sources.iter().any(|source| source.contains(sample)), "{name}: no file has:\n{sample}"),
            }
        }
    }
}
