//! Builds the `HeaderGraph` from the headers' `#include` lines and the identifiers that they contain.
//!
//! A header may depend on an earlier header without including it, and the parse skips function bodies. So the analysis
//! is conservative: an identifier counts as a use of every declaration with that name.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use clang_sys::*;

use super::libclang::{Cursor, Unit};
use crate::api::{HeaderGraph, Headers, in_runtime, names_in};

/// An index into `Files::paths`.
type File = usize;

#[derive(Default)]
struct Files {
    /// Canonical paths. The in-memory source and the command line share the empty path.
    paths: Vec<PathBuf>,
    /// Every path by which clang refers to a file.
    by_name: HashMap<String, File>,
    includes: HashMap<File, Vec<File>>,
    /// The user's files, as opposed to the system's and LuaGlue's. Only these are tokenized.
    own: BTreeSet<File>,
}

/// The files that declare one name.
#[derive(Default)]
struct Declarations {
    /// Any one of these files is enough to declare the name.
    any: BTreeSet<File>,
    /// A use of the name may need all of these files, which hold a definition, overload, operator or specialization.
    each: BTreeSet<File>,
}

/// Builds the graph of the headers in `spellings`. `unit` must have a detailed preprocessing record. Returns `None` if
/// one is a system header, since nobody edits those.
pub fn read(unit: &Unit, spellings: &[String]) -> Option<HeaderGraph> {
    let (cursors, mut files) = (unit.root().children_and_directives(), Files::default());
    let (mut roots, mut common) = (vec![None; spellings.len()], Vec::new());
    for directive in cursors.iter().filter(|cursor| cursor.kind() == CXCursor_InclusionDirective) {
        let (from, to) = (files.find(directive.file_and_line().0), files.find(directive.included_file()));
        let is_of_runtime = in_runtime(&files.paths[to]).is_some();
        files.own.extend((!is_of_runtime && !unit.is_system_header(&files.paths[to])).then_some(to));
        let is_nested = files.paths[from].is_absolute();
        match spellings.iter().position(|spelling| !is_nested && *spelling == directive.name()) {
            Some(header) => roots[header] = Some(to),
            None if is_nested => files.includes.entry(from).or_default().push(to),
            None => common.push(to),
        }
    }
    let roots: Vec<File> = roots.into_iter().map(|it| it.filter(|it| files.own.contains(it))).collect::<Option<_>>()?;

    // Every source file includes the imported modules' headers, so the files that those include create no dependency.
    let common = files.reached_from(common);
    let mut reached_by = HashMap::<File, Headers>::new();
    for (header, root) in roots.iter().enumerate() {
        for file in files.reached_from(vec![*root]).into_iter().filter(|file| !common.contains(file)) {
            reached_by.entry(file).or_default().insert(header);
        }
    }
    let own = files.own.iter().filter(|file| reached_by.contains_key(*file));
    let texts = BTreeMap::from_iter(own.map(|file| (*file, unit.tokens(&files.paths[*file]))));
    let has_using_directive = texts.values().any(|tokens| tokens.windows(2).any(|pair| pair == ["using", "namespace"]));

    let mut graph = HeaderGraph { spellings: spellings.to_vec(), ..HeaderGraph::default() };
    for (name, Declarations { any, each }) in declarations(cursors, &mut files, has_using_directive) {
        let groups = each.iter().map(|file| BTreeSet::from([file])).chain([any.iter().collect()]);
        let choices = groups.filter(|group| !group.iter().any(|file| common.contains(*file))).map(|group| {
            let headers = Headers::from_iter(group.iter().filter_map(|file| reached_by.get(*file)).flatten().copied());
            let mut choice = Vec::from_iter(headers);
            choice.sort_by_key(|&header| !each.contains(&roots[header]));
            choice
        });
        graph.providers.insert(name, choices.filter(|choice| !choice.is_empty()).collect());
    }

    graph.requires = vec![Headers::new(); roots.len()];
    for (file, tokens) in &texts {
        let (text, readers) = (tokens.join(" ").replace(":: ", "::"), &reached_by[file]);
        let choices = BTreeSet::from_iter(names_in(&text).filter_map(|name| graph.providers.get(name)).flatten());
        for &reader in readers {
            // Depend on the earliest provider, which is the one that supplied the declaration in the full parse.
            let missing = choices.iter().filter(|choice| !choice.contains(&reader));
            graph.requires[reader].extend(missing.filter_map(|choice| choice.iter().min()));
        }
        // Files that include each other may compile only in the order of the full parse, so their header is always
        // included.
        let is_in_circle = files.reached_from(files.included_by(*file)).contains(file);
        graph.always.extend(readers.first().filter(|_| is_in_circle || affects_later_headers(tokens)));
    }
    Some(graph)
}

impl Files {
    fn find(&mut self, name: String) -> File {
        *self.by_name.entry(name).or_insert_with_key(|name| {
            let path = dunce::canonicalize(name).unwrap_or_default();
            self.paths.iter().position(|known| known.as_os_str() == path.as_os_str()).unwrap_or_else(|| {
                self.paths.push(path);
                self.paths.len() - 1
            })
        })
    }

    fn included_by(&self, file: File) -> Vec<File> {
        self.includes.get(&file).cloned().unwrap_or_default()
    }

    fn reached_from(&self, mut waiting: Vec<File>) -> BTreeSet<File> {
        let mut reached = BTreeSet::new();
        while let Some(file) = waiting.pop() {
            if reached.insert(file) {
                waiting.extend(self.included_by(file));
            }
        }
        reached
    }
}

/// Finds the files that declare each namespace-scope name. Many names in system namespaces are everyday words, so they
/// are keyed as `::name` and match only qualified uses, unless the headers have a using-directive.
fn declarations(top_level: Vec<Cursor>, files: &mut Files, has_using_directive: bool) -> HashMap<String, Declarations> {
    let (mut found, mut nameless) = (HashMap::<String, Declarations>::new(), Vec::new());
    let mut waiting = Vec::from_iter(top_level.into_iter().map(|cursor| (cursor, "")));
    while let Some((cursor, prefix)) = waiting.pop() {
        let inner = match cursor.kind() {
            CXCursor_InclusionDirective | CXCursor_MacroExpansion => continue,
            CXCursor_Namespace if !has_using_directive => Some("::"),
            CXCursor_Namespace | CXCursor_LinkageSpec | CXCursor_UnexposedDecl => Some(prefix),
            CXCursor_EnumDecl if !cursor.is_scoped() => Some(prefix),
            _ => None,
        };
        waiting.extend(inner.iter().flat_map(|inner| cursor.children().into_iter().map(|child| (child, *inner))));
        let (name, file) = (cursor.name(), files.find(cursor.file_and_line().0));
        if !files.own.contains(&file) {
            // Use the file with the definition: the header that declares `std::string` leaves its class incomplete.
            let defining = files.find(definition_of(cursor).file_and_line().0);
            let key = if cursor.kind() == CXCursor_Namespace { format!("{name}::") } else { format!("{prefix}{name}") };
            found.entry(key).or_default().any.insert(defining);
            continue;
        }
        if name.starts_with("operator") || cursor.template().is_valid() {
            nameless.push((cursor.printed(), file));
        }
        let is_forward = is_type(cursor) && !cursor.is_definition();
        let declarations = found.entry(name).or_default();
        declarations.each.extend((!is_forward && cursor.kind() != CXCursor_Namespace).then_some(file));
        declarations.any.insert(file);
    }
    // Operators and specializations are used without being named, so every type that one mentions depends on its file.
    for (text, file) in nameless {
        for name in names_in(&text) {
            found.get_mut(name).filter(|it| !it.each.is_empty()).map(|it| it.each.insert(file));
        }
    }
    found
}

fn is_type(cursor: Cursor) -> bool {
    let kinds =
        [CXCursor_StructDecl, CXCursor_ClassDecl, CXCursor_UnionDecl, CXCursor_EnumDecl, CXCursor_ClassTemplate];
    kinds.contains(&cursor.kind())
}

/// The definition of a type, looking through aliases and instances. Any other cursor is returned unchanged.
fn definition_of(cursor: Cursor) -> Cursor {
    let is_alias = matches!(cursor.kind(), CXCursor_TypedefDecl | CXCursor_TypeAliasDecl);
    let named = if is_alias { cursor.aliased_type().canonical().declaration() } else { cursor };
    let named = if named.template().is_valid() { named.template() } else { named };
    Some(named.definition()).filter(|definition| is_type(named) && definition.is_valid()).unwrap_or(cursor)
}

/// Whether a file has a using-directive, a macro or a pragma, apart from its include guard.
fn affects_later_headers(tokens: &[String]) -> bool {
    let tokens = Vec::from_iter(tokens.iter().map(String::as_str));
    let guard = match tokens[..] {
        [_, _, _, _, _, _, "#", "endif", ..] => "",
        ["#", "ifndef", name, .., "#", "endif"] => name,
        _ => "",
    };
    tokens.windows(3).any(|words| match *words {
        ["#", "define", name] => name != guard,
        ["#", "pragma", word] => word != "once",
        ["#", "undef", _] | ["using", "namespace", _] => true,
        _ => false,
    })
}
