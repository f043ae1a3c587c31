//! The library's enums as the values of flags.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::broad_phase::{Method, Simd};

impl ValueEnum for Method {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Sweep => "Axis lists inside strips, re-sorted every tick",
            Self::Neighbours => "A skip list per axis, searched as far as the largest width",
            Self::Pixels => "A table from each covered cell to its boxes",
            Self::Brute => "Every pair, as a reference",
        }))
    }
}

impl ValueEnum for Simd {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Auto, Self::Scalar]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Auto => PossibleValue::new("auto").help("The widest that the processor has"),
            Self::Scalar => PossibleValue::new("scalar").help("None, as a reference"),
        })
    }
}
