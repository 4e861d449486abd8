//! What a script gives for each C++ parameter, and how that is passed.

use super::containers::{contains, contains_pointers, contains_smart_pointers, is_unique_ptr, referring_shape};
use super::results::{Packing, element_of, elements};
use super::shapes::{
    Flow, argument, buffer_shape, class_argument, element_shape, no_form, opaque_argument, pointer_argument, shape,
};
use super::signature::Subject;
use super::{Types, Unbound, implementations, pointers};
use crate::api::{Form, Parameter, Role, Type};
use crate::model::{Action, Argument, Code, Fill, Kind, Output, Overload, Pass, Passed, Push, Read, Shape, Value};
use crate::names::local_name;
use crate::rules::{CallbackRule, ParameterRule};

/// One parameter of a function.
struct Site<'a> {
    types: &'a Types<'a>,
    subject: Subject<'a>,
    position: usize,
    parameter: &'a Parameter,
    rule: &'a ParameterRule,
    /// The name of its local.
    local: String,
}

type Planned = Result<Pass, Unbound>;

pub fn add_all(types: &Types, subject: Subject, packing: Packing, overload: &mut Overload) -> Result<(), Unbound> {
    let Subject { function, rule, owner, .. } = subject;
    if let Some(owner) = owner.filter(|_| function.has_receiver()) {
        overload
            .arguments
            .push(Argument { converts: false, ..class_argument(types, "self", owner, !function.is_const) });
        overload.required = 1;
        overload.passed.extend(rule.through.is_some().then(|| Passed::new("self", Pass::AsIs)));
    }
    // The second parameter of a pair, which the first one's argument also stands for.
    let mut partner = None;
    for (position, (parameter, rule)) in function.parameters.iter().zip(&rule.parameters).enumerate() {
        let site = Site { types, subject, position, parameter, rule, local: local_name(&parameter.name) };
        let taken = overload.arguments.len();
        let sized = subject.rule.buffer_sized_by(&parameter.name).map(|it| local_name(&function.parameters[it].name));
        let sized = sized.map(|buffer| Passed::new(&buffer, Pass::Length(parameter.ty.clone())));
        if let Some(passed) = partner.take().or(sized) {
            let needs = overload.number_of(&passed.local).filter(|_| parameter.default.is_some()).unwrap_or(0);
            overload.passed.push(Passed { needs, pass: rule.passes.clone().map_or(passed.pass, Pass::Rule), ..passed });
            continue;
        }
        if position + 1 == function.parameters.len()
            && pointers::takes_format(function)
            && !subject.rule.replaces_call()
        {
            overload.passed.push(Passed::new("", Pass::TextFormat));
        }
        partner = site.add_pair(overload).map(|pass| Passed::new(&site.local, pass));
        overload.is_adapted |= partner.is_some();
        let planned = if partner.is_some() { Ok(Pass::Data) } else { site.add(packing, overload) };
        let mut passed = match (planned, &rule.passes) {
            (_, Some(code)) => Passed::new(&site.local, Pass::Rule(code.clone())),
            (Ok(pass), None) => Passed::new(&site.local, pass),
            (Err(reason), None) if parameter.default.is_none() || rule.is_named => return Err(reason),
            (Err(reason), None) => match site.leave_to_default(reason, overload) {
                Some(passed) => passed,
                None => break,
            },
        };
        if overload.arguments.len() > taken {
            passed.needs = overload.arguments.len();
            let is_optional = parameter.ty.value().is(Form::Optional);
            passed.otherwise = (is_optional && parameter.default.is_none()).then(|| parameter.ty.value().clone());
            let is_required = rule.is_mandatory || (parameter.default.is_none() && !is_optional);
            if is_required || !site.fill_if_used(&passed.pass, overload) {
                overload.required = passed.needs;
            }
        }
        overload.passed.push(passed);
    }
    Ok(())
}

impl Site<'_> {
    /// Notes that a script cannot give the parameter. Returns what is passed for it, so that later ones can be given.
    fn leave_to_default(&self, reason: Unbound, overload: &mut Overload) -> Option<Passed> {
        let Parameter { name, ty, portable_default, .. } = self.parameter;
        let reason = reason.split("; rule: ").next().unwrap_or_default();
        let keys = format!("passes: {{{name}: {:?}}}", portable_default.as_deref().unwrap_or("VALUE"));
        overload.unreachable.push((name.clone(), self.subject.needs(reason, &keys)));
        let Some(value) = portable_default.clone().filter(|it| it == "nullptr" || ty.decayed().is_spellable()) else {
            let later = self.subject.function.parameters[self.position + 1..].iter();
            overload.unreachable.extend(later.map(|it| (it.name.clone(), format!("it follows `{name}`"))));
            return None;
        };
        let (ty, value) = (ty.decayed(), Code(value));
        let pass = if ty.is_spellable() { Pass::Default(Fill { ty, value: Some(value) }) } else { Pass::Rule(value) };
        Some(Passed { needs: overload.arguments.len() + 1, ..Passed::new(&self.local, pass) })
    }

    /// Gives the last argument a value for when it is left out, if the body needs one. Returns false if it has none.
    fn fill_if_used(&self, pass: &Pass, overload: &mut Overload) -> bool {
        let (rule, Parameter { ty, default, portable_default, .. }) = (self.subject.rule, self.parameter);
        let mut always = rule
            .preconditions
            .iter()
            .map(|it| &it.code)
            .chain([&rule.valid, &rule.count, &rule.call].into_iter().flatten());
        let is_used = always.any(|code| code.mentions(&self.local))
            || overload.outputs.iter().any(|it| it.name == self.local && self.local != "result");
        let Some(argument) = overload.arguments.last_mut().filter(|_| is_used) else { return true };
        argument.fill = match (pass, &argument.read) {
            (Pass::AddressIfAny, read) => Some(Fill { ty: read.ty().clone(), value: None }),
            (Pass::AsIs | Pass::Move | Pass::Const | Pass::Rule(_), Read::Plain(_) | Read::Size(_)) => match default {
                Some(_) => portable_default.clone().map(|value| Fill { ty: ty.clone(), value: Some(Code(value)) }),
                None => Some(Fill { ty: ty.value().clone(), value: None }),
            },
            _ => None,
        };
        argument.fill.is_some()
    }

    /// Adds one argument for a pointer and the end or the count that follows it, and returns how that is passed.
    fn add_pair(&self, overload: &mut Overload) -> Option<Pass> {
        let Site { types, subject: Subject { function, rule, .. }, position, ref local, .. } = *self;
        let (ty, next) = (&self.parameter.ty, function.parameters.get(position + 1)?);
        let target = ty.pointee().filter(|target| target.is_const() && types.catalog.conversion_of(ty).is_none())?;
        let is_end = pointers::is_followed_by_end(function, position);
        // A rule that speaks of either has its own idea of them.
        let is_ruled =
            rule.guards || rule.replaces_call() || rule.parameters[position..][..2].iter().any(|it| it.is_named);
        if is_ruled || !(is_end || pointers::is_followed_by_count(function, position)) {
            return None;
        }
        if ty.is_c_string() && is_end {
            let view = Form::StringView.of(vec![target.value().clone()]);
            overload.arguments.push(Argument::temporary(local, Read::Plain(view), Shape::Text));
            let intern = Action::Intern { text: local.clone() };
            overload.before.extend(self.is_kept(&Type::is_text_view).then(|| intern.into()));
            return Some(Pass::End);
        }
        let element = element_of(target);
        let is_object = types.class_of(target).is_some_and(|class| !types.is_value[class]);
        let is_held = |held: &Type| held.pointee().is_some_and(|it| it.is_const() && it.key() == target.key());
        let shape = buffer_shape(types, &element).ok().filter(|_| !is_object && !self.is_kept(&is_held))?;
        let shape = if ty.is_c_string() { Shape::Text } else { shape };
        overload.arguments.push(Argument::temporary(local, Read::Buffer(element), shape));
        Some(if is_end { Pass::End } else { Pass::Length(next.ty.clone()) })
    }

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
        if let Some(stand_in) = types.stand_in(ty)? {
            overload.arguments.push(class_argument(types, &self.local, stand_in, false));
            return Ok(Pass::Handle);
        }
        if let Some(stream) = ty.referent().or(ty.pointee()).filter(|it| it.is_stream() && !it.is_const()) {
            return self.add_stream(stream, overload);
        }
        overload.is_guarded |= contains_smart_pointers(types, ty) || contains_pointers(types, ty);
        if types.catalog.conversion_of(ty).is_none()
            && self.rule.size.is_none()
            && let Some(pass) = self.add_view(overload)?
        {
            return Ok(pass);
        }
        match ty.pointee() {
            Some(target) if !ty.is_c_string() || self.rule.size.is_some() => {
                self.add_pointer(target, packing, overload)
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

    fn add_stream(&self, stream: &Type, overload: &mut Overload) -> Planned {
        let (Parameter { name, ty, default, .. }, local) = (self.parameter, self.local.clone());
        // A constructor can have no other use for a stream than to keep it.
        let is_held = |held: &Type| held.referent().or(held.pointee()).is_some_and(Type::is_stream);
        if self.is_kept(&is_held) || (self.subject.function.is_constructor() && !self.rule.is_borrowed()) {
            return Err(self
                .subject
                .needs(&format!("its class may keep the stream `{name}`"), &format!("borrows: {name}")));
        }
        match (stream.inside(Form::OutputStream), stream.inside(Form::InputStream)) {
            (Some(letter), _) if letter.is_char() && default.is_none() => {
                overload.before.push(Action::OpenOutput { local: local.clone() }.into());
                overload.outputs.push(Output::new(&self.local, Value::Streamed(local), Push::Copy, Shape::Text));
                Ok(if ty.pointee().is_some() { Pass::Address } else { Pass::AsIs })
            }
            (_, Some(letter)) if letter.is_char() && ty.referent().is_some() => {
                overload.arguments.push(Argument::temporary(
                    &local,
                    Read::Plain(Form::String.of(vec![letter.clone()])),
                    Shape::Text,
                ));
                (overload.is_adapted, overload.is_guarded) = (true, true);
                Ok(Pass::Stream)
            }
            _ => Err(no_form(self.types, ty)),
        }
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

    fn add_pointer(&self, target: &Type, packing: Packing, overload: &mut Overload) -> Planned {
        let Site { types, subject, parameter: Parameter { name, ty, default, .. }, rule, ref local, .. } = *self;
        let element = element_of(target);
        // The call would get a size that has nothing to do with the buffer's.
        let is_missing = |size: &&String| subject.function.parameters.iter().all(|other| other.name != **size);
        if let Some(size) = rule.size.as_ref().filter(is_missing) {
            return Err(format!("a rule gives `{name}` the size `{size}`, which is no parameter"));
        }
        if let Some(capacity) = &rule.capacity {
            let count = subject.rule.count.as_ref().ok_or("a rule with `fills` needs `count`")?;
            overload.outputs.push(elements(types, Some(local), target, count, packing)?);
            let capacity = Code(local_name(&capacity.0));
            overload.before.push(Action::Allocate { local: local.clone(), element, capacity }.into());
            return Ok(Pass::Data);
        }
        if target.is_const() && (rule.least.is_some() || rule.size.is_some()) {
            let check = |least: &Code| Action::RequireLength { buffer: local.clone(), least: least.clone() }.into();
            overload.requires.extend(rule.least.iter().map(check));
            let shape = buffer_shape(types, &element)?;
            overload.arguments.push(Argument::temporary(local, Read::Buffer(element), shape));
            return Ok(Pass::Data);
        }
        let is_nullable = rule.is_nullable || default.is_some();
        let is_single = rule.is_named || !pointers::may_be_array(subject, self.position);
        let is_sized = pointers::is_followed_by_count(subject.function, self.position);
        if let Some(pointer) =
            pointers::opaque(types, ty).filter(|_| *target.plain() != Type::Void || rule.is_named || !is_sized)
        {
            let argument = opaque_argument(local, pointer);
            overload.arguments.push(if is_nullable { argument.or_nil() } else { argument });
            return Ok(Pass::AsIs);
        }
        if target.is_char() && is_sized && !target.is_const() && default.is_none() && !rule.is_named {
            let capacity = local_name(&subject.function.parameters[self.position + 1].name);
            let text = Form::String.of(vec![target.clone()]);
            overload.arguments.push(Argument::temporary(local, Read::Plain(text), Shape::Text));
            overload.before.push(Action::Reserve { text: local.clone(), capacity }.into());
            overload.outputs.push(Output::new(local, Value::Terminated(local.clone()), Push::Copy, Shape::Text));
            return Ok(Pass::Data);
        }
        let class = types.class_of(target);
        let written = shape(types, target, Flow::ToLua).ok().filter(|_| class.is_none() && !target.is_const());
        match written {
            Some(_) if rule.is_inout => return self.add_inout(target, is_nullable, overload),
            Some(Shape::Text) if !is_sized && !rule.is_named && default.is_none() && !target.is_c_string() => {
                return self.declare_output(target, Shape::Text, overload).map(|()| Pass::Address);
            }
            Some(shape) if shape.is_scalar() && !rule.is_named && !target.is_byte() && !target.is_letter() => {
                let is_single = is_single || shape == Shape::Boolean;
                if is_single && pointers::is_named_out(self.parameter) && default.is_none() {
                    return self.declare_output(target, shape, overload).map(|()| Pass::Address);
                } else if is_single {
                    return self.add_inout(target, is_nullable, overload);
                }
            }
            _ => {}
        }
        let Some(class) = class.filter(|&class| !types.is_value[class] || is_single) else {
            return Err(self.unknown_pointer(target));
        };
        if is_nullable {
            overload.arguments.push(pointer_argument(types, local, class, !target.is_const()));
            return Ok(Pass::AsIs);
        }
        overload.arguments.push(class_argument(types, local, class, !target.is_const()));
        Ok(Pass::Address)
    }

    fn unknown_pointer(&self, target: &Type) -> Unbound {
        let Parameter { name, ty, .. } = self.parameter;
        let reason = format!("no rule says what `{name}`, a {ty}, points at");
        let one = if self.types.class_of(target).is_some() { "borrows" } else { "inout" };
        let several = match target.is_const() {
            true => format!("needs: {{{name}: NUMBER}}"),
            false => format!("fills: {{{name}: NUMBER}}, count: NUMBER"),
        };
        match shape(self.types, &element_of(target), Flow::FromLua) {
            Err(_) => self.subject.needs(&reason, &format!("passes: {{{name}: VALUE}}")),
            Ok(_) if one == "inout" && (target.is_const() || *target.plain() == Type::Void) => {
                self.subject.needs(&reason, &several)
            }
            Ok(_) => format!(
                "{} for one, or {{{several}}} for an array",
                self.subject.needs(&reason, &format!("{one}: {name}"))
            ),
        }
    }

    /// A script gives the value, and gets what the call leaves in it.
    fn add_inout(&self, ty: &Type, is_nullable: bool, overload: &mut Overload) -> Planned {
        let held = if is_nullable { Form::Optional.of(vec![ty.clone()]) } else { ty.clone() };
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
        let shape = shape(self.types, ty, Flow::ToLua)?;
        let may_be_read = matches!(shape, Shape::Sequence(_) | Shape::Map { .. } | Shape::Tuple(_) | Shape::Custom(_));
        if (may_be_read || contains_smart_pointers(self.types, ty)) && !self.rule.is_out {
            let (name, subject) = (&self.parameter.name, self.subject);
            let rule =
                subject.needs(&format!("no rule says whether `{name}` is only written"), &format!("out: {name}"));
            return Err(format!("{rule} if it is, or {{inout: {name}}} if it is also read"));
        }
        self.declare_output(ty, shape, overload).map(|()| Pass::AsIs)
    }

    fn declare_output(&self, ty: &Type, shape: Shape, overload: &mut Overload) -> Result<(), Unbound> {
        if !self.types.abilities.of(ty).is_default_constructible {
            return Err(format!("`{}` is written to, but there is no empty {ty} to start from", self.parameter.name));
        }
        let steps = if shape.is_scalar() { &mut overload.locals } else { &mut overload.before };
        steps.push(Action::Declare { local: self.local.clone(), ty: ty.clone() }.into());
        overload.outputs.push(Output::written(&self.local, ty, shape));
        Ok(())
    }

    /// Adds the parameter if it stands for memory elsewhere: a span, a C array, kept text or a list of pointers.
    fn add_view(&self, overload: &mut Overload) -> Result<Option<Pass>, Unbound> {
        let (types, Parameter { name, ty, .. }) = (self.types, self.parameter);
        let may_keep =
            |what| self.subject.needs(&format!("its class may keep {what} `{name}`"), &format!("borrows: {name}"));
        let (stored, is_written, pass) = match (ty.value().plain(), ty.value().standard()) {
            (Type::Pointer(target), _) if self.rule.is_out && !target.is_const() => {
                self.declare_output(target, element_shape(types, target, Flow::ToLua)?, overload)?;
                return Ok(Some(Pass::Address));
            }
            (size, _) if size.is_size_t() => return self.check_length().map(|()| None),
            (Type::Array(element, _), _) if ty.referent().is_none() && !matches!(element.plain(), Type::Array(..)) => {
                (standard_array(ty.value()), !element.is_const() && !ty.is_const(), Pass::Data)
            }
            (_, Some((row, arguments))) if row.form == Form::Span => {
                if self.is_kept(&|ty| ty.is(Form::Span)) {
                    return Err(may_keep("the span"));
                }
                span_storage(name, arguments)?
            }
            _ if ty.is_writable_reference() => return Ok(None),
            _ if ty.referent().is_some() && contains(types, ty, &is_unique_ptr) => {
                return Err(format!("`{name}` refers to a std::unique_ptr; take the object itself"));
            }
            _ if contains_pointers(types, ty) => (ty.value().clone(), false, Pass::Move),
            _ if !contains(types, ty, &Type::is_text_view) || !self.is_kept(&Type::is_text_view) => return Ok(None),
            _ if ty.value().is_text_view() => (ty.value().clone(), false, Pass::Intern),
            _ => return Err(may_keep("the text in")),
        };
        if is_written && contains_pointers(types, &stored) {
            return Err(format!("it may change the pointers in `{name}`"));
        }
        let shape = referring_shape(types, &stored, Flow::FromLua)?;
        overload.outputs.extend(is_written.then(|| Output::written(&self.local, &stored, shape.clone())));
        overload.arguments.push(Argument::temporary(&self.local, Read::Plain(stored), shape));
        Ok(Some(pass))
    }

    /// Whether the function may keep the argument, which is a view of the kind that `is_view` tells.
    fn is_kept(&self, is_view: &dyn Fn(&Type) -> bool) -> bool {
        let Subject { function, owner, .. } = self.subject;
        let stores = || owner.is_some_and(|owner| self.types.definitions.stores(self.types.decl(owner), is_view));
        self.rule.is_kept() || (!function.is_const && !self.rule.is_borrowed() && stores())
    }

    /// A size after a C string may be its length, with which a script could read past the end.
    fn check_length(&self) -> Result<(), Unbound> {
        let Subject { function, rule, .. } = self.subject;
        let Some(before) = self.position.checked_sub(1) else { return Ok(()) };
        let (Parameter { name, ty, .. }, size) = (&function.parameters[before], &self.parameter.name);
        if !ty.is_c_string() || rule.guards || rule.parameters[before].is_named {
            return Ok(());
        }
        let rule = self
            .subject
            .needs(&format!("`{size}` may be the length of `{name}`"), &format!("buffers: {{{name}: {size}}}"));
        Err(format!("{rule} if it is, or {{borrows: {name}}} if not"))
    }
}

/// The `std::array` that holds what a C array does.
pub fn standard_array(ty: &Type) -> Type {
    let Type::Array(element, size) = ty.plain() else { return ty.value().clone() };
    Form::Array.of(vec![standard_array(element), Type::Constant(size.to_string())])
}

/// What holds a span's elements, whether the call may write them, and the span.
fn span_storage(name: &str, arguments: &[Type]) -> Result<(Type, bool, Pass), Unbound> {
    let [element, rest @ ..] = arguments else { return Err("a span has no element type".into()) };
    let extent = match rest.first().map(Type::to_string).filter(|text| !text.ends_with("dynamic_extent")) {
        Some(text) => text.parse::<i128>().map_err(|_| format!("the span `{name}` has the unknown length {text}"))?,
        None => -1,
    };
    let extent = u32::try_from(extent).ok().filter(|size| *size < u32::MAX).map(u64::from);
    let stored = match extent {
        Some(size) => standard_array(&Type::Array(element.clone().into(), size)),
        None if *element.plain() == Type::Bool => return Err("a std::vector<bool> cannot back a span".into()),
        None => Form::Vector.of(vec![element.value().clone()]),
    };
    Ok((stored, !element.is_const(), Pass::Span { element: element.clone(), extent }))
}
