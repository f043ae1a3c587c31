//! Which bodies pass through each other in silence.

/// A layer together with the layers that it ignores. The default is layer 0, and ignores none.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Filter(u32);

/// The layer of each filter but the default, and those that it ignores.
#[derive(Clone, Default)]
pub(crate) struct Filters(Vec<(u32, Vec<u32>)>);

impl Filters {
    pub fn add(&mut self, layer: u32, ignores: Vec<u32>) -> Filter {
        self.0.push((layer, ignores));
        Filter(self.0.len() as u32)
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn collide(&self, filters: [Filter; 2]) -> bool {
        let plain = &(0, Vec::new());
        let [a, b] = filters.map(|filter| filter.0.checked_sub(1).map_or(plain, |it| &self.0[it as usize]));
        !a.1.contains(&b.0) && !b.1.contains(&a.0)
    }
}
