//! Names, comments, defaults and paths from a header cannot inject code into the generated C++ or Lua.

use std::process::Command;

use fs_err as fs;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{MARKS, compile};
use crate::support::binaries::llvm;
use crate::support::{Context, Outcome, files_under, real};

/// Byte sequences that could end a comment, a string or a line. Every case has each of them in some comment.
const PIECES: &[&[u8]] = &[
    b"*/",
    b"/*",
    b"]]",
    b"]==]",
    b"--[[",
    b"\"",
    b"'",
    b")\"",
    b"??/",
    b"\\",
    b"\\\n",
    b"%s",
    b"`",
    b"\n",
    b"\r.",
    b"\t",
    b"\x0b",
    b"\x0c",
    b"\x01",
    b"\x1a",
    b"\xff\xc3",
    "\u{85}".as_bytes(),
    "\u{2028}".as_bytes(),
    "\u{feff}".as_bytes(),
    "é名".as_bytes(),
    b"os.exit(3)",
    b"\n---@class Forged",
    b"\n@diagnostic disable",
    b"\n\x01@class Forged",
    b"\n| 'forged'",
    b"\n\\code\n",
    b"\n\\param count ",
    b"\n\\return ",
    b"\n\\deprecated ",
    b"\0",
];

const NAMES: &[&str] =
    &["end", "nil", "local", "global", "function", "package", "größe", "名前", "नमस्ते", "a$b", "_ENV"];
const DEFAULTS: &[&str] =
    &[r#""a \" consteval ]] \\""#, "R\"x(\" requires )\" \n \\)x\"", "GREETING", r#""*/" "--[[ é""#, r#""\0\xff""#];
const FOLDERS: &[&str] = if cfg!(windows) { &["a b", "it's é名"] } else { &["a \"b\" <é", "it's > 名"] };

/// Lua that prints the path of everything that the stub defines. The stub runs without globals, so injected code fails.
const LIST: &str = r#"
    local globals, paths = {}, {}
    assert(loadfile("out/game.d.lua", "t", globals))()
    local function visit(path, value)
        paths[#paths + 1] = path
        for key, inner in pairs(type(value) == "table" and value or {}) do visit(path .. "." .. key, inner) end
    end
    for name, value in pairs(globals) do visit(name, value) end
    table.sort(paths)
    print(table.concat(paths, "\n"))"#;

/// Declares `name` as each kind of entity, with `text` in every place that accepts free text.
fn declare(name: &str, default: &str, text: &[u8]) -> Vec<u8> {
    let lines = [b"/// ", &*replace(&replace(text, b"\n", b"\n///"), b"\r", b"\r///"), b" .\n"].concat();
    let block = [b"/** ", &*replace(text, b"*", b"* "), b" */\n"].concat();
    let block = [b"/*", &*replace(&block[2..], b"/*", b"/ *")].concat();
    let escaped = |letter: char| match letter {
        '\n' | '\r' | '"' | '\\' => letter.escape_default().to_string(),
        '?' => "\\?".into(),
        _ => letter.into(),
    };
    let string: String = String::from_utf8_lossy(text).chars().filter(|&letter| letter != '\0').map(escaped).collect();
    let source = format!(
        "namespace {name} {{\n\
         LINESstruct {name} {{\nBLOCKint field;\nLINESvoid call(int {name}, const char* text = {default}) const;\n}};\n\
         BLOCKenum class Kind {{\nLINES{name}\n}};\n\
         namespace inner {{\nBLOCK[[deprecated(\"{string}\")]] int {name}(int count);\n}}\n\
         struct Holder {{ Holder* {name}; void keep(LUAGLUE_RETAIN_AS(\"{string}\") Holder* other); }};\n\
         }}\n"
    );
    replace(&replace(source.as_bytes(), b"LINES", &lines), b"BLOCK", &block)
}

/// The paths that the stub must define for the declarations from `declare`.
fn paths(name: &str) -> Vec<String> {
    let members = "#,#.new,#.copy,#.deepcopy,#.__copy,#.__deepcopy,#.call,Kind,Kind.#,inner,inner.#,Holder,Holder.new,Holder.keep";
    let members = members.split(',').map(|member| format!("game.{name}.{}", member.replace('#', name)));
    members.chain([format!("game.{name}")]).collect()
}

fn replace(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mut replaced, mut start) = (Vec::new(), 0);
    for found in memchr::memmem::find_iter(bytes, old) {
        replaced.extend([&bytes[start..found], new].concat());
        start = found + old.len();
    }
    [&replaced, &bytes[start..]].concat()
}

/// Returns the generated files.
fn generate(context: &Context, header: &str, declarations: &[u8]) -> Vec<Vec<u8>> {
    context.write(header, declarations);
    context.run(&["bind", header, "--module", "game", "--out", "out", "--namespace", "::", "--strict"]).succeeds();
    let out = context.path("out");
    files_under(&out).into_iter().map(|name| fs::read(out.join(name)).unwrap()).collect()
}

/// The stub's code and annotations, without the descriptions that come from comments.
fn meaning(context: &Context) -> Vec<String> {
    let stub = context.read("out/game.d.lua");
    let is_prose = |line: &&str| line.strip_prefix("---").is_some_and(|it| !it.trim_start().starts_with(['@', '|']));
    let lines = stub.split(['\n', '\r']).map(str::trim_start).filter(|it| !is_prose(it) && *it != "---@deprecated");
    lines.map(|line| line.split(" # ").next().unwrap().to_owned()).collect()
}

fn build_lua(context: &Context) {
    let sources = fs::read_dir(real::lua().join("src")).unwrap().map(|entry| entry.unwrap().path());
    let sources = sources.filter(|path| path.extension().is_some_and(|it| it == "c") && !path.ends_with("luac.c"));
    context.write("lua.c", sources.map(|path| format!("#include <{}>\n", path.display())).collect::<String>());
    let mut compiler = if cfg!(windows) { llvm("clang", &context.workspace) } else { Command::new("cc") };
    let output: &[&str] = if cfg!(windows) { &["-o", "lua.exe"] } else { &["-o", "lua", "-lm"] };
    compiler.args(["-DLUA_CORE", "lua.c"]).args(output).current_dir(&context.workspace);
    Outcome::from(compiler.output().unwrap()).succeeds();
}

/// Declares each name, with one of `texts`.
fn source(texts: &[Vec<u8>]) -> Vec<u8> {
    let each = NAMES.iter().zip(DEFAULTS.iter().cycle()).zip(texts);
    let declarations = each.flat_map(|((name, default), text)| declare(name, default, text));
    // The compiler would warn of the header's own trigraphs and backslashes.
    let quiet = "#ifndef LUAGLUE_GENERATING\n#pragma GCC system_header\n#endif\n";
    format!("{MARKS}{quiet}#define GREETING \"hi\"\n").bytes().chain(declarations).collect()
}

#[test]
fn any_text_stays_text() {
    let context = Context::new();
    build_lua(&context);
    let mut expected: Vec<_> = NAMES.iter().flat_map(|name| paths(name)).chain(["game".into()]).collect();
    expected.sort();
    let text = Just(PIECES.to_vec()).prop_shuffle().prop_map(|pieces| pieces.concat());
    let (texts, mut seeded) = (prop::collection::vec(text, NAMES.len()), TestRunner::deterministic());

    for folder in FOLDERS {
        let header = &format!("{folder}/game.hpp");
        generate(&context, header, &source(&vec![b"plain".to_vec(); NAMES.len()]));
        let plain = meaning(&context);

        let awkward = source(&texts.new_tree(&mut seeded).unwrap().current());
        let files = generate(&context, header, &awkward);
        assert_eq!(meaning(&context), plain);
        compile(&context).succeeds();
        let lua = Command::new(context.path("lua")).args(["-e", LIST]).current_dir(&context.workspace).output();
        assert_eq!(Outcome::from(lua.unwrap()).succeeds().stdout.lines().collect::<Vec<_>>(), expected);

        let windows = ["\u{feff}".as_bytes(), &replace(&awkward, b"\n", b"\r\n")].concat();
        assert!(generate(&context, header, &windows) == files, "CRLF or the byte order mark changed a file");
    }
}
