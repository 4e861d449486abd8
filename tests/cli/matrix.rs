//! matrix.yaml, `luasf matrix` and `luasf ci`.

use serde_json::{Value, json};

use crate::support::{Context, files_under, in_checkout};

const SOURCE_ROW: &str =
    "rows:\n  - target: source\n    variants: [ME]\n    formats: [zip]\n    runner: ubuntu-24.04\n";
const BUILD_WORKFLOW: &str = ".github/workflows/build.yml";

fn with_matrix(text: &str) -> Context {
    let context = Context::new();
    context.write("matrix.yaml", text);
    context
}

fn plan(context: &Context) -> Value {
    serde_json::from_str(&context.run(&["matrix", "--json"]).succeeds().stdout).unwrap()
}

#[test]
fn the_shipped_matrix_releases_the_ten_assets() {
    let table = Context::new().run(&["matrix"]).succeeds().stdout;
    let mut assets: Vec<&str> =
        table.lines().filter_map(|line| line.split_once(" yes ")).map(|it| it.1.trim()).collect();
    assets.sort_unstable();
    assert_eq!(
        assets,
        [
            "LuaSF-embedded-ME-OH-Windows-x64-MSVC.zip",
            "LuaSF-embedded-ME-OH-macOS-ARM64-clang.tar.gz",
            "LuaSF-embedded-ME-Windows-x64-MSVC.zip",
            "LuaSF-embedded-ME-macOS-ARM64-clang.tar.gz",
            "LuaSF-embedded-Windows-x64-MSVC.zip",
            "LuaSF-embedded-macOS-ARM64-clang.tar.gz",
            "LuaSF-source-ME.tar.gz",
            "LuaSF-source-ME.zip",
            "LuaSF-source.tar.gz",
            "LuaSF-source.zip",
        ]
    );
    assert!(["Linux", "iOS", "Android", "OHOS"].iter().all(|os| table.contains(os)), "{table}");
}

#[test]
fn json_is_an_actions_matrix_of_the_rows_with_a_runner() {
    let by_hand = "  - { target: ios-arm64, variants: [ME], formats: [zip] }\n";
    let row = json!({
        "row": "source-ME", "variant": "ME", "target": "source", "runner": "ubuntu-24.04", "packages": [],
        "release": false, "archives": ["LuaSF-source-ME.zip"],
    });
    assert_eq!(plan(&with_matrix(&format!("{SOURCE_ROW}{by_hand}"))), json!({ "include": [row] }));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_plan() {
    let saved = "\u{feff}# Ours\r\n---\r\nrows:  \r\n\r\n- target: 'Source'  # both projects\r\n  variants:\r\n  - \"me\"\r\n  \
                 formats: [ .ZIP, ]\r\n  runner: \" ubuntu-24.04 \"\r\n  release: False";
    assert_eq!(plan(&with_matrix(saved)), plan(&with_matrix(SOURCE_ROW)));
}

#[test]
fn archives_are_planned_once_and_in_their_own_letter_case() {
    let context = with_matrix(&SOURCE_ROW.replace("source", "mine").replace("[zip]", "[zip, tar.gz, ZIP]"));
    context.write("toolchains/mine.yaml", "os: linux\narch: arm64\ncompiler: GCC\n");
    let archives = ["zip", "tar.gz"].map(|extension| format!("LuaSF-embedded-ME-Linux-ARM64-gcc.{extension}"));
    assert_eq!(plan(&context)["include"][0]["archives"], json!(archives));
}

#[test]
fn two_targets_cannot_share_a_name_however_they_spell_it() {
    let row = |target| format!("- {{ target: {target}, variants: [ME], formats: [zip] }}\n");
    let context = with_matrix(&format!("rows:\n{}{}", row("linux-x64-gcc"), row("mine")));
    context.write("toolchains/mine.yaml", "os: LINUX\narch: x86_64\ncompiler: GNU\n");
    context.run(&["matrix"]).fails().says("matrix.yaml:3: two rows make LuaSF-embedded-ME-Linux-x64-gcc.zip");

    for os in ["Linux.", "Ｌｉｎｕｘ"] {
        context.write("toolchains/mine.yaml", format!("os: {os}\narch: x64\ncompiler: gcc\n"));
        context.run(&["matrix"]).fails().says(&format!("matrix.yaml:3: target `mine` misspells `{os}`"));
    }
    context.write("toolchains/mine.yaml", "os: FreeBSD\narch: arm64+x86_64\ncompiler: 19\nhosts: [FreeBSD]\n");
    assert!(context.run(&["matrix"]).succeeds().stdout.contains("LuaSF-embedded-ME-FreeBSD-arm64_x86_64-19.zip"));
}

#[test]
fn mistakes_are_errors_with_their_line() {
    for (good, bad, error) in [
        ("formats:", "fromats:", "4: rows[0]: unknown field `fromats`; did you mean `formats`?"),
        ("[ME]", "\n      - ME\n      - YOU", "5: unknown variant `YOU`"),
        ("[ME]", "[]", "3: `variants` is empty"),
        ("source", "macos-amr64", "2: unknown target `macos-amr64`; did you mean `macos-arm64`?"),
        ("source", "host", "3: target `host` does not state its os, arch and compiler"),
        ("source", "ohos-x86_64", "3: the target ohos-x86_64 needs the ME-OH variant"),
        ("[zip]", "[rar]", "4: unknown format `rar`"),
        ("[ME]", "[ME, ME-OH]", "2: two rows make LuaSF-source-ME.zip"),
        (
            "24.04\n",
            "24.04\n  - target: source\n    variants: [me]\n    formats: [tar.gz, zip]\n",
            "6: two rows make LuaSF-source-ME.zip; the other is on line 2",
        ),
        ("ubuntu-24.04", "${{ secrets.KEY }}", "5: `${{ secrets.KEY }}` must start with a letter or digit"),
        ("24.04\n", "24.04\n    packages: [git, $(id)]\n", "6: `$(id)` must start with a letter or digit"),
        ("    runner", "\trunner", "5: "),
        ("24.04\n", "24.04\n---\nrows: []\n", "6: a second YAML document starts here"),
    ] {
        let context = with_matrix(&SOURCE_ROW.replace(good, bad));
        context.run(&["matrix"]).fails().says(&format!("matrix.yaml:{error}"));
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    with_matrix(&"# padding\n".repeat(500_000)).run(&["matrix"]).fails().says("larger than the limit");
}

#[test]
fn the_committed_workflows_match_the_shipped_matrix() {
    Context::new().run(&["-C", env!("CARGO_MANIFEST_DIR"), "ci", "--check"]).succeeds();
}

#[test]
fn drift_fails_with_a_diff_until_the_workflows_are_written() {
    let context = with_matrix(SOURCE_ROW);
    context.run(&["ci"]).succeeds();
    context.write(BUILD_WORKFLOW, context.read(BUILD_WORKFLOW).replace('\n', "\r\n"));
    context.run(&["ci", "--check"]).succeeds();

    context.write("matrix.yaml", SOURCE_ROW.replace("ubuntu-24.04", "macos-15"));
    let diff = context.run(&["ci", "--check"]).fails().says("run `luasf ci`").stdout;
    let changed: Vec<String> =
        diff.lines().filter(|line| line.starts_with(['-', '+'])).map(|line| line.replace(' ', "")).collect();
    let expected = [BUILD_WORKFLOW, ".github/workflows/release.yml"].map(|name| {
        [
            format!("---a/{name}"),
            format!("+++b/{name}"),
            "-runner:\"ubuntu-24.04\"".into(),
            "+runner:\"macos-15\"".into(),
        ]
    });
    assert_eq!(changed, expected.concat());

    context.run(&["ci"]).succeeds();
    context.run(&["ci", "--check"]).succeeds();
}

#[test]
fn ci_keeps_a_workflow_that_it_did_not_write_and_wants_a_runner_for_each_asset() {
    let context = with_matrix(SOURCE_ROW);
    context.write(BUILD_WORKFLOW, "name: Mine\n");
    context.run(&["ci"]).fails().says("build.yml was not written by luasf");
    assert_eq!(context.read(BUILD_WORKFLOW), "name: Mine\n");

    context.write("matrix.yaml", SOURCE_ROW.replace("runner: ubuntu-24.04", "release: true"));
    context.run(&["ci"]).fails().says("source-ME is part of the release, but has no runner");
}

#[test]
fn ci_refuses_a_runner_of_the_wrong_system_and_warns_of_a_plan_without_assets() {
    let row =
        |target, runner| format!("rows:\n- {{ target: {target}, variants: [ME], formats: [zip], runner: {runner} }}");
    for (target, runner) in
        [("macos-arm64", "ubuntu-24.04"), ("windows-x64-msvc", "macos-15"), ("linux-x64-gcc", "windows-2022")]
    {
        with_matrix(&row(target, runner))
            .run(&["ci"])
            .fails()
            .says(&format!("{target}-ME cannot be built on {runner}"));
    }
    with_matrix(&row("macos-arm64", "office-mac")).run(&["ci"]).succeeds().says("a tag will make no draft");
}

#[test]
fn the_release_job_installs_what_a_linux_asset_links_to() {
    let row = "{ target: linux-x64-gcc, variants: [ME], formats: [zip], runner: ubuntu-26.04, packages: [libogg-dev], release: true }";
    let context = with_matrix(&format!("rows:\n- {row}"));
    context.run(&["ci"]).succeeds();
    assert!(context.read(".github/workflows/release.yml").contains("apt-get install -y libogg-dev\n"));
}

fn committed_workflow(name: impl AsRef<std::path::Path>) -> Value {
    serde_yaml::from_str(&fs_err::read_to_string(in_checkout(".github/workflows").join(name)).unwrap()).unwrap()
}

#[test]
fn only_a_tag_releases_only_its_job_writes_and_no_expression_reaches_a_shell() {
    for file in files_under(&in_checkout(".github/workflows")) {
        let workflow = committed_workflow(&file);
        let events = Vec::from_iter(workflow["on"].as_object().unwrap().keys().map(String::as_str));
        match file.to_str().unwrap() {
            "release.yml" => assert_eq!(workflow["on"], json!({ "push": { "tags": ["v*"] } })),
            "build.yml" => assert_eq!(events, ["workflow_call", "workflow_dispatch"]),
            "test-luasf.yml" => assert_eq!(events, ["pull_request", "workflow_call", "workflow_dispatch"]),
            _ => assert_eq!(events, ["workflow_call"]),
        }
        assert_eq!(workflow["permissions"], json!({ "contents": "read" }));
        for (name, job) in workflow["jobs"].as_object().unwrap() {
            assert_eq!(job.get("permissions").is_some(), name == "release");
            for step in job["steps"].as_array().into_iter().flatten() {
                assert!(!step["run"].as_str().unwrap_or_default().contains("${{"), "{step}");
                let uploaded = step["with"]["path"].as_str().filter(|_| step["uses"].to_string().contains("upload-"));
                let is_one_file =
                    |path: &str| [".tar", ".tar.gz", ".zip", ".conf"].iter().any(|end| path.ends_with(end));
                assert!(uploaded.unwrap_or_default().lines().all(is_one_file), "{step}");
            }
        }
    }
}

#[test]
fn rows_build_offline_and_install_ccache_only_where_their_generator_uses_it() {
    assert_eq!(committed_workflow("build-row.yml")["env"]["LUASF_OFFLINE"], "1");
    let build = committed_workflow("build.yml");
    for row in build["jobs"]["packages"]["strategy"]["matrix"]["include"].as_array().unwrap() {
        let is_cached = ["Linux", "macOS", "Android"].iter().any(|os| row["os"] == *os);
        assert_eq!(row["ccache"], is_cached, "{row}");
    }
}

#[test]
fn a_toolchains_words_never_become_an_expression() {
    let context = with_matrix(&SOURCE_ROW.replace("source", "mine"));
    context.write("toolchains/mine.yaml", "os: ${{ secrets.KEY }}\narch: arm64\ncompiler: GCC\n");
    context.run(&["ci"]).succeeds();
    assert!(!context.read(BUILD_WORKFLOW).contains("secrets"));
}
