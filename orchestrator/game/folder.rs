//! A game's folder and the settings in its game.yaml.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use luasf::config::{self, Lines};
use serde::Deserialize;

use crate::error::Hint;
use crate::{assets, files};

pub const MAIN: &str = "main.lua";
pub const SETTINGS: &str = "game.yaml";
/// The file beside a game's program that tells the host library where the game is. runtime/runner/Game.cpp reads it.
pub const LINK: &str = "luasf-game.txt";
/// The folder, beside the `LINK` file, that holds a shipped game's files.
pub const SHIPPED_FOLDER: &str = "game-data";

const MAX_NAME_BYTES: usize = 100;
/// The default exclusions. They precede the game's own patterns, so that `!/build/` can override one.
const EXCLUDED: [&str; 6] = [
    "/build/",
    "/dist/",
    "/LuaSF-embedded-*",
    "*-[0-9]*-{Windows,Linux,macOS}-*.{zip,tar.gz}",
    "*.d.lua",
    "/game.yaml",
];
const EXCLUDED_WITH_CPP: [&str; 4] = ["CMakeLists.txt", "CMake*Presets.json", "compile_commands.json", "/README.md"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    name: Option<String>,
    version: Option<String>,
    icon: Option<String>,
    exclude: Option<Vec<String>>,
}

pub struct Game {
    /// The game's canonical path.
    pub folder: PathBuf,
    /// The game's name, which is a valid file name on every desktop system.
    pub name: String,
    pub version: String,
    pub icon: Option<PathBuf>,
    pub(super) excluded: Gitignore,
}

impl Game {
    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.join(MAIN).is_file() {
            return Err(anyhow!("{} is not a game: it has no {MAIN}", std::path::absolute(folder)?.display())
                .hint("name a game's folder, or make one with `luasf new DIR --lua`"));
        }
        let path = folder.join(SETTINGS);
        assets::require_no_misnamed(&path)?;
        let text = if path.exists() { config::read_text(&path)? } else { String::new() };
        let file = path.display().to_string();
        let is_blank = text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#'));
        let settings = if is_blank { Ok(Settings::default()) } else { config::from_yaml(&file, &text) };
        let settings = settings.hint(r#"its lines look like `name: "Comet"` and `exclude: ["*.psd", "notes/"]`"#)?;
        let (lines, folder) = (Lines::new(&file, &text), dunce::canonicalize(folder)?);

        let name = match settings.name {
            Some(name) => lines.key("name").blame(checked_name(name))?,
            None => name_of_folder(&folder).hint(format!("give the game a `name` in {file}"))?,
        };
        let version = settings.version.unwrap_or_else(|| "0.1.0".to_owned());
        lines.key("version").blame(numbers_of(&version))?;

        let mut patterns = GitignoreBuilder::new(&folder);
        let with_cpp = EXCLUDED_WITH_CPP.iter().filter(|_| has_cpp(&folder));
        EXCLUDED.iter().chain(with_cpp).try_for_each(|pattern| patterns.add_line(None, pattern).map(drop))?;
        // Patterns can ignore case, because `Game::files` rejects two names that differ only in case.
        patterns.case_insensitive(true)?;
        for (index, pattern) in settings.exclude.iter().flatten().enumerate() {
            lines.key("exclude").item(index).blame(add_pattern(&mut patterns, pattern))?;
        }
        let icon = settings.icon.map(|icon| folder.join(icon));
        Ok(Self { folder, name, version, icon, excluded: patterns.build()? })
    }

    /// The version as the four numbers that Windows and macOS need. Missing numbers are 0.
    pub fn version_numbers(&self) -> [u16; 4] {
        numbers_of(&self.version).unwrap_or_default()
    }

    pub fn has_cpp(&self) -> bool {
        has_cpp(&self.folder)
    }

    /// Writes the `LINK` file for a program that runs the game in place. If the program is inside the game's folder,
    /// the path is relative, so that the folder can be moved.
    pub fn write_link(&self, program_folder: &Path) -> Result<()> {
        fs_err::create_dir_all(program_folder)?;
        let way = match dunce::canonicalize(program_folder)?.strip_prefix(&self.folder) {
            Ok(below) => format!(".{}", "/..".repeat(below.iter().count())),
            Err(_) => files::slashed(&self.folder),
        };
        files::write(&program_folder.join(LINK), format!("name={}\nfolder={way}\n", self.name))
    }

    /// The contents of the `LINK` file in a shipped game.
    pub fn shipped_link(&self) -> String {
        format!("name={}\nversion={}\nfolder={SHIPPED_FOLDER}\nshipped=yes\n", self.name, self.version)
    }
}

/// Adds an `exclude` pattern. A spelling that would silently match nothing, and so ship the file, is corrected or
/// rejected.
fn add_pattern(patterns: &mut GitignoreBuilder, pattern: &str) -> Result<()> {
    // YAML reads `- !name` as an empty string with a tag.
    ensure!(!pattern.is_empty(), "this pattern is empty (text that starts with `!` needs quotes)");
    let is_separator = |rest: &str| !rest.starts_with(['#', '!', ' ', '[', ']', '{', '}']);
    ensure!(!pattern.split('\\').skip(1).any(is_separator), "write `/` between folders, not `\\`");
    let (sign, path) = pattern.split_at(pattern.starts_with('!').into());
    let path = if path.starts_with("./") { &path[1..] } else { path };
    Ok(patterns.add_line(None, &format!("{sign}{path}")).map(drop)?)
}

fn has_cpp(folder: &Path) -> bool {
    folder.join("CMakeLists.txt").is_file()
}

/// The default name of a game: that of its folder.
pub(super) fn name_of_folder(folder: &Path) -> Result<String> {
    checked_name(folder.file_name().unwrap_or_default().to_string_lossy().into_owned())
}

/// Validates a game's name. It names the program and the save folder, so it must be valid on every system.
fn checked_name(name: String) -> Result<String> {
    ensure!(!name.is_empty(), "the game's name is empty");
    ensure!(name.len() <= MAX_NAME_BYTES, "the game's name is longer than the limit of {MAX_NAME_BYTES} bytes");
    let would_hide = name.starts_with([' ', '.']).then(|| "it starts with a space or a dot".to_owned());
    match why_windows_refuses(&name).or(would_hide) {
        Some(reason) => Err(anyhow!("the game's name {name:?} cannot name a file on every system: {reason}")),
        None => Ok(name),
    }
}

/// The reason why a file or folder cannot have this name on Windows, if there is one.
pub fn why_windows_refuses(name: &str) -> Option<String> {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port = matches!(stem.as_bytes(), [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']);
    if let Some(letter) = name.chars().find(|letter| letter.is_control() || r#"<>:"/\|?*"#.contains(*letter)) {
        Some(format!("it has {letter:?}"))
    } else if name.ends_with([' ', '.']) {
        Some("it ends with a space or a dot".to_owned())
    } else {
        (is_port || ["CON", "PRN", "AUX", "NUL"].contains(&&*stem)).then(|| "it is a device on Windows".to_owned())
    }
}

fn numbers_of(version: &str) -> Result<[u16; 4]> {
    let parse = || {
        let is_plain = version.chars().all(|letter| letter.is_ascii_alphanumeric() || ".-+".contains(letter));
        let mut numbers = [0; 4];
        for (index, part) in version.split(['-', '+']).next().filter(|_| is_plain)?.split('.').enumerate() {
            *numbers.get_mut(index)? = part.parse().ok()?;
        }
        Some(numbers)
    };
    parse().with_context(|| {
        format!("the version {version:?} is not one to four numbers below 65536, as in 1.2.0 or 1.2.0-beta")
    })
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn open_with(folder: &Path, settings: &str) -> Result<Game> {
        files::write(&folder.join(MAIN), "")?;
        files::write(&folder.join(SETTINGS), settings)?;
        Game::open(folder)
    }

    #[test]
    fn settings_have_defaults_and_keep_their_spelling() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("Mön jeu");
        for blank in ["", "# nothing yet\n", "exclude:\n"] {
            let game = open_with(&folder, blank)?;
            assert_eq!((&*game.name, &*game.version, game.icon), ("Mön jeu", "0.1.0", None));
        }
        let game = open_with(&folder, "\u{feff}name: 2048\r\nversion: 1.10\r\nicon: art/icon.png\r\n")?;
        assert_eq!((&*game.name, &*game.version, game.version_numbers()), ("2048", "1.10", [1, 10, 0, 0]));
        assert_eq!(game.icon, Some(game.folder.join("art/icon.png")));
        assert_eq!(open_with(&folder, "version: 1.2.3-rc.4")?.version_numbers(), [1, 2, 3, 0]);
        Ok(())
    }

    #[test]
    fn a_bad_setting_is_named_with_its_line() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        for (line, expected) in [
            ("name: ../up", "it has '/'"),
            ("name: \"two\\nlines\"", "it has '\\n'"),
            ("name: ..", "a space or a dot"),
            ("name: com1.game", "a device on Windows"),
            ("name: ''", "is empty"),
            ("version: 1.2.3.4.5", "one to four numbers"),
            ("version: 70000", "one to four numbers"),
            ("version: 1-a/b", "one to four numbers"),
            ("exclude: ['{a']", "{a"),
            ("exclude: [!i.png ]", "needs quotes"),
            (r"exclude: [src\x.h]", "between folders"),
            ("nmae: a", "did you mean `name`?"),
        ] {
            let error = open_with(&scratch.path().join("game"), &format!("icon: a\n{line}")).err().context(line)?;
            let message = format!("{error:#}");
            assert!(message.contains("game.yaml:2") && message.contains(expected), "{line}: {message}");
        }
        Ok(())
    }
}
