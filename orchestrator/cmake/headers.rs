//! Finds the sources and headers that a build compiled, in the dependency records of each build tool.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;

use super::Ninja;
use crate::files;

/// The paths of the files that the build in `folder` compiled.
pub fn compiled(folder: &Path) -> Result<Vec<String>> {
    if let Some(ninja) = Ninja::of(folder) {
        return Ok(ninja.files_read()?.into_values().flatten().collect());
    }
    let mut paths = Vec::new();
    for name in files::list(folder)? {
        if name.ends_with(".d") {
            paths.extend(from_depfile(&fs::read(folder.join(name))?));
        } else if name.ends_with(".tlog") && name.to_lowercase().contains("cl.read.") {
            paths.extend(from_tracking_log(&fs::read(folder.join(name))?));
        }
    }
    Ok(paths)
}

/// The folders of MSVC's system headers. They are tracked as a whole, because Ninja and MSBuild leave the headers in
/// them out of their records. They are those in INCLUDE, and the one that belongs to `bin/HOST/TARGET/cl.exe`.
pub fn msvc_system_folders(compilers: &[String]) -> Vec<PathBuf> {
    let listed = std::env::var_os("INCLUDE").unwrap_or_default();
    let msvc = compilers.iter().map(Path::new).filter(|compiler| compiler.ends_with("cl.exe"));
    let toolsets = msvc.filter_map(|compiler| Some(compiler.ancestors().nth(4)?.join("include")));
    std::env::split_paths(&listed).chain(toolsets).filter(|folder| folder.is_absolute()).collect()
}

/// The words of the Makefile rule that a compiler writes beside an object file.
fn from_depfile(rule: &[u8]) -> Vec<String> {
    let rule = String::from_utf8_lossy(rule).replace("\\ ", "\0");
    rule.split_whitespace().map(|word| word.replace('\0', " ")).collect()
}

/// Reads one of MSBuild's `CL.read.*.tlog` files. It is UTF-16, and has a line `^SOURCE|SOURCE` followed by a line for
/// each file that those sources read. The paths are in capitals, so each is looked up to get its true spelling.
fn from_tracking_log(log: &[u8]) -> Vec<String> {
    let units = Vec::from_iter(log.as_chunks().0.iter().copied().map(u16::from_le_bytes));
    let text = String::from_utf16_lossy(&units);
    let names = text.lines().flat_map(|line| line.trim_start_matches(['\u{feff}', '^']).split('|'));
    let paths = std::collections::BTreeSet::from_iter(names).into_iter().flat_map(dunce::canonicalize);
    paths.map(|path| path.display().to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn visual_studios_tracking_log_names_the_sources_and_headers() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let root = dunce::canonicalize(scratch.path())?;
        let [one, other, header] = ["a.cpp", "b.cpp", "my é.h"].map(|name| root.join(name).display().to_string());
        [&one, &other, &header].iter().try_for_each(|path| fs::write(path, ""))?;
        let log = format!("\u{feff}^{one}|{other}\r\n{header}\r\n^{other}\r\n{header}\r\n");
        let log = Vec::from_iter(log.encode_utf16().flat_map(u16::to_le_bytes));
        files::write(&root.join("build/LuaSF.dir/Release/LuaSF.tlog/CL.read.1.tlog"), log)?;

        assert_eq!(compiled(&root.join("build"))?, [one, other, header]);
        Ok(())
    }

    #[test]
    fn the_headers_beside_cl_are_system_headers() {
        let toolset = std::env::temp_dir().join("MSVC/14.44");
        let folders = |compiler| msvc_system_folders(&[toolset.join(compiler).display().to_string()]);
        assert!(folders("bin/Hostx64/x64/cl.exe").contains(&toolset.join("include")));
        assert!(!folders("bin/Hostx64/x64/gcc.exe").contains(&toolset.join("include")));
    }
}
