//! Ranks the C++ types that a Lua number fits, so that it picks the widest.

use crate::api::Type;
use crate::model::{Argument, Shape};

/// The best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Family {
    Integer,
    Float,
    Enum,
    Letter,
}

/// The type of an argument that is a number, or a list of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Number {
    family: Family,
    bits: u32,
    is_unsigned: bool,
    is_list: bool,
}

/// For `long` and the sizes of pointers, which have 32 bits on some targets and 64 on others.
const VARYING_BITS: u32 = 48;

impl Number {
    pub fn of(argument: &Argument) -> Option<Number> {
        let (shape, is_list) = match argument.shape.present() {
            Shape::Sequence(element) | Shape::Packed { element, is_bytes: false } => (&**element, true),
            shape => (shape, false),
        };
        let builtin = argument.read.ty().walk().find(|ty| matches!(ty, Type::Integer(_) | Type::Float(_)));
        let name = if let Some(Type::Integer(name) | Type::Float(name)) = builtin { name } else { "" };
        let family = match shape {
            Shape::Enum { is_shifted: false, .. } => Family::Enum,
            Shape::Integer if name.contains("char") && !name.contains("signed") => Family::Letter,
            Shape::Integer => Family::Integer,
            Shape::Number => Family::Float,
            _ => return None,
        };
        let is_unsigned = name.contains("unsigned") || name.contains("uint") || builtin.is_some_and(Type::is_size_t);
        Some(Number { family, bits: bits_of(name), is_unsigned, is_list })
    }

    /// Of two that compete, the one with the lower rank wins.
    pub fn rank(self) -> u32 {
        let narrowness =
            if self.family <= Family::Float { 2 * (64 - self.bits) + u32::from(self.is_unsigned) } else { 0 };
        256 * self.family as u32 + narrowness
    }

    /// Whether their order decides between them. Between an integer and a float, the type of the Lua number does.
    pub fn competes_with(self, other: Number) -> bool {
        let by_value = self.family != other.family && self.family.max(other.family) == Family::Float;
        self.is_list == other.is_list && !by_value
    }

    /// Whether it leaves no Lua number for `later` to take.
    pub fn covers(self, later: Number) -> bool {
        let holds_range = match (self.is_unsigned, later.is_unsigned) {
            (true, false) => false,
            (false, true) => self.bits == 64 || later.bits < self.bits.min(32),
            _ => true,
        };
        self.competes_with(later) && (!later.is_plain() || holds_range)
    }

    /// Whether it is neither an enum nor a letter.
    pub fn is_plain(self) -> bool {
        self.family <= Family::Float
    }

    /// Whether it also takes negative integers, as their bits.
    pub fn may_wrap(self) -> bool {
        self.is_unsigned && self.bits > 32
    }
}

fn bits_of(name: &str) -> u32 {
    // Lua's floats are doubles, so a `long double` gains nothing.
    let by_word = [("long double", 63), ("double", 64), ("long long", 64), ("max", 64), ("short", 16), ("char", 8)];
    let varies = ["long", "size_t", "ptr"].iter().any(|word| name.contains(word));
    let stated = name.chars().filter(char::is_ascii_digit).collect::<String>().parse().ok();
    let bits = stated.or(by_word.iter().find(|(word, _)| name.contains(word)).map(|&(_, bits)| bits));
    bits.unwrap_or(if varies { VARYING_BITS } else { 32 }).min(64)
}

/// Orders the implicit constructors of a class, of which the first that fits best is taken.
pub fn order_conversions(sources: &mut Vec<Argument>) {
    sources.sort_by_key(|source| Number::of(source).map_or(0, Number::rank));
    let plain = Vec::from_iter(sources.iter().filter_map(Number::of).filter(|number| number.is_plain()));
    sources.retain(|source| {
        Number::of(source).is_none_or(|it| it.is_plain() || !plain.iter().any(|wide| wide.covers(it)))
    });
}
