//! Body names and their order.

use std::cmp::Ordering;
use std::fmt;

use ecow::EcoString;

/// What a body is called in logs. Names also order bodies, which settles every tie.
///
/// Names sort by their UTF-8 bytes, except that the members of a swarm sort by number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// The whole name, or for a member its swarm's name. A short one is held in place, so that an event
    /// can copy it without a look elsewhere in memory.
    stem: EcoString,
    member: Option<u32>,
}

impl Name {
    /// A name, which must be unique, not empty and free of `*`.
    pub fn new(text: &str) -> Self {
        Self { stem: text.into(), member: None }
    }

    /// The name `self[number]`, of one member of the swarm with this name.
    pub(crate) fn member(&self, number: u32) -> Self {
        Self { stem: self.stem.clone(), member: Some(number) }
    }

    /// The name without a swarm member's number.
    pub(crate) fn stem(&self) -> &str {
        &self.stem
    }

    /// The number of a swarm's member.
    pub(crate) fn number(&self) -> Option<u32> {
        self.member
    }

    /// The swarm member that a plain name such as `gas[3]` spells.
    pub(crate) fn as_member(&self) -> Option<Self> {
        let (swarm, number) =
            self.stem.strip_suffix(']').filter(|_| self.member.is_none())?.rsplit_once('[')?;
        Some(Self::new(swarm).member(number.parse().ok()?)).filter(|member| *member == &*self.stem)
    }

    /// The bytes that come before a member's number.
    fn prefix(&self) -> impl Iterator<Item = u8> {
        self.stem.bytes().chain(self.member.map(|_| b'['))
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, text: &&str) -> bool {
        match self.member {
            None => *self.stem == **text,
            Some(_) => text.starts_with(&*self.stem) && self.to_string().as_str() == *text,
        }
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.stem == other.stem && self.member.is_some() == other.member.is_some() {
            return self.member.cmp(&other.member);
        }
        self.prefix().cmp(other.prefix()).then(self.member.cmp(&other.member))
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.member {
            None => f.write_str(&self.stem),
            Some(number) => write!(f, "{}[{number}]", self.stem),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_sort_by_number_and_the_rest_by_bytes() {
        let gas = Name::new("gas");
        let mut names = vec![gas.member(10), "gas_z".into(), gas.member(2), "gas2".into(), "Z".into()];
        names.sort();
        assert_eq!(names, ["Z", "gas2", "gas[2]", "gas[10]", "gas_z"]);
    }
}
