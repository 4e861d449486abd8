//! Checks a game's scripts for syntax errors with the Lua 5.5 in `luasf`. A package's `luac` may be for another system.

use std::path::Path;

use anyhow::Result;
use mlua::{Lua, LuaOptions, StdLib};

/// Lua's error message for each script among `names` that does not compile. No script is run.
pub fn syntax_errors(folder: &Path, names: &[String]) -> Result<Vec<String>> {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::new()).map_err(|error| anyhow::anyhow!("{error}"))?;
    let mut errors = Vec::new();
    for name in names.iter().filter(|name| name.to_lowercase().ends_with(".lua")) {
        let text = fs_err::read(folder.join(name))?;
        // The chunk has no name, because Lua truncates long ones. The file's name is prepended to the message instead.
        match lua.load(chunk_of(&text)).set_name("=").into_function() {
            Ok(_) => {}
            Err(mlua::Error::SyntaxError { message, .. }) => errors.push(format!("{name}{message}")),
            Err(other) => errors.push(format!("{name}: {other}")),
        }
    }
    Ok(errors)
}

/// The part of a file that `loadfile` compiles: it skips a byte order mark, and a first line that starts with `#`.
fn chunk_of(file: &[u8]) -> &[u8] {
    let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    if !text.starts_with(b"#") {
        return text;
    }
    // Source code keeps the newline, so that its line numbers stay right. Bytecode must start at its signature.
    let rest = &text[memchr::memchr(b'\n', text).unwrap_or(text.len())..];
    if rest.starts_with(b"\n\x1b") { &rest[1..] } else { rest }
}
