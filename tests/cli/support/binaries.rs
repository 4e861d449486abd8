//! Tiny real libraries for any platform, made with Clang and LLD and no system library.

use std::path::Path;
use std::process::Command;

use super::Outcome;

/// How to link one library.
#[derive(Clone, Copy, Default)]
pub struct Library<'a> {
    pub triple: &'a str,
    /// The name by which other code loads the library.
    pub name: &'a str,
    pub needs: Option<&'a str>,
    pub flags: &'a [&'a str],
}

impl Library<'_> {
    pub fn build(self) -> Vec<u8> {
        let scratch = tempfile::tempdir().unwrap();
        let mut arguments = self.flags.to_vec();
        let mut source = "int own(void) { return 1; }";
        if let Some(name) = self.needs {
            let needed = Library { triple: self.triple, name, ..Library::default() };
            arguments.push(needed.link(scratch.path(), "int needed(void) { return 1; }", &[]));
            source = "int needed(void); int own(void) { return needed(); }";
        }
        let linked = scratch.path().join("linked");
        fs_err::create_dir(&linked).unwrap();
        let arguments: Vec<String> =
            arguments.iter().map(|it| if it.starts_with('-') { it.to_string() } else { format!("../{it}") }).collect();
        self.link(&linked, source, &arguments);
        fs_err::read(linked.join(self.file_name())).unwrap()
    }

    fn file_name(&self) -> &str {
        if self.triple.contains("windows") { self.name } else { "library" }
    }

    /// Links the library, and returns the name of the file that other code links against.
    fn link(&self, folder: &Path, source: &str, arguments: &[String]) -> &'static str {
        let (export, naming, import) = match self.triple {
            triple if triple.contains("windows") => {
                ("__declspec(dllexport)", "-Wl,/noentry,/implib:import.lib".to_owned(), "import.lib")
            }
            triple if triple.contains("apple") => ("", format!("-Wl,-install_name,{}", self.name), "library"),
            _ => ("", format!("-Wl,-soname,{}", self.name), "library"),
        };
        let (declarations, definition) = source.split_at(source.rfind("int ").unwrap());
        fs_err::write(folder.join("a.c"), format!("{declarations} {export} {definition}")).unwrap();
        let mut clang = llvm("clang", folder);
        clang.args(["-target", self.triple, "-shared", "-nostdlib", "-fuse-ld=lld", "-fno-stack-protector", &naming]);
        if self.triple.contains("linux") {
            clang.arg("-fPIC");
        }
        run(clang.args(["a.c", "-o", self.file_name()]).args(arguments));
        import
    }
}

pub fn static_library(triple: &str) -> Vec<u8> {
    let scratch = tempfile::tempdir().unwrap();
    fs_err::write(scratch.path().join("a.c"), "int own(void) { return 1; }").unwrap();
    run(llvm("clang", scratch.path()).args(["-target", triple, "-c", "a.c", "-o", "a.o"]));
    run(llvm("llvm-ar", scratch.path()).args(["rc", "a.a", "a.o"]));
    fs_err::read(scratch.path().join("a.a")).unwrap()
}

/// An LLVM program: Debian's, Homebrew's (Xcode has no LLD), or the Windows installer's.
pub fn llvm(tool: &str, folder: &Path) -> Command {
    let version = |default: &str| std::env::var("LLVM_VERSION").unwrap_or(default.into());
    let mut command = Command::new(match std::env::consts::OS {
        "windows" => tool.to_owned(),
        "macos" => {
            let prefix = run(Command::new("brew").args(["--prefix", &format!("llvm@{}", version("18"))]));
            format!("{}/bin/{tool}", prefix.trim())
        }
        _ => format!("{tool}-{}", version("19")),
    });
    command.current_dir(folder);
    command
}

/// The system's tar, run in `folder`. COPYFILE_DISABLE stops macOS' tar from adding a `._NAME` file for each file.
pub fn tar(folder: &Path) -> Command {
    let mut command = Command::new("tar");
    command.current_dir(folder).env("COPYFILE_DISABLE", "1");
    command
}

/// Runs a tool that must be installed and must succeed, and returns what it printed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    Outcome::from(output).succeeds().stdout
}
