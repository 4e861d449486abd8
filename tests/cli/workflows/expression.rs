//! The subset of GitHub's expression language that the workflows use. Anything else panics.

use serde_json::Value;

pub fn is_true(value: &Value) -> bool {
    !matches!(value, Value::Null | Value::Bool(false)) && value != ""
}

pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Evaluates an expression. A name that `contexts` lacks panics, where GitHub would give an empty value.
pub fn evaluate(expression: &str, contexts: &Value) -> Value {
    let expression = expression.trim();
    let operands = |operator| expression.split_once(operator).map(|(a, b)| [a, b].map(|it| evaluate(it, contexts)));
    if let Some([left, right]) = operands("||") {
        if is_true(&left) { left } else { right }
    } else if let Some([left, right]) = operands("&&") {
        if is_true(&left) { right } else { left }
    } else if let Some([left, right]) = operands("==") {
        text(&left).eq_ignore_ascii_case(&text(&right)).into()
    } else if let Some(literal) = expression.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        literal.into()
    } else {
        let found = contexts.pointer(&format!("/{}", expression.replace('.', "/")));
        found.unwrap_or_else(|| panic!("`{expression}` has no value")).clone()
    }
}

/// Replaces each `${{ }}` in a value or in a mapping's values. A lone expression keeps its type.
pub fn expand(value: &Value, contexts: &Value) -> Value {
    if let Some(mapping) = value.as_object() {
        return mapping.iter().map(|(key, value)| (key.clone(), expand(value, contexts))).collect();
    }
    let Some((before, rest)) = value.as_str().and_then(|text| text.split_once("${{")) else { return value.clone() };
    let (expression, after) = rest.split_once("}}").unwrap();
    let result = evaluate(expression, contexts);
    if before.is_empty() && after.is_empty() {
        return result;
    }
    format!("{before}{}{}", text(&result), text(&expand(&after.into(), contexts))).into()
}
