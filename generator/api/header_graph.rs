//! Which of a module's headers a piece of C++ needs, so that an edit to another header does not compile it again.

use std::collections::{BTreeSet, HashMap};

use super::types::is_identifier_letter;

/// Headers, by their places in `HeaderGraph::spellings`.
pub type Headers = BTreeSet<usize>;

#[derive(Clone, Debug, Default)]
pub struct HeaderGraph {
    /// The headers that the module names, in order.
    pub spellings: Vec<String>,
    /// For each header, the others that must be included with it.
    pub requires: Vec<Headers>,
    /// Those that may change the meaning of any other, as a macro can.
    pub always: Headers,
    /// For each name, the lists of headers that bring in one of its declarations. Code that mentions the name needs
    /// one header of each list, and the first is the best. A key that starts with `::` counts only after a `::`.
    pub providers: HashMap<String, Vec<Vec<usize>>>,
}

impl HeaderGraph {
    /// The headers with which `code` compiles as it would with all of them.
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

    /// Whether `included` declares all that `code` mentions.
    pub fn suffices(&self, included: &Headers, code: &str) -> bool {
        self.choices(code).all(|choice| choice.iter().any(|header| included.contains(header)))
    }

    /// The last header that `code` needs for its own names.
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

/// The identifiers of `code`. One that follows `::` comes both with and without it.
pub fn names_in(code: &str) -> impl Iterator<Item = &str> {
    let mut end = 0;
    code.split_inclusive(|letter| !is_identifier_letter(letter)).flat_map(move |piece| {
        let (start, word) = (end, piece.trim_end_matches(|letter| !is_identifier_letter(letter)));
        end += piece.len();
        let qualified = code[..start].ends_with("::").then(|| &code[start - 2..start + word.len()]);
        qualified.into_iter().chain([word]).filter(move |_| !word.is_empty())
    })
}
