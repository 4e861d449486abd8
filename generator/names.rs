//! Validates and quotes the names and text that go into generated C++ and Lua.

use anyhow::{Result, ensure};

const LUA_KEYWORDS: [&str; 23] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "global", "goto", "if", "in", "local",
    "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|character: char| !character.is_ascii_digit())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

pub fn is_lua_name(text: &str) -> bool {
    is_identifier(text) && !LUA_KEYWORDS.contains(&text)
}

/// The name of the C++ local variable for a parameter. It gets a trailing `_` if generated bodies already use the name.
pub fn local_name(parameter: &str) -> String {
    let is_output = parameter.strip_prefix("output").is_some_and(|rest| rest.parse::<u8>().is_ok());
    if is_output || matches!(parameter, "call" | "result" | "theResult" | "theState" | "theExplanation") {
        format!("{parameter}_")
    } else {
        parameter.to_owned()
    }
}

pub fn is_one_line(text: &str) -> bool {
    !text.trim().is_empty() && !text.contains(char::is_control)
}

/// Checks the name of a module or its Lua global, which also becomes part of C++ symbols and file names.
pub fn check_global(name: &str) -> Result<()> {
    let starts_well = name.starts_with(|character: char| character.is_ascii_alphabetic());
    ensure!(starts_well && is_identifier(name), "{name:?} must be a letter, then letters, digits and underscores");
    ensure!(!LUA_KEYWORDS.contains(&name), "`{name}` is a Lua keyword");
    Ok(())
}

pub fn check_header(name: &str) -> Result<()> {
    let is_enclosed = name.starts_with(['<', '"']) && name.ends_with(['>', '"']);
    ensure!(!is_enclosed, "write the header {name} without what encloses it");
    let can_be_enclosed = !(name.contains('>') && name.contains('"'));
    ensure!(is_one_line(name) && can_be_enclosed, "the header {name:?} cannot stand in an `#include`");
    Ok(())
}

/// The `#include` line for a header. Header names cannot be escaped, so one that contains `>` is put in quotes.
pub fn include(header: &str) -> String {
    if header.contains('>') { format!("#include \"{header}\"\n") } else { format!("#include <{header}>\n") }
}

/// A C++ string literal with exactly the bytes of `text`, whichever source encoding the compiler assumes.
pub fn literal(text: &str) -> String {
    let mut out = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' => out.extend(['\\', char::from(byte)]),
            b'\n' => out.push_str("\\n"),
            b'?' if out.ends_with('?') => out.push_str("\\?"),
            b' '..=b'~' => out.push(char::from(byte)),
            _ => out.push_str(&format!("\\{byte:03o}")),
        }
    }
    out + "\""
}
