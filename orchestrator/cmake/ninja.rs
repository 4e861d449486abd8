//! Asks Ninja how it compiles the object files of a build folder.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use crate::{files, ui};

/// One entry of a compilation database. Paths are absolute, or start at the build folder.
#[derive(Deserialize)]
pub struct Compilation {
    pub command: String,
    pub file: String,
    pub output: String,
}

pub struct Ninja<'a> {
    program: String,
    folder: &'a Path,
}

impl<'a> Ninja<'a> {
    /// Returns `None` unless `folder` is configured for one of the Ninja generators.
    pub fn of(folder: &'a Path) -> Option<Self> {
        let cache = fs_err::read(folder.join("CMakeCache.txt")).ok()?;
        let cache = String::from_utf8_lossy(&cache);
        let program = cache.lines().find_map(|line| line.strip_prefix("CMAKE_MAKE_PROGRAM:")?.split_once('='))?.1;
        cache.contains("\nCMAKE_GENERATOR:INTERNAL=Ninja").then(|| Self { program: program.to_owned(), folder })
    }

    /// The commands with which a build of the default target makes object files.
    pub fn compilations(&self) -> Result<Vec<Compilation>> {
        let mut all: Vec<Compilation> = serde_json::from_str(&self.tool(&["compdb", "-x"])?)?;
        all.retain(|it| files::has_extension(Path::new(&it.output), &["o", "obj"]));
        let needed = self.tool(&["commands"])?.replace('\\', "/");
        all.retain(|it| needed.contains(&it.output.replace('\\', "/")));
        Ok(all)
    }

    /// The files that the compiler reported for each object file that has been compiled.
    pub fn files_read(&self) -> Result<BTreeMap<String, Vec<String>>> {
        let mut objects: Vec<(String, Vec<String>)> = Vec::new();
        for line in self.tool(&["deps"])?.lines() {
            if let Some((file, (_, read))) = line.strip_prefix("    ").zip(objects.last_mut()) {
                read.push(file.to_owned());
            } else if let Some((object, _)) = line.rsplit_once(": #deps") {
                objects.push((object.to_owned(), Vec::new()));
            }
        }
        Ok(BTreeMap::from_iter(objects))
    }

    fn tool(&self, words: &[&str]) -> Result<String> {
        let folder = files::slashed(self.folder);
        let arguments = [&["-C", &folder, "-t"], words].concat();
        ui::command(&self.program, &arguments);
        Ok(String::from_utf8_lossy(&duct::cmd(&self.program, arguments).stdout_capture().run()?.stdout).into_owned())
    }
}
