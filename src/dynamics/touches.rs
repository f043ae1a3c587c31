//! What a body touches between two ticks.

use super::state::{BodyId, Contact, ContactKind, ContactPair, Open, State};
use crate::geometry::{FLUSH, Vector, mean};

/// One place. Its vectors point at the body that was asked about.
pub(crate) struct Touch<V> {
    pub other: BodyId,
    pub point: V,
    pub normal: V,
    pub force: V,
    pub impulse: V,
}

impl<V: Vector> State<V> {
    /// The places where a body is in lasting contact, by the rank of the other.
    pub fn resting_places(&self, id: BodyId) -> Vec<Touch<V>> {
        self.pairs_of(id, Open::Rest).flat_map(|pair| self.places_of(pair, id)).collect()
    }

    /// The deepest place of each of a body's overlaps, likewise.
    pub fn overlapping_places(&self, id: BodyId) -> Vec<Touch<V>> {
        let deepest = |pair: &ContactPair<V>| {
            let query = self.true_query(pair.bodies, 0.0);
            let (subshape, found) = query.nearest(0.0);
            let (point, normal) =
                (query.contact_point(subshape, found.normal), found.normal * pair.sign_for(id));
            Touch { other: pair.other(id), point, normal, force: V::ZERO, impulse: V::ZERO }
        };
        self.pairs_of(id, Open::Enter).map(deepest).collect()
    }

    fn pairs_of(&self, id: BodyId, open: Open) -> impl Iterator<Item = &ContactPair<V>> {
        let pairs = self.contacts.in_rank_order(id, &self.bodies).into_iter();
        pairs.map(|pair| &self.contacts[pair]).filter(move |pair| pair.open == Some(open))
    }

    /// Contacts that face the same way are one place.
    fn places_of(&self, pair: &ContactPair<V>, id: BodyId) -> Vec<Touch<V>> {
        let mut groups: Vec<Vec<&Contact<V>>> = Vec::new();
        for contact in pair.contacts.iter().filter(|contact| contact.bears()) {
            match groups.iter_mut().find(|group| group[0].normal.dot(contact.normal) > FLUSH) {
                Some(group) => group.push(contact),
                None => groups.push(vec![contact]),
            }
        }
        let (query, sign) = (self.query(pair.bodies, 0.0), pair.sign_for(id));
        let place = |group: Vec<&Contact<V>>| {
            let Contact { subshape, kind, normal, .. } = *group[0];
            let normal =
                if kind == ContactKind::Curved { query.separation(subshape, 0.0).normal } else { normal };
            let bearing = group
                .iter()
                .filter(|it| it.frame.is_some())
                .flat_map(|it| &it.points)
                .filter(|it| !it.is_lifted);
            let point = match Vec::from_iter(bearing.map(|point| point.arm)) {
                arms if arms.is_empty() => query.whole_contact_point(subshape, normal),
                arms => query.origin() + mean(&arms),
            };
            Touch {
                other: pair.other(id),
                point,
                normal: normal * sign,
                force: group.iter().fold(V::ZERO, |sum, contact| sum + contact.force()) * sign,
                impulse: group.iter().fold(V::ZERO, |sum, it| {
                    sum + it.impulse(self.clock.ticks.wrapping_sub(1), self.clock.dt)
                }) * sign,
            }
        };
        groups.into_iter().map(place).collect()
    }
}
