use glam::{DVec2, DVec3, dvec2};

use super::*;
use crate::geometry::VectorExt;
use crate::index::scatter::{Scatter, Spread};

/// Every point, nearest first, by brute force.
fn ranked<V: Vector>(points: &[(Handle, V)], origin: V) -> Vec<Neighbour> {
    let mut all: Vec<_> =
        points.iter().map(|&(handle, at)| ((at - origin).length_squared(), handle)).collect();
    all.sort_by(|a, b| a.partial_cmp(b).unwrap());
    all.into_iter().map(|(squared, handle)| Neighbour { handle, distance: squared.sqrt() }).collect()
}

fn matching<V: Vector>(points: &[(Handle, V)], test: impl Fn(V) -> bool) -> Vec<Handle> {
    let mut found: Vec<Handle> =
        points.iter().filter(|(_, at)| test(*at)).map(|&(handle, _)| handle).collect();
    found.sort();
    found
}

fn check_queries<V: Vector>(
    index: &PointIndex<V>,
    points: &[(Handle, V)],
    random: &mut Scatter,
    spread: Spread,
) {
    let elsewhere = Spread::ALL[random.below(Spread::ALL.len())];
    for origin in [random.point(spread), random.point(elsewhere)] {
        let ranked = ranked(points, origin);
        assert_eq!(index.nearest(origin), Ok(ranked.first().copied()));
        let odd = |handle: Handle| handle.index() % 2 == 1;
        assert_eq!(
            index.nearest_where(origin, odd),
            Ok(ranked.iter().copied().find(|next| odd(next.handle)))
        );
        let k = random.below(40);
        assert_eq!(index.k_nearest(origin, k).unwrap(), ranked[..k.min(ranked.len())]);
        let radius = Radius::new(ranked.get(k).map_or(1.0, |last| last.distance)).unwrap();
        assert_eq!(index.within(origin, radius), Ok(matching(points, |at| radius.reaches(origin, at))));
    }
    let area = random.area(spread);
    assert_eq!(index.in_box(area), Ok(matching(points, |at| area.contains(at))));
}

fn edit_and_query<V: Vector>(spread: Spread, count: usize) {
    let mut random = Scatter::new(count as u64);
    let mut index = PointIndex::<V>::build((0..count).map(|_| random.point(spread))).unwrap();
    let mut points: Vec<_> = index.iter().collect();
    for turn in 0..600 {
        let (chosen, position) = (random.below(points.len().max(1)), random.point(spread));
        match random.below(100) {
            0 => {
                index.move_all(|_, at| -at).unwrap();
                points.iter_mut().for_each(|(_, at)| *at = -*at);
            }
            1..30 if !points.is_empty() => {
                let (handle, at) = points.swap_remove(chosen);
                assert_eq!(index.remove(handle), Ok(at));
            }
            30..60 if !points.is_empty() => {
                index.move_to(points[chosen].0, position).unwrap();
                points[chosen].1 = position;
            }
            _ => points.push((index.insert(position).unwrap(), position)),
        }
        if turn % 12 == 0 {
            check_queries(&index, &points, &mut random, spread);
        }
    }
    assert_eq!(index.len(), points.len());
}

#[test]
fn queries_match_brute_force_through_inserts_removals_and_moves() {
    for spread in Spread::ALL {
        for count in [0, 200, 2000] {
            edit_and_query::<DVec2>(spread, count);
            edit_and_query::<DVec3>(spread, count);
        }
    }
}

fn check_nearest_neighbours<V: Vector>(spread: Spread) {
    let mut random = Scatter::new(1);
    let index = PointIndex::<V>::build((0..1500).map(|_| random.point(spread))).unwrap();
    let points: Vec<_> = index.iter().collect();
    let mut found: Vec<_> = index.nearest_neighbours().collect();
    found.sort_by_key(|&(handle, _)| handle);
    assert_eq!(found.len(), points.len());
    for (&(handle, at), found) in points.iter().zip(found).step_by(5) {
        let nearest = ranked(&points, at).into_iter().find(|other| other.handle != handle);
        assert_eq!(found, (handle, nearest.unwrap()), "{spread:?}");
    }
}

#[test]
fn each_points_nearest_neighbour_matches_brute_force() {
    for spread in Spread::ALL {
        check_nearest_neighbours::<DVec2>(spread);
        check_nearest_neighbours::<DVec3>(spread);
    }
}

/// The mean number of points that a search looks at while refusing none.
fn mean_visits<V: Vector>(index: &PointIndex<V>) -> usize {
    struct Counted<S>(S, usize);
    impl<S: Search> Search for Counted<S> {
        fn reach(&self) -> f64 {
            self.0.reach()
        }
        fn offer<V: Vector>(&mut self, origin: V, entry: &Entry<V>) {
            self.1 += 1;
            self.0.offer(origin, entry);
        }
        fn wants_twins<V: Vector>(&self, origin: V, entry: &Entry<V>) -> bool {
            self.0.wants_twins(origin, entry)
        }
    }
    let visits = index.iter().step_by(100).map(|(_, at)| index.search(at, Counted(KNearest::new(2), 0)).1);
    visits.sum::<usize>() / (index.len() / 100)
}

#[test]
fn searches_stay_short_on_clusters_lines_outliers_and_piles() {
    for spread in
        [Spread::Even, Spread::Clusters, Spread::Line, Spread::Cross, Spread::Outliers, Spread::Piles]
    {
        let mut random = Scatter::new(2);
        let flat = PointIndex::<DVec2>::build((0..50_000).map(|_| random.point(spread))).unwrap();
        let solid = PointIndex::<DVec3>::build((0..50_000).map(|_| random.point(spread))).unwrap();
        let visits = [mean_visits(&flat), mean_visits(&solid)];
        assert!(visits.iter().all(|&visits| visits < 100), "{spread:?}: {visits:?}");
    }
}

#[test]
fn searches_stay_short_after_inserts_in_order() {
    let mut index = PointIndex::new();
    for place in 0..40_000 {
        index.insert(dvec2(f64::from(place / 200), f64::from(place % 200))).unwrap();
    }
    assert!(mean_visits(&index) < 100);
}

#[test]
fn ties_go_to_the_point_listed_first() {
    let index = PointIndex::build([DVec2::X, DVec2::NEG_Y, DVec2::X, DVec2::NEG_X]).unwrap();
    let order =
        |k| index.k_nearest(DVec2::ZERO, k).unwrap().iter().map(|n| n.handle.index()).collect::<Vec<_>>();
    assert_eq!(order(0), [0; 0]);
    assert_eq!(order(2), [0, 1]);
    assert_eq!(order(usize::MAX), [0, 1, 2, 3]);
}

#[test]
fn a_lone_point_has_no_neighbour() {
    assert_eq!(PointIndex::build([DVec3::ONE]).unwrap().nearest_neighbours().count(), 0);
}

#[test]
fn a_handle_stays_stale_when_its_number_is_used_again() {
    let mut index = PointIndex::new();
    let old = index.insert(DVec2::X).unwrap();
    index.remove(old).unwrap();
    let new = index.insert(DVec2::Y).unwrap();
    assert_eq!(new.index(), old.index());
    assert_eq!(index.get(old), Err(IndexError::StaleHandle));
    assert_eq!(index.remove(old), Err(IndexError::StaleHandle));
    assert_eq!(index.move_to(old, DVec2::ZERO), Err(IndexError::StaleHandle));
    assert_eq!(index.get(new), Ok(DVec2::Y));
}

#[test]
fn bad_numbers_are_refused_and_change_nothing() {
    let mut index = PointIndex::build([DVec2::X, DVec2::Y]).unwrap();
    let before: Vec<_> = index.iter().collect();
    for bad in [f64::NAN, f64::INFINITY, -1e200].map(<DVec2 as VectorExt>::splat) {
        assert!(PointIndex::build([bad]).is_err());
        assert!(index.insert(bad).is_err());
        assert!(index.move_to(before[0].0, bad).is_err());
        assert!(index.move_all(|_, at| if at == DVec2::Y { bad } else { -at }).is_err());
        assert!(index.nearest(bad).is_err());
        assert!(index.k_nearest(bad, 1).is_err());
        assert!(index.within(bad, Radius::new(1.0).unwrap()).is_err());
        assert!(index.in_box(Aabb::new(bad, bad)).is_err());
    }
    assert_eq!(index.in_box(Aabb::new(DVec2::X, DVec2::Y)), Err(IndexError::InvertedBox));
    assert!(Radius::new(-1.0).is_err() && Radius::new(f64::NAN).is_err());
    assert_eq!(index.iter().collect::<Vec<_>>(), before);
}
