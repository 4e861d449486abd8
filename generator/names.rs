//! What may stand as a name, or as a line, in generated code.

use anyhow::{Result, ensure};

const LUA_KEYWORDS: [&str; 23] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "global", "goto", "if", "in", "local",
    "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|letter: char| !letter.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

pub fn is_lua_name(text: &str) -> bool {
    is_identifier(text) && !LUA_KEYWORDS.contains(&text)
}

pub fn is_one_line(text: &str) -> bool {
    !text.trim().is_empty() && !text.contains(char::is_control)
}

/// The name of a Lua global, which is also part of C++ symbols and of file names.
pub fn check_global(name: &str) -> Result<()> {
    let starts_well = name.starts_with(|letter: char| letter.is_ascii_alphabetic());
    ensure!(starts_well && is_identifier(name), "{name:?} must be a letter, then letters, digits and underscores");
    ensure!(!LUA_KEYWORDS.contains(&name), "`{name}` is a Lua keyword");
    Ok(())
}

pub fn check_header(name: &str) -> Result<()> {
    ensure!(is_one_line(name) && !name.contains(['<', '>']), "the header {name:?} cannot stand in `#include <...>`");
    Ok(())
}
