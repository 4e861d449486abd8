//! Parameters, results and fields that stand for memory elsewhere: spans, C arrays, text views and lists of pointers.

use super::shapes::{Flow, is_c_string};
use super::signature::Subject;
use super::{Context, Unbound};
use crate::api::{Decl, Parameter, Type, Variable};
use crate::model::{Argument, Callee, Field, Holder, Link, Output, Overload, Push};
use crate::names::local_name;
use crate::rules::Rule;

/// A size after a C string may be its length, with which a script could read past the end.
fn check_length(Subject { function, rule, .. }: Subject, size: &Parameter) -> Result<(), Unbound> {
    let before = function.parameters.iter().take_while(|other| other.name != size.name).last();
    let is_settled = |text: &Parameter| rule.guards() || rule.parameters().any(|named| *named == text.name);
    match before.filter(|text| is_c_string(&text.ty) && !is_settled(text)) {
        Some(Parameter { name, .. }) => Err(format!(
            "`{0}` may be the length of `{name}`; say `buffers: {{{name}: {0}}}` if it is, and `borrows: {name}` if not",
            size.name
        )),
        None => Ok(()),
    }
}

/// The `std::array` that holds what a C array does.
fn standard_array(ty: &Type) -> Type {
    let Type::Array(element, size) = ty.plain() else { return ty.value().clone() };
    Type::Named {
        name: "std::array".into(),
        arguments: vec![standard_array(element), Type::Constant(size.to_string())],
    }
}

impl Context<'_> {
    /// Adds the parameter if it is one of these, and returns the expression that is passed for it.
    pub fn add_view(
        &self,
        subject: Subject,
        parameter: &Parameter,
        overload: &mut Overload,
    ) -> Result<Option<String>, Unbound> {
        let Subject { function, rule, .. } = subject;
        let (ty, name) = (&parameter.ty, local_name(&parameter.name));
        let is_kept = |is_view: &dyn Fn(&Type) -> bool| {
            let stores = subject.owner.is_some_and(|owner| self.definitions.stores(self.decl(owner), is_view));
            rule.retains.contains_key(&parameter.name)
                || (stores && !function.is_const && !rule.borrows.contains(&parameter.name))
        };
        let is_out = ty.referent().is_some_and(|target| !target.is_const());
        let is_text = |ty: &Type| is_c_string(ty) || ty.arguments_of("std::basic_string_view").is_some();
        overload.is_guarded |= self.contains_smart_pointers(ty) || self.contains_pointers(ty);

        let (stored, is_written, expression) = match ty.value().plain() {
            _ if self.catalog.conversion_of(ty).is_some() || rule.buffers.contains_key(&parameter.name) => {
                return Ok(None);
            }
            Type::Pointer(target) if rule.out.contains(&parameter.name) && !target.is_const() => {
                let shape = self.element_shape(target, Flow::ToLua)?;
                overload.before.push(format!("{target} {name}{{}};"));
                overload.outputs.push(Output::written(&name, shape));
                return Ok(Some(format!("std::addressof({name})")));
            }
            Type::Integer(size) if size == "std::size_t" => return check_length(subject, parameter).map(|()| None),
            Type::Array(element, _) if ty.referent().is_none() && !matches!(element.plain(), Type::Array(..)) => {
                (standard_array(ty.value()), !element.is_const() && !ty.is_const(), format!("{name}.data()"))
            }
            Type::Named { name: template, arguments } if template == "std::span" => {
                if is_kept(&|ty| ty.arguments_of("std::span").is_some()) {
                    return Err(format!(
                        "its class may keep the span `{}`, unless a rule `borrows` it",
                        parameter.name
                    ));
                }
                span_storage(&name, arguments)?
            }
            _ if is_out && self.contains_smart_pointers(ty) && !rule.out.contains(&parameter.name) => {
                return Err(format!("no rule says whether `{}` is only written", parameter.name));
            }
            _ if is_out => return Ok(None),
            _ if ty.referent().is_some() && self.contains(ty, &is_unique_ptr) => {
                return Err(format!("`{}` refers to a std::unique_ptr; take the object itself", parameter.name));
            }
            _ if self.contains_pointers(ty) => (ty.value().clone(), false, format!("std::move({name})")),
            _ if is_text(ty.value()) && is_kept(&is_text) => {
                (ty.value().clone(), false, format!("lua_glue::intern({name})"))
            }
            _ if self.contains(ty, &is_text) && is_kept(&is_text) => {
                return Err(format!("its class may keep the text in `{}`, unless a rule `borrows` it", parameter.name));
            }
            _ => return Ok(None),
        };
        self.standard_types.borrow_mut().insert("std::span".into());
        if is_written && self.contains_pointers(&stored) {
            return Err(format!("it may change the pointers in `{}`", parameter.name));
        }
        let shape = self.referring_shape(&stored, Flow::FromLua)?;
        overload.arguments.push(Argument::temporary(&name, stored.to_string(), shape.clone()));
        overload.outputs.extend(is_written.then(|| Output::written(&name, shape)));
        Ok(Some(expression))
    }

    /// The output for a result of type `ty`, if the objects in it need the call's arguments.
    pub fn referring_result(&self, ty: &Type) -> Result<Option<Output>, Unbound> {
        let is_borrowed = ty.referent().is_some() || ty.arguments_of("std::span").is_some();
        let expression = match (ty.referent(), is_borrowed) {
            (Some(_), _) => "std::as_const(*result)",
            (_, true) => "std::as_const(result)",
            _ => "std::move(result)",
        };
        self.refers_to_arguments(ty, is_borrowed).then(|| self.referring_output(ty, expression.into())).transpose()
    }

    fn referring_output(&self, ty: &Type, expression: String) -> Result<Output, Unbound> {
        let shape = self.referring_shape(ty.value(), Flow::ToLua)?;
        Ok(Output::new("result", expression, Push::Referring, shape))
    }

    /// A variable that is a C array or a function, or that holds objects which Lua can only refer to. Each is
    /// planned as a variable of a simpler type, whose accessors are then adapted.
    pub fn view_field(
        &self,
        decl: &Decl,
        variable: &Variable,
        rule: &Rule,
        owner: Option<usize>,
    ) -> Result<Option<Field>, Unbound> {
        let plan_as = |ty: Type| self.field(decl, &Variable { ty, ..variable.clone() }, rule, owner);
        let ty = &variable.ty;
        if let Type::Array(element, _) = ty.plain() {
            self.standard_types.borrow_mut().insert("std::span".into());
            let text = Type::Named { name: "std::basic_string".into(), arguments: vec![element.value().clone()] };
            let stand_in = if element.key() == "char" { text } else { standard_array(ty) };
            if stand_in.any(&|inner| inner.pointee().is_some() || inner.smart_pointee().is_some()) {
                return Err("it is a C array of pointers".into());
            }
            let mut field = plan_as(if ty.any(&Type::is_const) { stand_in.constant() } else { stand_in })?;
            let place = std::mem::take(&mut field.get.outputs[0].expression);
            field.get.outputs[0].expression = format!("lua_glue::copyOfArray({place})");
            if let Some(set) = &mut field.set {
                set.callee = Callee::Expression(format!("lua_glue::assignArray({place}, value)"));
            }
            return Ok(Some(Field { is_direct: false, ..field }));
        }
        let is_function = ty.arguments_of("std::function").is_some() && self.catalog.conversion_of(ty).is_none();
        if !is_function && !self.contains_pointers(ty) && !self.contains(ty, &is_unique_ptr) {
            return Ok(None);
        }
        let mut field = plan_as(if is_function && !ty.is_const() { Type::Bool } else { Type::Bool.constant() })?;
        let place = std::mem::take(&mut field.get.outputs[0].expression);
        let output = self.referring_output(ty, format!("std::as_const({place})"))?;
        field.shape = output.shape.clone();
        (field.get.outputs, field.get.is_guarded) = (vec![output], true);
        if let Some(set) = &mut field.set {
            let shape = self.shape(ty, Flow::FromLua)?.optional();
            set.arguments.pop();
            set.arguments.push(Argument::temporary("value", format!("lua_glue::OrNil<{ty}>"), shape));
            set.callee = Callee::Expression(format!("{place} = std::move(value.value)"));
            set.links.extend(owner.map(|_| (Holder::Receiver, Link::AnchorCallbacks)));
        }
        Ok(Some(field))
    }
}

pub fn is_unique_ptr(ty: &Type) -> bool {
    ty.arguments_of("std::unique_ptr").is_some()
}

/// What holds a span's elements, whether the call may write them, and the span.
fn span_storage(name: &str, arguments: &[Type]) -> Result<(Type, bool, String), Unbound> {
    let [element, rest @ ..] = arguments else { return Err("a span has no element type".into()) };
    let extent = match rest.first().map(Type::to_string).filter(|text| text != "std::dynamic_extent") {
        Some(text) => text.parse::<i128>().map_err(|_| format!("the span `{name}` has the unknown length {text}"))?,
        None => -1,
    };
    let extent = i32::try_from(extent).ok().filter(|size| *size >= 0);
    let (stored, span) = match extent {
        Some(size) => (standard_array(&Type::Array(element.clone().into(), size as u64)), format!("{element}, {size}")),
        None if *element.plain() == Type::Bool => return Err("a std::vector<bool> cannot back a span".into()),
        None => {
            (Type::Named { name: "std::vector".into(), arguments: vec![element.value().clone()] }, element.to_string())
        }
    };
    Ok((stored, !element.is_const(), format!("std::span<{span}>({name})")))
}
