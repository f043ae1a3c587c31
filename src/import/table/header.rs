//! A column's name, and the unit that may follow it.

/// The units that are told from the rest of a name without brackets, as in `psi_rad`. So `yaw_rate` is no `yaw`.
const BARE_UNITS: &[&str] = &[
    "s", "sec", "secs", "seconds", "ms", "msec", "us", "usec", "ns", "nsec", "deg", "degree", "degrees",
    "rad", "radian", "radians", "m", "cm", "mm", "km",
];

pub(super) struct Header {
    /// As it is written.
    pub text: String,
    /// Without the unit, and [`squashed`].
    name: String,
    /// In lower case.
    pub unit: Option<String>,
}

/// In lower case, with nothing between words, so that `trackId` is `track_id`.
fn squashed(name: &str) -> String {
    name.to_lowercase().replace(|c: char| c.is_whitespace() || "_-".contains(c), "")
}

/// The name and the unit of `x [m]`, `x (m)`, `x/m`, `x°`, `x_m`, `x m` or `xM`.
fn with_unit(text: &str) -> Option<(&str, &str)> {
    let bracketed = || text.strip_suffix([']', ')'])?.rsplit_once(['[', '(']);
    let degrees = || Some((text.strip_suffix('°')?, "°"));
    let bare = |(name, unit): &(&str, &str)| !name.is_empty() && BARE_UNITS.contains(&&*unit.to_lowercase());
    let last_word = || text.rsplit_once(['_', ' ', '-']).filter(bare);
    let last_capital = || Some(text.split_at(text.rfind(char::is_uppercase)?)).filter(bare);
    bracketed().or_else(|| text.split_once('/')).or_else(degrees).or_else(last_word).or_else(last_capital)
}

impl Header {
    pub fn new(text: String) -> Self {
        let parts = with_unit(text.trim());
        let unit = parts.map(|(_, unit)| unit.trim().to_lowercase());
        Self { name: squashed(parts.map_or(&text, |(name, _)| name)), unit, text }
    }

    /// Whether it is just `name`, in any letter case.
    pub fn is_exactly(&self, name: &str) -> bool {
        self.text.to_lowercase() == name.to_lowercase()
    }

    /// Whether it is `name` but for its unit, and the marks between its words.
    pub fn is_loosely(&self, name: &str) -> bool {
        let name = squashed(name);
        self.name == name || squashed(&self.text) == name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_is_told_from_the_name() {
        for (text, unit) in [
            ("Yaw [deg]", "deg"),
            ("yaw\n(RAD)", "rad"),
            ("yaw/gon", "gon"),
            ("yaw_rad", "rad"),
            ("yawDeg", "deg"),
            ("yaw °", "°"),
            ("yaw [deg/s]", "deg/s"),
        ] {
            let header = Header::new(text.into());
            assert!(header.is_loosely("yaw") && header.unit.as_deref() == Some(unit), "{text}");
        }
        assert!(!Header::new("yaw_rate".into()).is_loosely("yaw"));
        assert!(Header::new("trackId".into()).is_loosely("track_id"));
    }
}
