//! The dependencies among a module's headers. Each generated source file includes only the headers that it needs, so an
//! edit to another header does not recompile it.

use std::collections::{BTreeSet, HashMap};

use super::types::is_identifier_character;

/// A set of headers, as indices into `HeaderGraph::spellings`.
pub type Headers = BTreeSet<usize>;

#[derive(Clone, Debug, Default)]
pub struct HeaderGraph {
    /// The module's headers in order, as `#include` spells them.
    pub spellings: Vec<String>,
    /// For each header, the other headers that it needs in order to compile.
    pub requires: Vec<Headers>,
    /// Headers that every source file includes, because they can change the meaning of later headers, as a macro does.
    pub always: Headers,
    /// Maps an identifier to the headers that declare it, one list for each declaration. Code that uses the identifier
    /// must include one header from every list, preferably the first. A key that starts with `::` matches only a
    /// qualified use.
    pub providers: HashMap<String, Vec<Vec<usize>>>,
}

impl HeaderGraph {
    /// The smallest known set of headers with which `code` means the same as with all headers.
    pub fn needed_by(&self, code: &str) -> Headers {
        let mut choices = Vec::from_iter(BTreeSet::from_iter(self.choices(code)));
        choices.sort_by_key(|choice| choice.len());
        let mut needed = Headers::new();
        self.always.iter().for_each(|&header| self.add(header, &mut needed));
        for choice in choices {
            if !choice.iter().any(|header| needed.contains(header)) {
                self.add(choice[0], &mut needed);
            }
        }
        needed
    }

    /// Whether the `included` headers declare every identifier in `code`.
    pub fn suffices(&self, included: &Headers, code: &str) -> bool {
        self.choices(code).all(|choice| choice.iter().any(|header| included.contains(header)))
    }

    /// The last of the headers that directly declare an identifier in `code`.
    pub fn home_of(&self, code: &str) -> Option<usize> {
        self.choices(code).map(|choice| choice[0]).max()
    }

    fn choices<'a>(&'a self, code: &'a str) -> impl Iterator<Item = &'a Vec<usize>> {
        names_in(code).filter_map(|name| self.providers.get(name)).flatten()
    }

    fn add(&self, header: usize, needed: &mut Headers) {
        let mut waiting = vec![header];
        while let Some(header) = waiting.pop() {
            if needed.insert(header) {
                waiting.extend(&self.requires[header]);
            }
        }
    }
}

/// The identifiers in `code`. A qualified identifier is yielded twice, as `::name` and as `name`.
pub fn names_in(code: &str) -> impl Iterator<Item = &str> {
    let mut end = 0;
    code.split_inclusive(|character| !is_identifier_character(character)).flat_map(move |piece| {
        let (start, word) = (end, piece.trim_end_matches(|character| !is_identifier_character(character)));
        end += piece.len();
        let qualified = code[..start].ends_with("::").then(|| &code[start - 2..start + word.len()]);
        qualified.into_iter().chain([word]).filter(move |_| !word.is_empty())
    })
}
