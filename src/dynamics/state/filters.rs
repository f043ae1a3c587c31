//! Which bodies pass through each other in silence.

/// A layer together with the layers that it ignores. The default is layer 0, and ignores none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Filter(pub u32);

/// Each filter's layer, and those that it ignores.
#[derive(Clone)]
pub(crate) struct Filters(Vec<(u32, Vec<u32>)>);

impl Default for Filters {
    fn default() -> Self {
        Self(vec![(0, Vec::new())])
    }
}

impl Filters {
    pub fn add(&mut self, layer: u32, ignores: Vec<u32>) -> Filter {
        self.0.push((layer, ignores));
        Filter(self.0.len() as u32 - 1)
    }

    pub(super) fn collide(&self, filters: [Filter; 2]) -> bool {
        let [(a, a_ignores), (b, b_ignores)] = filters.map(|filter| &self.0[filter.0 as usize]);
        !a_ignores.contains(b) && !b_ignores.contains(a)
    }
}
