//! Implements the rule `rounds`: integers such as a colour's components accept a fraction, and round it.

use crate::api::Type;
use crate::model::{Argument, Field, Read, Shape};

/// Only integers of 8 or 16 bits are rounded. Wider ones in the same class are counts, rates or packed values.
fn rounded_read(read: Read) -> Read {
    let is_narrow = |ty: &Type| match ty.value().plain() {
        Type::Integer(name) => ["int8_t", "int16_t", "char", "short"].iter().any(|end| name.ends_with(end)),
        _ => false,
    };
    match &read {
        Read::Plain(ty) | Read::Buffer(ty) if is_narrow(ty) => Read::Rounded(read.into()),
        _ => read,
    }
}

pub fn round(argument: &mut Argument) {
    if matches!(argument.shape, Shape::Integer | Shape::Packed { .. }) {
        argument.read = rounded_read(argument.read.clone());
    }
}

pub fn round_field(field: &mut Field) {
    if field.shape == Shape::Integer {
        field.read = rounded_read(field.read.clone());
        field.set.iter_mut().flat_map(|set| &mut set.arguments).for_each(round);
    }
}
