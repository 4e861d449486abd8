//! Reads matrix.yaml, and expands each of its entries into one row for each variant.

use anyhow::{Error, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use luasf::config::{self, Lines, Place};
use serde::Deserialize;

use super::Row;
use crate::cmake::Config;
use crate::pack::{Format, name};
use crate::targets::Target;
use crate::variant::Variant;
use crate::workspace::Workspace;

pub const FILE: &str = "matrix.yaml";
/// The pseudo-target of the rows that make source archives.
pub const SOURCE: &str = "source";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    rows: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    target: String,
    variants: Vec<String>,
    formats: Vec<String>,
    runner: Option<String>,
    #[serde(default)]
    packages: Vec<String>,
    #[serde(default)]
    release: bool,
}

/// Parses each word of a list, and reports an error at that word's line.
fn each<T>(list: Place, words: &[String], read: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    words.iter().enumerate().map(|(index, word)| list.item(index).blame(read(word.trim()))).collect()
}

pub fn parse(workspace: &Workspace, text: &str) -> Result<Vec<Row>> {
    let file: File = config::from_yaml(FILE, text)?;
    let lines = Lines::new(FILE, text);
    ensure!(!file.rows.is_empty(), "{}: `rows` is empty", lines.key("rows"));
    let mut placed: Vec<(Row, Place)> = Vec::new();
    for (index, entry) in file.rows.iter().enumerate() {
        let place = lines.key("rows").item(index);
        for row in expand(workspace, entry, place)? {
            placed.iter().try_for_each(|(earlier, there)| place.blame(require_distinct(&row, earlier, *there)))?;
            placed.push((row, place));
        }
    }
    Ok(placed.into_iter().map(|(row, _)| row).collect())
}

fn require_distinct(row: &Row, earlier: &Row, there: Place) -> Result<()> {
    // File names are case-insensitive on Windows and macOS.
    let is_taken = |name: &&String| earlier.archives.iter().any(|taken| taken.eq_ignore_ascii_case(name));
    if let Some(name) = row.archives.iter().find(is_taken) {
        bail!(
            "two rows make {name}; the other is on line {}. Rows must differ in variant, system, architecture or compiler",
            there.line
        );
    }
    ensure!(row.name != earlier.name, "two rows are named {}; the other is on line {}", row.name, there.line);
    Ok(())
}

fn expand(workspace: &Workspace, entry: &Entry, place: Place) -> Result<Vec<Row>> {
    for (key, list) in [("variants", &entry.variants), ("formats", &entry.formats)] {
        ensure!(!list.is_empty(), "{}: `{key}` is empty", place.key(key));
    }
    let target = place.key("target").blame(find_target(workspace, entry.target.trim()))?;
    let formats = Format::distinct(&each(place.key("formats"), &entry.formats, read_format)?);
    let runner = place.key("runner").blame(entry.runner.as_deref().map(str::trim).map(plain_word).transpose())?;
    let packages = each(place.key("packages"), &entry.packages, plain_word)?;

    each(place.key("variants"), &entry.variants, |word| {
        let variant: Variant = word.parse().map_err(Error::msg)?;
        let stem = match &target {
            Some(target) => embedded_stem(target, variant)?,
            None => name::source_stem(variant),
        };
        let platform = target
            .as_ref()
            .and_then(|target| Some((target.os.as_ref()?.to_string(), target.arch.as_ref()?.to_string())));
        // A system or architecture whose name is not a plain word matches no runner.
        let platform = platform.filter(|(os, arch)| plain_word(os).is_ok() && plain_word(arch).is_ok());
        let uses_ccache = target.as_ref().is_some_and(Target::can_use_ccache);
        let hosts = target.as_ref().map(|target| target.hosts.clone()).unwrap_or_default();
        let target = target.as_ref().map_or(SOURCE, |target| &target.name);
        Ok(Row {
            name: variant.fork().map_or_else(|| target.to_owned(), |fork| format!("{target}-{fork}")),
            variant,
            target: target.to_owned(),
            runner: runner.clone(),
            packages: packages.clone(),
            release: entry.release,
            archives: formats.iter().map(|format| format.file_name(&stem)).collect(),
            formats: formats.clone(),
            platform,
            uses_ccache,
            hosts,
        })
    })
}

/// Loads the target `word`. Returns `None` for the pseudo-target `source`.
fn find_target(workspace: &Workspace, word: &str) -> Result<Option<Target>> {
    let name = Target::find(workspace, word, Some(SOURCE))?;
    (name != SOURCE).then(|| Target::load(workspace, &plain_word(&name)?)).transpose()
}

fn embedded_stem(target: &Target, variant: Variant) -> Result<String> {
    target.require_variant(variant)?;
    let (Some(os), Some(arch), Some(compiler)) = (&target.os, &target.arch, &target.compiler) else {
        bail!("target `{}` does not state its os, arch and compiler, so its archives have no fixed name", target.name);
    };
    for word in [os.to_string(), arch.to_string(), compiler.to_string()] {
        ensure!(word.is_ascii() && !word.ends_with('.'), "target `{}` misspells `{word}`", target.name);
    }
    Ok(name::embedded_stem(variant, os, arch, compiler, Config::Release))
}

fn read_format(word: &str) -> Result<Format> {
    Format::from_str(word.trim_start_matches('.'), true)
        .map_err(|_| anyhow!("unknown format `{word}`, expected `tar.gz` or `zip`"))
}

/// Accepts only words that are safe in a workflow, where YAML, `${{ }}` and the shell each interpret other characters.
fn plain_word(word: &str) -> Result<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.+@:".contains(c);
    ensure!(
        word.starts_with(|c: char| c.is_ascii_alphanumeric()) && word.chars().all(is_plain),
        "`{word}` must start with a letter or digit, and hold only those and - _ . + @ :"
    );
    Ok(word.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse_alone(text: &str) -> Result<Vec<Row>> {
        parse(&Workspace::open(Some(tempfile::tempdir()?.path()))?, text)
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_wrong_variant_is_found_on_its_line(comments in 0..5usize, good in 0..3usize) {
            let earlier: String = ["upstream", "ME"][..good].iter().map(|name| format!("  - {name}\n")).collect();
            let text = format!("{}rows:\n- target: source\n  formats: [zip]\n  variants:\n{earlier}  - YOU\n", "#\n".repeat(comments));
            let error = parse_alone(&text).unwrap_err().to_string();
            let expected = format!("matrix.yaml:{}: unknown variant `YOU`", comments + good + 5);
            prop_assert!(error.starts_with(&expected), "{}", error);
        }

        #[test]
        fn a_damaged_file_is_read_or_refused_with_its_name(at in 0..1600usize, cut in 0..30usize, typed in "[ -~\n\t]{0,4}") {
            let shipped = include_str!("../../matrix.yaml");
            let at = at.min(shipped.len() - cut);
            if let Err(error) = parse_alone(&format!("{}{typed}{}", &shipped[..at], &shipped[at + cut..])) {
                prop_assert!(error.to_string().starts_with("matrix.yaml:"), "{}", error);
            }
        }
    }
}
