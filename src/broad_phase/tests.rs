//! Every method against brute force.

use glam::{DVec2, DVec3};

use super::*;
use crate::geometry::{Aabb, Collider, OrientedBox, PairQuery, Path, Rotation, Shape, VectorExt};
use crate::index::scatter::{Scatter, Spread};

const CHOICES: [(Method, Simd); 4] = [
    (Method::Sweep, Simd::Auto),
    (Method::Sweep, Simd::Scalar),
    (Method::Neighbours, Simd::Auto),
    (Method::Pixels, Simd::Auto),
];

fn any_bounds<V: Vector>(random: &mut Scatter, spread: Spread) -> Bounds<V> {
    match random.below(400) {
        0..10 => Bounds::empty(),
        10 => Bounds::around(&Aabb::new(V::splat(-1e15), V::along_axis(0, 1e30))),
        11..15 => Bounds::around(&random.mixed_area(spread).moved(V::splat(1e12))),
        15..20 => Bounds::around(&Aabb::around([random.point(spread), random.point::<V>(spread) * 1e4])),
        20..40 => Bounds::around(&random.mixed_area(spread)),
        _ => Bounds::around(&Aabb::around([random.point(spread)]).grown(0.3)),
    }
}

fn sorted_pairs<V: Vector>(
    index: &mut dyn BoxIndex<V>,
    boxes: &[Bounds<V>],
    still: &[bool],
) -> Vec<[u32; 2]> {
    let mut pairs = Vec::new();
    let moving: Vec<u32> = (0..boxes.len() as u32).filter(|&id| !still[id as usize]).collect();
    index.find_pairs(boxes, &moving, &mut pairs);
    pairs.retain(|pair| pair.iter().any(|&id| !still[id as usize]));
    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.sort_unstable();
    pairs
}

fn check_index<V: Vector>((method, simd): (Method, Simd), spread: Spread) {
    let mut random = Scatter::new(7);
    let mut indexes = [new_index::<V>(method, simd), new_index(Method::Brute, simd)];
    let mut boxes: Vec<Bounds<V>> = Vec::new();
    // How many boxes there are in each tick, and one in how many moves.
    for (count, one_in) in
        [(0, 1), (900, 1), (900, 20), (950, 20), (800, 9), (800, 2), (40, 1), (1, 1), (0, 1), (2, 1)]
    {
        let still: Vec<bool> = (0..count).map(|id| id < boxes.len() && random.below(one_in) > 0).collect();
        boxes = (0..count)
            .map(|id| if still[id] { boxes[id] } else { any_bounds(&mut random, spread) })
            .collect();
        let [found, expected] = indexes.each_mut().map(|index| sorted_pairs(&mut **index, &boxes, &still));
        assert!(found == expected, "{method:?} {spread:?} {count}");

        let mut moved = Vec::new();
        for _ in 0..count / 4 {
            let (id, [bounds, asked]) =
                (random.below(count) as u32, [(); 2].map(|()| any_bounds(&mut random, spread)));
            moved.push(id);
            let [found, expected] = indexes.each_mut().map(|index| {
                let mut found = Vec::new();
                index.move_box(id, bounds);
                index.query(&boxes, &asked, &mut found);
                found.sort_unstable();
                found
            });
            assert!(
                expected.iter().all(|id| found.binary_search(id).is_ok()),
                "{method:?} {spread:?} {count}"
            );
            assert!(found.iter().all(|id| expected.binary_search(id).is_ok() || moved.contains(id)));
        }
    }
}

#[test]
fn every_index_matches_brute_force_among_walls_bullets_and_far_boxes() {
    for choice in CHOICES {
        for spread in Spread::ALL {
            check_index::<DVec2>(choice, spread);
            check_index::<DVec3>(choice, spread);
        }
    }
}

/// Whether two moving boxes touch at some moment, by clipping the tick axis by axis.
fn truly_meet<V: Vector>((a, a_step): &(Aabb<V>, V), (b, b_step): &(Aabb<V>, V)) -> bool {
    let (mut from, mut until) = (0.0f64, 1.0f64);
    for axis in 0..V::DIM {
        let step = b_step[axis] - a_step[axis];
        let ends = [a.min[axis] - b.max[axis], a.max[axis] - b.min[axis]].map(|gap| gap / step);
        (from, until) = (from.max(ends[0].min(ends[1])), until.min(ends[0].max(ends[1])));
    }
    from <= until
}

fn check_movers<V: Vector>(threads: usize) {
    let mut random = Scatter::new(3);
    let bodies: Vec<(Aabb<V>, V)> = (0..CROWD + 500)
        .map(|id| {
            let step = (random.point::<V>(Spread::ALL[0]) - random.point(Spread::ALL[0]))
                * if id % 50 == 0 { 0.5 } else { 1e-3 };
            (Aabb::around([random.point(Spread::ALL[0])]).grown(0.1 * V::DIM as f64), step)
        })
        .collect();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut broad_phase = BroadPhase::new(Method::Sweep, Simd::Auto);
    let mut found = pool.install(|| {
        broad_phase.find_pairs(bodies.len(), |id| Mover::new(bodies[id].0, bodies[id].1)).to_vec()
    });
    found.iter_mut().for_each(|pair| pair.sort_unstable());
    found.sort_unstable();

    let pairs = (0..bodies.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
    let meeting: Vec<_> = pairs.filter(|&[a, b]| truly_meet(&bodies[a], &bodies[b])).collect();
    assert!(meeting.len() > 5, "{}", meeting.len());
    assert!(meeting.iter().all(|pair| found.binary_search(&pair.map(|id| id as u32)).is_ok()));
}

#[test]
fn long_paths_cut_in_pieces_miss_no_meeting_on_any_number_of_threads() {
    check_movers::<DVec2>(1);
    check_movers::<DVec3>(3);
}

fn in_order(pairs: &[[u32; 2]]) -> Vec<[u32; 2]> {
    let mut pairs: Vec<[u32; 2]> = pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
    pairs.sort_unstable();
    pairs
}

#[test]
fn a_list_of_what_changed_misses_no_meeting_as_bodies_come_go_start_and_stop() {
    let (mut random, mut bodies) = (Scatter::new(5), Vec::<(Aabb<DVec2>, DVec2)>::new());
    let mut broad_phase = BroadPhase::new(Method::Sweep, Simd::Auto);
    for count in [400, 400, 400, 450, 450, 300, 300, 420, 420, 420] {
        bodies.resize_with(count, || (Aabb::around([random.point(Spread::Even)]).grown(0.3), DVec2::ZERO));
        let mut changed = Vec::new();
        for (id, (bounds, step)) in (0..).zip(&mut bodies) {
            let before = std::mem::take(step);
            if random.below(10) == 0 {
                *step = random.point::<DVec2>(Spread::Even) * [0.02, 0.5][random.below(2)];
            }
            *bounds = bounds.moved(before);
            changed.extend((before != DVec2::ZERO || *step != DVec2::ZERO).then_some(id));
        }
        changed.reverse();
        let found =
            in_order(broad_phase.update_pairs(count, changed, |id| Mover::new(bodies[id].0, bodies[id].1)));
        let pairs = (0..count).flat_map(|b| (0..b).map(move |a| [a, b]));
        let meets = |&[a, b]: &[usize; 2]| bodies[a].1 != bodies[b].1 && truly_meet(&bodies[a], &bodies[b]);
        let meeting: Vec<_> = pairs.filter(meets).collect();
        assert!(meeting.len() > 20);
        assert!(meeting.iter().all(|pair| found.binary_search(&pair.map(|id| id as u32)).is_ok()), "{count}");
    }
}

fn check_deflections<V: Vector>(count: usize) {
    let (mut random, ball) = (Scatter::new(9), Aabb::around([V::ZERO]).grown(0.5));
    let velocity = |random: &mut Scatter| {
        random.point::<V>(Spread::Even) * [0.0, 0.01, 0.01, 0.01, 0.03][random.below(5)]
    };
    let mut paths: Vec<Path<V>> =
        (0..count).map(|_| Path::straight(random.point(Spread::Even), velocity(&mut random))).collect();
    let (mut broad_phase, all) =
        (BroadPhase::new(Method::Sweep, Simd::Auto), Vec::from_iter(0..count as u32));
    let (mut found, mut listed) = (Vec::new(), 0);
    for _ in 0..3 {
        broad_phase.bound(count, &all, 1.0, |id| Some(Mover::on_path(ball, paths[id], 1.0, false)));
        broad_phase.sweep(|_| (None, false));
        broad_phase.list_neighbours_beside(Workers::ONE, |_| {});
        for turn in 0..count {
            let (id, now) = (random.below(count), turn as f64 / count as f64);
            let new = Path::straight(paths[id].position_at(now), velocity(&mut random));
            paths[id] = new.after(-now);
            broad_phase.reroute(
                id as u32,
                &Mover::on_path(ball, new, 1.0, false),
                [1.0 - now; 2],
                &mut found,
            );
            listed += usize::from(!broad_phase.neighbours(id as u32).is_empty());
            let to_come = |id: usize| ball.swept(&paths[id].after(now).bounds(1.0 - now));
            let mut near = (0..count).filter(|&other| other != id && to_come(other).overlaps(&to_come(id)));
            assert!(near.all(|other| found.contains(&(other as u32))));
        }
        paths.iter_mut().for_each(|path| *path = path.after(1.0));
    }
    assert!(listed > count / 2, "only {listed} deflections were answered from the lists");
}

#[test]
fn a_deflected_body_finds_all_that_it_may_meet_in_its_list_or_by_a_search() {
    check_deflections::<DVec2>(400);
    check_deflections::<DVec3>(1500);
}

fn check_slants<V: Vector>() {
    let mut random = Scatter::new(11);
    let mut wall = |_| {
        let shape = Shape::Capsule {
            from: V::ZERO,
            to: random.point(Spread::Even),
            radius: random.between(0.0, 0.1),
        };
        (Collider::new(&shape, &Rotation::default()).unwrap(), random.point::<V>(Spread::Even))
    };
    let walls: Vec<(Collider<V>, V)> = (0..300).map(&mut wall).collect();
    let spaces: Vec<_> = walls.iter().map(|(collider, at)| OrientedBox::of_slanted(collider, *at)).collect();
    let mut broad_phase = BroadPhase::new(Method::Sweep, Simd::Auto);
    broad_phase.bound(walls.len(), &Vec::from_iter(0..300), 1.0, |_| None);
    broad_phase.sweep(|id| (spaces[id as usize], true));

    let (mut found, mut touching, mut proposed) = (Vec::new(), 0, 0);
    for _ in 0..200 {
        let (centre, half) = (random.point::<V>(Spread::Even), V::splat(random.between(0.1, 1.0)));
        broad_phase.query(&Bounds::around(&Aabb::new(centre - half, centre + half)), &mut found);
        for (id, (collider, at)) in (0..).zip(&walls).filter(|(id, _)| spaces[*id as usize].is_some()) {
            if PairQuery::standing(collider, *at, &Collider::Box(half), centre).overlap_exceeds(0.0, 0.0) {
                assert!(found.contains(&id));
                touching += 1;
            }
        }
        proposed += found.len();
    }
    assert!(touching > 50 && proposed < 3 * touching, "{proposed} proposed, {touching} touching");
}

#[test]
fn slanted_walls_are_found_where_they_are_and_seldom_elsewhere() {
    check_slants::<DVec2>();
    check_slants::<DVec3>();
}
