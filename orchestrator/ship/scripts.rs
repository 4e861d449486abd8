//! Compiles a game's scripts with the Lua 5.5 inside `luasf`, since a package's own `luac` may be for another system.

use std::path::Path;

use anyhow::Result;
use mlua::{Lua, LuaOptions, StdLib};

/// Lua's message for each script among `names` that does not compile. No script runs.
pub fn syntax_errors(folder: &Path, names: &[String]) -> Result<Vec<String>> {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::new()).map_err(|error| anyhow::anyhow!("{error}"))?;
    let mut errors = Vec::new();
    for name in names.iter().filter(|name| name.to_lowercase().ends_with(".lua")) {
        let text = fs_err::read(folder.join(name))?;
        // Lua would shorten a long name, so the name is added here.
        match lua.load(chunk_of(&text)).set_name("=").into_function() {
            Ok(_) => {}
            Err(mlua::Error::SyntaxError { message, .. }) => errors.push(format!("{name}{message}")),
            Err(other) => errors.push(format!("{name}: {other}")),
        }
    }
    Ok(errors)
}

/// What `loadfile` compiles of a file: all but a byte order mark, and a first line that starts with `#`.
fn chunk_of(file: &[u8]) -> &[u8] {
    let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    if !text.starts_with(b"#") {
        return text;
    }
    // Source keeps the line's end, so that its line numbers stay right.
    let rest = &text[memchr::memchr(b'\n', text).unwrap_or(text.len())..];
    if rest.starts_with(b"\n\x1b") { &rest[1..] } else { rest }
}
