//! Parsers for the values of flags that several commands share.

use crate::sim::MAX_THREADS;

pub(super) fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("a tolerance is a finite number, zero or more, such as 1e-9")
}

pub(super) fn threads(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MAX_THREADS).contains(count));
    count.ok_or_else(|| format!("the number of threads is a whole number from 1 to {MAX_THREADS}"))
}
