//! Checks that this machine has the tools and libraries that a target needs, before any long work starts.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use crate::cmake::{self, Config, Version};
use crate::error::{self, Hint};
use crate::targets::{self, Target, Toolchain};
use crate::ui::Task;
use crate::workspace::{Choices, Locked, Workspace};
use crate::{assets, files, host};

const INSTALL_LIBCLANG: &str =
    host::pick("apt install libclang-dev clang", "xcode-select --install", "winget install LLVM.LLVM");
const INSTALL_COMPILER: &str = host::pick(
    "a C++20 compiler and Ninja (apt install g++ ninja-build)",
    "Xcode's compilers (xcode-select --install)",
    "Visual Studio 2022 with its C++ workload (winget install Microsoft.VisualStudio.2022.BuildTools --override \
     \"--passive --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended\")",
);
const INSTALL_NINJA: &str = host::pick(
    "Ninja (apt install ninja-build)",
    "Ninja (brew install ninja)",
    "Ninja (winget install Ninja-build.Ninja)",
);

/// The result of each check: a description of what was found, or an error whose hint says how to fix it.
#[derive(Default)]
pub struct Findings(pub Vec<Result<String>>);

impl Findings {
    /// Reports every failed check. The last is returned as the error, and the others are printed.
    pub fn require_no_problems(self) -> Result<()> {
        let mut problems: Vec<_> = self.0.into_iter().filter_map(Result::err).collect();
        let last = problems.pop();
        problems.iter().for_each(error::report);
        last.map_or(Ok(()), Err)
    }

    fn note<T>(&mut self, outcome: Result<T>, describe: impl FnOnce(&T) -> String) -> Option<T> {
        let mut value = None;
        self.0.push(outcome.map(|found| describe(value.insert(found))));
        value
    }
}

/// Runs all checks for `target`. If `sfml_root` does not exist yet, SFML is assumed to be built from source.
pub fn examine(
    workspace: &Locked,
    choices: &Choices,
    target: &Target,
    sfml_root: &Path,
    cmake_args: &[String],
) -> Result<Findings> {
    // On other systems, `Workspace` replaces such a path with a symbolic link.
    if workspace.root().to_string_lossy().contains(';') {
        let refusal = anyhow!("CMake cannot work in {}: it splits the path at `;`", workspace.root().display());
        return Err(refusal.hint("rename that folder, or pick another workspace with -C"));
    }
    let task = Task::start("Checking", format_args!("the tools for {}", target.name));
    let builds_sfml = !sfml_root.exists() || sfml_root.join("src/SFML").is_dir();
    let mut findings = Findings(target.find_zig_parts());

    let toolchain = findings.0.iter().all(Result::is_ok).then(|| Toolchain::resolve(choices, target));
    let toolchain = toolchain.and_then(|outcome| {
        findings.note(outcome, |toolchain| {
            let file = toolchain.file.as_ref().map(|file| format!(", through {}", file.display()));
            format!("Target {}: {}{}", target.name, target.description, file.unwrap_or_default())
        })
    });
    let missing_tool = if target.uses_zig() { INSTALL_NINJA } else { INSTALL_COMPILER };
    let needed = Version::new(3, if builds_sfml { 28 } else { 21 });
    let needed = toolchain.iter().filter_map(|toolchain| toolchain.cmake_version.clone()).fold(needed, Version::max);
    let cmake = findings.note(cmake_of_version(workspace, &needed), |(path, version)| {
        format!("CMake: {version}, at {}", path.display())
    });
    let libclang_hint = format!("install Clang with libclang ({INSTALL_LIBCLANG}); LIBCLANG_PATH picks one");
    findings.note(luasf::probe_libclang(&targets::parser_arguments(workspace)?).hint(libclang_hint), |version| {
        format!("libclang: {version}")
    });

    if let (Some(toolchain), Some(_)) = (toolchain, cmake) {
        let folder = workspace.scratch("probe");
        for (from, name) in [("probe", "CMakeLists.txt"), ("LuaSF/cmake", "Platform.cmake")] {
            files::write(&folder.join(name), assets::text(workspace, &format!("runtime/{from}/{name}"))?)?;
        }
        let mut project = toolchain.project(workspace, folder.clone(), folder.join("build"), Config::Release)?;
        project.arguments.push(format!("-DLUASF_BUILDS_SFML={builds_sfml}"));
        project.arguments.extend_from_slice(cmake_args);
        match project.configure(&task) {
            Ok(()) => {
                let lines = fs_err::read_to_string(project.folder.join("findings.txt"))?;
                findings.0.extend(lines.lines().map(|line| finding(target, line)))
            }
            Err(failure) if failure.is::<std::io::Error>() => return Err(failure),
            Err(failure) => findings.0.push(
                Err(failure.context(format!("CMake finds no working compiler or build tool for {}", target.name)))
                    .hint(format!("check the target's settings and the toolchain file, or install {missing_tool}")),
            ),
        }
    }
    Ok(findings)
}

fn cmake_of_version(workspace: &Workspace, needed: &Version) -> Result<(PathBuf, Version)> {
    let path = workspace.tool("cmake")?;
    let version = cmake::version(&path).hint(cmake::INSTALL_HINT)?;
    if version < *needed {
        let error = anyhow!("{} is CMake {version}, but {needed} or later is needed", path.display());
        return Err(error.hint(cmake::INSTALL_HINT));
    }
    Ok((path, version))
}

/// Parses one line of the findings.txt that runtime/probe writes.
fn finding(target: &Target, line: &str) -> Result<String> {
    match Vec::from_iter(line.split('|'))[..] {
        ["ok", what, ref detail @ ..] => Ok(format!("{what}: {}", detail.join("|"))),
        ["gap", what, ref fix @ ..] => Err(anyhow!("{what}").hint(fix.join("|"))),
        ["platform", os, arch, compiler] => (target.require_platform(&os.into(), &arch.into(), &compiler.into()))
            .map(|()| format!("Platform: {os} on {arch}, with {compiler}")),
        _ => bail!("the probe wrote `{line}`"),
    }
}
