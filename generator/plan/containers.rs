//! The shapes of the standard containers and smart pointers.

use super::definitions::class_of;
use super::shapes::{Flow, check_spelling};
use super::views::is_unique_ptr;
use super::{Context, Unbound};
use crate::api::Type;
use crate::model::Shape;

type Shaped = Result<Shape, Unbound>;

impl Context<'_> {
    /// The shape of a container whose elements `element` shapes, or `None` for any other type.
    pub fn container_shape(&self, ty: &Type, flow: Flow, element: &dyn Fn(&Type) -> Shaped) -> Option<Shaped> {
        let Type::Named { name, arguments } = ty.plain() else { return None };
        let all = |types: &[Type]| types.iter().map(element).collect::<Result<Vec<_>, _>>();
        let sequence = |inner| element(inner).map(|shape| Shape::Sequence(shape.into()));
        let shape = match (name.strip_prefix("std::")?, arguments.as_slice()) {
            ("optional", [inner]) => element(inner).map(Shape::optional),
            ("vector" | "array" | "list" | "deque" | "set" | "unordered_set", [inner, ..]) => sequence(inner),
            ("span", [inner, ..]) if flow == Flow::ToLua => sequence(inner.value()),
            ("map" | "unordered_map", [key, value, ..]) => element(key).and_then(|key| {
                if !key.is_scalar() && key != Shape::Text {
                    return Err(format!("only numbers, booleans and strings can be the keys of a {ty}"));
                }
                Ok(Shape::Map { key: key.into(), value: element(value)?.into() })
            }),
            ("pair" | "tuple", [_, ..]) => all(arguments).map(Shape::Tuple),
            ("variant", [_, ..]) => {
                let present: Vec<_> = arguments.iter().filter(|it| it.key() != "std::monostate").cloned().collect();
                let has_nil = present.len() < arguments.len();
                all(&present).map(Shape::Union).map(|union| if has_nil { union.optional() } else { union })
            }
            _ => return None,
        };
        self.standard_types.borrow_mut().insert(name.clone());
        Some(check_spelling(ty).and(shape))
    }

    /// A smart pointer is its object. Only a result may be nil.
    pub fn smart_pointer_shape(&self, ty: &Type, flow: Flow) -> Option<Shaped> {
        let target = ty.smart_pointee()?;
        let has_deleter = |deleter: &Type| deleter.arguments_of("std::default_delete").is_none();
        if ty.arguments_of("std::unique_ptr").and_then(|arguments| arguments.get(1)).is_some_and(has_deleter) {
            return Some(Err(format!("{ty} has a deleter of its own")));
        }
        Some(self.object_shape(target).map(|shape| if flow == Flow::ToLua { shape.optional() } else { shape }))
    }

    /// A `std::function` that Lua calls. Nothing says who owns what it points at, so it gives only copies.
    pub fn function_shape(&self, signature: &Type) -> Shaped {
        let Type::Function { result, parameters } = signature.plain() else { return Err(self.no_form(signature)) };
        self.standard_types.borrow_mut().extend(["std::invoke".into(), "std::shared_ptr".into()]);
        let refusal = |ty: &Type| format!("Lua cannot call a std::function that has a {ty}");
        let parameter = |ty: &Type| {
            let is_written = ty.referent().is_some_and(|it| !it.is_const()) && self.catalog.class_of(ty).is_none();
            if is_written || ty.is_rvalue_reference() || self.contains(ty, &is_unique_ptr) {
                return Err(refusal(ty));
            }
            match ty.pointee().and_then(|target| self.catalog.class_of(target)) {
                Some(class) if !self.is_value[class] => Ok(Shape::Class(class).optional()),
                _ => self.argument("", ty).map(|argument| argument.shape),
            }
        };
        let results = match result.plain() {
            Type::Void => Vec::new(),
            Type::Reference(_) => return Err(refusal(result)),
            _ => vec![self.element_shape(result, Flow::ToLua)?],
        };
        let parameters = parameters.iter().map(parameter).collect::<Result<_, _>>()?;
        Ok(Shape::Callback { parameters, results, declared: None }.optional())
    }

    fn object_shape(&self, target: &Type) -> Shaped {
        self.standard_types.borrow_mut().insert("std::shared_ptr".into());
        match self.catalog.class_of(target) {
            Some(class) if !self.is_value[class] => Ok(Shape::Class(class)),
            Some(_) => Err(format!("{target} is a value, which Lua copies, so nothing can point at it")),
            None => Err(format!("{target} is not a bound class, so Lua cannot hold a pointer to one")),
        }
    }

    /// Like `shape`, where the call accounts for the objects that the value points at.
    pub fn referring_shape(&self, ty: &Type, flow: Flow) -> Shaped {
        match ty.pointee().filter(|target| self.catalog.class_of(target).is_some()) {
            Some(target) => self.object_shape(target),
            None if self.catalog.conversion_of(ty).is_some() => self.shape(ty, flow),
            None => self
                .container_shape(ty, flow, &|inner| self.referring_shape(inner, flow))
                .unwrap_or_else(|| self.element_shape(ty, flow)),
        }
    }

    /// Whether `test` holds for the type, or for what it contains if it is a standard container.
    pub fn contains(&self, ty: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
        let is_container = |name: &str| name.starts_with("std::") && name != "std::function";
        self.catalog.conversion_of(ty).is_none()
            && (test(ty.value())
                || matches!(ty.value().plain(), Type::Named { name, arguments }
                    if is_container(name) && arguments.iter().any(|inner| self.contains(inner, test))))
    }

    /// Whether it is a container of raw pointers to bound objects.
    pub fn contains_pointers(&self, ty: &Type) -> bool {
        let is_pointer = |ty: &Type| ty.pointee().is_some_and(|target| self.catalog.class_of(target).is_some());
        ty.value().pointee().is_none() && self.contains(ty, &is_pointer)
    }

    pub fn contains_smart_pointers(&self, ty: &Type) -> bool {
        self.contains(ty, &|inner| inner.smart_pointee().is_some())
    }

    /// Whether the objects in a result can be owned by the call's arguments, or can point at them.
    pub fn refers_to_arguments(&self, ty: &Type, is_borrowed: bool) -> bool {
        let may_point = |class: usize| {
            let decl = self.decl(class);
            let is_polymorphic = class_of(decl).members.iter().filter_map(|it| it.function()).any(|it| it.is_virtual);
            is_polymorphic || !self.bases[class].is_empty() || self.definitions.may_hold_links(decl)
        };
        let refers = |inner: &Type| {
            (is_borrowed && is_unique_ptr(inner))
                || inner.arguments_of("std::function").is_some()
                || inner.smart_pointee().and_then(|target| self.catalog.class_of(target)).is_some_and(may_point)
        };
        self.contains_pointers(ty) || self.contains(ty, &refers)
    }
}
