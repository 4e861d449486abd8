//! YAML text with `@MARKERS@` to fill in.

use std::fmt::Display;

use luasf::config;

#[derive(derive_more::Display)]
pub struct Template(String);

impl Template {
    pub fn new(text: &str) -> Self {
        Self(config::normalize(text))
    }

    pub fn word(self, marker: &str, word: &str) -> Self {
        Self(self.0.replace(marker, word))
    }

    /// Replaces each line that is only `marker` with the lines of `parts`, indented as the marker was.
    pub fn lines(self, marker: &str, parts: impl IntoIterator<Item: Display>) -> Self {
        let parts = Vec::from_iter(parts.into_iter().map(|part| part.to_string()));
        let mut text = String::new();
        for line in self.0.lines() {
            match line.strip_suffix(marker) {
                Some(indent) => {
                    for inserted in parts.iter().flat_map(|part| part.lines()) {
                        text.extend([if inserted.is_empty() { "" } else { indent }, inserted, "\n"]);
                    }
                }
                None => text.extend([line, "\n"]),
            }
        }
        Self(text)
    }
}
