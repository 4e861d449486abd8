//! Parses and matches selectors, which have the form `name` or `name(parameters)`.
//!
//! `*` matches any text, and `{a,b}` matches either choice. A parameter is given by its name or its type, and `...`
//! matches the parameters before or after.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::api::{Parameter, split_list, without_global_scope};

/// The limit on brace expansion. Real selectors expand to a few dozen alternatives.
const MAX_ALTERNATIVES: usize = 4096;

#[derive(Debug)]
pub struct Selector {
    alternatives: Vec<Alternative>,
}

#[derive(Debug)]
struct Alternative {
    name: Pattern,
    parameters: Option<Vec<String>>,
}

/// A name pattern, as the literal pieces between its wildcards.
#[derive(Debug)]
struct Pattern(Vec<String>);

impl Selector {
    pub fn parse(text: &str) -> Result<Selector> {
        let alternatives = expand_braces(text)?.iter().map(|text| Alternative::parse(text)).collect::<Result<_>>()?;
        Ok(Selector { alternatives })
    }

    /// `name` must be normalized by `normalize_name`. `parameters` is `None` unless the declaration is a function.
    pub fn matches(&self, name: &str, parameters: Option<&[Parameter]>) -> bool {
        self.alternatives.iter().any(|alternative| {
            alternative.name.matches(name)
                && match (&alternative.parameters, parameters) {
                    (None, _) => true,
                    (Some(wanted), Some(actual)) => parameters_match(wanted, actual),
                    (Some(_), None) => false,
                }
        })
    }

    /// The normalized names that the selector can match, or `None` if it has a wildcard.
    pub fn exact_names(&self) -> Option<BTreeSet<&str>> {
        let names = self.alternatives.iter().map(|alternative| alternative.name.0.as_slice());
        names.map(|pieces| if let [whole] = pieces { Some(whole.as_str()) } else { None }).collect()
    }

    pub fn lists_parameters(&self) -> bool {
        self.alternatives.iter().any(|alternative| alternative.parameters.is_some())
    }

    pub fn matches_name(&self, name: &str) -> bool {
        self.alternatives.iter().any(|alternative| alternative.name.matches(name))
    }
}

impl Alternative {
    fn parse(text: &str) -> Result<Alternative> {
        let (name, inside) = split_function(text)?;
        let list = |inside| split_list(inside).map(normalize_name).filter(|parameter| !parameter.is_empty()).collect();
        Ok(Alternative { name: Pattern::parse(name), parameters: inside.map(list) })
    }
}

/// Splits `name` or `name(parameters)` into the name and the text between the parentheses.
pub fn split_function(text: &str) -> Result<(&str, Option<&str>)> {
    // The parentheses of `operator()` are part of the name.
    let name_start = text.find("operator()").map_or(0, |start| start + "operator()".len());
    let Some(open) = text[name_start..].find('(').map(|offset| name_start + offset) else { return Ok((text, None)) };
    let inside = text[open + 1..].trim_end().strip_suffix(')');
    ensure!(inside.is_some(), "the parameter list has no closing parenthesis");
    Ok((&text[..open], inside))
}

impl Pattern {
    fn parse(text: &str) -> Pattern {
        let mut pieces = vec![String::new()];
        for character in normalize_name(text).chars() {
            match pieces.last_mut() {
                Some(piece) if character != '*' || piece.ends_with("operator") => piece.push(character),
                _ => pieces.push(String::new()),
            }
        }
        Pattern(pieces)
    }

    fn matches(&self, name: &str) -> bool {
        match self.0.as_slice() {
            [first, middle @ .., last] => {
                let inside = name.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
                inside
                    .and_then(|inside| {
                        middle.iter().try_fold(inside, |rest, piece| Some(rest.split_once(piece.as_str())?.1))
                    })
                    .is_some()
            }
            whole => whole == [name],
        }
    }
}

/// Normalizes a name or a type for comparison, by removing white space and the `::` before global names.
pub fn normalize_name(text: &str) -> String {
    without_global_scope(text).split_whitespace().collect()
}

fn parameters_match(wanted: &[String], actual: &[Parameter]) -> bool {
    // A leading `...` matches any number of earlier parameters.
    if let [dots, rest @ ..] = wanted
        && dots == "..."
        && rest.first().is_some_and(|next| next != "...")
    {
        return (0..actual.len()).any(|skipped| parameters_match(rest, &actual[skipped..]));
    }
    let (wanted, is_open) = match wanted.split_last() {
        Some((last, rest)) if last == "..." => (rest, true),
        _ => (wanted, false),
    };
    let is_named = |text: &String, parameter: &Parameter| {
        let spelled = || [parameter.ty.to_string(), parameter.ty.value().to_string(), parameter.ty.key()];
        text == "_" || *text == parameter.name || spelled().iter().any(|spelling| normalize_name(spelling) == *text)
    };
    (wanted.len() == actual.len() || (is_open && wanted.len() < actual.len()))
        && wanted.iter().zip(actual).all(|(text, parameter)| is_named(text, parameter))
}

fn expand_braces(text: &str) -> Result<Vec<String>> {
    let mut expanded = vec![String::new()];
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{') {
        let choices = after.split_once('}').filter(|(choices, _)| !choices.contains('{'));
        ensure!(choices.is_some(), "a brace is not closed, or holds another");
        let (choices, after) = choices.unwrap_or_default();
        let count = expanded.len() * choices.split(',').count();
        ensure!(count <= MAX_ALTERNATIVES, "it stands for more than {MAX_ALTERNATIVES} names");
        let extend =
            |start: &String| choices.split(',').map(|choice| format!("{start}{before}{choice}")).collect::<Vec<_>>();
        expanded = expanded.iter().flat_map(extend).collect();
        rest = after;
    }
    Ok(expanded.into_iter().map(|start| start + rest).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::api::Type;

    fn matches(selector: &str, name: &str, parameters: &[(&str, Type)]) -> bool {
        let parameter =
            |(name, ty): &(&str, Type)| Parameter { name: (*name).into(), ty: ty.clone(), ..Parameter::default() };
        Selector::parse(selector)
            .unwrap()
            .matches(&normalize_name(name), Some(&parameters.iter().map(parameter).collect::<Vec<_>>()))
    }

    #[test]
    fn names_take_wildcards_and_alternatives() {
        assert!(matches("a::B<*>::{get, set}*", "a::B<unsigned int>::setX", &[]));
        assert!(!matches("a::B::get", "a::B::getX", &[]));
        assert!(!matches("*::get", "a::B::target", &[]));
        assert!(!matches("a*a", "a", &[]));
    }

    #[test]
    fn the_star_of_an_operator_is_no_wildcard() {
        assert!(matches("*::operator*", "a::B::operator*", &[]));
        assert!(!matches("*::operator*", "a::B::operator+", &[]));
        assert!(matches("a::B::operator()()", "a::B::operator()", &[]));
    }

    #[test]
    fn parameters_go_by_name_or_type() {
        let parameters = [("text", Type::Reference(Type::named("a::Text").with_const().into())), ("size", Type::Bool)];
        for selector in [
            "f(text, size)",
            "f(a::Text, bool)",
            "f(const a::Text &, _)",
            "f(text, ...)",
            "f(_, _, ...)",
            "f(..., size)",
            "f(..., text, ...)",
        ] {
            assert!(matches(selector, "f", &parameters), "{selector}");
        }
        for selector in ["f()", "f(text)", "f(size, text)", "f(_, _, _, ...)", "f(..., text)"] {
            assert!(!matches(selector, "f", &parameters), "{selector}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn text_is_refused_exactly_if_a_brace_or_its_parameter_list_is_unclosed(
            name in "[a-zé*:]{1,6}",
            (braces, are_closed) in prop::sample::select(&[
                ("", true), ("{a,b}", true), ("{a}{b}", true), ("{a,b", false), ("{a,{b}}", false), ("{a}{", false),
            ][..]),
            (list, is_closed) in prop::sample::select(&[
                ("", true), ("()", true), ("(a, b<c, d>) ", true), ("(", false), ("(a, b", false), ("(a) b", false),
            ][..]),
        ) {
            prop_assert_eq!(Selector::parse(&format!("{name}{braces}{list}")).is_ok(), are_closed && is_closed);
        }

        #[test]
        fn braces_stand_for_each_choice_and_spaces_for_nothing(
            choices in prop::collection::btree_set("[a-n]{1,3}", 1..5),
            name in "[a-n]{1,2}",
            gap in " {0,2}",
        ) {
            let list = Vec::from_iter(choices.iter().cloned()).join(&format!("{gap},{gap}"));
            let selector = format!("{gap}a::{{{gap}{list}{gap}}}{gap}({gap}){gap}");
            prop_assert_eq!(matches(&selector, &format!("a::{name}"), &[]), choices.contains(&name));
        }

        #[test]
        fn a_wildcard_stands_for_any_part(name in "[a-n]{1,4}(::[a-n]{1,3}){0,2}", start in 0..12usize, length in 0..12usize) {
            let start = start.min(name.len());
            let end = (start + length).min(name.len());
            let selector = format!("{}*{}", &name[..start], &name[end..]);
            prop_assert!(matches(&selector, &name, &[]));
        }
    }
}
