//! Has the system's compiler check generated code. LuaGlue's headers are precompiled once for all tests.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use luasf::Generated;

fn compiler() -> Command {
    let sysroot = std::env::var_os("LUASF_TEST_SYSROOT").expect("run these tests through ci/test.sh");
    let mut command = Command::new("c++");
    command.args(["-std=c++20", "-Wall", "-Werror", "-Winvalid-pch", "-Wno-unused-function", "-Wno-unused-variable"]);
    command.arg("-I").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("runtime/LuaGlue/include"));
    command.arg("-I").arg(Path::new(&sysroot).join("usr/src/lua/src"));
    command
}

fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// `headers` has the bound headers. The generated files go there too.
pub fn check(generated: &Generated, headers: &Path) {
    static PRELUDE: LazyLock<PathBuf> = LazyLock::new(|| {
        let prelude = Path::new(env!("CARGO_TARGET_TMPDIR")).join("Prelude.hpp");
        std::fs::write(&prelude, "#include <LuaGlue/Bindings.hpp>\n#include <LuaGlue/Callback.hpp>\n").unwrap();
        run(compiler().arg("-xc++-header").arg(&prelude).arg("-o").arg(prelude.with_extension("hpp.gch")));
        prelude
    });
    // Windows has no `c++`. It gets the same text, which tests/cli compiles there with Clang.
    if cfg!(windows) {
        return;
    }
    let sources = generated.files.iter().filter_map(|(name, text)| Some((name.strip_prefix("src/bindings/")?, text)));
    sources.clone().for_each(|(name, text)| std::fs::write(headers.join(name), text).unwrap());
    let parts = sources.filter(|(name, _)| name.ends_with(".bind.cpp")).map(|(name, _)| headers.join(name));
    run(compiler().arg("-fsyntax-only").arg("-include").arg(&*PRELUDE).arg("-I").arg(headers).args(parts));
}
