//! C++ types as a tree. Aliases are kept as the headers write them, so that the output is the same on every host.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    #[default]
    Void,
    Bool,
    /// A built-in integer or character type, or a standard name for one, such as `std::size_t`.
    Integer(String),
    Float(String),
    /// A class, an enum or a template instance, by qualified name.
    Named {
        name: String,
        arguments: Vec<Type>,
    },
    Alias {
        name: String,
        target: Box<Type>,
    },
    Const(Box<Type>),
    Pointer(Box<Type>),
    Reference(Box<Type>),
    RvalueReference(Box<Type>),
    Array(Box<Type>, u64),
    Function {
        result: Box<Type>,
        parameters: Vec<Type>,
    },
    /// A type parameter of the enclosing template.
    Parameter(String),
    /// A non-type template argument.
    Constant(String),
    /// A non-type template argument that generated code cannot write, such as a private constant.
    HiddenConstant(String),
    /// A type that this tree cannot represent, as C++ text.
    Opaque(String),
    /// A type that this tree cannot represent and generated code cannot write. The text is only for messages.
    Unspellable(String),
}

/// Maps template parameter names, and the text of other dependent types, to their replacements.
pub type Substitution = HashMap<String, Type>;

impl Type {
    pub fn named(name: impl Into<String>) -> Type {
        Type::Named { name: name.into(), arguments: Vec::new() }
    }

    pub fn with_const(self) -> Type {
        if self.is_const() { self } else { Type::Const(Box::new(self)) }
    }

    /// The type with top-level aliases resolved and top-level `const` removed.
    pub fn plain(&self) -> &Type {
        match self {
            Type::Alias { target: inner, .. } | Type::Const(inner) => inner.plain(),
            other => other,
        }
    }

    pub fn is_const(&self) -> bool {
        match self {
            Type::Const(_) => true,
            Type::Alias { target, .. } => target.is_const(),
            _ => false,
        }
    }

    /// The type with its reference and top-level `const` removed, like `std::remove_cvref_t`. Other aliases are kept.
    pub fn value(&self) -> &Type {
        match self {
            Type::Const(inner) | Type::Reference(inner) | Type::RvalueReference(inner) => inner.value(),
            Type::Alias { target, .. } if target.is_const() || target.referent().is_some() => target.value(),
            other => other,
        }
    }

    /// The target of an lvalue reference.
    pub fn referent(&self) -> Option<&Type> {
        if let Type::Reference(inner) = self.plain() { Some(inner) } else { None }
    }

    pub fn pointee(&self) -> Option<&Type> {
        if let Type::Pointer(inner) = self.plain() { Some(inner) } else { None }
    }

    pub fn is_function_pointer(&self) -> bool {
        self.pointee().is_some_and(|target| matches!(target.plain(), Type::Function { .. }))
    }

    /// Whether this is a non-const lvalue reference.
    pub fn is_writable_reference(&self) -> bool {
        self.referent().is_some_and(|target| !target.is_const())
    }

    /// The type after array-to-pointer decay, as in a parameter list.
    pub fn decayed(&self) -> Type {
        match self.plain() {
            Type::Array(element, _) if self.is_const() => Type::Pointer((**element).clone().with_const().into()),
            Type::Array(element, _) => Type::Pointer(element.clone()),
            _ => self.clone(),
        }
    }

    pub fn is_rvalue_reference(&self) -> bool {
        matches!(self.plain(), Type::RvalueReference(_))
    }

    /// The template arguments, if this is an instance of `template`.
    pub fn arguments_of(&self, template: &str) -> Option<&[Type]> {
        match self.plain() {
            Type::Named { name, arguments } if name == template => Some(arguments),
            _ => None,
        }
    }

    /// The aliases through which this type is named, outermost first.
    pub fn alias_names(&self) -> Vec<&str> {
        match self {
            Type::Alias { name, target } => [vec![name.as_str()], target.alias_names()].concat(),
            Type::Const(inner) => inner.alias_names(),
            _ => Vec::new(),
        }
    }

    /// The type with aliases resolved at every depth. Standard aliases stay, because their targets differ between
    /// hosts.
    pub fn canonical(&self) -> Type {
        self.canonical_but(&|_| false)
    }

    /// Like `canonical`, but also keeps the aliases whose names `is_kept` accepts.
    pub fn canonical_but(&self, is_kept: &dyn Fn(&str) -> bool) -> Type {
        match self {
            Type::Alias { name, .. } if super::is_standard(name) || is_kept(name) => self.clone(),
            Type::Alias { target, .. } => target.canonical_but(is_kept),
            other => other.map(&|inner| inner.canonical_but(is_kept)),
        }
    }

    /// A lookup key that is equal for every spelling of one class or enum, ignoring aliases, references and `const`.
    pub fn key(&self) -> String {
        self.value().plain().canonical().to_string()
    }

    pub fn substitute(&self, arguments: &Substitution) -> Type {
        match self {
            Type::Parameter(name) | Type::Unspellable(name) => arguments.get(name).unwrap_or(self).clone(),
            Type::Constant(text) if arguments.contains_key(text) => arguments[text].clone(),
            Type::Constant(text) => {
                Type::Constant(replace_identifiers(text, |word| arguments.get(word).map(Type::to_string)))
            }
            other => other.map(&|inner| inner.substitute(arguments)),
        }
    }

    /// Template argument deduction: matches this pattern against `actual`, and adds the values of `parameters` to
    /// `found`. Returns whether they match.
    pub fn deduce(&self, actual: &Type, parameters: &[String], found: &mut Substitution) -> bool {
        match (self, actual) {
            (Type::Parameter(name) | Type::Constant(name), _) if parameters.contains(name) => {
                found.entry(name.clone()).or_insert_with(|| actual.clone()).canonical() == actual.canonical()
            }
            (Type::Alias { target, .. }, _) => target.deduce(actual, parameters, found),
            (_, Type::Alias { target, .. }) => self.deduce(target, parameters, found),
            (Type::Named { name, arguments }, Type::Named { name: other, arguments: given }) => {
                name == other && Type::deduce_all(arguments, given, parameters, found)
            }
            (Type::Const(inner), Type::Const(given))
            | (Type::Pointer(inner), Type::Pointer(given))
            | (Type::Reference(inner), Type::Reference(given)) => inner.deduce(given, parameters, found),
            _ => self == actual,
        }
    }

    pub fn deduce_all(patterns: &[Type], actual: &[Type], parameters: &[String], found: &mut Substitution) -> bool {
        patterns.len() == actual.len()
            && patterns.iter().zip(actual).all(|(it, given)| it.deduce(given, parameters, found))
    }

    /// Whether `test` holds for this type or any type nested in it.
    pub fn any(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        self.walk().any(test)
    }

    /// Iterates over this type and every type nested in it.
    pub fn walk(&self) -> impl Iterator<Item = &Type> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let ty = pending.pop()?;
            match ty {
                Type::Named { arguments, .. } => pending.extend(arguments),
                Type::Function { result, parameters } => pending.extend(parameters.iter().chain([&**result])),
                Type::Alias { target: inner, .. }
                | Type::Const(inner)
                | Type::Pointer(inner)
                | Type::Reference(inner)
                | Type::RvalueReference(inner)
                | Type::Array(inner, _) => pending.push(inner),
                _ => {}
            }
            Some(ty)
        })
    }

    /// Whether `to_string` gives valid C++ that names this type from any scope.
    pub fn is_spellable(&self) -> bool {
        match self {
            Type::Unspellable(_) | Type::HiddenConstant(_) | Type::Parameter(_) => false,
            Type::Named { arguments, .. } => arguments.iter().all(Type::is_spellable),
            Type::Function { result, parameters } => result.is_spellable() && parameters.iter().all(Type::is_spellable),
            // C++ writes these as `int (*)(int)` and `int (&)[3]`, which `Display` does not produce.
            Type::Pointer(inner) | Type::Reference(inner) | Type::RvalueReference(inner) => {
                !matches!(**inner, Type::Function { .. } | Type::Array(..)) && inner.is_spellable()
            }
            Type::Const(inner) | Type::Array(inner, _) => inner.is_spellable(),
            _ => true,
        }
    }

    /// A copy of the type with `change` applied to each directly nested type.
    pub fn map(&self, change: &dyn Fn(&Type) -> Type) -> Type {
        let boxed = |inner: &Type| Box::new(change(inner));
        let all = |types: &[Type]| types.iter().map(change).collect();
        match self {
            Type::Named { name, arguments } => Type::Named { name: name.clone(), arguments: all(arguments) },
            Type::Alias { name, target } => Type::Alias { name: name.clone(), target: boxed(target) },
            Type::Const(inner) => change(inner).with_const(),
            Type::Pointer(inner) => Type::Pointer(boxed(inner)),
            Type::Reference(inner) => Type::Reference(boxed(inner)),
            Type::RvalueReference(inner) => Type::RvalueReference(boxed(inner)),
            Type::Array(inner, size) => Type::Array(boxed(inner), *size),
            Type::Function { result, parameters } => {
                Type::Function { result: boxed(result), parameters: all(parameters) }
            }
            leaf => leaf.clone(),
        }
    }
}

/// Writes the type as C++ source.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let list = |types: &[Type]| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Type::Void => write!(out, "void"),
            Type::Bool => write!(out, "bool"),
            Type::Named { name, arguments } if !arguments.is_empty() => write!(out, "{name}<{}>", list(arguments)),
            Type::Integer(name)
            | Type::Float(name)
            | Type::Named { name, .. }
            | Type::Alias { name, .. }
            | Type::Parameter(name)
            | Type::Constant(name)
            | Type::HiddenConstant(name)
            | Type::Opaque(name)
            | Type::Unspellable(name) => write!(out, "{name}"),
            Type::Const(inner) if matches!(**inner, Type::Pointer(_)) => write!(out, "{inner} const"),
            Type::Const(inner) => write!(out, "const {inner}"),
            Type::Pointer(inner) => write!(out, "{inner}*"),
            Type::Reference(inner) => write!(out, "{inner}&"),
            Type::RvalueReference(inner) => write!(out, "{inner}&&"),
            Type::Array(inner, size) => write!(out, "{inner}[{size}]"),
            Type::Function { result, parameters } => write!(out, "{result}({})", list(parameters)),
        }
    }
}

/// Splits a list of C++ types or expressions at the commas outside brackets.
pub fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |character| {
        depth += i32::from(matches!(character, '<' | '(' | '{')) - i32::from(matches!(character, '>' | ')' | '}'));
        character == ',' && depth == 0
    })
}

/// Removes the leading `::` from each global name in C++ text, for messages and comparisons.
pub fn without_global_scope(text: &str) -> Cow<'_, str> {
    let is_root = |&start: &usize| {
        !text[..start].ends_with(|character| is_identifier_character(character) || matches!(character, '>' | '*'))
    };
    let mut plain = Cow::Borrowed(text);
    for start in text.rmatch_indices("::").map(|(start, _)| start).filter(is_root) {
        plain.to_mut().replace_range(start..start + 2, "");
    }
    plain
}

pub(super) fn is_identifier_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$') || !character.is_ascii()
}

/// Rewrites the identifiers in a C++ expression, except member names after `.`, `->` or `::`.
pub fn replace_identifiers(text: &str, mut replace: impl FnMut(&str) -> Option<String>) -> String {
    let mut output = String::new();
    for piece in text.split_inclusive(|character| !is_identifier_character(character)) {
        let word = piece.trim_end_matches(|character| !is_identifier_character(character));
        let is_member = output.ends_with('.') || output.ends_with("::") || output.ends_with("->");
        let replacement = if is_member || word.is_empty() { None } else { replace(word) };
        output.push_str(replacement.as_deref().unwrap_or(word));
        output.push_str(&piece[word.len()..]);
    }
    output
}

/// Whether a C++ expression uses the variable `name`.
pub fn mentions(expression: &str, name: &str) -> bool {
    let mut found = false;
    replace_identifiers(expression, |word| {
        found |= word == name;
        None
    });
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn types(root: &'static str) -> impl Strategy<Value = Type> {
        let name = move || "[a-cé]{1,2}(::[a-c]){0,2}".prop_map(move |name| format!("{root}{name}"));
        name().prop_map(Type::named).prop_recursive(3, 12, 3, move |inner| {
            let list = prop::collection::vec(inner.clone(), 1..3);
            prop_oneof![
                (name(), list.clone()).prop_map(|(name, arguments)| Type::Named { name, arguments }),
                (inner.clone(), list)
                    .prop_map(|(result, parameters)| Type::Function { result: result.into(), parameters }),
                inner.prop_map(|target| Type::Pointer(target.with_const().into())),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_list_splits_into_its_types(types in prop::collection::vec(types(""), 1..4)) {
            let texts: Vec<_> = types.iter().map(Type::to_string).collect();
            let list = texts.join(",");
            prop_assert_eq!(split_list(&list).collect::<Vec<_>>(), texts);
        }

        #[test]
        fn only_a_leading_scope_is_dropped(ty in types("#")) {
            let text = ty.to_string();
            prop_assert_eq!(without_global_scope(&text.replace('#', "::")).into_owned(), text.replace('#', ""));
        }

        #[test]
        fn only_a_whole_name_that_is_no_member_is_mentioned(name in "[a-z_$é\u{94d}]{1,4}", more in "[a-z0-9_$é\u{94d}]") {
            let (uses, others) = (format!("F(1+{name}.X)"), format!("{name}{more} + X.{name} + X->{name} + X::{name}"));
            prop_assert!(mentions(&uses, &name) && !mentions(&others, &name));
        }
    }
}
