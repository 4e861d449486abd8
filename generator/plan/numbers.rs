//! Ranks C++ number types, so that a Lua number selects the overload with the widest one.

use crate::api::Type;
use crate::model::{Argument, Shape};

/// The families of number types, most preferred first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Family {
    Integer,
    Float,
    Enum,
    Character,
}

/// The number type of an argument, or of the elements of a list argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Number {
    family: Family,
    bits: u32,
    is_unsigned: bool,
    is_list: bool,
}

/// The width assumed for `long` and pointer-sized types, which have 32 bits on some targets and 64 on others.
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
            Shape::Integer if name.contains("char") && !name.contains("signed") => Family::Character,
            Shape::Integer => Family::Integer,
            Shape::Number => Family::Float,
            _ => return None,
        };
        let is_unsigned = name.contains("unsigned") || name.contains("uint") || builtin.is_some_and(Type::is_size_t);
        Some(Number { family, bits: bits_of(name), is_unsigned, is_list })
    }

    /// Between competing types, the lower rank wins.
    pub fn rank(self) -> u32 {
        let narrowness =
            if self.family <= Family::Float { 2 * (64 - self.bits) + u32::from(self.is_unsigned) } else { 0 };
        256 * self.family as u32 + narrowness
    }

    /// Whether the order of overloads decides between the two types. It does not between an integer and a float, where
    /// the subtype of the Lua number decides.
    pub fn competes_with(self, other: Number) -> bool {
        let by_value = self.family != other.family && self.family.max(other.family) == Family::Float;
        self.is_list == other.is_list && !by_value
    }

    /// Whether this type accepts every Lua number that `later` does, which makes a later overload unreachable.
    pub fn covers(self, later: Number) -> bool {
        let holds_range = match (self.is_unsigned, later.is_unsigned) {
            (true, false) => false,
            (false, true) => self.bits == 64 || later.bits < self.bits.min(32),
            _ => true,
        };
        self.competes_with(later) && (!later.is_plain() || holds_range)
    }

    /// Whether this is an integer or a float, and not an enum or a character.
    pub fn is_plain(self) -> bool {
        self.family <= Family::Float
    }

    /// Whether this unsigned type accepts negative Lua integers, by wrapping them around.
    pub fn may_wrap(self) -> bool {
        self.is_unsigned && self.bits > 32
    }
}

fn bits_of(name: &str) -> u32 {
    // Lua's floats are doubles, so `long double` ranks just below `double`.
    let by_word = [("long double", 63), ("double", 64), ("long long", 64), ("max", 64), ("short", 16), ("char", 8)];
    let varies = ["long", "size_t", "ptr"].iter().any(|word| name.contains(word));
    let stated = name.chars().filter(char::is_ascii_digit).collect::<String>().parse().ok();
    let bits = stated.or(by_word.iter().find(|(word, _)| name.contains(word)).map(|&(_, bits)| bits));
    bits.unwrap_or(if varies { VARYING_BITS } else { 32 }).min(64)
}

/// Sorts a class's implicit conversions with the widest number first, and drops those from enums and characters that a
/// number would always beat.
pub fn order_conversions(sources: &mut Vec<Argument>) {
    sources.sort_by_key(|source| Number::of(source).map_or(0, Number::rank));
    let plain = Vec::from_iter(sources.iter().filter_map(Number::of).filter(|number| number.is_plain()));
    sources.retain(|source| {
        Number::of(source).is_none_or(|it| it.is_plain() || !plain.iter().any(|wide| wide.covers(it)))
    });
}
