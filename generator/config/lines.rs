//! Finds the line numbers of YAML nodes. Serde discards them, but errors that are found after parsing need them.

use std::fmt;

use anyhow::{Result, anyhow};
use saphyr_parser::{Event, Parser};

/// The line numbers of one YAML file's nodes.
pub struct Lines {
    file: String,
    documents: Vec<Node>,
}

#[derive(Default)]
struct Node {
    line: usize,
    /// The text of a scalar. Empty for a list or a mapping.
    text: String,
    /// The items of a list, or the alternating keys and values of a mapping.
    children: Vec<Node>,
}

/// The position of a node, displayed as `file:line`. Looking up a missing child, or a child of a YAML alias, keeps the
/// line of the last node found.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    file: &'a str,
    pub line: usize,
    children: &'a [Node],
}

impl Lines {
    /// Indexes `text` up to its first syntax error.
    pub fn new(file: &str, text: &str) -> Self {
        let (mut stream, mut open) = (Node::default(), Vec::new());
        for (event, span) in Parser::new_from_str(&super::normalize(text)).map_while(Result::ok) {
            let node = Node { line: span.start.line(), ..Node::default() };
            let finished = match event {
                Event::DocumentStart(..) | Event::MappingStart(..) | Event::SequenceStart(..) => {
                    open.push(node);
                    None
                }
                Event::DocumentEnd | Event::MappingEnd | Event::SequenceEnd => open.pop(),
                Event::Scalar(text, ..) => Some(Node { text: text.into_owned(), ..node }),
                Event::Alias(_) => Some(node),
                _ => None,
            };
            open.last_mut().unwrap_or(&mut stream).children.extend(finished);
        }
        while let Some(unfinished) = open.pop() {
            open.last_mut().unwrap_or(&mut stream).children.push(unfinished);
        }
        Self { file: file.to_owned(), documents: stream.children }
    }

    /// The position of the file's document number `index`.
    pub(super) fn document(&self, index: usize) -> Place<'_> {
        Place { file: &self.file, line: 1, children: &self.documents }.item(index)
    }

    /// The position of a top-level key.
    pub fn key(&self, key: &str) -> Place<'_> {
        self.document(0).item(0).key(key)
    }
}

impl Place<'_> {
    /// The position of a list's item.
    pub fn item(self, index: usize) -> Self {
        self.descend(index, index)
    }

    /// The position of a mapping's entry number `index`.
    pub fn entry(self, index: usize) -> Self {
        self.descend(2 * index, 2 * index + 1)
    }

    /// The position of a mapping's entry with this key.
    pub fn key(self, key: &str) -> Self {
        let index = self.children.iter().step_by(2).position(|node| node.text == key);
        self.entry(index.unwrap_or(self.children.len()))
    }

    /// Prefixes the error in `result` with this position.
    pub fn blame<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|error| anyhow!("{self}: {error:#}"))
    }

    fn descend(self, start: usize, contents: usize) -> Self {
        let line = self.children.get(start).map_or(self.line, |node| node.line);
        Self { line, children: self.children.get(contents).map_or(&[], |node| &node.children), ..self }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_are_found_in_any_style_and_not_in_text_that_looks_like_them() {
        let text = "code: |\n  rules:\nrules: {a: &list [x,\n  y], \"\\x62\": *list,\n  a: z}\n";
        let lines = Lines::new("f", text);
        let rules = lines.key("rules");
        let places = [rules, rules.key("a").item(1), rules.key("b").item(0), rules.entry(2), rules.key("c").item(0)];
        assert_eq!(places.map(|place| place.to_string()), ["f:3", "f:4", "f:4", "f:5", "f:3"]);
    }
}
