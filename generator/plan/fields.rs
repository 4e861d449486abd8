//! Data members and variables, each as a getter and perhaps a setter.

use super::shapes::{Flow, borrows_text, checked_type, is_c_string};
use super::{Context, Unbound, doc_of};
use crate::api::{Decl, Variable};
use crate::model::{Argument, Callee, Field, Holder, Link, Output, Overload, Push, Shape};
use crate::names::literal;
use crate::rules::Rule;

impl Context<'_> {
    /// `owner` is the class of a data member; a variable has none.
    pub fn field(&self, decl: &Decl, variable: &Variable, rule: &Rule, owner: Option<usize>) -> Result<Field, Unbound> {
        let ty = &variable.ty;
        if ty.referent().is_some() || decl.name.is_empty() || !decl.template.is_empty() {
            return Err("it is a reference or a template, or has no name".into());
        }
        if let Some(field) = self.view_field(decl, variable, rule, owner)? {
            return Ok(field);
        }
        let place = if owner.is_some() { format!("self.{}", decl.name) } else { decl.qualified_name.clone() };
        let pointed = ty.pointee().and_then(|target| self.catalog.class_of(target));
        let (expression, push, shape) = match (pointed, self.catalog.class_of(ty)) {
            (Some(class), _) => (place.clone(), Push::Reference, Shape::Class(class).optional()),
            (_, Some(class)) if owner.is_some() && !ty.is_const() => {
                (format!("std::addressof({place})"), Push::Member, Shape::Class(class))
            }
            (_, Some(class)) => (format!("std::addressof({place})"), Push::Reference, Shape::Class(class)),
            _ => {
                // It is copied out, so moving it is not enough.
                self.shape(ty.value(), if is_c_string(ty) { Flow::ToLua } else { Flow::FromLua })?;
                (place.clone(), Push::Copy, self.shape(ty.value(), Flow::ToLua)?)
            }
        };
        let get = Overload {
            outputs: vec![Output::new(&decl.name, expression, push, shape.clone())],
            ..self.accessor(owner, None)
        };
        let set = self.setter(decl, variable, rule, owner, &place);
        Ok(Field {
            name: rule.names.first().unwrap_or(&decl.name).clone(),
            doc: doc_of(decl),
            cpp_name: decl.name.clone(),
            cpp_type: ty.value().to_string(),
            checked_type: checked_type(&decl.name, ty.value()),
            is_direct: owner.is_some_and(|owner| self.is_value[owner])
                && !variable.is_bit_field
                && set.is_some()
                && rule.requirements().is_empty(),
            shape,
            get,
            set,
        })
    }

    fn setter(
        &self,
        decl: &Decl,
        variable: &Variable,
        rule: &Rule,
        owner: Option<usize>,
        place: &str,
    ) -> Option<Overload> {
        let ty = &variable.ty;
        if borrows_text(ty) || !self.definitions.is_assignable(ty) {
            return None;
        }
        let (holder, argument) = if owner.is_some() { (Holder::Receiver, 2) } else { (Holder::State, 1) };
        let (value, link) = match ty.pointee() {
            Some(target) => (
                self.pointer_argument("value", self.catalog.class_of(target)?, !target.is_const()),
                Some(Link::Retain { argument, slot: literal(field_slot(decl, owner)), lends: false }),
            ),
            None => {
                let class =
                    self.catalog.class_of(ty).filter(|&class| self.definitions.may_hold_links(self.decl(class)));
                let assign = |_| Link::Assign { argument, class: ty.key(), member: place.to_owned() };
                (Argument { name: "value".into(), ..self.argument(&decl.name, ty).ok()? }, class.map(assign))
            }
        };
        Some(Overload {
            callee: Callee::Expression(format!("{place} = value")),
            requires: rule.requirements(),
            is_guarded: link.is_some(),
            links: link.map(|link| (holder, link)).into_iter().collect(),
            ..self.accessor(owner, Some(value))
        })
    }

    /// An overload that takes the owner, if there is one, and writes to it if it also takes a value.
    fn accessor(&self, owner: Option<usize>, value: Option<Argument>) -> Overload {
        let receiver = owner.map(|owner| self.class_argument("self", owner, value.is_some()));
        let arguments: Vec<_> = receiver.into_iter().chain(value).collect();
        Overload { is_method: owner.is_some(), required: arguments.len(), arguments, ..Overload::default() }
    }
}

fn field_slot(decl: &Decl, owner: Option<usize>) -> &str {
    if owner.is_some() { &decl.name } else { &decl.qualified_name }
}
