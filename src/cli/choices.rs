//! The library's enums as the values of flags.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::broad_phase::{Method, Simd};

pub(super) fn method() -> impl TypedValueParser<Value = Method> {
    let help = |method: Method| match method {
        Method::Sweep => "Axis lists inside strips, re-sorted as their boxes expire",
        Method::Neighbours => "A skip list per axis, searched as far as the largest width",
        Method::Pixels => "A table from each covered cell to its boxes",
        Method::Brute => "Every pair, as a reference",
    };
    one_of(Method::ALL.map(|method| (method, method.name(), help(method))))
}

pub(super) fn simd() -> impl TypedValueParser<Value = Simd> {
    one_of([
        (Simd::Auto, "auto", "The widest that the processor has"),
        (Simd::Scalar, "scalar", "None, as a reference"),
    ])
}

/// Each of the `choices` is a value, its name and its help.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(T, &'static str, &'static str); N],
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(choices.map(|(_, name, help)| PossibleValue::new(name).help(help)));
    names.try_map(move |given: String| {
        let found = choices.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(&given));
        found.map(|(value, ..)| *value).ok_or("it is not one of the choices")
    })
}
