//! No room: elastic bodies that fit exactly between immovable ones would hit them without end.

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::pairs;
use crate::dynamics::narrow_phase::Surroundings;
use crate::dynamics::solver::self_stress;
use crate::dynamics::state::{BodyId, NO_GAP};
use crate::geometry::{SAME_NORMAL, SubShape, Vector};

/// After this many hits with no gap, corners that barely touch are taken to be what is being hit.
const CORNERS_CATCH: u16 = 64;

/// Two solids that touch.
#[derive(Clone, Copy)]
pub(super) struct Touch<V> {
    pub pair: [BodyId; 2],
    pub subshape: SubShape,
    pub normal: V,
}

/// The elastic touches that hold `first` shut, with that one; or none, if it has room to open.
/// The pair has made `stalls` hits with no gap between them.
pub(super) fn wedged_with<V: Vector>(cx: &Context<'_, V>, first: Touch<V>, stalls: u16) -> Vec<Touch<V>> {
    let within = NO_GAP * cx.query(first.pair).rounding.distance;
    let caught = (stalls >= CORNERS_CATCH).then_some(first.normal);
    let mut around: FxHashMap<BodyId, Vec<Touch<V>>> = FxHashMap::default();
    let (mut touches, mut seen) = (vec![first], FxHashSet::from_iter([(first.pair, first.subshape)]));
    let mut next = 0;
    while let Some(&Touch { pair, normal, .. }) = touches.get(next) {
        for id in pair.into_iter().filter(|&id| cx.state.bodies[id].is_movable()) {
            let own =
                around.entry(id).or_insert_with(|| elastic_touches(cx.surroundings(), id, within, caught));
            // Contacts that are square to each other pass nothing on.
            let coupled = own.iter().filter(|touch| touch.normal.dot(normal).abs() > SAME_NORMAL);
            touches.extend(coupled.filter(|touch| seen.insert((touch.pair, touch.subshape))));
        }
        next += 1;
    }

    let mut ids: Vec<BodyId> = touches.iter().flat_map(|touch| touch.pair).collect();
    let rank = |id: BodyId| cx.state.bodies[id].rank;
    ids.sort_unstable_by_key(|&id| rank(id));
    ids.dedup();
    let movable: Vec<bool> = ids.iter().map(|&id| cx.state.bodies[id].is_movable()).collect();
    let place = |id: BodyId| ids.partition_point(|&other| rank(other) < rank(id)) as u32;
    let is_wedged = self_stress(&movable, touches.iter().map(|touch| (touch.pair.map(place), touch.normal)));
    touches
        .into_iter()
        .zip(&is_wedged)
        .filter(|(_, this)| is_wedged[0] && **this)
        .map(|(touch, _)| touch)
        .collect()
}

/// A bare corner holds nothing, since the body can pass on either side, unless it has `caught` along a line.
fn elastic_touches<V: Vector>(
    around: Surroundings<'_, V>,
    id: BodyId,
    within: f64,
    caught: Option<V>,
) -> Vec<Touch<V>> {
    // A lasting contact passes hits on even across a small gap.
    let mut touches = Vec::new();
    for pair in around.state.contacts.of_body(id) {
        let bearing = pair.contacts.iter().filter(|contact| contact.bears());
        touches.extend(bearing.map(|it| Touch {
            pair: pair.bodies,
            subshape: it.subshape,
            normal: it.normal,
        }));
    }
    let near = within + around.sinking([id; 2]);
    around.for_touching(id, within, |other, query, subshape| {
        let mut faces = query.corner_normals(subshape, near);
        if faces.len() > 1 {
            faces = around
                .junction(([other, id], query), subshape, query.separation(subshape, 0.0).normal, near)
                .exposed(|_| true);
        }
        if let Some(line) = caught.filter(|_| faces.len() > 1) {
            faces.retain(|face| face.dot(line).abs() > 1.0 - SAME_NORMAL);
        }
        let (pair, subshape) = around.in_rank_order([other, id], query, subshape);
        if let [normal] = &faces[..] {
            touches.push(Touch { pair, subshape, normal: if pair[1] == id { *normal } else { -*normal } });
        }
    });
    touches.retain(|it| {
        around.state.restitution(it.pair) == 1.0 && around.state.is_solid_along(it.pair, it.normal)
    });
    touches
}

/// Makes touches that leave no room into lasting contacts, and has the tick's `jam` name their bodies.
pub(super) fn wedge<V: Vector>(cx: &mut Context<'_, V>, mut touches: Vec<Touch<V>>) {
    touches.sort_by_key(|touch| touch.pair.map(|id| cx.state.bodies[id].rank));
    for Touch { pair, subshape, normal } in touches {
        pairs::rest(cx, pair, subshape, normal).wedged = true;
        cx.unsettle(pair);
        cx.state.jams.wedged.extend(pair.into_iter().filter(|&id| cx.state.bodies[id].is_movable()));
    }
}
