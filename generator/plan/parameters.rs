//! What a script gives for each C++ parameter, and how that is passed.

use super::containers::{contains, contains_pointers, contains_smart_pointers, is_unique_ptr, referring_shape};
use super::results::{Packing, element_of, elements};
use super::shapes::{Flow, argument, buffer_shape, class_argument, element_shape, pointer_argument, shape};
use super::signature::Subject;
use super::{Types, Unbound, implementations};
use crate::api::{Form, Parameter, Role, Type};
use crate::model::{Action, Argument, Code, Kind, Output, Overload, Pass, Passed, Read, Shape};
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
    let has_buffers = rule.parameters.iter().any(|it| it.size.is_some() || it.capacity.is_some());
    for (position, (parameter, rule)) in function.parameters.iter().zip(&rule.parameters).enumerate() {
        let site = Site { types, subject, position, parameter, rule, local: local_name(&parameter.name) };
        let taken = overload.arguments.len();
        let mut passed = match subject.rule.buffer_sized_by(&parameter.name) {
            Some(buffer) => {
                Passed::new(&local_name(&function.parameters[buffer].name), Pass::Length(parameter.ty.clone()))
            }
            None => match site.add(packing, overload) {
                // It and those after it are left to their defaults.
                Err(_) if parameter.default.is_some() && !has_buffers => break,
                pass => Passed::new(&site.local, pass?),
            },
        };
        passed.pass = rule.passes.clone().map_or(passed.pass, Pass::Rule);
        if overload.arguments.len() > taken {
            passed.needs = overload.arguments.len();
            let is_optional = parameter.ty.value().is(Form::Optional);
            passed.otherwise = (is_optional && parameter.default.is_none()).then(|| parameter.ty.value().clone());
            if rule.is_mandatory || (parameter.default.is_none() && !is_optional) {
                overload.required = passed.needs;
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
        if let Some(stand_in) = types.stand_in(ty)? {
            overload.arguments.push(class_argument(types, &self.local, stand_in, false));
            return Ok(Pass::Handle);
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
        // A pointer to a value is as likely an array as one value, and only a rule can say which.
        let Some(class) = types.class_of(target).filter(|&class| !types.is_value[class] || rule.is_named) else {
            return Err(format!("no rule says what `{name}`, a {ty}, points at"));
        };
        if rule.is_nullable || default.is_some() {
            overload.arguments.push(pointer_argument(types, local, class, !target.is_const()));
            return Ok(Pass::AsIs);
        }
        overload.arguments.push(class_argument(types, local, class, !target.is_const()));
        Ok(Pass::Address)
    }

    fn add_out(&self, overload: &mut Overload) -> Planned {
        let ty = self.parameter.ty.value();
        let shape = shape(self.types, ty, Flow::ToLua)?;
        let may_be_read = matches!(shape, Shape::Sequence(_) | Shape::Map { .. } | Shape::Tuple(_) | Shape::Custom(_));
        if (may_be_read || contains_smart_pointers(self.types, ty)) && !self.rule.is_out {
            return Err(format!("no rule says whether `{}` is only written", self.parameter.name));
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
                    return Err(format!("its class may keep the span `{name}`, unless a rule `borrows` it"));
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
            _ => return Err(format!("its class may keep the text in `{name}`, unless a rule `borrows` it")),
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
        Err(format!(
            "`{size}` may be the length of `{name}`; say `buffers: {{{name}: {size}}}` if it is, and `borrows: {name}` if not"
        ))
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
