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

/// Unit balls, each on a path from the start of the tick, or absent.
struct Balls<V> {
    paths: Vec<Option<Path<V>>>,
    ids: Vec<u32>,
}

impl<V: Vector> Balls<V> {
    fn ball() -> Aabb<V> {
        Aabb::around([V::ZERO]).grown(0.5)
    }

    /// Whether two come to overlap between some times.
    fn meet(&self, pair: [u32; 2], [from, until]: [f64; 2]) -> bool {
        let to_come =
            |path: Path<V>| (Self::ball().moved(path.position_at(from)), path.velocity * (until - from));
        let [Some(a), Some(b)] = pair.map(|id| self.paths[id as usize].map(to_come)) else { return false };
        pair[0] != pair[1] && a.1 != b.1 && truly_meet(&a, &b)
    }
}

impl<V: Vector> Bodies<V> for Balls<V> {
    fn count(&self) -> usize {
        self.paths.len()
    }

    fn active(&self) -> &[u32] {
        &self.ids
    }

    fn mover(&self, id: u32, duration: f64) -> Option<Mover<V>> {
        Some(Mover::on_path(Self::ball(), self.paths[id as usize]?, duration, false))
    }

    fn slant(&self, _: u32) -> Option<(OrientedBox<V>, bool)> {
        None
    }
}

fn check_lasting_pairs<V: Vector>(method: Method, count: u32) {
    const TICKS: usize = 24;
    let mut random = Scatter::new(9);
    let velocity = |random: &mut Scatter| {
        random.point::<V>(Spread::Even)
            * [0.0, 0.002, 0.002, 0.002, 0.002, 0.002, 0.006, 0.03][random.below(8)]
    };
    let anywhere = |random: &mut Scatter| Some(Path::straight(random.point(Spread::Even), velocity(random)));
    let mut balls =
        Balls { paths: (0..count).map(|_| anywhere(&mut random)).collect(), ids: (0..count).collect() };
    let mut proposer = Proposer::new(BroadPhase::new(method, Simd::Auto), None);
    let (mut edited, mut found, mut lasted, mut listed, mut met) = (Vec::new(), Vec::new(), 0, 0, 0);
    for _ in 0..TICKS {
        proposer.propose(&balls, &edited, 1.0);
        proposer.list_neighbours_beside(Workers::ONE, |_| {});
        assert!(proposer.unfinished().is_empty());
        let proposed = in_order(proposer.pairs());
        for pair in balls
            .ids
            .iter()
            .flat_map(|&b| (0..b).map(move |a| [a, b]))
            .filter(|&it| balls.meet(it, [0.0, 1.0]))
        {
            assert!(proposed.binary_search(&pair).is_ok(), "{pair:?}");
            met += 1;
        }
        lasted += usize::from(proposer.time_left() > 0.0);
        for turn in 0..count / 40 {
            let (id, now) = (random.below(count as usize) as u32, f64::from(turn * 40) / f64::from(count));
            let Some(path) = &mut balls.paths[id as usize] else { continue };
            let new = Path::straight(path.position_at(now), velocity(&mut random));
            *path = new.after(-now);
            let mover = Mover::on_path(Balls::ball(), new, 1.0 + proposer.time_left(), false);
            proposer.reroute(id, &mover, [1.0 - now; 2], &mut found);
            proposer.list_pairs(id, &found);
            listed += usize::from(!proposer.neighbours(id).is_empty());
            assert!(
                balls.ids.iter().all(|other| !balls.meet([id, *other], [now, 1.0]) || found.contains(other))
            );
        }
        balls.paths.iter_mut().flatten().for_each(|path| *path = path.after(1.0));
        // One jumps, one goes and one comes.
        edited = vec![
            random.below(count as usize) as u32,
            random.below(count as usize) as u32,
            balls.ids.len() as u32,
        ];
        (balls.paths[edited[0] as usize], balls.paths[edited[1] as usize]) = (anywhere(&mut random), None);
        balls.paths.push(anywhere(&mut random));
        balls.ids.push(edited[2]);
    }
    assert!(lasted > TICKS / 3 && listed > TICKS && met > count, "{lasted} {listed} {met}");
}

#[test]
fn pairs_that_last_miss_no_meeting_as_bodies_are_deflected_jump_come_and_go() {
    for method in Method::ALL {
        check_lasting_pairs::<DVec2>(method, 400);
    }
    check_lasting_pairs::<DVec3>(Method::Sweep, 1000);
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
    broad_phase.swept.update(walls.len(), &Vec::from_iter(0..300), [1.0; 2], swept::Paths::Final, &|_| None);
    broad_phase.sweep(|id| Some((spaces[id as usize]?, true)));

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
