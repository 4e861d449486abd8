//! Decides what a call leaves alive. Where neither a rule nor the types settle it, more is kept and never less.

use super::signature::Subject;
use super::{Context, Unbound};
use crate::api::{Parameter, Role, Type};
use crate::model::{Holder, Kind, Link, Overload, Push, Shape};
use crate::names::{literal, local_name};

impl Context<'_> {
    pub fn add_links(&self, subject: Subject, overload: &mut Overload) -> Result<(), Unbound> {
        let Subject { function, rule, .. } = subject;
        let made = overload.outputs.first().filter(|output| matches!(output.push, Push::New | Push::Copy));
        let made = made.and_then(|output| output.shape.class()).filter(|&class| !self.is_value[class]);
        let holder = match made {
            _ if overload.has_self() => Holder::Receiver,
            Some(_) => Holder::Result,
            None => Holder::State,
        };

        let mut links = Vec::new();
        for slot in &rule.releases {
            links.push(if slot == "*" {
                Link::ReleaseAll
            } else {
                Link::Release { slot: slot_expression(slot, overload)? }
            });
        }
        for (position, parameter) in function.parameters.iter().enumerate() {
            let name = local_name(&parameter.name);
            let Some(index) = overload.arguments.iter().position(|argument| argument.name == name) else { continue };
            if name != "self" && !rule.borrows.contains(&parameter.name) {
                match self.link_for(subject, overload, position, index + 1)? {
                    Some(link) => links.push(link),
                    None => overload.links.extend(self.links_from_arguments(overload, parameter, index + 1)?),
                }
            }
        }
        if holder != Holder::State && overload.takes_callback() {
            links.push(Link::AnchorCallbacks);
        }
        overload.links.extend(links.into_iter().map(|link| (holder, link)));

        // A returned object may point at anything that went into the call.
        if !function.is_constructor() && made.is_some_and(|class| self.definitions.may_hold_links(self.decl(class))) {
            let objects = overload.arguments.iter().zip(1..).filter(|(argument, _)| argument.kind == Kind::Object);
            overload.links.extend(objects.map(|(_, argument)| (Holder::Result, Link::Inherit { argument })));
        }
        overload.is_guarded |= !overload.links.is_empty();
        Ok(())
    }

    fn link_for(
        &self,
        subject: Subject,
        overload: &Overload,
        position: usize,
        argument: usize,
    ) -> Result<Option<Link>, Unbound> {
        let Subject { function, rule, .. } = subject;
        let parameter = &function.parameters[position];
        let given = &overload.arguments[argument - 1];
        if self.contains_pointers(&parameter.ty) {
            let is_kept = !function.is_const || rule.retains.contains_key(&parameter.name);
            return Ok(is_kept.then_some(Link::RetainEach { argument }));
        }
        // These own what they stand for, or have been copied to where it lasts.
        if self.contains_smart_pointers(&parameter.ty) || given.shape == Shape::Text {
            return Ok(None);
        }
        if let Some(slot) = rule.retains.get(&parameter.name).or(rule.lends.get(&parameter.name)) {
            let slot = slot_expression(slot, overload)?;
            return match given.shape.present() {
                Shape::Class(_) => {
                    Ok(Some(Link::Retain { argument, slot, lends: rule.lends.contains_key(&parameter.name) }))
                }
                Shape::Packed { .. } | Shape::Sequence(_) if parameter.ty.pointee().is_some() => {
                    Ok(Some(Link::Keep { argument, slot }))
                }
                _ => Err(format!("a rule retains `{}`, which is neither an object nor a buffer", parameter.name)),
            };
        }
        let Some(class) = given.shape.class().filter(|_| given.kind == Kind::Object) else { return Ok(None) };
        let retain = |slot| Some(Link::Retain { argument, slot, lends: false });
        Ok(if function.role == Role::CopyConstructor {
            self.definitions.may_hold_links(self.decl(class)).then_some(Link::Inherit { argument })
        } else if self.refuses_temporary(subject, position) {
            retain(literal(&self.decl(class).name))
        } else if function.is_const {
            None
        } else if parameter.ty.pointee().is_some() || self.could_point_at(subject.owner, parameter, class) {
            // Nothing says that it replaces an earlier one, so each gets a slot of its own.
            retain(slot_expression(&format!("{{{}}}", given.name), overload)?)
        } else {
            self.could_hold_copy(subject, class).then_some(Link::Inherit { argument })
        })
    }

    /// A function such as `equip(Entity&, const Skin&)` may store one argument in another.
    fn links_from_arguments(
        &self,
        overload: &Overload,
        parameter: &Parameter,
        argument: usize,
    ) -> Result<Vec<(Holder, Link)>, Unbound> {
        let given = &overload.arguments[argument - 1];
        let Some(class) = given.shape.class().filter(|_| given.kind == Kind::Object) else { return Ok(Vec::new()) };
        let mut links = Vec::new();
        for (other, holder) in overload.arguments.iter().zip(1..) {
            let is_written = other.is_writable && other.name != "self" && holder != argument;
            if is_written && self.could_point_at(other.shape.class(), parameter, class) {
                let slot = slot_expression(&format!("{{{}}}", given.name), overload)?;
                links.push((Holder::Argument(holder), Link::Retain { argument, slot, lends: false }));
            }
        }
        Ok(links)
    }

    /// C++ marks a retained argument by deleting the overload that would take a temporary.
    fn refuses_temporary(&self, subject: Subject, position: usize) -> bool {
        let wanted = subject.function.parameters[position].ty.key();
        self.namesakes(subject).filter(|(_, twin)| twin.is_deleted && twin.role != Role::MoveConstructor).any(
            |(_, twin)| {
                twin.parameters.get(position).is_some_and(|it| it.ty.is_rvalue_reference() && it.ty.key() == wanted)
            },
        )
    }

    fn could_point_at(&self, holder: Option<usize>, parameter: &Parameter, class: usize) -> bool {
        let is_target = |target: &Type| self.catalog.class_of(target).is_some_and(|found| self.is_a(class, found));
        let points = |ty: &Type| {
            let wrapped = ty.arguments_of("std::reference_wrapper").and_then(<[Type]>::first);
            ty.pointee().or(ty.referent()).or(wrapped).is_some_and(is_target)
        };
        parameter.ty.referent().is_some()
            && holder.is_some_and(|holder| self.definitions.stores(self.decl(holder), &points))
    }

    fn could_hold_copy(&self, subject: Subject, class: usize) -> bool {
        let is_copy = |ty: &Type| ty.referent().is_none() && self.catalog.class_of(ty) == Some(class);
        self.definitions.may_hold_links(self.decl(class))
            && subject.owner.is_some_and(|owner| self.definitions.stores(self.decl(owner), &is_copy))
    }
}

/// A slot is a name, or `{parameter}` for one slot for each value of that parameter.
fn slot_expression(slot: &str, overload: &Overload) -> Result<String, Unbound> {
    let Some(name) = slot.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else {
        return Ok(literal(slot));
    };
    let name = local_name(name);
    let argument = overload.arguments.iter().find(|argument| argument.name == name);
    match argument.map(|argument| &argument.shape) {
        Some(Shape::Class(_)) => Ok(format!("lua_glue::slotFor(std::addressof({name}))")),
        Some(Shape::Integer | Shape::Enum { .. }) => Ok(format!("lua_glue::slotFor(static_cast<lua_Integer>({name}))")),
        Some(Shape::Text) => Ok(format!("lua_glue::slotFor(std::string_view({name}))")),
        Some(Shape::Optional(inner)) if inner.class().is_some() => Ok(format!("lua_glue::slotFor({name})")),
        _ => Err(format!("the slot `{slot}` names no object, integer or string among the arguments")),
    }
}
