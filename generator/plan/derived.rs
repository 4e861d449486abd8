//! Functions and conversions that follow from a class's shape, with no C++ declaration of their own.

use super::Context;
use super::definitions::class_of;
use crate::api::{Decl, Type};
use crate::model::{Argument, Callee, Capture, Class, Doc, Holder, Link, Output, Overload, PlainTable, Push, Shape};
use crate::names::literal;

/// A plain table's fields are tracked in 64 bits.
const MAX_PLAIN_FIELDS: usize = 64;

pub fn described(text: &str) -> Doc {
    Doc { comment: format!("/// {text}"), deprecated: None }
}

impl Context<'_> {
    /// A const method with no arguments.
    pub fn getter(&self, class: usize, doc: &str, outputs: Vec<Output>) -> Overload {
        let mut receiver = self.class_argument("self", class, false);
        receiver.converts = false;
        Overload {
            doc: described(doc),
            is_method: true,
            arguments: vec![receiver],
            required: 1,
            outputs,
            ..Overload::default()
        }
    }

    /// A constructor that passes its arguments on, as `expression` does.
    pub fn constructor(&self, class: usize, doc: &str, arguments: Vec<Argument>, passed: &str) -> Overload {
        let key = &self.decl(class).qualified_name;
        let (capture, push) =
            if self.is_value[class] { (Capture::Copy, Push::Copy) } else { (Capture::New(key.clone()), Push::New) };
        Overload {
            doc: described(doc),
            required: arguments.len(),
            arguments,
            callee: Callee::Expression(format!("{key}({passed})")),
            capture,
            outputs: vec![Output::new("result", "result", push, Shape::Class(class))],
            ..Overload::default()
        }
    }

    /// The constructors that the compiler declares.
    pub fn implicit_constructors(&self, class: usize) -> Vec<Overload> {
        let decl = self.decl(class);
        let mut constructors = Vec::new();
        if self.definitions.has_implicit_default_constructor(decl) {
            constructors.push(self.constructor(class, "Makes one with default values.", Vec::new(), ""));
        }
        if self.definitions.has_implicit_copy_constructor(decl) {
            let mut copy =
                self.constructor(class, "Makes a copy.", vec![self.class_argument("other", class, false)], "other");
            copy.is_guarded = self.definitions.may_hold_links(decl);
            copy.links.extend(copy.is_guarded.then_some((Holder::Result, Link::Inherit { argument: 1 })));
            constructors.push(copy);
        }
        constructors
    }

    /// `copy` and `deepcopy`, which are the same for a value that points at nothing.
    pub fn copy_method(&self, class: usize) -> Overload {
        self.getter(
            class,
            "Returns an independent copy.",
            vec![Output::new("copy", "self", Push::Copy, Shape::Class(class))],
        )
    }

    /// A value whose data is all public can be written as a table. What C++ lets an initializer leave out, it may too.
    pub fn plain_table(&self, index: usize, class: &Class) -> Option<PlainTable> {
        let decl = self.decl(index);
        let members: Vec<_> = decl.children().iter().filter_map(Decl::field).collect();
        let is_whole =
            class_of(decl).bases.is_empty() && !class_of(decl).is_union && members.len() == class.fields.len();
        let is_plain = is_whole && class.is_value && class.fields.iter().all(|field| field.is_direct);
        if !is_plain
            || !(1..=MAX_PLAIN_FIELDS).contains(&members.len())
            || !self.definitions.is_default_constructible(decl)
        {
            return None;
        }
        let constructors: Vec<_> = decl
            .children()
            .iter()
            .filter(|member| member.is_public())
            .filter_map(Decl::function)
            .filter(|f| f.is_constructor())
            .collect();
        if constructors.is_empty() {
            let fields = members.iter().enumerate().map(|(position, field)| (position, field.has_initializer));
            return Some(PlainTable { fields: fields.collect(), constructor: Vec::new() });
        }
        let keys = |types: &mut dyn Iterator<Item = &Type>| types.map(Type::key).collect::<Vec<_>>();
        let field_types = keys(&mut members.iter().map(|field| &field.ty));
        let memberwise = constructors.iter().find(|f| keys(&mut f.parameters.iter().map(|p| &p.ty)) == field_types);
        let required = memberwise.map_or(members.len(), |function| function.required());
        Some(PlainTable {
            fields: (0..members.len()).map(|position| (position, position >= required)).collect(),
            constructor: if required < members.len() { field_types[..required].to_vec() } else { Vec::new() },
        })
    }

    /// `__tostring` of a value that is one array of floats.
    pub fn array_text(&self, index: usize, class: &Class) -> Option<Overload> {
        let [field] = class.fields.as_slice() else { return None };
        let element =
            self.decl(index).children().iter().find_map(Decl::field)?.ty.arguments_of("std::array")?.first()?;
        let numbers = format!("self.{0}.data(), self.{0}.size()", field.cpp_name);
        (*element.plain() == Type::Float("float".into())).then(|| self.text_method(index, &numbers))
    }

    pub fn text_method(&self, class: usize, numbers: &str) -> Overload {
        let name = literal(self.catalog.classes[class].path.rsplit('.').next().unwrap_or_default());
        let text = Output::new("text", format!("lua_glue::describe({name}, {numbers})"), Push::Copy, Shape::Text);
        self.getter(class, "", vec![text])
    }
}
