//! Behaviour that differs between host systems: stopping tools, locked files, the console and the wording of hints.

use std::io::{ErrorKind, Read};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{Context, Outcome, wait_until};

/// `luasf doctor`, whose CMake runs `script` in its build folder and then gives up.
fn doctor_running(context: &Context, script: &str) -> Command {
    context.write("script.cmake", format!("{script}\nmessage(FATAL_ERROR \"the script is over\")"));
    context.command(&["doctor", "--toolchain-file", "script.cmake"])
}

/// A process that lives until the test closes its connection. The connection also shows when the process has exited.
struct Caller(TcpStream);

impl Caller {
    /// Arguments for CMake's `execute_process` that start such a process.
    const COMMAND: &str = r#""${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_LIST_DIR}/call.cmake""#;

    fn started_by(context: &Context, start: impl FnOnce()) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        context.write("call.cmake", format!("file(DOWNLOAD http://{})", listener.local_addr().unwrap()));
        listener.set_nonblocking(true).unwrap();
        start();
        let mut connection = None;
        wait_until(|| {
            connection = listener.accept().ok();
            connection.is_some()
        });
        let (stream, _) = connection.unwrap();
        stream.set_nonblocking(false).and_then(|()| stream.set_read_timeout(Some(Duration::from_secs(1)))).unwrap();
        Self(stream)
    }

    fn is_running(&mut self) -> bool {
        let is_silence = |error: std::io::Error| matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut);
        self.0.read_to_end(&mut Vec::new()).is_err_and(is_silence)
    }
}

#[test]
fn a_kill_ends_what_cmake_started_before_the_next_run_begins() {
    let context = Context::new();
    let mut command = doctor_running(&context, &format!("execute_process(COMMAND {})", Caller::COMMAND));
    let mut luasf = None;
    let mut compiler = Caller::started_by(&context, || luasf = command.stderr(Stdio::null()).spawn().ok());
    assert!(compiler.is_running());

    luasf.map(|mut luasf| luasf.kill().and_then(|()| luasf.wait())).unwrap().unwrap();
    context.run(&["check"]).fails().says("no archives to check");
    assert!(!compiler.is_running());
}

#[test]
fn hints_name_this_systems_own_commands() {
    let context = Context::new();
    let mut doctor = doctor_running(&context, "");
    let tools = Outcome::from(doctor.env("LIBCLANG_PATH", context.outside("home")).output().unwrap()).fails();
    let mut doctor = context.command(&["doctor", "--target", "windows-x64-mingw"]);
    let bare = Outcome::from(doctor.env("PATH", context.outside("home")).output().unwrap()).fails();

    let hints = Vec::from_iter(tools.stderr.lines().chain(bare.stderr.lines()).filter(|it| it.starts_with("hint:")));
    for (system, commands) in [
        ("linux", &["apt install libclang", "apt install g++ ", "apt install g++-mingw", "pip install cmake"][..]),
        ("macos", &["xcode-select --install", "brew install mingw-w64", "brew install cmake"]),
        ("windows", &["winget install LLVM", "winget install Microsoft", "MSYS2", "winget install Kitware.CMake"]),
    ] {
        for command in commands {
            let is_named = hints.iter().any(|hint| hint.contains(command));
            assert_eq!(is_named, system == std::env::consts::OS, "{command} in {hints:#?}");
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;
    use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, DETACHED_PROCESS};

    use super::*;
    use crate::sources::fixture::Pinned;
    use crate::support::files_under;
    use crate::support::package::{Fixture, LINUX, WINDOWS};

    /// Opens a file as a virus scanner may, so that it can be neither replaced nor removed.
    fn hold(context: &Context, name: &str) -> File {
        File::options().read(true).share_mode(FILE_SHARE_READ).open(context.path(name)).unwrap()
    }

    #[test]
    fn a_held_result_is_waited_for_and_in_the_end_named() {
        const WORKFLOW: &str = ".github/workflows/build.yml";
        let context = Context::new();
        context.run(&["ci"]).succeeds();
        let current = context.read(WORKFLOW);
        context.write(WORKFLOW, format!("{current}# stale\n"));

        let held = hold(&context, WORKFLOW);
        context.run(&["ci"]).fails().says("cannot rename").says("build.yml").says("close the program");

        let mut luasf = context.command(&["ci"]).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| context.path(".github/workflows/.build.yml.luasf-new").exists());
        std::thread::sleep(Duration::from_secs(1));
        drop(held);
        assert!(luasf.wait().unwrap().success());
        assert_eq!(context.read(WORKFLOW), current);
    }

    #[test]
    fn a_held_leftover_fails_nothing_and_goes_once_it_is_free() {
        let (pinned, fixture) = (Pinned::new(), Fixture::new(&LINUX, "upstream"));
        fixture.context.run(&["pack"]).succeeds();
        for (context, command, leftover) in [
            (&*pinned, &["init", "--force"][..], "third_party/.Lua.luasf-new/src/held"),
            (&fixture.context, &["check"], ".luasf/check/0/files/held"),
        ] {
            let held_files = || files_under(&context.workspace).into_iter().filter(|it| it.ends_with("held")).count();
            context.write(leftover, "");
            let held = hold(context, leftover);
            context.run(command).succeeds();
            assert_eq!(held_files(), 1);
            drop(held);
            context.run(command).succeeds();
            assert_eq!(held_files(), 0);
        }
        assert!(pinned.path("third_party/Lua/src/lua.h").exists());
    }

    /// MSVC leaves such daemons behind: vctip and mspdbsrv.
    #[test]
    fn a_daemon_in_a_build_folder_lives_on_and_holds_up_no_run() {
        let context = Context::new();
        let script = format!(
            "execute_process(COMMAND cmd /c start \"a daemon\" /b {} INPUT_FILE NUL OUTPUT_FILE held ERROR_FILE held \
             WORKING_DIRECTORY \"${{CMAKE_BINARY_DIR}}\")",
            Caller::COMMAND
        );
        let run = |script| Outcome::from(doctor_running(&context, script).output().unwrap()).says("the script is over");
        let mut daemon = Caller::started_by(&context, || drop(run(&script)));
        assert!(!run("").stderr.contains("Waiting"));
        assert!(daemon.is_running() && context.path(".luasf/probe/build/held").exists());
    }

    #[test]
    fn tools_get_a_utf8_console_whether_or_not_luasf_has_a_console() {
        let context = Context::new();
        let script = "execute_process(COMMAND chcp.com OUTPUT_VARIABLE page)\nmessage(FATAL_ERROR \"${page}\")";
        for flags in [CREATE_NO_WINDOW, DETACHED_PROCESS] {
            Outcome::from(doctor_running(&context, script).creation_flags(flags).output().unwrap()).says(": 65001");
        }
    }

    #[test]
    fn a_workspace_whose_path_cmake_would_split_is_refused() {
        Context::named("a; b").run(&["doctor"]).fails().says("it splits the path at `;`");
    }

    #[test]
    fn new_gives_commands_that_powershell_and_cmd_take() {
        let mut fixture = Fixture::new(&WINDOWS, "upstream");
        fixture.info["target"] = "windows-x64-msvc".into();
        fixture.seal();
        let commands = [
            r#"cmake -S . -B build -G "Visual Studio 17 2022""#,
            "cmake --build build --config Release",
            r".\build\Release\game.exe",
        ];
        let advice = fixture.context.run(&["new", "game"]).succeeds().stderr;
        assert!(advice.contains(&commands.join("\n  ")), "{advice}");
    }
}
