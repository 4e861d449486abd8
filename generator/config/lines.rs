//! The lines of a YAML file's nodes, which serde does not keep, for mistakes that show only after parsing.

use std::fmt;

use anyhow::{Result, anyhow};
use saphyr_parser::{Event, Parser};

/// An index of one file.
pub struct Lines {
    file: String,
    documents: Vec<Node>,
}

#[derive(Default)]
struct Node {
    line: usize,
    /// A scalar's.
    text: String,
    /// A list's items, or a mapping's keys and values by turns.
    children: Vec<Node>,
}

/// A node, shown as `file:line`. A path that the file lacks, or that passes an alias, ends at the last node found.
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

    /// The start of a document of the file.
    pub(super) fn document(&self, index: usize) -> Place<'_> {
        Place { file: &self.file, line: 1, children: &self.documents }.item(index)
    }

    /// A key at the top of the file.
    pub fn key(&self, key: &str) -> Place<'_> {
        self.document(0).item(0).key(key)
    }
}

impl Place<'_> {
    /// The item of a list.
    pub fn item(self, index: usize) -> Self {
        self.descend(index, index)
    }

    /// The entry of a mapping, by its position.
    pub fn entry(self, index: usize) -> Self {
        self.descend(2 * index, 2 * index + 1)
    }

    /// The entry of a mapping, by its key.
    pub fn key(self, key: &str) -> Self {
        let index = self.children.iter().step_by(2).position(|node| node.text == key);
        self.entry(index.unwrap_or(self.children.len()))
    }

    /// Starts an error with this place.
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
