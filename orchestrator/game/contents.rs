//! Decides which files in a game's folder are shipped to players.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use ignore::Match;
use ignore::gitignore::Gitignore;
use walkdir::WalkDir;

use super::folder::{Game, MAIN, SETTINGS};
use crate::error::Hint;
use crate::info::PackageInfo;
use crate::{files, ui};

/// The extensions of the files that a game's program is built from.
pub(super) const SOURCES: [&str; 12] = ["c", "cc", "cpp", "cxx", "m", "mm", "h", "hh", "hpp", "hxx", "inl", "cmake"];

/// Whether a file or folder is a stray, a CMake build folder, a LuaSF package or part of a workspace.
pub(super) fn is_by_product(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_of_workspace = || match &*name {
        "output" => path.join("build").is_dir() || path.join("LuaSF").is_dir(),
        "third_party" => path.join("SFML/include").is_dir() || path.join("Lua/src").is_dir(),
        _ => false,
    };
    let is_package = || path.join(PackageInfo::FILE).exists() && path.join("include/LuaSF.hpp").exists();
    files::is_stray(&name) || path.join("CMakeCache.txt").exists() || is_package() || is_of_workspace()
}

/// A game's files, as sorted relative paths with `/` separators.
#[derive(Debug)]
pub struct Files {
    /// The files that a player gets.
    pub names: Vec<String>,
    /// The excluded files and folders, each with the reason.
    pub left_out: BTreeMap<String, String>,
}

impl Game {
    /// Lists the game's files, following symbolic links. `out` is the folder for the archives, which is excluded.
    pub fn files(&self, out: Option<&Path>) -> Result<Files> {
        let (out, has_cpp) = (out.and_then(|out| dunce::canonicalize(out).ok()), self.has_cpp());
        let why_left_out = |path: &Path| match self.excluded.matched(path, path.is_dir()) {
            _ if is_by_product(path) => Some("it is hidden, a backup, or made by a build".to_owned()),
            _ if out.as_deref() == Some(path) => Some("it is the folder of --out".to_owned()),
            Match::Ignore(pattern) => Some(format!("it matches `{}`", pattern.original())),
            Match::None if has_cpp && files::has_extension(path, &SOURCES) => {
                Some("it is named like C++ source".to_owned())
            }
            _ => None,
        };
        let is_inside_excluded = |path: &Path| {
            path.ancestors().take_while(|part| *part != self.folder).any(|part| why_left_out(part).is_some())
        };
        let mut left_out = BTreeMap::new();
        let name_of = |path: &Path| files::slashed(path.strip_prefix(&self.folder).unwrap_or(path));
        let (mut names, mut problems, mut spellings) = (Vec::new(), Vec::new(), BTreeMap::new());

        let mut walk = WalkDir::new(&self.folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    match error.path() {
                        Some(path) if why_left_out(path).is_some() => {}
                        Some(path) if path.is_symlink() => {
                            problems.push(format!("{} is a link that leads nowhere, or in a circle", name_of(path)));
                        }
                        _ => return Err(error.into()),
                    }
                    continue;
                }
            };
            let (path, name, kind) = (entry.path(), name_of(entry.path()), entry.file_type());
            // A file inside a linked folder is also excluded if its real path is.
            let (real, is_link) = (dunce::canonicalize(path)?, entry.path_is_symlink());
            if let Some(reason) = why_left_out(path).or_else(|| why_left_out(&real).filter(|_| !is_link)) {
                left_out.insert(name, reason);
            } else if !real.starts_with(&self.folder) {
                problems.push(format!("{name} is a link that leads out of the game, to {}", real.display()));
            } else if is_link && is_inside_excluded(&real) {
                problems.push(format!("{name} is a link to {}, which is left out of the game", name_of(&real)));
            } else if entry.file_name().to_str().is_none() {
                problems.push(format!("{name} has a name that is not Unicode"));
            } else if !kind.is_dir() && !kind.is_file() {
                problems.push(format!("{name} is neither a file nor a folder"));
            } else if let Some(other) = spellings.insert(name.to_lowercase(), name.clone()) {
                problems.push(format!("{other} and {name} differ only in case, so are one name on Windows and macOS"));
            } else {
                names.extend(kind.is_file().then_some(name));
                continue;
            }
            if kind.is_dir() {
                walk.skip_current_dir();
            }
        }
        if !problems.is_empty() {
            let hint = format!("mend each, or list it under `exclude` in {SETTINGS}");
            return Err(anyhow!("{}", problems.join("\n       ")).hint(hint));
        }
        let reason = left_out.get(MAIN).map_or("it is spelled in another case", String::as_str);
        anyhow::ensure!(names.iter().any(|name| name == MAIN), "{MAIN} would be left out: {reason}");
        names.sort();
        Ok(Files { names, left_out })
    }

    /// Warns of shipped files that git ignores, and of scripts that are excluded only because they are in build/.
    pub fn warn_of_surprises(&self, Files { names, left_out }: &Files) {
        let (by_git, _) = Gitignore::new(self.folder.join(".gitignore"));
        let is_unasked = |name: &&String| {
            by_git.matched_path_or_any_parents(name, false).is_ignore()
                && !self.excluded.matched_path_or_any_parents(name, false).is_whitelist()
        };
        if let [first, others @ ..] = &Vec::from_iter(names.iter().filter(is_unasked))[..] {
            let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            ui::warning(format_args!("players get what .gitignore lists: {first}{others}"));
            ui::hint(format_args!(
                "under `exclude` in {SETTINGS}, \"{first}\" leaves it out and \"!{first}\" confirms it"
            ));
        }
        let build = self.folder.join("build");
        let has_scripts = || files::list(&build).unwrap_or_default().iter().any(|name| name.ends_with(".lua"));
        if left_out.get("build").is_some_and(|reason| reason.contains("`/build/`")) && has_scripts() {
            ui::warning("build/ has scripts, and players do not get them");
            ui::hint(format_args!("under `exclude` in {SETTINGS}, \"!/build/\" ships it and \"build/\" confirms this"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::folder::tests::open_with;

    fn write_all(folder: &Path, names: &str) -> Result<()> {
        names.split_whitespace().try_for_each(|name| files::write(&folder.join(name), ""))
    }

    #[test]
    fn only_what_the_game_needs_is_listed() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("game");
        write_all(
            &folder,
            "a.lua~ .git/HEAD art/.x art/a.png art/a.xcf art/keep.xcf build/a dist/a lib/build/a.lua notes/a out/a \
             shaders/a.h cmake-debug/CMakeCache.txt cmake-debug/a LuaSF/build-info.json LuaSF/include/LuaSF.hpp \
             output/build/a third_party/json.lua stubs/a.d.lua old-1.0-Linux-x64.tar.gz",
        )?;
        let settings = "exclude: ['*.XCF', '!keep.xcf', ./notes/]";
        let files =
            || open_with(&folder, settings)?.files(Some(&folder.join("out"))).map(|files| files.names.join(" "));
        let expected = "art/a.png art/keep.xcf lib/build/a.lua main.lua shaders/a.h third_party/json.lua";
        assert_eq!(files()?, expected);
        write_all(&folder, "CMakeLists.txt local.cmake src/main.cpp compile_commands.json")?;
        assert_eq!(files()?, expected.replace(" shaders/a.h", ""));
        Ok(())
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn links_are_followed_inside_and_every_unportable_name_is_named() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("game");
        let link = |target, name| std::os::unix::fs::symlink(target, folder.join(name));
        write_all(&folder, "art/a.png art/a.psd .git/config ../outside/secret")?;
        link("art", "same")?;
        link("nothing", ".#main.lua")?;
        let game = open_with(&folder, "exclude: [art/a.psd]")?;
        assert_eq!(game.files(None)?.names, ["art/a.png", "main.lua", "same/a.png"]);

        write_all(&folder, "Art/b.png")?;
        link("../outside", "away")?;
        link("nothing", "dangling")?;
        link(".", "circle")?;
        link(".git/config", "settings")?;
        let message = game.files(None).unwrap_err().to_string();
        for part in ["Art and art differ", "away is a link that leads out", "dangling is a link", "circle is a link"] {
            assert!(message.contains(part), "{part}: {message}");
        }
        assert!(message.contains("settings is a link to .git/config, which is left out"), "{message}");
        assert!(!message.contains("secret"), "{message}");
        Ok(())
    }
}
