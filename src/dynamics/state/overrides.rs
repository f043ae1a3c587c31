//! Rules for chosen pairs: their restitution, friction and rolling resistance, and whether they meet at all.

/// Bodies that the same rules match. The default is matched by none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Class(u32);

/// What one rule sets.
#[derive(Clone, Copy)]
pub(crate) struct Override {
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub rolling_resistance: Option<f64>,
    /// Whether the pair is ignored, if the rule says what the body on its first side does when they meet.
    pub ignores: Option<bool>,
}

/// Rule `n` has the sides `2n` and `2n + 1`, and applies to a pair that has a body on each.
#[derive(Clone, Default)]
pub(crate) struct Overrides {
    rules: Vec<Override>,
    /// The sides of each class but the default, in order.
    classes: Vec<Vec<u32>>,
    /// Whether any says that.
    have_rules: bool,
}

impl Overrides {
    pub fn new(rules: Vec<Override>) -> Self {
        Self { have_rules: rules.iter().any(|rule| rule.ignores.is_some()), rules, classes: Vec::new() }
    }

    #[inline]
    pub fn have_rules(&self) -> bool {
        self.have_rules
    }

    pub(super) fn ignores(&self, rule: usize) -> bool {
        self.rules[rule].ignores == Some(true)
    }

    #[inline]
    fn sides(&self, class: Class) -> Option<&[u32]> {
        Some(&self.classes[class.0.checked_sub(1)? as usize])
    }

    /// The last rule that says what a body of one class does when it meets one of the `other`.
    pub(super) fn rule_for(&self, own: Class, other: Class) -> Option<usize> {
        let (own, other) = (self.sides(own)?, self.sides(other)?);
        let applying =
            own.iter().rev().filter(|&side| side % 2 == 0 && other.binary_search(&(side + 1)).is_ok());
        applying.map(|side| *side as usize / 2).find(|&rule| self.rules[rule].ignores.is_some())
    }

    pub fn add_class(&mut self, sides: Vec<u32>) -> Class {
        self.classes.push(sides);
        Class(self.classes.len() as u32)
    }

    /// The `figure` of the last rule that applies and sets it.
    #[inline]
    pub(super) fn find(&self, classes: [Class; 2], figure: fn(&Override) -> Option<f64>) -> Option<f64> {
        let (a, b) = (self.sides(classes[0])?, self.sides(classes[1])?);
        let (few, many) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let mut applying = few.iter().rev().filter(|&side| many.binary_search(&(side ^ 1)).is_ok());
        applying.find_map(|side| figure(&self.rules[*side as usize / 2]))
    }
}
