//! The machine that `luasf` runs on: its system and its environment.

/// The trimmed value of an environment variable. An empty value counts as unset.
pub fn variable(name: &str) -> Option<String> {
    Some(std::env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

/// The path in an environment variable. An empty value counts as unset.
pub fn path_variable(name: &str) -> Option<std::path::PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(Into::into)
}

/// Picks the text for this machine's operating system.
pub const fn pick<'a>(linux: &'a str, macos: &'a str, windows: &'a str) -> &'a str {
    if cfg!(windows) {
        windows
    } else if cfg!(target_os = "macos") {
        macos
    } else {
        linux
    }
}
