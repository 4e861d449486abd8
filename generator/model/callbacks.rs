//! The parts of the binding model that let C++ call Lua: special callback codecs, and Lua implementations of
//! interfaces.

use super::{CallbackRule, Code, Doc, Read, Shape};
use crate::api::Type;

/// A special codec's rule, resolved against the headers.
#[derive(Clone, Debug)]
pub struct CallbackCodec {
    pub rule: CallbackRule,
    /// The callback's type in the stub: the dotted name of its C++ alias, or else its Lua signature.
    pub lua_type: String,
    /// The callback's canonical C++ signature.
    pub signature: Type,
}

/// A generated subclass whose virtual functions call Lua.
#[derive(Clone, Debug)]
pub struct Implementation {
    pub namespace: String,
    pub name: String,
    /// The C++ class that the subclass derives from.
    pub interface: Type,
    /// The class from the rule `policy`, which handles the virtual functions that have the rule `by_policy`.
    pub policy: Option<Code>,
    pub overrides: Vec<Override>,
    /// The qualified names of the protected methods that the subclass makes public.
    pub exposed: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Override {
    pub name: String,
    pub doc: Doc,
    pub result: Read,
    /// The type and name of each parameter.
    pub parameters: Vec<(Type, String)>,
    pub is_const: bool,
    pub needs_lvalue: bool,
    pub is_noexcept: bool,
    /// The function to call if the script has no such method. `None` if the script must provide the method.
    pub fallback: Option<Fallback>,
    pub route: Route,
}

#[derive(Clone, Debug)]
pub enum Fallback {
    /// The base class's implementation, by qualified name.
    Base(String),
    Rule(Code),
}

/// How a virtual function reaches its Lua method.
#[derive(Clone, Debug)]
pub enum Route {
    Direct {
        arguments: Vec<OverrideParameter>,
        results: Vec<Shape>,
        fills: Option<OutBuffer>,
    },
    /// Calls the policy's function of the same name. The string is the Lua signature of the method that the policy
    /// calls.
    Policy(String),
}

/// A parameter of a virtual function, and how the override passes it to the Lua method.
#[derive(Clone, Debug)]
pub struct OverrideParameter {
    pub name: String,
    pub shape: Shape,
    pub how: Forwarding,
}

#[derive(Clone, Debug)]
pub enum Forwarding {
    AsIs,
    Move,
    Address,
    Cast(Type),
    /// Passes a copy of the array behind the pointer. The parameter named `size` holds the array's length.
    Elements {
        element: Type,
        size: String,
        as_string: bool,
    },
}

/// An output buffer of a virtual function, which receives a copy of the Lua method's result.
#[derive(Clone, Debug)]
pub struct OutBuffer {
    pub pointer: String,
    pub element: Type,
    pub capacity: Code,
}

impl Implementation {
    /// The only virtual function that a script must implement, if there is exactly one. A script may then pass a single
    /// Lua function in place of a table of methods.
    pub fn sole_requirement(&self) -> Option<&Override> {
        let mut required = self.overrides.iter().filter(|function| function.fallback.is_none());
        required.next().filter(|_| required.next().is_none())
    }
}
