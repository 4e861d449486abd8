//! Reads the template arguments of a type. libclang exposes non-type arguments only in the type's spelling, so this
//! module also parses spellings.

use std::collections::HashMap;

use clang_sys::*;

use super::libclang::{ClangType, Cursor};
use super::types::{convert, qualified_name};
use crate::api::{Type, is_standard, mentions, replace_identifiers};
use crate::names::is_identifier;

pub fn template_arguments(ty: ClangType) -> Vec<Type> {
    let (written, complete) = (ty.template_arguments(), ty.canonical().template_arguments());
    // A dependent type is read as written: its canonical form renames the template parameters to `type-parameter-0-N`.
    let is_dependent = ty.canonical().kind() != CXType_Record;
    let spelled = spelled_arguments(&if is_dependent && !written.is_empty() { ty } else { ty.canonical() }.spelling());
    if written.is_empty() && complete.is_empty() {
        // This may be an injected class name: inside a template, the bare name stands for the current instance.
        return spelled
            .into_iter()
            .map(|it| {
                if is_identifier(&it) || it.starts_with("type-parameter-") {
                    Type::Parameter(it)
                } else {
                    Type::Constant(it)
                }
            })
            .collect();
    }

    let is_aliased = is_alias_template(ty);
    // Default arguments are included, so that every spelling of an instance gets the same name. Standard types are the
    // exception, because their defaults differ between standard libraries.
    let count = match is_standard(&qualified_name(ty.declaration())) {
        true if is_aliased => spelled.len().max(1),
        true => written.len(),
        false if is_aliased => complete.len(),
        false => complete.len().max(written.len()),
    };
    let argument = |position: usize| {
        // Prefer the argument as written, which keeps aliases such as `size_t`. An alias template may reorder its
        // arguments, so there it is found by type.
        let as_written = match complete.get(position) {
            Some(wanted) if is_aliased => written.iter().find(|argument| argument.canonical().is(*wanted)),
            _ => written.get(position),
        };
        let argument = *as_written.or(complete.get(position))?;
        Some(match (argument.kind(), spelled.get(position)) {
            (CXType_Invalid, Some(text)) if text.contains("(unnamed ") || text.contains("(anonymous ") => {
                Type::HiddenConstant("a value of an unnamed type".into())
            }
            // Several enumerators may share a value, so the name is derived from the value, not from the spelling.
            (CXType_Invalid, Some(_)) if !is_dependent && is_enumerator(ty, position) => {
                Type::Constant(value_of(ty, position))
            }
            (CXType_Invalid, Some(text)) => Type::Constant(text.clone()),
            (CXType_Invalid, None) if is_dependent => Type::HiddenConstant("a default value".into()),
            (CXType_Invalid, None) => Type::Constant(value_of(ty, position)),
            _ => convert(argument),
        })
    };
    (0..count).filter_map(argument).collect()
}

/// Whether `ty` is written with an alias template. libclang then reports the target class's declaration together with
/// the alias's arguments.
fn is_alias_template(ty: ClangType) -> bool {
    let spelling = ty.unqualified().spelling();
    let name = list_start(&spelling).and_then(|start| spelling[..start].rsplit([':', ' ']).next());
    // An alias in `std::pmr` has the same name as its target, so only its extra allocator argument reveals it.
    name.is_some_and(|name| name != ty.declaration().name()) || has_hidden_arguments(ty)
}

/// Whether a standard type has non-default template arguments that do not appear where the type is written.
fn has_hidden_arguments(ty: ClangType) -> bool {
    let is_instance = ty.canonical().kind() == CXType_Record && is_standard(&qualified_name(ty.declaration()));
    is_instance && spelled_arguments(&ty.canonical().spelling()).len() > ty.template_arguments().len()
}

fn parameter_type(ty: ClangType, position: usize) -> Option<ClangType> {
    // The instance may come from a partial specialization, but positions refer to the primary template's parameters.
    let template = ty.canonical().declaration().template();
    let primary = Some(template.template()).filter(|it| it.is_valid()).unwrap_or(template);
    primary.children().into_iter().filter(|it| it.is_template_parameter()).nth(position).map(|it| it.ty().canonical())
}

fn is_enumerator(ty: ClangType, position: usize) -> bool {
    parameter_type(ty, position).is_some_and(|parameter| parameter.kind() == CXType_Enum)
}

/// The C++ text of the non-type argument at `position`. The spelling cannot supply it: clang omits default arguments.
fn value_of(ty: ClangType, position: usize) -> String {
    let (signed, unsigned) = ty.canonical().declaration().template_argument_value(position);
    match parameter_type(ty, position).map(|parameter| (parameter.kind(), parameter)) {
        Some((CXType_Enum, parameter)) => {
            let is_it =
                |child: &Cursor| child.kind() == CXCursor_EnumConstantDecl && child.enumerator_value() == signed;
            let first = parameter.declaration().children().into_iter().find(is_it);
            first.map_or_else(|| format!("static_cast<{}>({signed})", convert(parameter)), enumerator_name)
        }
        Some((CXType_Bool, _)) => (unsigned != 0).to_string(),
        Some((CXType_Char_U..=CXType_ULongLong, _)) => unsigned.to_string(),
        _ => signed.to_string(),
    }
}

/// An enumerator's qualified name as clang prints it, which omits the name of an unscoped enum.
fn enumerator_name(enumerator: Cursor) -> String {
    let (owner, name) = (qualified_name(enumerator.parent()), enumerator.name());
    let scope = if enumerator.parent().is_scoped() { &owner } else { owner.rsplit_once("::").unwrap_or_default().0 };
    format!("{scope}::{name}")
}

/// The `<`, `,` and `>` of the outermost template argument lists in a type's spelling, with their byte offsets.
fn punctuation(spelling: &str) -> Vec<(usize, char)> {
    let (mut found, mut angles, mut parentheses) = (Vec::new(), 0, 0);
    let mut characters = spelling.char_indices();
    while let Some((offset, character)) = characters.next() {
        // Clang prints a space before a comparison or shift operator, and none before an angle bracket.
        let is_bracket = parentheses == 0 && !spelling[..offset].trim_end_matches(character).ends_with(' ');
        match character {
            '\'' => {
                while let Some((_, quoted)) = characters.next().filter(|(_, quoted)| *quoted != '\'') {
                    characters.by_ref().take(usize::from(quoted == '\\')).for_each(drop);
                }
            }
            '(' | '{' => parentheses += 1,
            ')' | '}' => parentheses -= 1,
            '<' if is_bracket => {
                found.extend((angles == 0).then_some((offset, character)));
                angles += 1;
            }
            '>' if is_bracket => {
                angles -= 1;
                found.extend((angles == 0).then_some((offset, character)));
            }
            ',' if parentheses == 0 && angles == 1 => found.push((offset, character)),
            _ => {}
        }
    }
    found
}

/// The offset of the `<` that opens the final template argument list, if the spelling ends with one.
fn list_start(spelling: &str) -> Option<usize> {
    let opening = punctuation(spelling).into_iter().rfind(|(_, character)| *character == '<');
    opening.filter(|_| spelling.ends_with('>')).map(|(offset, _)| offset)
}

fn spelled_arguments(spelling: &str) -> Vec<String> {
    let Some(start) = list_start(spelling) else { return Vec::new() };
    let bounds: Vec<_> =
        punctuation(spelling).into_iter().map(|(offset, _)| offset).filter(|at| *at >= start).collect();
    let without_suffix = |argument: &str| {
        let digits = argument.trim_end_matches(['U', 'L']);
        if digits.parse::<i128>().is_ok() { digits } else { argument }.to_owned()
    };
    let arguments = bounds.windows(2).map(|pair| spelling[pair[0] + 1..pair[1]].trim());
    arguments.filter(|argument| !argument.is_empty()).map(without_suffix).collect()
}

/// Fully qualifies the names in the non-type template arguments of `ty`. Clang spells a dependent argument as
/// `declaration` wrote it, which may not be valid in the scope of generated code.
pub fn qualify_values(ty: Type, declaration: Cursor) -> Type {
    if !ty.any(&|inner| matches!(inner, Type::Constant(text) if text.contains(char::is_alphabetic))) {
        return ty;
    }
    let mut names = HashMap::new();
    add_references(declaration, &mut names);
    qualify(&ty, &names)
}

/// Fully qualifies the names in an expression from `declaration`. `None` if generated code could not use the
/// expression.
pub fn qualify_expression(text: &str, declaration: Cursor) -> Option<String> {
    let mut names = HashMap::from([("__null".to_owned(), Some("nullptr".to_owned()))]);
    add_references(declaration, &mut names);
    let Type::Constant(text) = qualify(&Type::Constant(text.to_owned()), &names) else { return None };
    // Reject compiler built-ins, `source_location` and lambdas, which would not mean the same in generated code.
    Some(text).filter(|text| !text.contains("__") && !text.contains("source_location") && !text.contains(['\n', '[']))
}

/// Maps each name that is referenced under `cursor` to its qualified name, or to `None` if outside code cannot name it.
fn add_references(cursor: Cursor, names: &mut HashMap<String, Option<String>>) {
    for child in cursor.children() {
        let target = child.referenced();
        let is_name = matches!(
            child.kind(),
            CXCursor_DeclRefExpr | CXCursor_TypeRef | CXCursor_TemplateRef | CXCursor_NamespaceRef
        );
        if is_name && target.is_valid() && !target.is_template_parameter() {
            let mut scopes = std::iter::successors(Some(target), |it| Some(it.parent()).filter(|it| it.is_valid()));
            let is_hidden = scopes.any(|it| it.is_hidden_member());
            names.entry(target.name()).or_insert((!is_hidden).then(|| qualified_name(target)));
        }
        add_references(child, names);
    }
}

fn qualify(ty: &Type, names: &HashMap<String, Option<String>>) -> Type {
    match ty {
        Type::Constant(text) if names.iter().any(|(name, full)| full.is_none() && mentions(text, name)) => {
            Type::HiddenConstant(text.clone())
        }
        Type::Constant(text) => Type::Constant(replace_identifiers(text, |name| names.get(name)?.clone())),
        // An alias's target was qualified when the alias was converted.
        Type::Alias { .. } => ty.clone(),
        _ => ty.map(&|inner| qualify(inner, names)),
    }
}
