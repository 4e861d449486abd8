//! The parts of the model by which C++ calls Lua.

use super::{Code, Doc, Read, Shape};
use crate::api::Type;
use crate::rules::CallbackRule;

/// A special codec, with what it selected.
#[derive(Clone, Debug)]
pub struct CallbackCodec {
    pub rule: CallbackRule,
    /// The dotted name of its alias, or else its Lua signature.
    pub lua_type: String,
    /// The canonical C++ signature.
    pub signature: Type,
}

/// A generated subclass whose virtual functions call Lua.
#[derive(Clone, Debug)]
pub struct Implementation {
    pub namespace: String,
    pub name: String,
    /// The C++ class that it derives from.
    pub interface: Type,
    /// A C++ class that stands between some of the virtual functions and Lua.
    pub policy: Option<Code>,
    pub overrides: Vec<Override>,
    /// The qualified names of the protected methods that it makes public.
    pub exposed: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Override {
    pub name: String,
    pub doc: Doc,
    pub result: Read,
    /// Types and names.
    pub parameters: Vec<(Type, String)>,
    pub is_const: bool,
    pub needs_lvalue: bool,
    pub is_noexcept: bool,
    /// What runs if the script gives no method; `None` if it must.
    pub fallback: Option<Fallback>,
    pub route: Route,
}

#[derive(Clone, Debug)]
pub enum Fallback {
    /// By qualified name.
    Base(String),
    Rule(Code),
}

/// How a virtual function reaches its Lua method.
#[derive(Clone, Debug)]
pub enum Route {
    Direct {
        arguments: Vec<Lent>,
        results: Vec<Shape>,
        fills: Option<Filled>,
    },
    /// Through the policy's function of the same name, which calls a method of this Lua signature.
    Policy(String),
}

/// A parameter of a virtual function, as its Lua method gets it.
#[derive(Clone, Debug)]
pub struct Lent {
    pub name: String,
    pub shape: Shape,
    pub how: Lend,
}

#[derive(Clone, Debug)]
pub enum Lend {
    AsIs,
    Move,
    Address,
    Cast(Type),
    /// A copy of the elements that it points at, of which the parameter `size` has the number.
    Elements {
        element: Type,
        size: String,
        as_string: bool,
    },
}

/// A buffer that the method's result is copied to.
#[derive(Clone, Debug)]
pub struct Filled {
    pub pointer: String,
    pub element: Type,
    pub capacity: Code,
}

impl Implementation {
    /// The function that a lone Lua function implements, if only one is required.
    pub fn sole_requirement(&self) -> Option<&Override> {
        let mut required = self.overrides.iter().filter(|function| function.fallback.is_none());
        required.next().filter(|_| required.next().is_none())
    }
}
