//! Turns one C++ function into one overload: its Lua arguments, its C++ call, and its results.

use super::ambiguity::{drop_ambiguous_counts, other_overloads};
use super::results::{Packing, result};
use super::{SkipReason, Types, doc_of, links, parameters, pointers, suggestions};
use crate::api::{Decl, Function};
use crate::model::{Action, Callee, Capture, Code, Kind, Overload, Push, Step};
use crate::names::local_name;
use crate::rules::FunctionRule;

/// The limit on an overload's Lua arguments. Must equal `lua_glue::maxArguments`.
pub const MAX_ARGUMENTS: usize = 24;

/// The function that is being planned, with its rule and its class.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub decl: &'a Decl,
    pub function: &'a Function,
    pub rule: &'a FunctionRule,
    /// The class that the function is a member or a free operator of.
    pub owner: Option<usize>,
}

impl Subject<'_> {
    /// A skip reason that ends with the rule that would bind the function, ready to paste under `rules`.
    pub fn suggest(&self, reason: &str, keys: &str) -> SkipReason {
        suggestions::with_rule(reason, self.decl, keys)
    }
}

pub fn overload(types: &Types, subject: Subject, callee: Callee, packing: Packing) -> Result<Overload, SkipReason> {
    let subject = Subject { rule: &pointers::with_leading_counts(types, subject), ..subject };
    let Subject { decl, function, rule, owner } = subject;
    check_callable(subject)?;
    let statements = |all: &[Code]| Vec::from_iter(all.iter().cloned().map(Action::Run).map(Step::from));
    let replacement = rule.call.clone().map(Callee::Rule).or(rule.through.clone().map(Callee::Through));
    let mut overload = Overload {
        doc: doc_of(decl),
        parameter_types: function.parameters.iter().map(|it| it.ty.clone()).collect(),
        is_method: function.has_receiver(),
        callee: replacement.unwrap_or(callee),
        requires: rule.preconditions.iter().cloned().map(Action::Require).map(Step::from).collect(),
        after: statements(&rule.after),
        valid: rule.valid.clone(),
        is_preferred: rule.is_preferred,
        must_use: function.must_use,
        explained_by: rule.explained_by.clone().filter(|_| may_fail(function)),
        waits: rule.waits,
        marks_busy: rule.waits || rule.runs_callbacks || rule.allows_changes || !rule.destroys.is_empty(),
        allows_busy: rule.allows_busy,
        preserves_references: !rule.invalidates.unwrap_or(!has_const_overload(types, subject)),
        ..Overload::default()
    };
    let drop_result = |reason: SkipReason| match suggestions::has_suggestion(&reason) || function.is_constructor() {
        true => reason,
        false => subject.suggest(&reason, "valid: \"true\"") + " if the result is not needed",
    };
    if let Some((capture, output)) = result(types, subject, packing).map_err(drop_result)? {
        overload.marks_busy |= matches!(output.push, Push::Referring { .. } | Push::Each);
        (overload.capture, overload.outputs) = (capture, vec![output]);
    }
    parameters::add_all(types, subject, packing, &mut overload)?;
    for name in &rule.destroys {
        overload.before.push(destruction(name, &overload)?.into());
    }
    overload.before.extend(rule.allows_changes.then(|| Action::AllowChanges.into()));
    overload.before.extend(statements(&rule.before));
    let constructed = owner.filter(|_| function.is_constructor());
    if rule.rounds || constructed.is_some_and(|class| types.catalog.classes[class].rule.rounds) {
        overload.arguments.iter_mut().for_each(super::rounding::round);
    }
    if overload.arguments.len() > MAX_ARGUMENTS {
        return Err(format!("it takes more than {MAX_ARGUMENTS} arguments"));
    }
    overload.update_min_arguments();
    drop_ambiguous_counts(types, subject, &mut overload)?;
    if overload.valid.is_some() {
        overload.outputs.iter_mut().for_each(|output| output.shape = output.shape.clone().optional());
    }
    let changes_receiver = function.has_receiver() && !function.is_const;
    overload.updates_native_size =
        changes_receiver && owner.is_some_and(|owner| types.catalog.native_size(owner).is_some());
    let receiver = overload.arguments.first().filter(|first| overload.has_self() && first.is_writable);
    overload.may_return_receiver = overload.capture == Capture::Address
        && receiver.is_some_and(|receiver| overload.outputs.iter().map(|it| &it.shape).eq([&receiver.shape]));
    overload.links = links::of(types, subject, &overload)?;
    Ok(overload)
}

fn destruction(name: &str, overload: &Overload) -> Result<Action, SkipReason> {
    let only_contents = name == "*";
    let argument = overload.arguments.iter().find(|argument| only_contents || argument.name == local_name(name));
    match argument.filter(|argument| matches!(argument.kind, Kind::Object | Kind::Value)) {
        Some(argument) => Ok(Action::Destroy { argument: argument.name.clone(), only_contents }),
        None => Err(format!("a rule says that it destroys `{name}`, which is no object among its arguments")),
    }
}

/// Whether `explained_by` applies. A rule for all of a class's constructors is not meant for the default constructor.
fn may_fail(function: &Function) -> bool {
    !(function.is_constructor() && function.parameters.is_empty())
}

fn check_callable(subject: Subject) -> Result<(), SkipReason> {
    let Subject { function, rule, .. } = subject;
    let takes_arguments = function.has_receiver() || !function.parameters.is_empty();
    let reason = match function {
        _ if rule.replaces_call() => return Ok(()),
        Function { needs_rvalue: true, .. } => "it needs an rvalue receiver",
        Function { is_variadic: true, .. } if !pointers::takes_format(function) => "it is variadic",
        Function { is_consteval: true, .. } if takes_arguments => {
            "it is consteval, so it cannot run on a script's arguments"
        }
        Function { is_constrained: true, .. } => "its `requires` clause may not hold",
        _ => return Ok(()),
    };
    Err(subject.suggest(reason, "call: EXPRESSION"))
}

/// A method with a const overload is taken for an accessor, so calling it invalidates no references. Any other
/// non-const method might move or free what it returned earlier, as `emplace_back` does.
fn has_const_overload(types: &Types, subject: Subject) -> bool {
    let function = subject.function;
    !function.is_const
        && other_overloads(types, subject).any(|(_, twin)| twin.is_const && twin.has_parameters_of(function))
}
