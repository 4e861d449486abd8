//! Implements the rule `variant`: a class that wraps a `std::variant` gets a test, a getter and a constructor for each
//! alternative.

use super::Types;
use super::shapes::class_argument;
use super::synthesized::{constructor, getter};
use crate::api::{Decl, StdKind};
use crate::model::{Action, Alternative, Argument, Function, Output, Push, Shape, Value};
use crate::rules::Variant;

/// The alternatives of the class's `std::variant` member that are bound classes.
pub fn alternatives(types: &Types, class: usize) -> Vec<usize> {
    let fields = types.decl(class).children().iter().filter_map(Decl::field).filter(|it| it.ty.is(StdKind::Variant));
    fields.filter_map(|field| field.ty.elements()).flatten().filter_map(|ty| types.class_of(ty)).collect()
}

pub fn members(types: &Types, class: usize) -> Vec<Function> {
    let Some(Variant { test, get }) = &types.catalog.classes[class].rule.variant else { return Vec::new() };
    let method = |name: &str, doc: &str, output| Function::plain(name, getter(types, class, doc, vec![output]));
    let classes = alternatives(types, class);
    let (mut members, mut all) = (Vec::new(), Vec::new());
    for &index in &classes {
        let name = &types.decl(index).name;
        let alternative = Alternative { name: name.clone(), ty: types.ty(index), test: test.clone(), get: get.clone() };
        let holds = Output::new("holds", Value::Holds(alternative.clone()), Push::Copy, Shape::Boolean);
        members.push(method(&format!("{test}{name}"), &format!("Whether it is a `{name}`."), holds));
        let payload =
            Output::new("payload", Value::Payload(alternative.clone()), Push::Member, Shape::Class(index).optional());
        members.push(method(&format!("{get}{name}"), &format!("The live `{name}`, or nil."), payload));
        let payload = Argument { converts: false, ..class_argument(types, "payload", index, false) };
        let mut wrap = constructor(types, class, &format!("Wraps a `{name}`."), vec![payload]);
        wrap.require(Action::RequireObject);
        members.push(Function::member("new", wrap));
        all.push(alternative);
    }
    // LuaSF.plugin.lua pairs the results of `type` and `get` by their order.
    let names = Shape::Custom(Vec::from_iter(all.iter().map(|it| format!("{:?}", it.name))).join("|"));
    let name = Output::new("name", Value::AlternativeName(all.clone()), Push::Copy, names);
    members.push(method("type", "The name of what it holds.", name));
    let any = Shape::Union(classes.into_iter().map(Shape::Class).collect());
    members.push(method("get", "The live payload.", Output::new("payload", Value::AnyPayload(all), Push::Member, any)));
    members
}
