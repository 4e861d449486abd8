//! What may stand as a name or as a line in generated code, and how other text is quoted there.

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

/// The name of a parameter's local, which must not hide those of the generated body.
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

/// The name of a Lua global, which is also part of C++ symbols and of file names.
pub fn check_global(name: &str) -> Result<()> {
    let starts_well = name.starts_with(|letter: char| letter.is_ascii_alphabetic());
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

/// The line that includes a header. Its name has no escapes.
pub fn include(header: &str) -> String {
    if header.contains('>') { format!("#include \"{header}\"\n") } else { format!("#include <{header}>\n") }
}

/// A C++ string literal with exactly the bytes of `text`, whatever the compiler takes the source's encoding to be.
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
