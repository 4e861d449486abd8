//! What every command shares: exit statuses, remembered choices and completions.

use crate::support::{Context, Outcome, bash};

#[test]
fn bad_usage_exits_2() {
    let context = Context::new();
    assert_eq!(context.run(&["frobnicate"]).code, Some(2));
    let outcome = context.run(&["init", "YOU"]);
    assert_eq!(outcome.code, Some(2));
    outcome.says("unknown variant `YOU`");
}

#[test]
fn a_misspelt_target_gets_a_suggestion_and_is_not_remembered() {
    let context = Context::new();
    context.run(&["init", "--target", "macos-arm46"]).fails().says("did you mean `macos-arm64`?");
    assert!(!context.path(".luasf/choices.json").exists());
}

#[test]
fn bash_completes_commands_flags_and_their_values() {
    let context = Context::new();
    context.write("luasf.bash", context.run(&["completions", "bash"]).succeeds().stdout);
    let script = "source luasf.bash
        COMP_WORDS=(luasf ini) COMP_CWORD=1; _luasf luasf ini luasf; echo ${COMPREPLY[*]}
        COMP_WORDS=(luasf init --sfml) COMP_CWORD=2; _luasf luasf --sfml init; echo ${COMPREPLY[*]}
        COMP_WORDS=(luasf all M) COMP_CWORD=2; _luasf luasf M all; printf '%s\n' ${COMPREPLY[*]} | sort -u | xargs
        COMP_WORDS=(luasf all --target ohos-x) COMP_CWORD=3; _luasf luasf ohos-x --target; echo ${COMPREPLY[*]}";
    context.write("complete.bash", script);
    let output = std::process::Command::new(bash()).arg("complete.bash").current_dir(&context.workspace).output();
    assert_eq!(
        Outcome::from(output.unwrap()).succeeds().stdout,
        "init\n--sfml-prefix\nME ME-OH MinSizeRel\nohos-x86_64\n"
    );
}
