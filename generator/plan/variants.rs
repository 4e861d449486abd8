//! A class that wraps a `std::variant` gets a test, a getter and a constructor for each alternative.

use super::Context;
use crate::api::Decl;
use crate::model::{Output, Overload, Push, Requirement, Shape};
use crate::names::literal;
use crate::rules::Variant;

impl Context<'_> {
    /// The bound classes among the alternatives.
    pub fn alternatives(&self, class: usize) -> Vec<usize> {
        let fields = self.decl(class).children().iter().filter_map(Decl::field);
        let alternatives = fields.filter_map(|field| field.ty.arguments_of("std::variant")).flatten();
        alternatives.filter_map(|ty| self.catalog.class_of(ty)).collect()
    }

    pub fn variant_members(&self, class: usize, Variant { test, get }: &Variant) -> Vec<(String, Overload)> {
        let alternatives = self.alternatives(class);
        let mut members = Vec::new();
        let (mut naming, mut getting) = (String::new(), Vec::new());
        for &alternative in &alternatives {
            let Decl { name, qualified_name: key, .. } = self.decl(alternative);
            let (is_it, get_it) = (format!("self.{test}<{key}>()"), format!("self.{get}<{key}>()"));
            naming += &format!("{is_it} ? {} : ", literal(name));
            getting.push(format!("if ({is_it}) return call.pushMember({get_it}), 1;"));

            let answer = Output::new("holds", is_it, Push::Copy, Shape::Boolean);
            members.push((
                format!("{test}{name}"),
                self.getter(class, &format!("Whether it is a `{name}`."), vec![answer]),
            ));
            let payload = Output::new("payload", get_it, Push::Member, Shape::Class(alternative).optional());
            members.push((
                format!("{get}{name}"),
                self.getter(class, &format!("The live `{name}`, or nil."), vec![payload]),
            ));
            let mut argument = self.class_argument("payload", alternative, false);
            argument.converts = false;
            let mut wrap = self.constructor(class, &format!("Wraps a `{name}`."), vec![argument], "payload");
            wrap.requires.push(Requirement::Holds {
                condition: "!lua_istable(call.state(), 1)".into(),
                wording: "an object, since a table does not say which alternative it is".into(),
            });
            members.push(("new".into(), wrap));
        }
        let names: Vec<_> = alternatives.iter().map(|&class| format!("{:?}", self.decl(class).name)).collect();
        let name =
            Output::new("name", format!("std::string_view({naming}\"\")"), Push::Copy, Shape::Custom(names.join("|")));
        members.push(("type".into(), self.getter(class, "The name of what it holds.", vec![name])));
        let any = Output::new(
            "payload",
            String::new(),
            Push::Done,
            Shape::Union(alternatives.into_iter().map(Shape::Class).collect()),
        );
        members
            .push(("get".into(), Overload { before: getting, ..self.getter(class, "The live payload.", vec![any]) }));
        members
    }
}
