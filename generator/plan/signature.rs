//! Turns one C++ function into one overload: its arguments in Lua, the C++ call, and its results.

use super::abilities::copies_explicitly;
use super::guards::require_guarded_arguments;
use super::shapes::{Flow, is_c_string};
use super::{Context, Unbound, doc_of};
use crate::api::{Decl, Function, Parameter, Type};
use crate::model::{Argument, Callee, Capture, Kind, Output, Overload, Passed, Push, Requirement, Shape};
use crate::names::{literal, local_name};
use crate::rules::Rule;

/// `lua_glue::maxArguments`.
const MAX_ARGUMENTS: usize = 24;

pub const NO_PLAIN_CALL: &str = "it is variadic, or needs an rvalue receiver";

/// A function to bind, and where it stands.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub decl: &'a Decl,
    pub function: &'a Function,
    pub rule: &'a Rule,
    /// The class whose member it is, or whose operator.
    pub owner: Option<usize>,
    /// Whether C++ calls it on an object.
    pub has_receiver: bool,
}

/// How a buffer that native code wrote goes to Lua.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Table,
    String,
}

struct Builder<'a> {
    context: &'a Context<'a>,
    subject: Subject<'a>,
    packing: Packing,
    overload: Overload,
}

impl Context<'_> {
    pub fn overload(&self, subject: Subject, callee: Callee, packing: Packing) -> Result<Overload, Unbound> {
        let Subject { decl, function, rule, .. } = subject;
        if function.is_variadic || function.consumes_receiver {
            return Err(NO_PLAIN_CALL.into());
        }
        let takes_arguments = subject.has_receiver || !function.parameters.is_empty();
        if function.is_consteval && takes_arguments && rule.through.is_none() && rule.call.is_none() {
            return Err("it is consteval, so it cannot run on a script's arguments".into());
        }
        if function.is_constrained && rule.through.is_none() && rule.call.is_none() {
            return Err("its `requires` clause may not hold; if it does, give its `call` in a rule".into());
        }
        let callee = rule.through.clone().map_or(callee, Callee::Function);
        let overload = Overload {
            doc: doc_of(decl),
            is_method: subject.has_receiver,
            callee: rule.call.clone().map_or(callee, Callee::Expression),
            requires: rule.requirements(),
            after: rule.after.clone(),
            valid: rule.valid.clone(),
            is_preferred: rule.prefer == Some(true),
            waits: rule.waits == Some(true),
            is_guarded: rule.waits == Some(true) || rule.reenters == Some(true),
            is_reentrant: rule.reentrant == Some(true),
            ..Overload::default()
        };
        let mut builder = Builder { context: self, subject, packing, overload };
        builder.add_result()?;
        builder.add_parameters()?;
        builder.overload.before.extend_from_slice(&rule.before);
        let mut overload = builder.overload;
        if overload.arguments.len() > MAX_ARGUMENTS {
            return Err(format!("it takes more than {MAX_ARGUMENTS} arguments"));
        }
        require_guarded_arguments(subject, &mut overload);
        self.drop_ambiguous_counts(subject, &mut overload)?;
        if overload.valid.is_some() {
            overload.outputs.iter_mut().for_each(|output| output.shape = output.shape.clone().optional());
        }
        overload.preserves = !rule.invalidates.unwrap_or(!self.has_const_twin(subject));
        overload.measures = subject.has_receiver
            && !function.is_const
            && subject.owner.is_some_and(|owner| self.native_size(owner).is_some());
        self.add_links(subject, &mut overload)?;
        Ok(overload)
    }

    /// A method that has one only hands out what is there. Any other could also move or free it, as `emplace_back` does.
    fn has_const_twin(&self, subject: Subject) -> bool {
        let function = subject.function;
        !function.is_const && self.namesakes(subject).any(|(_, twin)| twin.is_const && twin.has_parameters_of(function))
    }

    /// Whether the function gives a buffer of numbers, which its `AsString` twin gives as bytes.
    pub fn has_string_twin(&self, subject: Subject) -> bool {
        let is_number =
            |ty: &Type| matches!(self.shape(&element_of(ty), Flow::ToLua), Ok(Shape::Integer | Shape::Number));
        let result = &subject.function.result;
        let fills =
            subject.function.parameters.iter().filter(|parameter| subject.rule.fills.contains_key(&parameter.name));
        (subject.rule.count.is_some() && result.pointee().is_some_and(is_number))
            || fills.filter_map(|parameter| parameter.ty.pointee()).any(is_number)
            || byte_container(result).is_some()
    }
}

impl Builder<'_> {
    fn add_result(&mut self) -> Result<(), Unbound> {
        let Builder { context, subject: Subject { function, rule, owner, .. }, .. } = *self;
        let constructed = owner.filter(|_| function.is_constructor());
        let ty = &constructed.map_or(function.result.clone(), |class| Type::named(&context.decl(class).qualified_name));
        if *ty.plain() == Type::Void || rule.valid.is_some() {
            return Ok(());
        }
        let output = |expression: &str, push, shape| Output::new("result", expression, push, shape);
        let pointed_class = ty.pointee().and_then(|target| context.catalog.class_of(target));
        let (capture, output) = if let Some(stand_in) = context.stand_in(ty)? {
            let wrapped = format!("{}::fromHandle(result)", context.decl(stand_in).qualified_name);
            (Capture::Copy, output(&wrapped, Push::Copy, Shape::Class(stand_in)))
        } else if let (Some(target), Some(count)) = (ty.pointee(), &rule.count) {
            let element = element_of(target);
            let pointer = if element == *target.plain() {
                "result".into()
            } else {
                format!("static_cast<const {element}*>(result)")
            };
            (Capture::Copy, self.buffer_output("result", &pointer, count, &element)?)
        } else if let Some(class) = pointed_class {
            (Capture::Copy, output("result", Push::Reference, Shape::Class(class).optional()))
        } else if let Some(class) = context.catalog.class_of(ty) {
            let is_copied = context.is_value[class] && ty.referent().is_none_or(Type::is_const);
            match ty.referent() {
                _ if is_copied => (Capture::Copy, output("result", Push::Copy, Shape::Class(class))),
                Some(_) => (Capture::Address, output("result", Push::Reference, Shape::Class(class))),
                None if !context.definitions.can_be_owned(context.decl(class)) => {
                    return Err(format!("only the library can make and destroy a {}", ty.key()));
                }
                None => (Capture::New(ty.key()), output("result", Push::New, Shape::Class(class))),
            }
        } else if let Some(output) = context.referring_result(ty)? {
            self.overload.is_guarded = true;
            (if ty.referent().is_some() { Capture::Address } else { Capture::Copy }, output)
        } else if let (Packing::String, Some(is_optional)) = (self.packing, byte_container(ty)) {
            let shape = if is_optional { Shape::Text.optional() } else { Shape::Text };
            (Capture::Copy, output("lua_glue::bytesOf(result)", Push::Copy, shape))
        } else {
            // What a reference points at is copied, so moving it is not enough.
            let flow = if ty.referent().is_some() && !is_c_string(ty.value()) { Flow::FromLua } else { Flow::ToLua };
            context.shape(ty.value(), flow)?;
            (Capture::Copy, output("result", Push::Copy, context.shape(ty.value(), Flow::ToLua)?))
        };
        self.overload.capture = capture;
        self.overload.outputs.push(output);
        Ok(())
    }

    fn buffer_output(&self, name: &str, pointer: &str, count: &str, element: &Type) -> Result<Output, Unbound> {
        let (convert, shape) = match self.packing {
            Packing::Table => ("copyOf", Shape::Sequence(self.context.element_shape(element, Flow::ToLua)?.into())),
            Packing::String => ("bytesOf", Shape::Text),
        };
        Ok(Output::new(name, format!("lua_glue::{convert}({pointer}, {count})"), Push::Copy, shape))
    }

    fn add_parameters(&mut self) -> Result<(), Unbound> {
        let Subject { function, rule, owner, has_receiver, .. } = self.subject;
        if let Some(owner) = owner.filter(|_| has_receiver) {
            let receiver = self.context.class_argument("self", owner, !function.is_const);
            self.overload.arguments.push(Argument { converts: false, ..receiver });
            self.overload.required = 1;
            if rule.through.is_some() {
                self.overload.passed.push(Passed { expression: "self".into(), needs: 0, otherwise: None });
            }
        }
        let buffer_sized_by =
            |size: &Parameter| rule.buffers.iter().find(|(_, name)| **name == size.name).map(|(buffer, _)| buffer);
        for parameter in &function.parameters {
            let name = local_name(&parameter.name);
            let taken = self.overload.arguments.len();
            let expression = match buffer_sized_by(parameter) {
                Some(buffer) => format!("{}.sizeAs<{}>()", local_name(buffer), parameter.ty),
                None => match self.add_parameter(parameter, &name) {
                    // It and those after it are left to their defaults.
                    Err(_) if parameter.default.is_some() && rule.buffers.is_empty() && rule.fills.is_empty() => break,
                    added => added?,
                },
            };
            let expression = rule.passes.get(&parameter.name).cloned().unwrap_or(expression);
            let needs = self.overload.arguments.len();
            let is_optional = needs > taken && parameter.ty.value().arguments_of("std::optional").is_some();
            let otherwise =
                (is_optional && parameter.default.is_none()).then(|| format!("{}{{}}", parameter.ty.value()));
            if parameter.default.is_none() && !is_optional && needs > taken {
                self.overload.required = needs;
            }
            self.overload.passed.push(Passed { expression, needs: if needs > taken { needs } else { 0 }, otherwise });
        }
        Ok(())
    }

    /// Adds what the parameter needs, and returns the expression that is passed for it.
    fn add_parameter(&mut self, parameter: &Parameter, name: &str) -> Result<String, Unbound> {
        let Builder { context, subject: Subject { rule, .. }, .. } = *self;
        let ty = &parameter.ty;
        if ty.key() == "lua_glue::Call" {
            return Ok("call".into());
        }
        let is_nullable = rule.nullable.contains(&parameter.name);
        if let Some(expression) = context.add_coded_argument(self.subject, parameter, name, &mut self.overload)? {
            return Ok(expression);
        }
        if let Some(stand_in) = context.stand_in(ty)? {
            self.overload.arguments.push(context.class_argument(name, stand_in, false));
            return Ok(format!("{name}.getHandle()"));
        }
        if let Some(expression) = context.add_view(self.subject, parameter, &mut self.overload)? {
            return Ok(expression);
        }
        if let Some(target) = ty.pointee().filter(|_| !is_c_string(ty) || rule.buffers.contains_key(&parameter.name)) {
            return self.add_pointer(parameter, name, target);
        }
        let class = context.catalog.class_of(ty);
        if ty.referent().is_some_and(|target| !target.is_const())
            && (class.is_none() || rule.out.contains(&parameter.name))
        {
            return self.add_out(parameter, name);
        }
        if class.is_some() && ty.is_rvalue_reference() {
            return Err(format!("it would move from `{}`, which Lua still holds", parameter.name));
        }
        let mut argument = context.argument(name, ty)?;
        let mut expression = name.to_owned();
        let is_smart = ty.value().smart_pointee().is_some();
        if (is_nullable && matches!(argument.shape, Shape::Callback { .. }))
            || (is_smart && (is_nullable || parameter.default.is_some()))
        {
            argument.cpp = format!("lua_glue::OrNil<{}>", ty.value());
            argument.shape = argument.shape.optional();
            expression += ".value";
        }
        let is_temporary = argument.kind == Kind::Custom;
        self.overload.arguments.push(argument);
        Ok(match (class, ty.referent()) {
            (Some(class), None) if copies_explicitly(context.decl(class)) => format!("{}({expression})", ty.key()),
            (None, None) if is_temporary || ty.is_rvalue_reference() => format!("std::move({expression})"),
            // Otherwise an overload that writes its argument would win.
            (None, Some(_)) if !is_temporary => format!("std::as_const({expression})"),
            _ => expression,
        })
    }

    fn add_pointer(&mut self, parameter: &Parameter, name: &str, target: &Type) -> Result<String, Unbound> {
        let Builder { context, subject: Subject { function, rule, .. }, .. } = *self;
        let element = element_of(target);
        // The call would get a size that has nothing to do with the buffer's.
        let is_missing = |size: &&String| function.parameters.iter().all(|other| other.name != **size);
        if let Some(size) = rule.buffers.get(&parameter.name).filter(is_missing) {
            return Err(format!("a rule gives `{}` the size `{size}`, which is no parameter", parameter.name));
        }
        if let Some(capacity) = rule.fills.get(&parameter.name) {
            let count = rule.count.as_ref().ok_or("a rule with `fills` needs `count`")?;
            self.overload
                .before
                .push(format!("const lua_glue::OutBuffer<{element}> {name}({});", local_name(capacity)));
            let output =
                self.buffer_output(name, &format!("{name}.data()"), &format!("{name}.filled({count})"), &element)?;
            self.overload.outputs.push(output);
            return Ok(format!("{name}.data()"));
        }
        let least = rule.needs.get(&parameter.name);
        if target.is_const() && (least.is_some() || rule.buffers.contains_key(&parameter.name)) {
            let check = |least| format!("lua_glue::requireLength({}, {name}.size(), {least})", literal(name));
            self.overload.requires.extend(least.map(check).map(Requirement::Checked));
            let cpp = format!("lua_glue::Buffer<{element}>");
            self.overload.arguments.push(Argument::temporary(name, cpp, context.buffer_shape(&element)?));
            return Ok(format!("{name}.data()"));
        }
        // A pointer to a value is as likely an array as one value, and only a rule can say which.
        let is_single = rule.parameters().any(|named| *named == parameter.name);
        let Some(class) = context.catalog.class_of(target).filter(|&class| !context.is_value[class] || is_single)
        else {
            return Err(format!("no rule says what `{}`, a {}, points at", parameter.name, parameter.ty));
        };
        if rule.nullable.contains(&parameter.name) || parameter.default.is_some() {
            self.overload.arguments.push(context.pointer_argument(name, class, !target.is_const()));
            return Ok(name.to_owned());
        }
        self.overload.arguments.push(context.class_argument(name, class, !target.is_const()));
        Ok(format!("std::addressof({name})"))
    }

    fn add_out(&mut self, parameter: &Parameter, name: &str) -> Result<String, Unbound> {
        let ty = parameter.ty.value();
        let shape = self.context.shape(ty, Flow::ToLua)?;
        if matches!(shape, Shape::Sequence(_) | Shape::Map { .. } | Shape::Tuple(_) | Shape::Custom(_))
            && !self.subject.rule.out.contains(&parameter.name)
        {
            return Err(format!("no rule says whether `{}` is only written", parameter.name));
        }
        let declarations = if shape.is_scalar() { &mut self.overload.locals } else { &mut self.overload.before };
        declarations.push(format!("{ty} {name}{{}};"));
        self.overload.outputs.push(Output::written(name, shape));
        Ok(name.to_owned())
    }
}

/// What a pointer to `target` is a buffer of.
pub fn element_of(target: &Type) -> Type {
    if *target.plain() == Type::Void { Type::Integer("std::uint8_t".into()) } else { target.value().clone() }
}

pub fn is_byte(ty: &Type) -> bool {
    matches!(ty.key().as_str(), "std::uint8_t" | "std::int8_t" | "std::byte" | "char" | "unsigned char" | "signed char")
}

/// If `ty` is a vector or an array of bytes: whether it is also optional.
fn byte_container(ty: &Type) -> Option<bool> {
    let optional = ty.value().arguments_of("std::optional").and_then(<[Type]>::first);
    let container = optional.unwrap_or(ty.value());
    let element = container.arguments_of("std::vector").or(container.arguments_of("std::array"))?.first()?;
    is_byte(element).then_some(optional.is_some())
}
