//! A Lua function in the binding model: its role and its overloads.

use super::Overload;

/// The kinds of metamethod that need different treatment in generated code or in the stub.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metamethod {
    Binary,
    /// Lua passes the operand of a unary metamethod twice.
    Unary,
    /// `__eq`, which returns false instead of raising an error if no overload fits.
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

/// A fast path that skips overload resolution when a call has `count` arguments of exactly one overload's types.
#[derive(Clone, Copy, Debug)]
pub struct FastPath {
    pub count: usize,
    pub overload: usize,
    /// Whether the argument checks are inlined into the function's entry, trading code size for speed.
    pub is_inline: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub role: Role,
    /// The overloads in priority order: of those that fit a call equally well, the first wins.
    pub overloads: Vec<Overload>,
    pub fast_paths: Vec<FastPath>,
    /// A value class that the function returns. Its metatable is kept as an upvalue, which saves a lookup.
    pub result_class: Option<usize>,
}

impl Function {
    pub fn plain(name: &str, overload: Overload) -> Function {
        Function { name: name.to_owned(), overloads: vec![overload], ..Function::default() }
    }

    /// A function of a class. Its name decides its role: `new` is a constructor, and `__name` is a metamethod.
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
