//! A Lua function: what it is to its table, and its overloads.

use super::Overload;

/// How Lua uses a metamethod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metamethod {
    Binary,
    /// Lua passes its operand twice.
    Unary,
    /// Gives false if no overload fits.
    Equality,
    Less,
    LessOrEqual,
    Call,
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// A method, or a static or free function.
    #[default]
    Plain,
    Constructor,
    Metamethod(Metamethod),
    GetElement,
    SetElement,
}

/// An overload that exact arguments go straight to.
#[derive(Clone, Copy, Debug)]
pub struct Shortcut {
    pub count: usize,
    pub overload: usize,
    /// Whether it gets its own copy of the checks.
    pub is_inline: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub role: Role,
    /// In the order in which they win ties.
    pub overloads: Vec<Overload>,
    pub shortcuts: Vec<Shortcut>,
    /// The value class whose metatable its closure keeps at hand.
    pub result_class: Option<usize>,
}

impl Function {
    pub fn plain(name: &str, overload: Overload) -> Function {
        Function { name: name.to_owned(), overloads: vec![overload], ..Function::default() }
    }

    /// A class's function, whose name Lua or LuaGlue may give a role.
    pub fn member(name: &str, overload: Overload) -> Function {
        let role = match (name, name.strip_prefix("__")) {
            ("new", _) => Role::Constructor,
            (_, None) => Role::Plain,
            (_, Some(event)) => Role::Metamethod(match event {
                "add" | "sub" | "mul" | "div" | "mod" | "pow" | "idiv" | "band" | "bor" | "bxor" | "shl" | "shr"
                | "concat" => Metamethod::Binary,
                "unm" | "bnot" | "len" => Metamethod::Unary,
                "eq" => Metamethod::Equality,
                "lt" => Metamethod::Less,
                "le" => Metamethod::LessOrEqual,
                "call" => Metamethod::Call,
                _ => Metamethod::Other,
            }),
        };
        Function { role, ..Function::plain(name, overload) }
    }

    pub fn metamethod(&self) -> Option<Metamethod> {
        if let Role::Metamethod(metamethod) = self.role { Some(metamethod) } else { None }
    }
}
