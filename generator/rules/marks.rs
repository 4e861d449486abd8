//! Converts the marks of <LuaGlue/Annotations.hpp>, such as `LUAGLUE_SKIP`, to rules.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::keys::{Category, Keys};
use crate::api::{Decl, DeclKind, Parameter, Role, Type};
use crate::config;

const PREFIX: &str = "luaglue ";

/// The rule that one declaration's marks amount to.
#[derive(Debug)]
struct Marked {
    /// The function's parameters, which identify the overload. `None` unless the declaration is a function.
    parameters: Option<Vec<Parameter>>,
    rule: Keys,
}

/// The marked declarations, by `lookup_name`.
#[derive(Debug, Default)]
pub struct Marks(HashMap<String, Vec<Marked>>);

/// Splits each LuaGlue mark into its keyword and its argument text.
fn words(marks: &[String]) -> impl Iterator<Item = (&str, &str)> {
    marks.iter().filter_map(|mark| mark.strip_prefix(PREFIX)).map(|mark| mark.split_once(' ').unwrap_or((mark, "")))
}

pub fn has_mark(decl: &Decl, wanted: &str) -> bool {
    words(&decl.marks).any(|(word, _)| word == wanted)
}

impl Marks {
    pub fn read(declarations: &[Decl]) -> Result<Marks> {
        let mut marks = Marks::default();
        marks.add_all(declarations, false)?;
        Ok(marks)
    }

    fn add_all(&mut self, declarations: &[Decl], in_stable_class: bool) -> Result<()> {
        for decl in declarations {
            let parameters = decl.function().map(|function| &function.parameters);
            let is_marked = |parameter: &Parameter| !parameter.marks.is_empty();
            if in_stable_class || !decl.marks.is_empty() || parameters.is_some_and(|all| all.iter().any(is_marked)) {
                let rule = rule_of(decl, in_stable_class)
                    .with_context(|| format!("{}:{}: bad mark on {}", decl.file, decl.line, decl.signature()))?;
                // A free operator is later looked up as a member of its class, so it is stored under its bare name.
                let is_free = decl.function().is_some_and(|function| function.role == Role::Free);
                let name = if is_free && decl.is_operator() { &decl.name } else { &decl.qualified_name };
                self.0.entry(lookup_name(name)).or_default().push(Marked { parameters: parameters.cloned(), rule });
            }
            self.add_all(decl.children(), has_mark(decl, "stable"))?;
        }
        Ok(())
    }

    /// Adds the marks of the declaration `name` to `rule`.
    pub fn apply(&self, name: &str, parameters: Option<&[Parameter]>, rule: &mut Keys) {
        if self.0.is_empty() {
            return;
        }
        let operator = name.rfind("::operator").map(|start| &name[start + 2..]);
        for marked in
            [Some(name), operator].into_iter().flatten().filter_map(|name| self.0.get(&lookup_name(name))).flatten()
        {
            match (&marked.parameters, parameters) {
                // A template instance is named by its alias, so it ignores the template's `LUAGLUE_NAME`.
                (None, None) if name.ends_with('>') => rule.add(&Keys { r#as: Vec::new(), ..marked.rule.clone() }),
                (None, None) => rule.add(&marked.rule),
                (Some(declared), Some(actual)) if are_same(declared, actual) => {
                    rule.add(&marked.rule);
                    // An overrider may use other parameter names.
                    for (declared, actual) in declared.iter().zip(actual) {
                        words(&declared.marks).for_each(|(word, text)| drop(mark_parameter(word, text, actual, rule)));
                    }
                }
                _ => {}
            }
        }
    }
}

fn rule_of(decl: &Decl, in_stable_class: bool) -> Result<Keys> {
    let mut rule = Keys { invalidates: in_stable_class.then_some(false), ..Keys::default() };
    let mut own = Keys::default();
    for (word, text) in words(&decl.marks) {
        match word {
            "bind" => {}
            "skip" => own.exclude = Some("it is marked LUAGLUE_SKIP".into()),
            "name" => own.r#as.push(text.to_owned()),
            "implement" => own.implement = Some(true),
            "stable" => rule.invalidates = Some(false),
            "rule" => own.add(&config::from_yaml("LUAGLUE_RULE", &format!("{{{text}}}"))?),
            _ => bail!("LUAGLUE_{} belongs before a parameter", word.to_uppercase()),
        }
    }
    // The marks of a class template apply to its instances, which are classes.
    let category = if Category::of(decl) == Category::Template { Category::Class } else { Category::of(decl) };
    if let Some(key) = own.misplaced(&[category]) {
        bail!("`{key}` does not apply to {}", category.noun());
    }
    ensure!(own.instances.is_empty(), "`instances` belongs in a rules file");
    rule.add(&own);
    rule.check()?;
    if let DeclKind::Function(function) = &decl.kind {
        for parameter in &function.parameters {
            for (word, text) in words(&parameter.marks) {
                mark_parameter(word, text, parameter, &mut Keys::default())?;
            }
        }
        let names = || function.parameters.iter().map(|parameter| parameter.name.as_str());
        if let Some(unknown) = rule.parameters().find(|named| names().all(|name| name != *named)) {
            bail!("it has no parameter `{unknown}`{}", config::did_you_mean(unknown, names()));
        }
    }
    Ok(rule)
}

fn mark_parameter(word: &str, text: &str, parameter: &Parameter, rule: &mut Keys) -> Result<()> {
    let name = parameter.name.clone();
    let own_slot = format!("{{{name}}}");
    match word {
        "retain" => drop(rule.retains.insert(name, if text.is_empty() { own_slot } else { text.to_owned() })),
        "release" => {
            rule.releases.push(own_slot);
            rule.borrows.push(name);
        }
        "borrow" => rule.borrows.push(name),
        "nullable" => rule.nullable.push(name),
        "out" => rule.out.push(name),
        _ => bail!("LUAGLUE_{} cannot mark the parameter `{name}`", word.to_uppercase()),
    }
    Ok(())
}

fn are_same(declared: &[Parameter], actual: &[Parameter]) -> bool {
    let is_same = |(declared, actual): (&Parameter, &Parameter)| {
        let is_dependent = declared.ty.any(&|ty| matches!(ty, Type::Parameter(_)));
        if is_dependent { declared.name == actual.name } else { declared.ty.canonical() == actual.ty.canonical() }
    };
    declared.len() == actual.len() && declared.iter().zip(actual).all(is_same)
}

/// Removes the template arguments from a qualified name, so that a template's marks also match its instances.
fn lookup_name(name: &str) -> String {
    let is_keyword = |&start: &usize| {
        let is_character = |character: char| character.is_alphanumeric() || character == '_';
        !name[..start].ends_with(is_character) && !name[start + "operator".len()..].starts_with(is_character)
    };
    let start = name.match_indices("operator").map(|(start, _)| start).find(is_keyword);
    let (scopes, operator) = name.split_at(start.unwrap_or(name.len()));
    let mut depth = 0;
    let is_outside = |character: &char| {
        depth += i32::from(*character == '<') - i32::from(*character == '>');
        depth == 0 && *character != '>'
    };
    scopes.chars().filter(is_outside).chain(operator.chars()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_mark_keeps_its_text(word in "[a-z]{1,6}", text in "[ -~é]{0,12}", foreign in "[a-k ]{0,12}") {
            let marks = [foreign, format!("{PREFIX}{word} {text}"), format!("{PREFIX}{word}")];
            prop_assert_eq!(words(&marks).collect::<Vec<_>>(), [(&*word, &*text), (&*word, "")]);
        }

        #[test]
        fn an_instance_is_looked_up_as_its_template(
            class in "[a-n]{1,3}(operator)?(::[a-n]{1,3})?",
            arguments in "<[a-n]{1,3}(<[a-n]::[a-n](, 2)?>)?>",
            member in r"[a-n]{1,3}|operator(<|<<|>|->|<=>|\(\))",
        ) {
            prop_assert_eq!(lookup_name(&format!("{class}{arguments}::{member}")), format!("{class}::{member}"));
        }
    }
}
