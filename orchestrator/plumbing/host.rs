//! Advice in the words of the system that `luasf` runs on.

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
