//! C++ types as a tree, kept as the headers spell them so that output does not depend on the host.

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
    /// A template's own type parameter.
    Parameter(String),
    /// A template argument that is a value.
    Constant(String),
    /// The same where generated code could not name the value, such as a private constant.
    HiddenConstant(String),
    /// Something that the tree has no node for.
    Opaque(String),
    /// The same where generated code could not name it either, so the text is only for people.
    Unspellable(String),
}

/// Template arguments by parameter name, and other dependent types by their text.
pub type Substitution = HashMap<String, Type>;

impl Type {
    pub fn named(name: impl Into<String>) -> Type {
        Type::Named { name: name.into(), arguments: Vec::new() }
    }

    pub fn constant(self) -> Type {
        if self.is_const() { self } else { Type::Const(Box::new(self)) }
    }

    /// Without aliases or `const` at the top.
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

    /// Without a reference or `const` at the top, but with its aliases.
    pub fn value(&self) -> &Type {
        match self {
            Type::Const(inner) | Type::Reference(inner) | Type::RvalueReference(inner) => inner.value(),
            Type::Alias { target, .. } if target.is_const() || target.referent().is_some() => target.value(),
            other => other,
        }
    }

    /// What an lvalue reference refers to.
    pub fn referent(&self) -> Option<&Type> {
        if let Type::Reference(inner) = self.plain() { Some(inner) } else { None }
    }

    pub fn pointee(&self) -> Option<&Type> {
        if let Type::Pointer(inner) = self.plain() { Some(inner) } else { None }
    }

    /// Whether it is a reference through which its target can be changed.
    pub fn is_writable_reference(&self) -> bool {
        self.referent().is_some_and(|target| !target.is_const())
    }

    /// As a parameter of this type is passed: an array as a pointer.
    pub fn decayed(&self) -> Type {
        match self.plain() {
            Type::Array(element, _) if self.is_const() => Type::Pointer((**element).clone().constant().into()),
            Type::Array(element, _) => Type::Pointer(element.clone()),
            _ => self.clone(),
        }
    }

    pub fn is_rvalue_reference(&self) -> bool {
        matches!(self.plain(), Type::RvalueReference(_))
    }

    /// The arguments, if this is an instance of the template `template`.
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

    /// With every alias resolved, but for the standard library's, whose targets differ between hosts.
    pub fn canonical(&self) -> Type {
        self.canonical_but(&|_| false)
    }

    /// The same, but the aliases that `is_kept` names stay too.
    pub fn canonical_but(&self, is_kept: &dyn Fn(&str) -> bool) -> Type {
        match self {
            Type::Alias { name, .. } if super::is_standard(name) || is_kept(name) => self.clone(),
            Type::Alias { target, .. } => target.canonical_but(is_kept),
            other => other.map(&|inner| inner.canonical_but(is_kept)),
        }
    }

    /// What identifies a class or an enum, however it is named or qualified.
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

    /// Whether `actual` is this type with some arguments for `parameters`, which are added to `found`.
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

    /// Whether `test` holds for this type or any type inside it.
    pub fn any(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        self.walk().any(test)
    }

    /// This type and all that are inside it.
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

    /// Whether its text is C++ that means the same in any scope.
    pub fn is_spellable(&self) -> bool {
        match self {
            Type::Unspellable(_) | Type::HiddenConstant(_) | Type::Parameter(_) => false,
            Type::Named { arguments, .. } => arguments.iter().all(Type::is_spellable),
            Type::Function { result, parameters } => result.is_spellable() && parameters.iter().all(Type::is_spellable),
            // C++ puts the `*` or `&` of these in the middle.
            Type::Pointer(inner) | Type::Reference(inner) | Type::RvalueReference(inner) => {
                !matches!(**inner, Type::Function { .. } | Type::Array(..)) && inner.is_spellable()
            }
            Type::Const(inner) | Type::Array(inner, _) => inner.is_spellable(),
            _ => true,
        }
    }

    /// With `change` applied to each type directly inside it.
    pub fn map(&self, change: &dyn Fn(&Type) -> Type) -> Type {
        let boxed = |inner: &Type| Box::new(change(inner));
        let all = |types: &[Type]| types.iter().map(change).collect();
        match self {
            Type::Named { name, arguments } => Type::Named { name: name.clone(), arguments: all(arguments) },
            Type::Alias { name, target } => Type::Alias { name: name.clone(), target: boxed(target) },
            Type::Const(inner) => change(inner).constant(),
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

/// C++ source for the type.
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

/// The items of a comma-separated list of C++ types or expressions.
pub fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |letter| {
        depth += i32::from(matches!(letter, '<' | '(' | '{')) - i32::from(matches!(letter, '>' | ')' | '}'));
        letter == ',' && depth == 0
    })
}

/// C++ text as people write it, with no `::` before global names.
pub fn unrooted(text: &str) -> Cow<'_, str> {
    let is_root =
        |&start: &usize| !text[..start].ends_with(|letter| is_identifier_letter(letter) || matches!(letter, '>' | '*'));
    let mut plain = Cow::Borrowed(text);
    for start in text.rmatch_indices("::").map(|(start, _)| start).filter(is_root) {
        plain.to_mut().replace_range(start..start + 2, "");
    }
    plain
}

pub(super) fn is_identifier_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$') || !letter.is_ascii()
}

/// Rewrites the identifiers of a C++ expression. Members, which follow `.` or `::`, stay as they are.
pub fn replace_identifiers(text: &str, mut replace: impl FnMut(&str) -> Option<String>) -> String {
    let mut output = String::new();
    for piece in text.split_inclusive(|letter| !is_identifier_letter(letter)) {
        let word = piece.trim_end_matches(|letter| !is_identifier_letter(letter));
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
                inner.prop_map(|target| Type::Pointer(target.constant().into())),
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
            prop_assert_eq!(unrooted(&text.replace('#', "::")).into_owned(), text.replace('#', ""));
        }

        #[test]
        fn only_a_whole_name_that_is_no_member_is_mentioned(name in "[a-z_$é\u{94d}]{1,4}", more in "[a-z0-9_$é\u{94d}]") {
            let (uses, others) = (format!("F(1+{name}.X)"), format!("{name}{more} + X.{name} + X->{name} + X::{name}"));
            prop_assert!(mentions(&uses, &name) && !mentions(&others, &name));
        }
    }
}
