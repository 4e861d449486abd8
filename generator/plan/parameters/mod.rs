//! Plans a function's parameters: the Lua argument for each, and how it is passed to C++.

mod defaults;
mod pointer;
mod view;

use crate::api::{Parameter, Role, StdKind, Type};
use crate::model::{Action, Argument, CallbackRule, Code, Kind, Output, Overload, Pass, Passed, Read, Shape};
use crate::names::local_name;
use crate::plan::containers::{contains_pointers, contains_smart_pointers};
use crate::plan::results::Packing;
use crate::plan::shapes::{Direction, argument, class_argument, shape};
use crate::plan::signature::Subject;
use crate::plan::suggestions::has_suggestion;
use crate::plan::{SkipReason, Types, c_callbacks, implementations, pointers};
use crate::rules::ParameterRule;

pub use view::standard_array;

/// A parameter that is being planned, with its context.
struct Site<'a> {
    types: &'a Types<'a>,
    subject: Subject<'a>,
    position: usize,
    parameter: &'a Parameter,
    rule: &'a ParameterRule,
    /// The name of the parameter's local variable in the generated body.
    local: String,
}

type Planned = Result<Pass, SkipReason>;

pub fn add_all(types: &Types, subject: Subject, packing: Packing, overload: &mut Overload) -> Result<(), SkipReason> {
    let Subject { function, rule, owner, .. } = subject;
    if let Some(owner) = owner.filter(|_| function.has_receiver()) {
        overload
            .arguments
            .push(Argument { converts: false, ..class_argument(types, "self", owner, !function.is_const) });
        overload.required = 1;
        overload.passed.extend(rule.through.is_some().then(|| Passed::new("self", Pass::AsIs)));
    }
    // Set when one Lua argument covers two parameters, such as a pointer and its size. Holds the second C++ argument.
    let mut partner = None;
    for (position, (parameter, rule)) in function.parameters.iter().zip(&rule.parameters).enumerate() {
        let site = Site { types, subject, position, parameter, rule, local: local_name(&parameter.name) };
        let taken = overload.arguments.len();
        let sized = subject.rule.buffer_sized_by(&parameter.name).map(|it| local_name(&function.parameters[it].name));
        let sized = sized.map(|buffer| Passed::new(&buffer, Pass::Length(parameter.ty.clone())));
        if let Some(passed) = partner.take().or(sized) {
            let min_arguments = overload.number_of(&passed.local).filter(|_| parameter.default.is_some()).unwrap_or(0);
            overload.passed.push(Passed {
                min_arguments,
                pass: rule.passes.clone().map_or(passed.pass, Pass::Rule),
                ..passed
            });
            continue;
        }
        if position + 1 == function.parameters.len()
            && pointers::takes_format(function)
            && !subject.rule.replaces_call()
        {
            overload.passed.push(Passed::new("", Pass::TextFormat));
        }
        let pair = match c_callbacks::plan(types, subject, position, &site.local) {
            Some(planned) => Some(planned.map(|(argument, passes)| {
                overload.arguments.push(argument);
                passes
            })),
            None => pointer::add_pair(&site, overload)
                .inspect(|_| overload.is_adapted = true)
                .map(|second| Ok([Pass::Data, second])),
        };
        let planned = match pair {
            Some(passes) => passes.map(|[first, second]| {
                partner = Some(Passed::new(&site.local, second));
                first
            }),
            None => site.add(packing, overload),
        };
        let mut passed = match (planned, &rule.passes) {
            (_, Some(code)) => Passed::new(&site.local, Pass::Rule(code.clone())),
            (Ok(pass), None) => Passed::new(&site.local, pass),
            (Err(reason), None) if rule.is_mentioned => return Err(reason),
            (Err(reason), None) if parameter.default.is_none() => {
                let keys = format!("passes: {{{}: VALUE}}", parameter.name);
                return Err(if has_suggestion(&reason) { reason } else { subject.suggest(&reason, &keys) });
            }
            (Err(reason), None) => match defaults::leave_to_default(&site, reason, overload) {
                Some(passed) => passed,
                None => break,
            },
        };
        if overload.arguments.len() > taken {
            passed.min_arguments = overload.arguments.len();
            let is_optional = parameter.ty.value().is(StdKind::Optional);
            passed.otherwise = (is_optional && parameter.default.is_none()).then(|| parameter.ty.value().clone());
            let is_required = rule.is_mandatory || (parameter.default.is_none() && !is_optional);
            if is_required || !defaults::add_default_if_used(&site, &passed.pass, overload) {
                overload.required = passed.min_arguments;
            }
        }
        overload.passed.push(passed);
    }
    Ok(())
}

impl Site<'_> {
    fn add(&self, packing: Packing, overload: &mut Overload) -> Planned {
        let (types, ty) = (self.types, &self.parameter.ty);
        if ty.key() == "lua_glue::Call" {
            return Ok(Pass::Call);
        }
        if let Some(methods) = implementations::methods_argument(types, self.subject, self.position) {
            overload.arguments.push(methods);
            return Ok(Pass::Move);
        }
        if let Some(codec) = &self.rule.codec {
            return self.add_coded(codec, overload);
        }
        if let Some(via_class) = types.via_class(ty)? {
            overload.arguments.push(class_argument(types, &self.local, via_class, false));
            return Ok(Pass::Handle);
        }
        if let Some(stream) = ty.referent().or(ty.pointee()).filter(|it| it.is_stream() && !it.is_const()) {
            return view::add_stream(self, stream, overload);
        }
        overload.marks_busy |= contains_smart_pointers(types, ty) || contains_pointers(types, ty);
        if types.catalog.conversion_of(ty).is_none()
            && self.rule.size.is_none()
            && let Some(pass) = view::add_view(self, overload)?
        {
            return Ok(pass);
        }
        self.refuse_kept_temporary()?;
        match ty.pointee() {
            Some(target) if !ty.is_c_string() || self.rule.size.is_some() => {
                pointer::add_pointer(self, target, packing, overload)
            }
            _ if ty.is_writable_reference() && self.rule.is_inout => {
                self.add_inout(ty.value(), false, overload).map(|_| Pass::AsIs)
            }
            _ if ty.is_writable_reference() && (types.class_of(ty).is_none() || self.rule.is_out) => {
                self.add_out(overload)
            }
            _ => self.add_value(overload),
        }
    }

    /// A converted argument is a temporary, so the function must not keep its address.
    fn refuse_kept_temporary(&self) -> Result<(), SkipReason> {
        let (types, Parameter { name, ty, .. }) = (self.types, self.parameter);
        let Some(target) = ty.referent().or(ty.pointee().filter(|target| !target.is_const())) else { return Ok(()) };
        let is_temporary = types.class_of(target).is_none() && shape(types, target, Direction::FromLua).is_ok();
        if is_temporary
            && !self.rule.is_mentioned
            && !pointers::is_named_out(self.parameter)
            && pointers::may_store_address(types, self.subject, target)
        {
            let key = if ty.referent().is_some() { "borrows" } else { "inout" };
            let reason =
                format!("its class may keep the address of `{name}`, which is a temporary copy of the Lua value");
            return Err(self.subject.suggest(&reason, &format!("{key}: {name}")) + " if it does not");
        }
        Ok(())
    }

    fn add_value(&self, overload: &mut Overload) -> Planned {
        let (Parameter { name, ty, default, .. }, is_nullable) = (self.parameter, self.rule.is_nullable);
        let class = self.types.class_of(ty);
        if class.is_some() && ty.is_rvalue_reference() {
            return Err(format!("it would move from `{name}`, which Lua still holds"));
        }
        let mut argument = argument(self.types, &self.local, ty)?;
        let is_smart = ty.value().smart_pointee().is_some();
        if (is_nullable && matches!(argument.shape, Shape::Callback { .. }))
            || (is_smart && (is_nullable || default.is_some()))
        {
            argument = Argument { read: Read::Plain(ty.value().clone()), ..argument }.or_nil();
        }
        let is_temporary = argument.kind == Kind::Custom;
        overload.arguments.push(argument);
        Ok(match (class, ty.referent()) {
            (Some(class), None) if !self.types.traits[class].copies_implicitly => Pass::Copy(self.types.ty(class)),
            (None, None) if is_temporary || ty.is_rvalue_reference() => Pass::Move,
            (None, Some(_)) if !is_temporary => Pass::Const,
            _ => Pass::AsIs,
        })
    }

    fn add_coded(&self, codec: &CallbackRule, overload: &mut Overload) -> Planned {
        let (Subject { decl, function, .. }, ty) = (self.subject, &self.parameter.ty);
        if ty.is_writable_reference() {
            return Err(format!("it could hand back a C++ function object in `{}`", self.local));
        }
        if codec.clear_on_quiesce {
            if !matches!(function.role, Role::Free | Role::Static) || function.parameters.len() != 1 {
                return Err(format!(
                    "the codec `{}` clears a setter, which takes nothing but the callback",
                    codec.name
                ));
            }
            let clear = Action::ClearOnQuiesce { setter: decl.qualified_name.clone(), callback: ty.value().clone() };
            overload.before.push(clear.into());
        }
        let read = Read::Coded { function: ty.value().clone(), codec: Code(codec.codec.clone()) };
        let argument = Argument::temporary(&self.local, read, Shape::declared_callback(codec.lua_type()));
        overload.arguments.push(if codec.nullable { argument.or_nil() } else { argument });
        Ok(Pass::Move)
    }

    /// Plans an in-out parameter: the script passes a value, and gets the updated value as a result.
    fn add_inout(&self, ty: &Type, is_nullable: bool, overload: &mut Overload) -> Planned {
        let held = if is_nullable { StdKind::Optional.of(vec![ty.clone()]) } else { ty.clone() };
        let argument = argument(self.types, &self.local, &held)?;
        if argument.shape.class().is_some() || held.any(&Type::is_text_view) {
            return Err(format!("`{}` is changed in place, so `inout` does not apply to it", self.parameter.name));
        }
        overload.outputs.push(Output::written(&self.local, &held, argument.shape.clone()));
        overload.arguments.push(argument);
        Ok(if is_nullable { Pass::AddressIfAny } else { Pass::Address })
    }

    fn add_out(&self, overload: &mut Overload) -> Planned {
        let ty = self.parameter.ty.value();
        let shape = shape(self.types, ty, Direction::ToLua)?;
        let is_out = self.rule.is_out || pointers::is_named_out(self.parameter);
        let has_smart_pointers = contains_smart_pointers(self.types, ty);
        let is_container = matches!(shape, Shape::Sequence(_) | Shape::Map { .. } | Shape::Tuple(_));
        if is_container && !has_smart_pointers && !is_out {
            return self.add_inout(ty, false, overload).map(|_| Pass::AsIs);
        }
        if (matches!(shape, Shape::Custom(_)) || has_smart_pointers) && !self.rule.is_out {
            let (name, subject) = (&self.parameter.name, self.subject);
            let rule =
                subject.suggest(&format!("no rule says whether `{name}` is only written"), &format!("out: {name}"));
            return Err(format!("{rule} if it is, or {{inout: {name}}} if it is also read"));
        }
        self.declare_output(ty, shape, overload).map(|()| Pass::AsIs)
    }

    fn declare_output(&self, ty: &Type, shape: Shape, overload: &mut Overload) -> Result<(), SkipReason> {
        if !self.types.abilities.of(ty).is_default_constructible {
            return Err(format!("`{}` is written to, but there is no empty {ty} to start from", self.parameter.name));
        }
        let steps = if shape.is_scalar() { &mut overload.locals } else { &mut overload.before };
        steps.push(Action::Declare { local: self.local.clone(), ty: ty.clone() }.into());
        overload.outputs.push(Output::written(&self.local, ty, shape));
        Ok(())
    }

    /// Whether the function may store this argument: a rule says so, or its class has a member that `is_view` accepts.
    fn is_kept(&self, is_view: &dyn Fn(&Type) -> bool) -> bool {
        let Subject { function, owner, .. } = self.subject;
        let stores = || owner.is_some_and(|owner| self.types.definitions.stores(self.types.decl(owner), is_view));
        self.rule.is_kept() || (!function.is_const && !self.rule.is_borrowed() && stores())
    }
}
