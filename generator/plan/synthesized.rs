//! Members and conversions that no header declares, and that the generator synthesizes from a class's structure.

use super::Types;
use super::candidates::Candidate;
use super::shapes::class_argument;
use crate::api::{Decl, DeclKind, Role, StdKind, Type};
use crate::model::{
    self, Action, Argument, Callee, Capture, Class, Doc, ElementCount, Function, Holder, Link, Output, Overload, Pass,
    Passed, Place, PlainTable, Push, Shape, Step, Value,
};

/// LuaGlue tracks the fields of a plain table in a 64-bit mask.
pub const MAX_PLAIN_FIELDS: usize = 64;

pub fn described(text: &str) -> Doc {
    Doc { comment: format!("/// {text}"), deprecated: None }
}

/// A const method that takes no arguments and returns `outputs`.
pub fn getter(types: &Types, class: usize, doc: &str, outputs: Vec<Output>) -> Overload {
    let receiver = Argument { converts: false, ..class_argument(types, "self", class, false) };
    Overload {
        doc: described(doc),
        is_method: true,
        arguments: vec![receiver],
        required: 1,
        outputs,
        ..Overload::default()
    }
}

/// A constructor that forwards `arguments` to the C++ constructor.
pub fn constructor(types: &Types, class: usize, doc: &str, arguments: Vec<Argument>) -> Overload {
    let (capture, push) =
        if types.is_value[class] { (Capture::Copy, Push::Copy) } else { (Capture::New(types.ty(class)), Push::New) };
    Overload {
        doc: described(doc),
        required: arguments.len(),
        passed: arguments.iter().map(|argument| Passed::new(&argument.name, Pass::AsIs)).collect(),
        arguments,
        callee: Callee::Constructor(types.ty(class)),
        capture,
        outputs: vec![Output::new("result", Value::Result, push, Shape::Class(class))],
        ..Overload::default()
    }
}

/// The implicit default and copy constructors.
pub fn members(types: &Types, class: usize, implicit: &[Candidate]) -> Vec<Function> {
    let traits = types.traits[class];
    let usable = || implicit.iter().filter(|it| it.rule.exclude.is_none() && it.rule.skip_reason.is_none());
    let has = |role| traits.is_ownable && usable().filter_map(|it| it.decl.function()).any(|it| it.role == role);
    let mut members = Vec::new();
    if traits.is_default_constructible && has(Role::Constructor) {
        members.push(Function::member("new", constructor(types, class, "Makes one with default values.", Vec::new())));
    }
    if traits.is_copyable && has(Role::CopyConstructor) {
        let mut copy = constructor(types, class, "Makes a copy.", vec![class_argument(types, "other", class, false)]);
        copy.marks_busy = types.may_hold_links(class);
        copy.links.extend(copy.marks_busy.then_some((Holder::Result, Link::Inherit { argument: 1 })));
        members.push(Function::member("new", copy));
    }
    members
}

/// `copy` and `deepcopy`, for a value or a plain struct. The two are the same, because such a class holds no pointers.
pub fn copy_methods(types: &Types, index: usize, class: &Class) -> Vec<Function> {
    if !types.is_value[index] && !is_plain_struct(types, index, class) {
        return Vec::new();
    }
    let copy = Output::new("copy", Value::Receiver, Push::Copy, Shape::Class(index));
    let overload = getter(types, index, "Returns an independent copy.", vec![copy]);
    vec![Function::plain("copy", overload.clone()), Function::plain("deepcopy", overload)]
}

/// Whether the class is only copyable public data, such as strings and containers. A pointer, a virtual function or a
/// destructor suggests an object with an identity, which scripts should share.
fn is_plain_struct(types: &Types, index: usize, class: &Class) -> bool {
    let members = || class.bases.iter().chain([&index]).flat_map(|&class| types.decl(class).children());
    let fields = || members().filter(|member| member.field().is_some());
    let traits = types.traits[index];
    fields().next().is_some()
        && fields().all(Decl::is_public)
        && !members()
            .filter_map(Decl::function)
            .any(|it| it.is_virtual || (it.role == Role::Destructor && !it.is_defaulted))
        && traits.is_ownable
        && traits.is_copyable
        && traits.copies_implicitly
        && !types.may_hold_links(index)
}

/// `__len` and `__pairs` for a class with a bounded integer `operator[]`. Otherwise only `__len`, if it has `size()`.
pub fn sequence_members(types: &Types, index: usize, class: &Class) -> Vec<Function> {
    let bound_of = |step: &Step| match &step.action {
        Action::RequireIndex { count: ElementCount::Rule(code), index } if code.mentions(index) => None,
        Action::RequireIndex { count, .. } => Some(count.clone()),
        _ => None,
    };
    let elements = class.functions(model::Role::GetElement).flat_map(|function| &function.overloads);
    let bounded = elements.filter_map(|get| Some((get, get.requires.iter().find_map(bound_of)?)));
    if let Some((get, count)) = bounded.min_by_key(|(get, _)| get.arguments[0].is_writable) {
        let member = |name, value| {
            let overload = getter(types, index, "", vec![Output::new("result", value, Push::Copy, Shape::Integer)]);
            Function::member(
                name,
                Overload { arguments: get.arguments[..1].to_vec(), preserves_references: true, ..overload },
            )
        };
        return vec![member("__len", Value::Count(count)), member("__pairs", Value::Iterator)];
    }
    let overloads = class.functions.iter().filter(|it| it.name == "size").flat_map(|it| &it.overloads);
    let counts = |it: &&Overload| matches!(&it.outputs[..], [Output { shape: Shape::Integer, .. }]);
    let size = overloads.filter(counts).find(|it| it.is_method && it.arguments.len() == 1);
    Vec::from_iter(size.map(|size| Function::member("__len", Overload { origin: None, ..size.clone() })))
}

/// The table conversion of a value class whose data is all public. A table may omit the fields that a C++ initializer
/// may omit.
pub fn plain_table(types: &Types, index: usize, class: &Class) -> Option<PlainTable> {
    let decl = types.decl(index);
    let members: Vec<_> = decl.children().iter().filter_map(Decl::field).collect();
    let is_whole = matches!(&decl.kind, DeclKind::Class(it) if it.bases.is_empty() && !it.is_union)
        && members.len() == class.fields.len();
    let is_plain = is_whole && class.is_value && class.fields.iter().all(|field| field.is_direct);
    if !is_plain || !(1..=MAX_PLAIN_FIELDS).contains(&members.len()) || !types.traits[index].is_default_constructible {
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
        return Some(PlainTable { fields: fields.collect(), constructor: Vec::new(), is_copied: true, assembly: None });
    }
    let keys = |types: &mut dyn Iterator<Item = &Type>| types.map(Type::key).collect::<Vec<_>>();
    let field_types = keys(&mut members.iter().map(|field| &field.ty));
    let memberwise = constructors.iter().find(|f| keys(&mut f.parameters.iter().map(|p| &p.ty)) == field_types);
    let required = memberwise.map_or(members.len(), |function| function.required());
    Some(PlainTable {
        fields: (0..members.len()).map(|position| (position, position >= required)).collect(),
        constructor: if required < members.len() {
            field_types[..required].iter().map(Type::named).collect()
        } else {
            Vec::new()
        },
        is_copied: true,
        assembly: None,
    })
}

/// `__tostring` for a class whose only field is a `std::array` of floats.
pub fn array_text(types: &Types, index: usize, class: &Class) -> Option<Function> {
    let [field] = class.fields.as_slice() else { return None };
    let text = Value::ArrayDescription { name: short_name(types, index), array: Place::Field(field.member.clone()) };
    (*field.read.ty().inside(StdKind::Array)?.plain() == Type::Float("float".into()))
        .then(|| text_method(types, index, text))
}

/// `__tostring` from the rule `text`.
pub fn text_from_rule(types: &Types, class: usize) -> Option<Function> {
    Some(text_method(types, class, Value::Text(types.catalog.classes[class].rule.text.clone()?)))
}

/// The method for the rule `iterator`. It returns a function for a `for` loop, which calls the method `name` at each
/// step.
pub fn iterator(name: &str, method: &Overload) -> Option<Overload> {
    let shape = method.outputs.first().filter(|it| matches!(it.shape, Shape::Optional(_)))?.shape.present().clone();
    let shape = Shape::Callback { parameters: Vec::new(), results: vec![shape], declared: None };
    (method.is_method && method.takes(1)).then(|| Overload {
        doc: described(&format!("For a `for` loop: each result of `{name}`, until that gives nil.")),
        is_method: true,
        arguments: method.arguments[..1].to_vec(),
        required: 1,
        outputs: vec![Output::new("iterator", Value::RepeatedCall(name.to_owned()), Push::Member, shape)],
        preserves_references: true,
        ..Overload::default()
    })
}

pub fn text_method(types: &Types, class: usize, text: Value) -> Function {
    Function::member("__tostring", getter(types, class, "", vec![Output::new("text", text, Push::Copy, Shape::Text)]))
}

pub fn short_name(types: &Types, class: usize) -> String {
    types.catalog.classes[class].path.rsplit('.').next().unwrap_or_default().to_owned()
}
