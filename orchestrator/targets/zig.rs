//! Finds zig, and writes the CMake toolchain file that compiles with it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use crate::cmake::{self, Version};
use crate::error::Hint;
use crate::platform::System;
use crate::{files, host, ui};

/// The commands that may start zig. `python-zig` is the name under which pipx installs the Python package.
const COMMANDS: [&[&str]; 5] =
    [&["zig"], &["python-zig"], &["python3", "-m", "ziglang"], &["python", "-m", "ziglang"], &["py", "-m", "ziglang"]];
const PYTHON: &str = host::pick("python3", "python3", "py");
/// The system part of zig's target for this machine. zig's `native` target would depend on the processor model.
const HOST_SYSTEM: &str = host::pick("linux-gnu.2.28", "macos.13.0", "windows-gnu");

#[derive(Clone, Debug)]
pub struct Zig {
    pub program: PathBuf,
    pub version: Version,
    /// zig's lib/ folder, which has the sources of the C and C++ runtimes.
    pub library: PathBuf,
}

impl Zig {
    /// Finds the first zig whose version starts with one of `versions`.
    pub fn find(versions: &[Version]) -> Result<Self> {
        let own = data_dir()?.join("zig");
        let installed = COMMANDS.iter().map(|command| (PathBuf::from(command[0]), &command[1..]));
        let mut others = String::new();
        for (program, arguments) in installed.chain([(own.join("ziglang/zig"), &[][..])]) {
            match Self::query(&program, arguments) {
                Some(zig) if versions.iter().any(|version| zig.version.starts_with(version)) => return Ok(zig),
                Some(zig) => {
                    let line = format!("\n  {} is zig {}", zig.program.display(), zig.version);
                    others += if others.contains(&line) { "" } else { &line };
                }
                None => {}
            }
        }
        let newest = versions.iter().max().context("the target's `zig_versions` is empty")?;
        let error = anyhow!("cannot find zig {} on PATH or as the Python package ziglang{others}", names(versions));
        // Installing with --target also works where the system's Python refuses new packages.
        Err(error.hint(format!(
            "run `{PYTHON} -m pip install --upgrade --target \"{}\" \"ziglang=={newest}.*\"`",
            own.display()
        )))
    }

    fn query(program: &Path, arguments: &[&str]) -> Option<Self> {
        let program = std::path::absolute(which::which(program).ok()?).ok()?;
        let arguments = [arguments, &["env"]].concat();
        ui::command(&program, &arguments);
        // zig runs in its own folder. In the user's, Python could import another `ziglang`, and zig prints paths
        // relative to its working directory.
        let folder = dunce::canonicalize(program.parent()?).ok()?;
        let facts = duct::cmd(&program, arguments).dir(&folder).stdin_null().stderr_null().read().ok()?;
        Some(Self {
            program: folder.join(field(&facts, "zig_exe")?),
            version: field(&facts, "version")?.parse().ok()?,
            library: folder.join(field(&facts, "lib_dir")?),
        })
    }

    pub fn host_target() -> String {
        format!("{}-{HOST_SYSTEM}", std::env::consts::ARCH)
    }

    /// The `set` commands for `target` that start a toolchain file. They contain no paths, because packages ship the
    /// file.
    pub fn settings(&self, os: &System, target: &str) -> Result<String> {
        let system = if *os == System::MacOs { "Darwin".to_owned() } else { os.to_string() };
        let values = [
            ("CMAKE_SYSTEM_NAME", vec![system]),
            ("LUASF_ZIG_TARGET", vec![target.to_owned()]),
            ("LUASF_ZIG_VERSION", vec![self.version.to_string()]),
            ("LUAGLUE_CLANG_ARGS", self.parser_settings(target)?.0),
        ];
        let line = |(name, values): &(&str, Vec<String>)| {
            format!("set({name} {})\n", Vec::from_iter(values.iter().map(|it| cmake::literal(it))).join("\n    "))
        };
        Ok(values.iter().map(line).collect::<String>() + "\n")
    }

    /// The arguments that make libclang use zig's standard headers for this machine.
    pub fn parser_arguments(&self) -> Result<Vec<String>> {
        let (mut arguments, folders) = self.parser_settings(&Self::host_target())?;
        // libclang's own builtin headers replace zig's, and must be searched after the C++ headers and before the C
        // headers.
        let mut option = "-isystem";
        for folder in folders {
            if folder.join("__stddef_max_align_t.h").exists() {
                option = "-idirafter";
            } else {
                arguments.push(format!("{option}{}", files::slashed(&folder)));
            }
        }
        Ok(arguments)
    }

    /// Asks zig for the target and macro options that it passes to Clang, which its libc++ needs, and for its include
    /// folders.
    fn parser_settings(&self, target: &str) -> Result<(Vec<String>, Vec<PathBuf>)> {
        let arguments = ["c++", "-target", target, "-fno-sanitize=undefined", "-###", "-E", "libcxx/src/new.cpp"];
        ui::command(&self.program, arguments);
        let output = duct::cmd(&self.program, arguments).dir(&self.library).stdin_null().stderr_to_stdout();
        let output = String::from_utf8_lossy(&output.stdout_capture().unchecked().run()?.stdout).into_owned();
        let words = Vec::from_iter(output.split("\" \""));
        let values = |option| words.windows(2).filter(move |pair| pair[0] == option).map(|pair| unescape(pair[1]));
        let triple = values("-triple").next();
        let triple = triple.with_context(|| format!("zig cannot compile for `{target}`: {}", output.trim()))?;
        // Older versions of Clang reject a glibc version in the triple.
        let triple = triple.split_inclusive("-gnu").next().unwrap_or_default();
        let fixed = [format!("--target={triple}"), "-nostdlibinc".to_owned()];
        let settings = fixed.into_iter().chain(values("-D").map(|definition| format!("-D{definition}")));
        Ok((settings.collect(), values("-isystem").map(|folder| self.library.join(folder)).collect()))
    }
}

/// If the parse `failure` is in zig's libc++, returns the `arguments` for a retry with this machine's standard library.
pub fn without_zigs_headers(arguments: &[String], failure: anyhow::Error) -> Result<Vec<String>> {
    let message = failure.to_string().replace('\\', "/");
    let first_file = message.lines().next().and_then(|line| line.split_once("/libcxx/include/"));
    let Some((library, _)) = first_file.filter(|_| arguments.iter().any(|it| it == "-nostdlibinc")) else {
        return Err(failure);
    };
    let advice = "libclang 19 or later can read zig's C++ library; LIBCLANG_PATH picks one";
    if luasf::probe_libclang(&[]).is_err() {
        return Err(failure.hint(advice));
    }
    ui::warning(format_args!("the headers are read as for this machine, and not as for the target: {advice}"));
    let starts = ["--target=", "-nostd", "-D_LIBCPP", "-D_LIBCXXABI", "-D__GLIBC", "-D__MSVCRT", "-D_WIN32_WINNT"];
    let is_zigs = |argument: &str| argument.contains(library) || starts.iter().any(|it| argument.starts_with(it));
    Ok(arguments.iter().filter(|argument| !is_zigs(argument)).cloned().collect())
}

/// The folder in which Linux targets look for the headers of X11, OpenGL and udev before this machine's own.
pub fn linux_headers() -> Result<PathBuf> {
    match host::variable("LUASF_LINUX_HEADERS") {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => Ok(data_dir()?.join("linux-headers")),
    }
}

/// The folder for tools that the user installs. Unlike the cache, it must not be deleted.
fn data_dir() -> Result<PathBuf> {
    Ok(dirs::data_local_dir().context("this user has no folder for programs' data")?.join("luasf"))
}

pub fn names(versions: &[Version]) -> String {
    Vec::from_iter(versions.iter().map(Version::to_string)).join(" or ")
}

/// Reads a string from the output of `zig env`, which is `.name = "text",` or, in older versions, JSON.
fn field(facts: &str, name: &str) -> Option<String> {
    let starts = [format!(".{name} = \""), format!("\"{name}\": \"")];
    let rest = facts.lines().find_map(|line| starts.iter().find_map(|start| line.trim().strip_prefix(start)))?;
    Some(unescape(rest.trim_end_matches(',').strip_suffix('"')?))
}

/// Undoes zig's escapes. It writes each byte of a non-ASCII character as `\xNN`.
fn unescape(text: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), text.bytes());
    while let Some(byte) = rest.next() {
        bytes.extend(match (byte == b'\\').then(|| rest.next()) {
            None => Some(byte),
            Some(Some(b'x')) => u8::from_str_radix(&String::from_iter(rest.by_ref().take(2).map(char::from)), 16).ok(),
            Some(escaped) => escaped,
        });
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_keep_their_backslashes_and_letters() {
        let facts = ".{\n    .zig_exe = \"C:\\\\Jos\\xc3\\xa9\\\\x64\\\\zig.exe\",\r\n    .version = \"0.17.1\",\n}";
        assert_eq!(field(facts, "zig_exe").unwrap(), r"C:\José\x64\zig.exe");
        assert_eq!(field("{\n \"version\": \"0.13.0\",\n}", "version").unwrap(), "0.13.0");
        assert_eq!(field(facts, "lib_dir"), None);
    }
}
