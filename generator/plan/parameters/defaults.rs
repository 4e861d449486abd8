//! Handles the default arguments of parameters.

use super::Site;
use crate::api::Parameter;
use crate::model::{Code, DefaultValue, Overload, Pass, Passed, Read};
use crate::plan::SkipReason;
use crate::plan::suggestions::without_suggestion;

/// Records that scripts cannot pass this parameter. Returns its default as an explicit C++ argument, so that scripts
/// can still pass the later parameters, or `None` if generated code cannot write the default.
pub(super) fn leave_to_default(site: &Site, reason: SkipReason, overload: &mut Overload) -> Option<Passed> {
    let Parameter { name, ty, portable_default, .. } = site.parameter;
    let reason = without_suggestion(&reason);
    let keys = format!("passes: {{{name}: {:?}}}", portable_default.as_deref().unwrap_or("VALUE"));
    overload.unreachable.push((name.clone(), site.subject.suggest(reason, &keys)));
    let Some(value) = portable_default.clone().filter(|it| it == "nullptr" || ty.decayed().is_spellable()) else {
        let later = site.subject.function.parameters[site.position + 1..].iter();
        overload.unreachable.extend(later.map(|it| (it.name.clone(), format!("it follows `{name}`"))));
        return None;
    };
    let (ty, value) = (ty.decayed(), Code(value));
    let pass =
        if ty.is_spellable() { Pass::Default(DefaultValue { ty, value: Some(value) }) } else { Pass::Rule(value) };
    Some(Passed { min_arguments: overload.arguments.len() + 1, ..Passed::new(&site.local, pass) })
}

/// If the body uses the last argument outside the call, gives that argument a value for when the script omits it.
/// Returns false if there is no such value, in which case the argument must be required.
pub(super) fn add_default_if_used(site: &Site, pass: &Pass, overload: &mut Overload) -> bool {
    let (rule, Parameter { ty, default, portable_default, .. }) = (site.subject.rule, site.parameter);
    let mut always = rule
        .preconditions
        .iter()
        .map(|it| &it.code)
        .chain([&rule.valid, &rule.count, &rule.call].into_iter().flatten());
    let is_used = always.any(|code| code.mentions(&site.local))
        || overload.outputs.iter().any(|it| it.name == site.local && site.local != "result");
    let Some(argument) = overload.arguments.last_mut().filter(|_| is_used) else { return true };
    argument.default_value = match (pass, &argument.read) {
        (Pass::AddressIfAny, read) => Some(DefaultValue { ty: read.ty().clone(), value: None }),
        (Pass::AsIs | Pass::Move | Pass::Const | Pass::Rule(_), Read::Plain(_) | Read::Size(_)) => match default {
            Some(_) => portable_default.clone().map(|value| DefaultValue { ty: ty.clone(), value: Some(Code(value)) }),
            None => Some(DefaultValue { ty: ty.value().clone(), value: None }),
        },
        _ => None,
    };
    argument.default_value.is_some()
}
