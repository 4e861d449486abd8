//! Checks the manual: its links resolve, and the tests run its samples.

use std::path::{Path, PathBuf};
use std::process::Command;

use fs_err as fs;

use crate::support::git::Repository;
use crate::support::tiny::Tiny;
use crate::support::{Context, Outcome, bash, files_under, in_checkout, in_place_of};

/// Identifies a shell sample by its page and by a phrase that no other shell block there contains.
type ShellSample = (&'static str, &'static str);

const BUILD: ShellSample = ("docs/commands.md", "luasf build");
const RUN: ShellSample = ("docs/commands.md", "luasf run game.lua");
const COMPLETIONS: ShellSample = ("docs/commands.md", "luasf completions bash");
const TAG: ShellSample = ("docs/building.md", "git tag");
pub const MOBILE: ShellSample = ("docs/building.md", "luasf all --target");
pub const SHIP_ON_ASSETS: ShellSample = ("docs/games.md", "--package LuaSF-embedded-Windows");

/// The samples that this file, mobile.rs and ship/ run. The others need the real package, and ci/stages/ runs them.
const RUN_HERE: [ShellSample; 6] = [BUILD, RUN, COMPLETIONS, TAG, MOBILE, SHIP_ON_ASSETS];

/// Bash that makes `luasf` the program under test. Its arguments are added to the CMake options of each build.
const LUASF_FUNCTION: &str = r#"
cmake_options=("$@" "${@/_RELEASE=/_DEBUG=}")
luasf() {
  if [[ $1 == build || $1 == all ]]; then
    [[ " $* " == *" -- "* ]] || set -- "$@" --
    set -- "$@" "${cmake_options[@]}"
  fi
  sh -c 'LUASF_PID=$$ exec "$@"' sh "$PROGRAM" --offline "$@"
}"#;

/// Each Markdown page, with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = files_under(&in_checkout("docs")).into_iter().map(|file| in_checkout("docs").join(file));
    let others = [
        "README.md",
        "ARCHITECTURE.md",
        "CHANGELOG.md",
        "CONTRIBUTING.md",
        "runtime/game/README.md",
        "runtime/LuaSF/cmake/package/README.md",
    ];
    docs.chain(others.map(in_checkout))
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// The language and the code of each fenced block.
fn samples(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// The page's one shell block that has the phrase.
fn shell_block(page: &str, phrase: &str) -> String {
    let text = fs::read_to_string(in_checkout(page)).unwrap();
    let blocks: Vec<_> = samples(&text).filter(|(language, code)| *language == "sh" && code.contains(phrase)).collect();
    assert_eq!(blocks.len(), 1, "{page} must have one shell block with `{phrase}`");
    blocks[0].1.to_owned()
}

/// A bash command that runs a sample in the workspace's folder and environment, with the `QUICK` CMake options.
pub fn shell(tiny: &Tiny, options: &[&str], (page, phrase): ShellSample) -> Command {
    let luasf = tiny.command(&["build"]);
    let mut bash = in_place_of(&luasf, bash());
    bash.env("PROGRAM", luasf.get_program());
    bash.args(options).args(["-c", &format!("{LUASF_FUNCTION}\n{}", shell_block(page, phrase)), page]);
    bash.args(luasf.get_args().skip_while(|argument| *argument != "--").skip(1));
    bash
}

/// Runs a sample, in which every command must succeed.
#[track_caller]
pub fn run(tiny: &Tiny, sample: ShellSample) -> Outcome {
    Outcome::from(shell(tiny, &["-e"], sample).output().unwrap()).succeeds()
}

/// The anchor that GitHub gives each heading of a page.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.replace(|letter: char| !letter.is_alphanumeric() && !" -_".contains(letter), "");
        words.trim().to_lowercase().replace(' ', "-")
    };
    fs::read_to_string(page).unwrap().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut dead = Vec::new();
    for (page, text) in pages() {
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor)) {
                dead.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn every_sample_is_run_or_is_quoted_from_a_file_that_is() {
    let texts = |folder: PathBuf| {
        files_under(&folder).into_iter().filter_map(move |file| fs::read_to_string(folder.join(file)).ok())
    };
    let sources: Vec<_> = ["examples", "variants"].map(in_checkout).into_iter().flat_map(texts).collect();
    let lua_tests = fs::read_to_string(in_checkout("tests/runtime/sfml/CMakeLists.txt")).unwrap();
    let run_by_samples_lua: Vec<_> =
        lua_tests.split([' ', ')']).filter(|word| word.ends_with(".md")).map(in_checkout).collect();

    for (page, text) in pages() {
        let name = page.file_name().unwrap().to_str().unwrap();
        for (language, sample) in samples(&text) {
            let context = Context::new();
            match (name, language) {
                (_, "sh" | "text") => {}
                ("README.md", "cmake") => {
                    assert!(sources.iter().any(|source| sample.lines().all(|line| source.contains(line))), "{sample}");
                }
                (_, "lua") if run_by_samples_lua.contains(&page) => {}
                ("building.md", "yaml") => {
                    context.write("toolchains/sample.yaml", sample);
                    assert!(context.run(&["doctor", "--list"]).succeeds().stdout.contains("\nsample "));
                }
                ("configuration.md", "ini") => {
                    context.write("mirrors.conf", sample);
                    context.run(&["init", "--offline"]).fails().says("/srv/git/SFML");
                }
                _ => assert!(sources.iter().any(|source| source.contains(sample)), "{name}: no file has:\n{sample}"),
            }
        }
    }
}

#[test]
fn every_shell_block_is_run() {
    let stages = in_checkout("ci/stages");
    let scripts: Vec<_> =
        files_under(&stages).iter().map(|file| fs::read_to_string(stages.join(file)).unwrap()).collect();
    let lines = scripts.iter().flat_map(|script| script.lines()).filter(|line| !line.trim_start().starts_with('#'));
    let in_stages = lines.filter_map(|line| {
        let (page, rest) = line.split_once("run_sample ")?.1.split_once(" '")?;
        Some((page, rest.split_once('\'')?.0))
    });
    let covered: Vec<_> =
        in_stages.chain(RUN_HERE).map(|(page, phrase)| (in_checkout(page), shell_block(page, phrase))).collect();

    for (page, text) in pages() {
        let name = page.display();
        for (_, code) in samples(&text).filter(|(language, _)| *language == "sh") {
            assert!(covered.contains(&(page.clone(), code.to_owned())), "{name}: nothing runs:\n{code}");
        }
        let is_indented = text.split("```").step_by(2).any(|prose| prose.contains("\n\n    "));
        assert!(!is_indented, "{name}: put indented code in a fence that names its language");
    }
}

/// Unix only: the samples are for a POSIX shell, and this one ends by a signal.
#[cfg(unix)]
#[test]
fn the_commands_build_and_run_a_fork() {
    let tiny = Tiny::new();
    tiny.run(&["init", "ME", "--offline"]).succeeds();
    run(&tiny, BUILD);

    // The run without arguments is the watched one, which never ends by itself.
    let stop_the_watcher = "os.execute('kill $LUASF_PID')";
    tiny.write(
        "game.lua",
        format!("print(sf.onlyForks(), ...) io.stdout:flush() if #arg == 0 then {stop_the_watcher} end"),
    );
    assert_eq!(run(&tiny, RUN).stdout, "true\t--level\t3\ntrue\n");
}

#[cfg(unix)]
#[test]
fn the_completions_land_where_bash_looks() {
    let tiny = Tiny::new();
    run(&tiny, COMPLETIONS);
    let script = fs::read_to_string(tiny.outside("home/.local/share/bash-completion/completions/luasf")).unwrap();
    assert!(script.contains("complete -F _luasf"));
}

#[test]
fn the_release_tag_reaches_the_origin() {
    let tiny = Tiny::new();
    let (clone, origin) = (Repository::init(&tiny.workspace), Repository::init(&tiny.outside("origin")));
    let commit = clone.commit(&[]);
    clone.git(&["remote", "add", "origin", origin.path.to_str().unwrap()]);
    run(&tiny, TAG);
    assert!(origin.git(&["show-ref", "--tags"]).starts_with(&format!("{commit} refs/tags/v")));
}
