use glam::{DVec2, DVec3};

use super::*;
use crate::geometry::{Aabb, VectorExt};
use crate::index::scatter::{Scatter, Spread};

fn any_bounds<V: Vector>(random: &mut Scatter, spread: Spread) -> Bounds<V> {
    match random.below(40) {
        0 => Bounds::empty(),
        1 => Bounds::around(&Aabb::new(V::splat(-1e15), V::along_axis(0, 1e30))),
        2 => Bounds::around(&random.mixed_area(spread).moved(V::splat(1e12))),
        3 => Bounds::around(&Aabb::around([random.point(spread), random.point::<V>(spread) * 1e4])),
        _ => Bounds::around(&random.mixed_area(spread)),
    }
}

fn check<V: Vector>(method: Method, spread: Spread) {
    let mut random = Scatter::new(7);
    let mut indexes = [method, Method::Brute].map(|method| new_index::<V>(method, Simd::Auto));
    for count in [0, 300, 300, 40, 1, 200, 0, 2] {
        let boxes: Vec<_> = (0..count).map(|_| any_bounds(&mut random, spread)).collect();
        let [found, expected] = indexes.each_mut().map(|index| {
            let mut pairs = Vec::new();
            index.find_pairs(&boxes, &vec![false; count], &mut pairs);
            pairs.iter_mut().for_each(|pair| pair.sort_unstable());
            pairs.sort_unstable();
            pairs
        });
        assert_eq!(found, expected);
        for _ in 0..count {
            let (id, bounds, asked) = (
                random.below(count) as u32,
                any_bounds(&mut random, spread),
                any_bounds(&mut random, spread),
            );
            let [found, expected] = indexes.each_mut().map(|index| {
                let mut found = Vec::new();
                index.detour(id, bounds);
                index.query(&asked, &mut found);
                found.sort_unstable();
                found.dedup();
                found
            });
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn neighbours_and_pixels_match_brute_force_among_walls_bullets_and_far_boxes() {
    for method in [Method::Neighbours, Method::Pixels] {
        for spread in Spread::ALL {
            check::<DVec2>(method, spread);
            check::<DVec3>(method, spread);
        }
    }
}
