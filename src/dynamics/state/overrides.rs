//! Rules that set the restitution, friction or rolling resistance of chosen pairs.

/// Bodies that the same rules match. The default is matched by none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Class(u32);

/// What one rule sets.
#[derive(Clone, Copy)]
pub(crate) struct Override {
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub rolling_resistance: Option<f64>,
}

/// Rule `n` has the sides `2n` and `2n + 1`, and applies to a pair that has a body on each.
#[derive(Clone, Default)]
pub(crate) struct Overrides {
    rules: Vec<Override>,
    /// The sides of each class but the default, in order.
    classes: Vec<Vec<u32>>,
}

impl Overrides {
    pub fn new(rules: Vec<Override>) -> Self {
        Self { rules, classes: Vec::new() }
    }

    pub fn add_class(&mut self, sides: Vec<u32>) -> Class {
        self.classes.push(sides);
        Class(self.classes.len() as u32)
    }

    /// The `figure` of the last rule that applies and sets it.
    #[inline]
    pub(super) fn find(&self, classes: [Class; 2], figure: fn(&Override) -> Option<f64>) -> Option<f64> {
        let sides = |class: Class| Some(&self.classes[class.0.checked_sub(1)? as usize]);
        let (a, b) = (sides(classes[0])?, sides(classes[1])?);
        let (few, many) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let mut applying = few.iter().rev().filter(|&side| many.binary_search(&(side ^ 1)).is_ok());
        applying.find_map(|side| figure(&self.rules[*side as usize / 2]))
    }
}
