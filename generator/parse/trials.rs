//! Generates the code for trial compilations. A template instance declares all of the template's members, including
//! those whose bodies do not compile for its arguments, and only compiling a call reveals which.

use super::libclang::Diagnostic;
use super::trait_queries::PLACE;
use crate::api::{Role, Trial};

/// C++ code with one line for each trial, so that an error's line identifies its trial. `None` gives an empty line.
pub fn source<'a>(trials: impl Iterator<Item = Option<&'a Trial<'a>>>) -> String {
    let lines = trials.enumerate().map(|(number, trial)| trial.map(|it| line(number, it)).unwrap_or_default() + "\n");
    format!("\ntemplate <class T> T luasf_make();\n#line 1 \"{PLACE}\"\n{}", lines.collect::<String>())
}

fn line(number: usize, Trial { class, decl, function }: &Trial) -> String {
    let arguments = Vec::from_iter(function.parameters.iter().map(|it| format!("luasf_make<{}>()", it.ty.decayed())));
    let (all, name) = (arguments.join(", "), &decl.name);
    let call = match (function.role, decl.operator_symbol(), &arguments[..]) {
        _ if function.is_constructor() => format!("delete new {class}({all})"),
        _ if function.has_receiver() => {
            format!("luasf_make<{}{class}&>().{name}({all})", if function.is_const { "const " } else { "" })
        }
        (Role::Free, Some(symbol), [operand]) => format!("{symbol}{operand}"),
        (Role::Free, Some(symbol), _) => arguments.join(&format!(" {symbol} ")),
        _ => format!("{}({all})", decl.qualified_name),
    };
    format!("void luasf_trial{number}() {{ (void)({call}); }}")
}

/// The index of the trial that caused `error`.
pub fn blamed(error: &Diagnostic) -> Option<usize> {
    let places = error.notes.iter().map(|(file, line)| (file, *line)).chain([(&error.file, error.line)]);
    places.rev().find(|(file, _)| *file == PLACE).map(|(_, line)| line as usize - 1)
}
