//! Finds the dependencies that SFML's CMake project would download, by reading its `FetchContent_Declare` calls.

use std::collections::HashMap;

use super::cmake_syntax::{self, Command};
use super::pins::is_hex;
use crate::files::Tree;

/// Top-level folders that are not part of the library's build.
const NOT_BUILT: [&str; 5] = ["doc/", "examples/", "test/", "tests/", ".github/"];

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub name: String,
    pub url: String,
    pub kind: Kind,
    /// Whether the call is inside an `if`, so that some targets may not need the dependency.
    pub conditional: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Git { tag: String },
    Archive { sha256: Option<String> },
}

impl Declaration {
    /// The git tag, or the archive's file name stripped of its extensions and of the dependency's name.
    pub fn version(&self) -> String {
        if let Kind::Git { tag } = &self.kind {
            return tag.clone();
        }
        let file = self.url.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem).trim_end_matches(".tar");
        stem.strip_prefix(&format!("{}-", self.name.to_lowercase())).unwrap_or(stem).to_owned()
    }

    /// The commit or SHA-256, if the declaration itself states one. It then needs no line in versions.conf.
    pub fn stated_pin(&self) -> Option<String> {
        match &self.kind {
            Kind::Git { tag } => is_hex(tag, 40).then(|| tag.to_lowercase()),
            Kind::Archive { sha256 } => sha256.clone(),
        }
    }
}

pub fn is_script(path: &str) -> bool {
    (path.ends_with("CMakeLists.txt") || path.ends_with(".cmake")) && !NOT_BUILT.iter().any(|top| path.starts_with(top))
}

/// Finds the declarations in `scripts`. As in CMake, the first declaration of a name wins.
///
/// A declaration is skipped if its URL depends on more than plain `set` calls. The configure step then reports it as
/// not fetched.
pub fn scan(scripts: &Tree) -> Vec<Declaration> {
    let parse = |script: &Vec<u8>| cmake_syntax::commands(&String::from_utf8_lossy(script));
    let parsed: Vec<Vec<Command>> = scripts.values().map(parse).collect();
    let mut variables: HashMap<&str, &str> = parsed.iter().flatten().filter_map(assignment).collect();
    let mut found: Vec<Declaration> = Vec::new();
    let mut depth = 0;
    for command in parsed.iter().flatten() {
        variables.extend(assignment(command));
        match command.name.as_str() {
            "if" => depth += 1,
            "endif" => depth -= 1,
            "fetchcontent_declare" => {
                let is_new = |new: &Declaration| !found.iter().any(|old| old.name.eq_ignore_ascii_case(&new.name));
                found.extend(declaration(&command.arguments, &variables, depth > 0).filter(is_new));
            }
            _ => {}
        }
    }
    found
}

fn assignment(command: &Command) -> Option<(&str, &str)> {
    match command.arguments.as_slice() {
        [name, value, ..] if command.name == "set" => Some((name, value)),
        _ => None,
    }
}

fn declaration(arguments: &[String], variables: &HashMap<&str, &str>, conditional: bool) -> Option<Declaration> {
    let after = |keyword: &str| arguments.iter().skip_while(|argument| *argument != keyword).nth(1);
    let (url, kind) = match after("GIT_REPOSITORY") {
        // CMake's default for `GIT_TAG` is `master`.
        Some(url) => (url, Kind::Git { tag: expand(after("GIT_TAG").map_or("master", |tag| tag), variables)? }),
        None => {
            let hash = after("URL_HASH").and_then(|hash| expand(hash, variables)).unwrap_or_default().to_lowercase();
            let sha256 = hash.strip_prefix("sha256=").filter(|digits| is_hex(digits, 64)).map(str::to_owned);
            (after("URL")?, Kind::Archive { sha256 })
        }
    };
    Some(Declaration { name: expand(arguments.first()?, variables)?, url: expand(url, variables)?, kind, conditional })
}

/// Replaces each `${NAME}`, innermost first. Returns `None` for an unknown or recursive variable.
fn expand(text: &str, variables: &HashMap<&str, &str>) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..32 {
        let Some((before, reference)) = text.rsplit_once("${") else { return Some(text) };
        let (name, after) = reference.split_once('}')?;
        text = format!("{before}{}{after}", variables.get(name)?);
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn declarations_are_found_through_comments_variables_and_conditions() {
        let script = r#"
            # FetchContent_Declare(old GIT_REPOSITORY nowhere)
            set(TLS_VERSION 3.6)
            if(NOT USE_SYSTEM)
                fetchcontent_declare(TLS URL "${HOST}/tls-${TLS_VERSION}.tar.bz2" URL_HASH MD5=00)
            endif()
            FetchContent_Declare(Bidi GIT_REPOSITORY ${HOST}/bidi.git # the text shaper
                GIT_TAG v3 PATCH_COMMAND ${CMAKE_COMMAND} -P patch.cmake)
            FetchContent_Declare(bidi GIT_REPOSITORY later GIT_TAG v4)
            FetchContent_Declare(computed GIT_REPOSITORY ${UNKNOWN})
            set(LOOP ${LOOP}x)
            FetchContent_Declare(endless URL ${LOOP})"#;
        let later = "set(HOST https://host.invalid CACHE STRING \"\")";
        let found = scan(&Tree::from([("a.cmake".into(), script.into()), ("b.cmake".into(), later.into())]));
        let summary: Vec<_> = found.iter().map(|it| (&*it.name, &*it.url, it.version(), it.conditional)).collect();
        assert_eq!(
            summary,
            [
                ("TLS", "https://host.invalid/tls-3.6.tar.bz2", "3.6".into(), true),
                ("Bidi", "https://host.invalid/bidi.git", "v3".into(), false),
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn no_reference_is_left_in_what_is_expanded(values in [r"(\$\{[AB]\}|\$\{|\}|[ABé]){0,4}"; 3]) {
            let variables = HashMap::from([("A", &*values[0]), ("B", &*values[1])]);
            let (expanded, has_reference) = (expand(&values[2], &variables), |text: &str| text.contains("${"));
            prop_assert!(expanded.map_or(has_reference(&values[2]), |text| !has_reference(&text)));
        }
    }
}
