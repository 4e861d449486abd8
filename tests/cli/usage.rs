//! What every command shares: exit statuses, remembered choices and completions.

use crate::support::Context;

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
