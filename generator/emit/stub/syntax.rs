//! Names and prose from C++, written so that Lua and the language server read them as nothing else.

use crate::emit::comment::is_line_breaking;
use crate::emit::markdown::{self, Documentation};
use crate::model::Doc;
use crate::names::is_lua_name;

/// After `---@field`, these would be read as its visibility.
const VISIBILITIES: [&str; 4] = ["public", "protected", "private", "package"];

/// A key of a table constructor or of a `@field`.
pub fn key(name: &str) -> String {
    if is_lua_name(name) && !VISIBILITIES.contains(&name) { name.to_owned() } else { format!("[{name:?}]") }
}

/// The expression for a member of the table at a dotted path.
pub fn member(path: &str, name: &str) -> String {
    if is_lua_name(name) { format!("{}.{name}", table(path)) } else { format!("{}[{name:?}]", table(path)) }
}

/// The expression for the table at a dotted path.
pub fn table(path: &str) -> String {
    match path.rsplit_once('.') {
        Some((parent, name)) => member(parent, name),
        None if is_lua_name(path) => path.to_owned(),
        None => member("_G", path),
    }
}

/// A name for the parameter or result at `position`, from 1.
pub fn local(name: &str, position: usize) -> String {
    [name.to_owned(), format!("{name}_")].into_iter().find(|it| is_lua_name(it)).unwrap_or(format!("arg{position}"))
}

/// Comment lines for Markdown blocks. The language server takes a leading `@` or `|` for an annotation.
pub fn prose(blocks: &[String]) -> String {
    let line = |line: &str| {
        let line = &line.replace(is_line_breaking, " ");
        let escape = if line.trim_start().starts_with(['@', '|']) { "\\" } else { "" };
        let text = if escape.is_empty() { line } else { line.trim_start() };
        format!("---{}{escape}{text}\n", if text.is_empty() { "" } else { " " })
    };
    blocks.join("\n\n").lines().map(line).collect()
}

/// What follows an annotation on its line.
pub fn remark(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(" # {}", text.replace(is_line_breaking, " ")) }
}

/// The comment as Markdown, with a deprecation from either the comment or the attribute as its last block.
pub fn documentation(doc: &Doc) -> Documentation {
    let mut parsed = markdown::parse(&doc.comment);
    parsed.deprecated = parsed.deprecated.or_else(|| doc.deprecated.clone());
    let reason = parsed.deprecated.iter().filter(|reason| !reason.is_empty());
    parsed.blocks.extend(reason.map(|reason| format!("**Deprecated:** {reason}")));
    parsed
}

/// The lines that open a declaration.
pub fn heading(documentation: &Documentation) -> String {
    prose(&documentation.blocks) + if documentation.deprecated.is_some() { "---@deprecated\n" } else { "" }
}
