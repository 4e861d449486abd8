//! Writes the files of a new game. It never replaces a file.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, anyhow};
use image::{ImageFormat, Rgba, RgbaImage};

use super::folder::{MAIN, SETTINGS, name_of_folder};
use super::local::{LOCAL_MARKER, LOCAL_SETTINGS};
use super::{Package, refresh_stubs};
use crate::error::Hint;
use crate::workspace::Workspace;
use crate::{assets, files, ui};

const ICON: &str = "assets/icon.png";
const SETTINGS_MARKER: &str = "# What `luasf run` and `luasf ship` know of this game.";
/// Files and the marker line that `luasf new` writes in each. A folder with any of these is a game that it created.
const MARKERS: [(&str, &str); 3] = [
    (SETTINGS, SETTINGS_MARKER),
    ("CMakeLists.txt", "# This machine's compiler and luasf, as `luasf new` found them."),
    (LOCAL_SETTINGS, LOCAL_MARKER),
];

#[derive(Clone, Copy)]
pub enum Template {
    Lua,
    Cpp,
}

impl Template {
    /// Writes the missing files of a game in `folder`. Returns whether the folder was not a game before.
    pub fn write(self, workspace: &Workspace, folder: &Path) -> Result<bool> {
        let is_visible = |entry: std::io::Result<fs_err::DirEntry>| {
            entry.is_ok_and(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        };
        let is_ours = MARKERS
            .iter()
            .any(|(name, line)| fs_err::read_to_string(folder.join(name)).is_ok_and(|text| text.contains(line)));
        let is_game = is_ours || (folder.join(MAIN).is_file() && !folder.join("CMakeLists.txt").exists());
        if !is_game && folder.exists() && fs_err::read_dir(folder)?.any(is_visible) {
            return Err(anyhow!("{} is not empty", folder.display()).hint("name a new folder"));
        }
        fs_err::create_dir_all(folder)?;
        let mut tree = assets::tree(workspace, "runtime/game")?;
        if let Self::Lua = self {
            // Both templates share the settings for git and the editor, so that C++ can be added later.
            tree.retain(|name, _| name.starts_with("dot."));
            tree.extend(assets::tree(workspace, "runtime/lua-game")?);
        }
        // game.yaml is written first: it marks the folder as a game, so an interrupted run can be repeated.
        if !folder.join(SETTINGS).exists() {
            files::write(&folder.join(SETTINGS), settings(folder)?)?;
        }
        if fs_err::read(folder.join(SETTINGS))?.starts_with(SETTINGS_MARKER.as_bytes()) {
            tree.insert(ICON.to_owned(), icon()?);
        }
        for (name, bytes) in tree {
            // Hidden files are not embedded, so `.NAME` is stored as `dot.NAME`.
            let path = folder.join(name.strip_prefix("dot").filter(|rest| rest.starts_with('.')).unwrap_or(&name));
            if !path.exists() {
                files::write(&path, bytes)?;
            }
        }
        Ok(!is_game)
    }
}

/// Copies the editor's stubs from the package that the game would run on. Returns false if there is no package yet.
pub fn add_stubs(folder: &Path) -> Result<bool> {
    let package = Package::lookup(folder, None, None).ok().flatten();
    Ok(package.map(|(package, _)| refresh_stubs(folder, &package)).transpose()?.is_some())
}

fn settings(folder: &Path) -> Result<String> {
    let name = name_of_folder(&dunce::canonicalize(folder)?).unwrap_or_else(|error| {
        ui::warning(format_args!("{error}. It is `Game` until you change {SETTINGS}"));
        "Game".to_owned()
    });
    Ok(format!(
        "{SETTINGS_MARKER}\n\
         # The name is also that of the program and of the save folder.\n\
         name: {}\
         version: 0.1.0\n\
         icon: {ICON}\n\
         # Files that players do not get, written as in .gitignore.\n\
         exclude:\n  - \"*.xcf\"\n  - \"*.psd\"\n",
        serde_yaml::to_string(&name)?
    ))
}

/// Draws the default icon, a yellow face, because `luasf` embeds only text files.
fn icon() -> Result<Vec<u8>> {
    let image = RgbaImage::from_fn(256, 256, |x, y| {
        let disc = |centre_x: f32, centre_y: f32, radius: f32| {
            (radius + 0.5 - (x as f32 - centre_x).hypot(y as f32 - centre_y)).clamp(0.0, 1.0)
        };
        let skin = 1.0 - disc(88.0, 104.0, 18.0) - disc(167.0, 104.0, 18.0);
        Rgba([250.0 * skin, 204.0 * skin, 60.0 * skin, 255.0 * disc(127.5, 127.5, 120.0)].map(|value| value as u8))
    });
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}
