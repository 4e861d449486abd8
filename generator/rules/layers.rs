//! Merges a user's rules file with the built-in file of the same name.
//!
//! A user's file is either an addition or an edited copy. For a copy, only its differences from the original count, so
//! the user's edits stay in force when a new release changes the built-in file.

use std::collections::HashSet;
use std::mem::take;

use anyhow::Result;
use similar::{MergeResolution, TextMerge};

use super::file::File;
use crate::RulesFile;

/// Parses `sources`, and returns the effective files in order, each built-in file before the user's file of its name.
pub fn read(sources: &[RulesFile]) -> Result<Vec<File>> {
    let own = sources.iter().map(|source| File::read(&source.name, &source.text, true)).collect::<Result<Vec<_>>>()?;
    if own.iter().any(|file| file.built_in == Some(false)) {
        return Ok(own);
    }
    let mut files = Vec::new();
    for (source, mut own) in sources.iter().zip(own) {
        if let Some(current) = source.built_in.first() {
            let mut built_in = File::read(&format!("built-in {}", source.name), current, false)?;
            if !source.text.is_empty() {
                carry_over(&original_of(&own, source)?, &mut own, &mut built_in);
            }
            files.push(built_in);
        }
        files.push(own);
    }
    Ok(files)
}

/// The version of the built-in file that `own` is a copy of: the closest version of which it repeats more than half of
/// the selectors and names. Returns an empty file if `own` is an addition.
fn original_of(own: &File, source: &RulesFile) -> Result<File> {
    let versions = source.built_in.iter().map(|text| File::read(&source.name, text, false));
    let own_names = names(own);
    let is_copied = |version: &File| {
        let names = names(version);
        2 * names.intersection(&own_names).count() > names.len()
    };
    let distance = |version: &File| {
        differences(&version.rules, &own.rules)
            + differences(&version.callbacks, &own.callbacks)
            + differences(&version.expects, &own.expects)
            + differences(&version.includes, &own.includes)
            + differences(&Vec::from_iter(version.code.lines()), &Vec::from_iter(own.code.lines()))
    };
    Ok(versions.collect::<Result<Vec<_>>>()?.into_iter().filter(is_copied).min_by_key(distance).unwrap_or_default())
}

fn names(file: &File) -> HashSet<&String> {
    let selectors = file.rules.iter().map(|rule| &rule.selector);
    selectors.chain(file.callbacks.iter().map(|callback| &callback.name)).chain(&file.expects).collect()
}

fn differences<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    one.iter().filter(|item| !other.contains(item)).count() + other.iter().filter(|item| !one.contains(item)).count()
}

/// Applies to `built_in` the edits that turned `original` into `own`. Pure additions may remain in `own`.
fn carry_over(original: &File, own: &mut File, built_in: &mut File) {
    for (original, own, built_in) in [
        (&original.headers, &mut own.headers, &mut built_in.headers),
        (&original.namespaces, &mut own.namespaces, &mut built_in.namespaces),
        (&original.includes, &mut own.includes, &mut built_in.includes),
        (&original.expects, &mut own.expects, &mut built_in.expects),
    ] {
        built_in.retain(|item| own.contains(item) || !original.contains(item));
        own.retain(|item| !original.contains(item) && !built_in.contains(item));
    }
    merge_list(&original.rules, take(&mut own.rules), &mut built_in.rules, |rule| &rule.selector);
    merge_list(&original.callbacks, take(&mut own.callbacks), &mut built_in.callbacks, |callback| &callback.name);
    keep_edited(&original.table, &mut own.table, &mut built_in.table);
    keep_edited(&original.manifest, &mut own.manifest, &mut built_in.manifest);
    keep_edited(&original.extensions, &mut own.extensions, &mut built_in.extensions);
    keep_edited(&original.callback_scope, &mut own.callback_scope, &mut built_in.callback_scope);
    keep_edited(&original.plain_callbacks, &mut own.plain_callbacks, &mut built_in.plain_callbacks);
    if !original.code.is_empty() {
        own.code = merge_code(&original.code, &own.code, &take(&mut built_in.code));
    }
}

/// Keeps the user's value of a setting if the user changed it, and the built-in value otherwise.
fn keep_edited<T: PartialEq>(original: &Option<T>, own: &mut Option<T>, built_in: &mut Option<T>) {
    if own == original {
        *own = None;
    } else if original.is_some() {
        *built_in = None;
    }
}

/// A three-way merge of a list into `built_in`. It keeps the order of `own`, since later rules win. If both sides
/// changed the item of one name, the user's version wins.
fn merge_list<T: PartialEq>(original: &[T], own: Vec<T>, built_in: &mut Vec<T>, name: fn(&T) -> &String) {
    let removed = Vec::from_iter(original.iter().filter(|item| !own.contains(item)));
    let superseded = Vec::from_iter(removed.iter().copied().filter(|item| !built_in.contains(item)).map(name));
    let is_successor = |item: &T| !original.contains(item) && superseded.contains(&name(item));
    built_in.retain(|item| own.contains(item) || !(removed.contains(&item) || is_successor(item)));
    let mut next = built_in.len();
    for item in own.into_iter().rev() {
        match (original.contains(&item), built_in.iter().position(|other| *other == item)) {
            (true, Some(position)) => next = position,
            (false, None) => built_in.insert(next, item),
            _ => {}
        }
    }
}

/// A three-way merge of `code`. If both sides added lines at one place, all stay. In other conflicts the user's lines
/// win.
fn merge_code(original: &str, own: &str, built_in: &str) -> String {
    let merge = TextMerge::from_lines(original, own, built_in);
    let mut code = String::new();
    for region in merge.regions() {
        let is_built_in = region.resolution() == MergeResolution::Theirs;
        if is_built_in || (region.is_conflict() && region.base_range().is_empty()) {
            code.extend(region.theirs_range().filter_map(|line| merge.theirs_line(line)));
        }
        if !is_built_in {
            code.extend(region.ours_range().filter_map(|line| merge.ours_line(line)));
        }
    }
    code
}
