//! The items under `expects`: the declarations that the rules were written for. They let rules carry over safely to
//! other versions of the headers.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use anyhow::{Context, Result};

use super::file::File;
use super::keys::Keys;
use super::selector::{Selector, normalize_name, split_function};
use crate::api::{Function, Parameter, Type, split_list, without_global_scope};
use crate::names::local_name;

/// Maps a parameter's name in the rules to its name in the headers, for the parameters where these differ.
pub type Renames = BTreeMap<String, String>;

/// The precedence of a file's `expects`: built-in files come first, then the user's, each in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layer {
    is_own: bool,
    position: usize,
}

/// One item of `expects`.
#[derive(Debug)]
pub struct Declaration {
    pub text: String,
    /// The name of the rules file.
    pub file: String,
    pub layer: Layer,
    /// The qualified name, normalized by `normalize_name`.
    pub name: String,
    /// `None` unless the declaration is a function.
    pub parameters: Option<Vec<Parameter>>,
    /// The normalized result type. `None` matches any result.
    result: Option<String>,
    pub imported: bool,
}

#[derive(Debug, Default)]
pub struct Expected {
    pub all: Vec<Declaration>,
    by_name: HashMap<String, Vec<usize>>,
}

/// Formats a function as an item of `expects`. The result and the defaults appear only if `rule` depends on them.
pub fn signature(name: &str, function: &Function, rule: &Keys) -> String {
    let parameter = |it: &Parameter| {
        let default = if it.default.is_some() && rule.reads(&it.name) { " = ..." } else { "" };
        format!("{} {}{default}", it.ty, it.name)
    };
    let mut text = format!("{name}({})", Vec::from_iter(function.parameters.iter().map(parameter)).join(", "));
    if rule.depends_on_result() && !function.is_constructor() {
        text += &format!(" -> {}", function.result);
    }
    without_global_scope(&text).into_owned()
}

/// Parses `TYPE NAME` or `TYPE NAME = ...`. Only references and `const` are parsed, since selectors look no deeper.
fn parse_parameter(text: &str) -> Result<Parameter> {
    let (text, default) = text.split_once(" = ").map_or((text, None), |(text, value)| (text, Some(value.to_owned())));
    let (ty, name) = text.trim().rsplit_once(' ').context("each parameter needs a type, a space and a name")?;
    let value = |text: &str| match text.strip_prefix("const ").filter(|rest| !rest.ends_with('*')) {
        Some(rest) => Type::named(rest).with_const(),
        None => Type::named(text),
    };
    let ty = match (ty.strip_suffix("&&"), ty.strip_suffix('&')) {
        (Some(target), _) => Type::RvalueReference(value(target).into()),
        (_, Some(target)) => Type::Reference(value(target).into()),
        _ => value(ty),
    };
    Ok(Parameter { name: name.to_owned(), ty, default, ..Parameter::default() })
}

impl Expected {
    /// Adds the `expects` of a file, and returns their indices in `all`.
    pub fn add(&mut self, file: &File, imported: bool) -> Result<Range<usize>> {
        let layer = Layer { is_own: file.is_own, position: self.all.len() };
        for text in &file.expects {
            let parsed = Declaration::parse(text, &file.name, layer, imported);
            let declaration = parsed.with_context(|| format!("{}: bad `expects`: {text}", file.name))?;
            self.by_name.entry(declaration.name.clone()).or_default().push(self.all.len());
            self.all.push(declaration);
        }
        Ok(layer.position..self.all.len())
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Declaration> + use<'_> {
        self.by_name.get(name).into_iter().flatten().map(|&position| &self.all[position])
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The items that match a declaration in the headers, allowing for renamed parameters.
    pub fn fitting(&self, name: &str, function: Option<&Function>) -> Vec<&Declaration> {
        self.named(name).filter(|expected| expected.renames(function).is_some()).collect()
    }

    /// How the headers have renamed the parameters of an expected declaration. `None` if the declaration is not
    /// expected.
    pub fn find(&self, name: &str, function: Option<&Function>) -> Option<Renames> {
        let fitting = self.named(name).filter_map(|expected| Some((expected.layer, expected.renames(function)?)));
        fitting.min_by_key(|(layer, renames)| (*layer, renames.len())).map(|(_, renames)| renames)
    }

    /// Whether a wildcard rule may also apply to a function that `expects` does not list. The rule's C++ must use only
    /// parameters that have the same name and type in a listed function that `selector` matches.
    pub fn suits_new_function(&self, selector: &Selector, rule: &Keys, parameters: &[Parameter]) -> bool {
        let intended = self.all.iter().filter(|expected| selector.matches_name(&expected.name));
        let intended: Vec<_> = intended.filter_map(|expected| expected.parameters.as_ref()).collect();
        let uses = |name: &str| rule.mentions(name);
        let is_there = |name: &String| {
            let given = parameters.iter().find(|parameter| parameter.name == *name);
            let mut listed = intended.iter().copied().flatten();
            given.is_some_and(|given| listed.any(|it| it.name == *name && type_of(it) == type_of(given)))
        };
        let mut used = intended.iter().copied().flatten().map(|it| &it.name).filter(|name| uses(name));
        let needs_more = rule.through.is_some() || rule.call.is_some() || uses("self") || uses("result");
        !needs_more && used.all(is_there)
    }
}

impl Declaration {
    fn parse(text: &str, file: &str, layer: Layer, imported: bool) -> Result<Declaration> {
        let (head, result) =
            text.rsplit_once(" -> ").map_or((text, None), |(head, ty)| (head, Some(normalize_name(ty))));
        let (name, inside) = split_function(head.trim_end().trim_end_matches(" const"))?;
        let list = |inside| split_list(inside).filter(|it| !it.trim().is_empty()).map(parse_parameter).collect();
        let (name, parameters) = (normalize_name(name), inside.map(list).transpose()?);
        Ok(Declaration { text: text.into(), file: file.into(), layer, name, parameters, result, imported })
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().flatten().find(|parameter| parameter.name == name)
    }

    pub fn has_types_of(&self, parameters: &[Parameter]) -> bool {
        self.parameters.as_ref().is_some_and(|own| own.iter().map(type_of).eq(parameters.iter().map(type_of)))
    }

    pub fn has_result_of(&self, function: &Function) -> bool {
        self.result.as_ref().is_none_or(|result| *result == normalize_name(&function.result.to_string()))
    }

    fn renames(&self, function: Option<&Function>) -> Option<Renames> {
        let (Some(own), Some(function)) = (&self.parameters, function) else {
            return (self.parameters.is_none() && function.is_none()).then(Renames::new);
        };
        let actual = &function.parameters;
        let pairs = own.iter().zip(actual).map(|(old, new)| (old.name.clone(), new.name.clone()));
        let renames: Renames = pairs.filter(|(old, new)| old != new).collect();
        // If an old name now belongs to another position, the parameters may have been reordered, so this is no plain
        // rename.
        let is_plain = |new: &String| !renames.contains_key(new) && local_name(new) == *new;
        (self.has_types_of(actual) && self.has_result_of(function) && renames.values().all(is_plain)).then_some(renames)
    }
}

fn type_of(parameter: &Parameter) -> String {
    normalize_name(&parameter.ty.to_string())
}
