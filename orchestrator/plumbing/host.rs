//! The machine that `luasf` runs on: its system and its environment.

/// An environment variable without the spaces around it. An empty one counts as unset.
pub fn variable(name: &str) -> Option<String> {
    Some(std::env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

/// One of three texts, by this machine's system.
pub const fn pick<'a>(linux: &'a str, macos: &'a str, windows: &'a str) -> &'a str {
    if cfg!(windows) {
        windows
    } else if cfg!(target_os = "macos") {
        macos
    } else {
        linux
    }
}
