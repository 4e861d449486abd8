//! Escapes C++ names and comments for the stub, so that Lua and LuaLS cannot mistake them for code or annotations.

use crate::emit::comment::is_line_breaking;
use crate::emit::markdown::{self, Documentation};
use crate::model::Doc;
use crate::names::is_lua_name;

/// Names that LuaLS would read as a visibility after `---@field`.
const VISIBILITIES: [&str; 4] = ["public", "protected", "private", "package"];

/// `name` as a key in a table constructor or a `@field`, quoted if necessary.
pub fn key(name: &str) -> String {
    if is_lua_name(name) && !VISIBILITIES.contains(&name) { name.to_owned() } else { format!("[{name:?}]") }
}

/// The Lua expression for the member `name` of the table at a dotted path.
pub fn member(path: &str, name: &str) -> String {
    if is_lua_name(name) { format!("{}.{name}", table(path)) } else { format!("{}[{name:?}]", table(path)) }
}

/// The Lua expression for the table at a dotted path.
pub fn table(path: &str) -> String {
    match path.rsplit_once('.') {
        Some((parent, name)) => member(parent, name),
        None if is_lua_name(path) => path.to_owned(),
        None => member("_G", path),
    }
}

/// A valid Lua name for a parameter or result: `name`, `name_`, or else `argN` with its 1-based `position`.
pub fn local(name: &str, position: usize) -> String {
    [name.to_owned(), format!("{name}_")].into_iter().find(|it| is_lua_name(it)).unwrap_or(format!("arg{position}"))
}

/// Renders Markdown blocks as comment lines, escaping a leading `@` or `|`, which LuaLS would take for an annotation.
pub fn prose(blocks: &[String]) -> String {
    let line = |line: &str| {
        let line = &line.replace(is_line_breaking, " ");
        let escape = if line.trim_start().starts_with(['@', '|']) { "\\" } else { "" };
        let text = if escape.is_empty() { line } else { line.trim_start() };
        format!("---{}{escape}{text}\n", if text.is_empty() { "" } else { " " })
    };
    blocks.join("\n\n").lines().map(line).collect()
}

/// Renders `text` as the ` # description` that ends an annotation's line.
pub fn remark(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(" # {}", text.replace(is_line_breaking, " ")) }
}

/// Converts a declaration's comment to Markdown. A deprecation message comes last: the comment's, or else the attribute's.
pub fn documentation(doc: &Doc) -> Documentation {
    let mut parsed = markdown::parse(&doc.comment);
    parsed.deprecated = parsed.deprecated.or_else(|| doc.deprecated.clone());
    let reason = parsed.deprecated.iter().filter(|reason| !reason.is_empty());
    parsed.blocks.extend(reason.map(|reason| format!("**Deprecated:** {reason}")));
    parsed
}

/// The comment lines above a declaration: its description, and `@deprecated` if it applies.
pub fn heading(documentation: &Documentation) -> String {
    prose(&documentation.blocks) + if documentation.deprecated.is_some() { "---@deprecated\n" } else { "" }
}
