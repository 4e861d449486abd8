//! Appends to a skip reason the rule that would bind the declaration, ready to paste.

use super::SkipReason;
use crate::api::Decl;

/// `reason`, followed by an entry for `rules` that gives `decl` these `keys`.
pub fn with_rule(reason: &str, decl: &Decl, keys: &str) -> SkipReason {
    with_rule_for(reason, &selector(decl), keys)
}

pub fn with_rule_for(reason: &str, selector: &str, keys: &str) -> SkipReason {
    format!("{reason}; rule: \"{selector}\": {{{keys}}}")
}

/// `reason`, followed by a whole rules file that binds the template instance `instance`.
pub fn with_alias(reason: &str, instance: &str) -> SkipReason {
    let code = format!("namespace instances {{ using NAME = {instance}; }}");
    format!("{reason}; rules file: {{extensions: instances, code: {code:?}}}")
}

/// `reason`, followed by a whole rules file that binds `namespace`.
pub fn with_namespace(reason: &str, namespace: &str) -> SkipReason {
    format!("{reason}; rules file: {{namespaces: {namespace:?}}}")
}

pub fn has_suggestion(reason: &str) -> bool {
    without_suggestion(reason) != reason
}

pub fn without_suggestion(reason: &str) -> &str {
    reason.split_once("; rule: ").or(reason.split_once("; rules file: ")).map_or(reason, |(bare, _)| bare)
}

/// The selector that matches `decl`, and none of its overloads with other parameters.
pub fn selector(decl: &Decl) -> String {
    let Some(function) = decl.function() else { return decl.qualified_name.clone() };
    let types = function.parameters.iter().map(|parameter| parameter.ty.to_string());
    // A selector cannot contain a type with parentheses, braces or quotes, so the wildcard `_` replaces such a type.
    let types = Vec::from_iter(types.map(|ty| if ty.contains(['(', '{', '"']) { "_".into() } else { ty }));
    format!("{}({})", decl.qualified_name, types.join(", "))
}
