//! C++ operators as metamethods.

use super::signature::{Packing, Subject};
use super::{Context, Planner, Unbound};
use crate::api::{Decl, Substitution, Type};
use crate::model::{Callee, Capture, Class, Module, Overload, Push, Requirement, Shape, Status};
use crate::names::local_name;

/// What Lua makes of an operator.
pub enum Operator {
    Metamethod(&'static str),
    Index,
    /// What a script writes, and the metamethod that Lua derives it from.
    Derived(&'static str, &'static str),
    Absent(&'static str),
}

/// An operator that is bound only if its class turns out to have a metamethod.
pub struct DerivedOperator {
    /// Index into the coverage list.
    pub origin: usize,
    pub class: usize,
    pub metamethod: &'static str,
}

impl Planner<'_> {
    pub fn check_derived_operators(&mut self) {
        let Module { classes, coverage, .. } = &mut self.module;
        for &DerivedOperator { origin, class, metamethod } in &self.derived {
            let has_it = |class: &Class| class.unit.is_none() || class.operators.iter().any(|it| it.name == metamethod);
            if !classes[class].bases.iter().chain([&class]).any(|&class| has_it(&classes[class])) {
                let reason = format!("Lua derives it from {metamethod}, which no operator of its class gives");
                coverage[origin].status = Status::Skipped { reason };
            }
        }
    }
}

impl Subject<'_> {
    /// What Lua makes of it, if it is an operator that Lua knows.
    pub fn operator(&self) -> Option<Operator> {
        classify(self.decl.operator_symbol()?, self.function.parameters.len() + usize::from(self.has_receiver))
    }
}

fn classify(symbol: &str, operands: usize) -> Option<Operator> {
    let metamethod = match (symbol, operands) {
        ("+", 2) => "__add",
        ("-", 2) => "__sub",
        ("-", 1) => "__unm",
        ("*", 2) => "__mul",
        ("/", _) => "__div",
        ("%", _) => "__mod",
        ("==", _) => "__eq",
        ("<", _) => "__lt",
        ("<=", _) => "__le",
        ("<<", _) => "__shl",
        (">>", _) => "__shr",
        ("&", 2) => "__band",
        ("|", _) => "__bor",
        ("^", _) => "__bxor",
        ("~", _) => "__bnot",
        ("()", _) => "__call",
        ("[]", 2) => return Some(Operator::Index),
        ("!=", _) => return Some(Operator::Derived("~=", "__eq")),
        ("<=>", _) => return Some(Operator::Derived("<, <=, >, >=", "__lt")),
        (">", _) => return Some(Operator::Derived(">", "__lt")),
        (">=", _) => return Some(Operator::Derived(">=", "__le")),
        ("=", _) => return Some(Operator::Absent("assignment in Lua rebinds a name; the copy constructor copies")),
        ("+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" | "++" | "--", _) => {
            return Some(Operator::Absent("Lua has no compound assignment"));
        }
        ("+" | "!" | "&&" | "||" | "," | "&" | "->" | "*", _) => {
            return Some(Operator::Absent("Lua cannot overload it"));
        }
        _ => return None,
    };
    Some(Operator::Metamethod(metamethod))
}

impl Context<'_> {
    /// A free operator as a member of each bound class that it applies to: one, or for a template each instance.
    pub fn operator_owners(&self, decl: &Decl) -> Vec<(usize, Decl)> {
        let parameters = decl.function().map_or(&[][..], |function| &function.parameters);
        let as_member = |class: usize, arguments: &Substitution| {
            (class, decl.instantiate(format!("{}::{}", self.decl(class).qualified_name, decl.name), arguments))
        };
        if decl.template.is_empty() {
            let owner = parameters.iter().find_map(|parameter| self.catalog.class_of(&parameter.ty));
            return owner.map(|class| as_member(class, &Substitution::new())).into_iter().collect();
        }
        let pattern = parameters.iter().find_map(|parameter| match parameter.ty.value().plain() {
            Type::Named { name, arguments } if !arguments.is_empty() => Some((name, arguments)),
            _ => None,
        });
        let Some((template, pattern)) = pattern else { return Vec::new() };
        let deduce = |(class, instance): (&usize, &Type)| {
            let pairs = pattern.iter().zip(instance.arguments_of(template)?);
            let arguments = pairs.map(|(parameter, argument)| (parameter.to_string(), argument.clone())).collect();
            Some(as_member(*class, &arguments)).filter(|(_, member)| member.template.is_empty())
        };
        self.catalog.instances.iter().filter_map(deduce).collect()
    }

    /// The getter that `operator[]` gives, and the setter if it returns a writable reference.
    pub fn element_access(&self, subject: Subject) -> Result<(Overload, Option<Overload>), Unbound> {
        let Subject { function, rule, owner, .. } = subject;
        let count = rule.count.as_ref().ok_or("no rule gives the `count` that bounds its index")?;
        let index = local_name(&function.parameters[0].name);
        let mut get = self.overload(subject, Callee::Expression(format!("self[{index}]")), Packing::Table)?;
        if get.arguments.last().is_none_or(|key| key.shape != Shape::Integer) || get.outputs.len() != 1 {
            return Err("only an integer can index an object".into());
        }
        get.requires.push(Requirement::Checked(format!("lua_glue::requireIndex({index}, {count})")));
        get.preserves = true;
        get.measures = false;

        let element = function.result.referent();
        let value =
            element.filter(|ty| self.definitions.is_assignable(ty)).and_then(|ty| self.argument("value", ty).ok());
        let is_self_contained =
            |ty: &Type| self.definitions.class(ty).is_none_or(|decl| !self.definitions.points_at_objects(&decl));
        let set = value.filter(|_| element.is_some_and(is_self_contained)).map(|value| Overload {
            arguments: [get.arguments.clone(), vec![value]].concat(),
            required: 3,
            callee: Callee::Expression(format!("self[{index}] = value")),
            capture: Capture::Discard,
            outputs: Vec::new(),
            ..get.clone()
        });

        if let (Push::Reference, Some(element), Some(owner)) = (&get.outputs[0].push, element, owner) {
            let index_type = &function.parameters[0].ty;
            get.outputs[0].expression = format!(
                "lua_glue::isIndex(index, {count}) ? std::addressof(self[static_cast<{index_type}>(index)]) : nullptr"
            );
            get.outputs[0].push =
                Push::Element { ty: element.to_string(), container: self.decl(owner).qualified_name.clone(), index };
            get.callee = Callee::Nothing;
        }
        Ok((get, set))
    }
}
