//! Times on the clock of a scenario's tables.

use std::fmt;

/// A time in whole attoseconds. Unlike a float, it keeps every digit of a Unix time until the start is taken off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Timestamp(pub(super) i128);

impl Timestamp {
    /// It counts units of ten to the minus this many seconds.
    pub(super) const PLACES: u32 = 18;

    /// The nearest float to the seconds from `start` to it.
    #[cfg(feature = "import")]
    pub(super) fn since(self, start: Self) -> f64 {
        format!("{}e-{}", self.0 - start.0, Self::PLACES).parse().unwrap_or_default()
    }
}

impl fmt::Display for Timestamp {
    /// In seconds, exactly.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size, second) =
            (if self.0 < 0 { "-" } else { "" }, self.0.abs(), 10i128.pow(Self::PLACES));
        let text = format!("{sign}{}.{:02$}", size / second, size % second, Self::PLACES as usize);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}
