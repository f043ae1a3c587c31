//! Numbers, text and vectors. Each function reads one value and checks its range.

use std::ops::RangeInclusive;

use ron::value::{Number, Value};

use crate::geometry::{Aabb, MAX_MAGNITUDE, Vector, in_range};
use crate::scenario::limits::POSITIVE;
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::Fault;
use crate::scenario::syntax::DECIMAL_COMMA;
use crate::scenario::tags::{self, Tags};

/// A finite number of either sign.
pub(super) fn number(node: Node) -> Result<f64, Fault> {
    let value = any_number(node)?;
    if !in_range(value) {
        return Err(node.must(format!("be finite and within the limit of ±{MAX_MAGNITUDE:e}")));
    }
    Ok(value)
}

pub(super) fn not_negative(node: Node) -> Result<f64, Fault> {
    let value = number(node)?;
    if value < 0.0 { Err(node.must("not be negative")) } else { Ok(value) }
}

pub(super) fn positive(node: Node) -> Result<f64, Fault> {
    positive_within(node, POSITIVE)
}

pub(super) fn positive_within(node: Node, limits: RangeInclusive<f64>) -> Result<f64, Fault> {
    match any_number(node)? {
        value if limits.contains(&value) => Ok(value),
        value if value <= 0.0 => Err(node.must("be positive (above zero)")),
        _ => Err(node.must(format!(
            "be finite and within the limits {:e} to {:e}",
            limits.start(),
            limits.end()
        ))),
    }
}

pub(super) fn fraction(node: Node) -> Result<f64, Fault> {
    let value = number(node)?;
    if (0.0..=1.0).contains(&value) { Ok(value) } else { Err(node.must("be from 0 to 1")) }
}

fn any_number(node: Node) -> Result<f64, Fault> {
    // Most numbers are plain, and Rust's parser is the quicker.
    let value = node.text().parse().ok().or_else(|| spelled_number(node.text()));
    let value: f64 = value.ok_or_else(|| node.must("be a number"))?;
    // Adding zero turns -0.0 into 0.0, so that the spelling of zero never shows in a log.
    if value.is_finite() { Ok(value + 0.0) } else { Err(node.must("be a finite number")) }
}

/// A number with a prefix, underscores or a suffix.
fn spelled_number(text: &str) -> Option<f64> {
    ron::from_str(text).ok().or_else(|| match literal(text)? {
        // By its digits, so that `0.1f32` is 0.1, as it is when written without its suffix.
        Number::F32(single) => single.get().to_string().parse().ok(),
        number => Some(number.into_f64()),
    })
}

/// A number, in the type that its suffix asks for.
fn literal(text: &str) -> Option<Number> {
    // A list would be built in full, only to be refused.
    let starts_as_one =
        text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) || text.starts_with("b'");
    match starts_as_one.then(|| ron::from_str(text))? {
        Ok(Value::Number(number)) => Some(number),
        _ => None,
    }
}

/// A whole number, which may be written `6`, `6.0` or `1e3`.
pub(super) fn whole(node: Node) -> Result<u64, Fault> {
    // An integer may have more digits than a float holds.
    let integer: Option<u128> =
        literal(node.text()).and_then(|number| Value::Number(number).into_rust().ok());
    if let Some(Ok(value)) = integer.map(u64::try_from) {
        return Ok(value);
    }
    match any_number(node)? {
        value if value < 0.0 => Err(node.must("not be negative")),
        value if value.fract() != 0.0 => Err(node.must("be a whole number")),
        value if value >= u64::MAX as f64 => Err(node.must(format!("be within the limit of {}", u64::MAX))),
        value => Ok(value as u64),
    }
}

pub(super) fn whole_within(node: Node, limits: RangeInclusive<u64>) -> Result<u64, Fault> {
    match whole(node)? {
        value if value < *limits.start() => Err(node.must(format!("be at least {}", limits.start()))),
        value if value > *limits.end() => Err(node.must(format!("be at most the limit of {}", limits.end()))),
        value => Ok(value),
    }
}

pub(super) fn boolean(node: Node) -> Result<bool, Fault> {
    match node.variant("truth value", &["true", "false"]) {
        Ok(value) if value.fields(&[]).is_ok() => Ok(value.name == "true"),
        _ => Err(node.must("be `true` or `false`")),
    }
}

pub(in crate::scenario) fn text(node: Node) -> Result<String, Fault> {
    ron::from_str(node.text()).map_err(|_| node.must("be text in double quotes"))
}

/// One of a few values that are told apart by a bare name, such as `Static`.
pub(super) fn choice<T: Copy>(node: Node, what: &str, options: &[(&'static str, T)]) -> Result<T, Fault> {
    let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
    let chosen = node.variant(what, &names)?;
    chosen.fields(&[])?;
    Ok(options[names.iter().take_while(|&&name| name != chosen.name).count()].1)
}

pub(super) fn vector<V: Vector>(node: Node) -> Result<V, Fault> {
    vector_of(node, number)
}

/// A vector whose components are each read by `component`.
pub(super) fn vector_of<V: Vector>(
    node: Node,
    component: fn(Node) -> Result<f64, Fault>,
) -> Result<V, Fault> {
    let form = if V::DIM == 2 { "a vector, `(x, y)`" } else { "a vector, `(x, y, z)`" };
    let (items, count) = first_items(node, tags::vector::<V>(), form, V::DIM)?;
    if count != V::DIM {
        let fault = node.must(format!("have {0} components in {0} dimensions, not {count}", V::DIM));
        return Err(if count > V::DIM { fault.help(DECIMAL_COMMA) } else { fault });
    }
    let mut vector = V::ZERO;
    for (axis, item) in items.into_iter().enumerate() {
        vector[axis] = component(item)?;
    }
    Ok(vector)
}

/// At most `wanted` of a value's items, and how many it has.
pub(super) fn first_items<'a>(
    node: Node<'a>,
    tags: Tags,
    form: &str,
    wanted: usize,
) -> Result<(Vec<Node<'a>>, usize), Fault> {
    let mut items = node.items(tags, form)?;
    let first: Vec<Node> = items.by_ref().take(wanted).collect();
    let count = first.len() + items.count();
    Ok((first, count))
}

/// The box given by the fields `min` and `max`. It may be flat.
pub(super) fn corners<V: Vector>(fields: &Fields) -> Result<Aabb<V>, Fault> {
    let (min, max): (V, V) = (fields.required("min", vector)?, fields.required("max", vector)?);
    if (0..V::DIM).any(|axis| min[axis] > max[axis]) {
        return Err(fields.place("max").fault("`max` must not be below `min` on any axis"));
    }
    Ok(Aabb::new(min, max))
}
