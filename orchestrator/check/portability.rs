//! Checks that a package does not depend on the machine that built it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use memchr::memmem::Finder;

use super::binary::{self, Code};
use super::system;
use crate::error::{self, Hint};
use crate::files;
use crate::info::PackageInfo;
use crate::platform::{Arch, ObjectFormat};

/// Folder names that every workspace has. Finding one in a file reveals a path of the build machine.
static WORKSPACE_FOLDERS: LazyLock<Vec<Finder>> = LazyLock::new(|| {
    let folders = ["/output/build/", "/output/LuaSF/", "/output/LuaGlue/", "/third_party/SFML/", "/third_party/Lua/"];
    let spellings = folders.into_iter().flat_map(|folder| [folder.to_owned(), folder.replace('/', "\\")]);
    spellings.map(|folder| Finder::new(&folder).into_owned()).collect()
});

const NOT_PROVIDED: &str = "which is neither in the package nor part of the system";
const ON_BUILDER: &str = "which is a place on the machine that built it";
pub const INSTALLED_SFML_HINT: &str = "a package that was built with --sfml-prefix or against a sysroot runs only where \
    that folder is; use a release's archive, or build one from SFML's source with `luasf all --reset`";

/// Fails if there are any `problems`, with a hint if an installed SFML or a sysroot would explain one.
pub fn require_none(problems: &[String], info: &PackageInfo) -> Result<()> {
    let is_explained = |it: &String| it.ends_with(ON_BUILDER) || (it.ends_with(NOT_PROVIDED) && !info.pinned());
    let outcome = error::require_none(problems);
    if problems.iter().any(is_explained) { outcome.hint(INSTALLED_SFML_HINT) } else { outcome }
}

pub struct Package<'a> {
    pub root: &'a Path,
    pub info: &'a PackageInfo,
    /// The sysroot that the package was built with. Its libraries count as system libraries.
    pub sysroot: Option<PathBuf>,
}

/// Describes the first path into a workspace that the file `name` contains, if any.
pub fn workspace_path(name: &str, bytes: &[u8]) -> Option<String> {
    let mut hits = WORKSPACE_FOLDERS.iter().flat_map(|folder| folder.find_iter(bytes));
    // A match after `}` follows a CMake variable, so it is not an absolute path.
    let hit = hits.find(|&at| !bytes[..at].ends_with(b"}"))?;
    let in_path = |byte: &&u8| !byte.is_ascii_control() && **byte != b'"';
    let start = hit - bytes[..hit].iter().rev().take(120).take_while(in_path).count();
    let end = hit + bytes[hit..].iter().take(120).take_while(in_path).count();
    Some(format!("{name} holds a path of its build tree: {}", String::from_utf8_lossy(&bytes[start..end])))
}

/// Finds the file, among those `beside` a program, that the loader uses for the dependency `library`.
pub fn bundled<'a>(format: ObjectFormat, library: &str, mut beside: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    beside.find(|name| match format {
        ObjectFormat::Elf => *name == library,
        ObjectFormat::Pe => name.eq_ignore_ascii_case(library),
        ObjectFormat::MachO => library.strip_prefix("@rpath/").or(library.strip_prefix("@loader_path/")) == Some(name),
    })
}

impl Package<'_> {
    pub fn problems(&self) -> Result<Vec<String>> {
        let (names, is_debuggable) = (files::list(self.root)?, self.info.config.has_debug_information());
        let mut problems = BTreeSet::new();
        for name in names.iter().filter(|name| !self.root.join(name).is_symlink()) {
            let bytes = fs_err::read(self.root.join(name))?;
            // Debug information refers to sources and object files by their full paths.
            if !is_debuggable {
                problems.extend(workspace_path(name, &bytes));
            }
            let is_debug_information = is_debuggable && name.ends_with(".pdb");
            if !is_debug_information && let Some((folder @ ("bin" | "lib" | "tools"), _)) = name.split_once('/') {
                match binary::read(&bytes) {
                    Ok(code) => {
                        problems.extend(self.of_code(folder, &code, &names).iter().map(|it| format!("{name} {it}")))
                    }
                    Err(error) => problems.extend([format!("{name} is damaged: {error}")]),
                }
            }
        }
        Ok(Vec::from_iter(problems))
    }

    fn of_code(&self, folder: &str, code: &[Code], names: &[String]) -> Vec<String> {
        let mut problems = Vec::new();
        // An import library may hold no code, and tools/ is compiled for the machine that built the package.
        if code.is_empty() && folder != "lib" {
            problems.push("is not an ELF, PE or Mach-O file".to_owned());
        } else if !code.is_empty() && folder != "tools" {
            problems.extend(self.wrong_platform(code));
        }
        for piece in code {
            for library in piece.needs.iter().filter(|library| !self.is_available(piece.format, library, names)) {
                problems.push(format!("needs {library}, {NOT_PROVIDED}"));
            }
            for (role, path) in piece.paths.iter().filter(|(_, path)| !self.is_portable(path)) {
                problems.push(format!("has the {role} {path}, {ON_BUILDER}"));
            }
        }
        problems
    }

    fn wrong_platform(&self, code: &[Code]) -> Option<String> {
        let platform = &self.info.platform;
        let format = platform.os.object_format();
        if let Some(foreign) = code.iter().find(|piece| piece.format != format) {
            return Some(format!("is {}, but {} needs {format}", foreign.format, platform.os));
        }
        let name = |arch: &Option<Arch>| arch.as_ref().map_or("another processor".to_owned(), Arch::to_string);
        let found: BTreeSet<_> = code.iter().map(|piece| name(&piece.arch)).collect();
        let wanted: BTreeSet<_> = platform.arch.slices().iter().map(name).collect();
        (found != wanted).then(|| format!("is for {}, not {}", Vec::from_iter(found).join(" and "), platform.arch))
    }

    fn is_available(&self, format: ObjectFormat, library: &str, names: &[String]) -> bool {
        bundled(format, library, names.iter().filter_map(|name| name.strip_prefix("bin/"))).is_some()
            || system::provides(format, library, self.info.config.has_debug_information())
            || self.sysroot.as_ref().is_some_and(|sysroot| system::sysroot_has(sysroot, library))
    }

    fn is_portable(&self, path: &str) -> bool {
        let is_relative =
            !path.contains('/') || ["$ORIGIN", "${ORIGIN}", "@"].iter().any(|start| path.starts_with(start));
        let is_system =
            ["/lib", "/lib64", "/usr/lib", "/usr/lib64"].iter().any(|folder| Path::new(path).starts_with(folder));
        let in_sysroot = self.sysroot.as_ref().is_some_and(|sysroot| Path::new(path).starts_with(sysroot));
        is_relative || is_system || (in_sysroot && !self.info.pinned())
    }
}
