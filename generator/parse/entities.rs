//! Converts the cursors of functions and variables to the API model.

use std::collections::HashSet;

use clang_sys::*;

use super::arguments::qualify_expression;
use super::implied;
use super::libclang::Cursor;
use super::types::convert_in;
use crate::api::{Function, Parameter, Role, Type, Variable};

pub fn marks_of(cursor: Cursor) -> Vec<String> {
    let marks = cursor.children().into_iter().filter(|child| child.kind() == CXCursor_AnnotateAttr).map(Cursor::name);
    // Redeclarations may repeat a mark.
    let mut seen = HashSet::new();
    marks.filter(|mark| seen.insert(mark.clone())).collect()
}

/// A variable's initializer or a parameter's default argument. It is cut from the printed declaration, because a child
/// expression of the cursor could also be an array's size.
fn initializer_of(cursor: Cursor) -> Option<String> {
    cursor.children().last().filter(|child| child.is_expression())?;
    let printed = cursor.printed();
    let braced = || printed.find('{').map(|start| &printed[start..]);
    printed.split_once(" = ").map(|(_, value)| value).or_else(braced).map(|text| text.trim().to_owned())
}

/// Whether using the declaration requires a symbol from a library. A virtual function is called through the vtable, and
/// so requires none.
pub fn needs_symbol(cursor: Cursor, latest: Cursor) -> bool {
    let in_template = std::iter::successors(Some(cursor.parent()), |it| Some(it.parent()))
        .take_while(|it| it.is_valid())
        .any(|it| it.kind() == CXCursor_ClassTemplate || it.template().is_valid());
    let is_defined = match cursor.kind() {
        CXCursor_VarDecl => cursor.definition().is_valid() || initializer_of(cursor).is_some(),
        CXCursor_FunctionDecl | CXCursor_CXXMethod | CXCursor_Constructor | CXCursor_ConversionFunction => {
            cursor.is_inline()
                || latest.is_inline()
                || latest.is_definition()
                || cursor.is_virtual()
                || cursor.is_defaulted()
        }
        _ => true,
    };
    !is_defined && !in_template && cursor.linkage() == CXLinkage_External
}

pub fn read_variable(cursor: Cursor) -> Variable {
    let is_field = cursor.kind() == CXCursor_FieldDecl;
    let ty = match convert_in(cursor, cursor.ty()) {
        ty if is_field && implied::overlaps_unsafely(cursor) => {
            Type::Opaque(format!("{ty} in a union of more than numbers"))
        }
        ty => ty,
    };
    Variable {
        is_field,
        width: cursor.is_bit_field().then(|| cursor.bit_width() as u32),
        has_initializer: is_field && initializer_of(cursor).is_some(),
        text: (!is_field && ty.pointee().is_some()).then(|| cursor.string_value()).flatten(),
        ty,
    }
}

/// Removes the string literals from a printed declaration, so that their contents are not mistaken for keywords.
fn without_strings(printed: &str) -> String {
    printed.replace(r"\\", "").replace("\\\"", "").replace("'\"'", "").split('"').step_by(2).collect()
}

fn parameters_of(function: Cursor) -> Vec<Cursor> {
    // The children include the parameters of function types in the result, whose parent is the translation unit.
    let is_own = |child: &Cursor| child.kind() == CXCursor_ParmDecl && child.parent().is_valid();
    function.children().into_iter().filter(is_own).collect()
}

/// Converts a function. `latest` is the function's last declaration, which has the marks of all its declarations.
pub fn read_function(cursor: Cursor, latest: Cursor) -> Function {
    let kind = if cursor.kind() == CXCursor_FunctionTemplate { cursor.template_kind() } else { cursor.kind() };
    let role = match kind {
        CXCursor_Constructor if cursor.is_copy_constructor() => Role::CopyConstructor,
        CXCursor_Constructor if cursor.is_move_constructor() => Role::MoveConstructor,
        CXCursor_Constructor => Role::Constructor,
        CXCursor_Destructor => Role::Destructor,
        CXCursor_ConversionFunction => Role::Conversion,
        CXCursor_CXXMethod if cursor.is_static() => Role::Static,
        CXCursor_CXXMethod => Role::Method,
        _ => Role::Free,
    };
    let printed = without_strings(&cursor.printed());
    let has_keyword = |keyword| printed.split_whitespace().any(|word| word == keyword);
    let (parameters, marked_parameters) = (parameters_of(cursor), parameters_of(latest));
    let names: Vec<_> = parameters.iter().map(|parameter| parameter.name()).collect();
    let name_at = |position: usize| match (names[position].as_str(), format!("arg{}", position + 1)) {
        // `self` names the receiver. Only a free function's first parameter keeps that name, since it may be an
        // extension.
        ("self", _) if role != Role::Free || position > 0 => "self_".into(),
        ("", numbered) if names.contains(&numbered) => numbered + "_",
        ("", numbered) => numbered,
        (name, _) => name.to_owned(),
    };
    let read_parameter = |(position, parameter): (usize, Cursor)| Parameter {
        name: name_at(position),
        ty: match convert_in(parameter, parameter.ty()) {
            Type::Const(inner) => *inner,
            other => other,
        },
        default: initializer_of(parameter),
        portable_default: initializer_of(parameter).and_then(|text| qualify_expression(&text, parameter)),
        marks: marks_of(*marked_parameters.get(position).unwrap_or(&parameter)),
        line: parameter.file_and_line().1,
    };
    Function {
        role,
        result: convert_in(cursor, cursor.result_type()),
        parameters: parameters.into_iter().enumerate().map(read_parameter).collect(),
        is_const: cursor.is_const(),
        is_virtual: cursor.is_virtual(),
        is_pure: cursor.is_pure(),
        is_final: cursor.is_virtual() && cursor.is_final(),
        is_noexcept: cursor.exception_specification() != CXCursor_ExceptionSpecificationKind_None
            && !printed.contains("noexcept(false)"),
        is_explicit: kind == CXCursor_Constructor && !cursor.is_converting_constructor(),
        // libclang does not report a deleted function template as unavailable.
        is_deleted: cursor.availability() == CXAvailability_NotAvailable
            || (cursor.kind() == CXCursor_FunctionTemplate && printed.ends_with("= delete")),
        // libclang reports `= default` only for members, not for friend comparisons.
        is_defaulted: cursor.is_defaulted() || printed.ends_with("= default"),
        is_variadic: cursor.is_variadic(),
        is_printf: printed.contains("format(printf"),
        must_use: latest.children().iter().any(|child| child.kind() == CXCursor_WarnUnusedResultAttr),
        is_consteval: has_keyword("consteval"),
        is_constrained: has_keyword("requires"),
        needs_lvalue: cursor.ty().reference_qualifier() == CXRefQualifier_LValue,
        needs_rvalue: cursor.ty().reference_qualifier() == CXRefQualifier_RValue,
    }
}
