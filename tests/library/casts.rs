//! Casts, against a brute force that knows every shape only as segments or triangles with a radius.

use carom::glam::{DVec2, DVec3, dvec2, dvec3};
use carom::*;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::runs::assert_near;

/// Every triple of a convex piece's corners, which covers its surface. A corner may repeat.
struct Piece(Vec<[DVec3; 3]>, f64);

fn piece(corners: &[DVec3], radius: f64) -> Piece {
    let count = corners.len();
    let triples = (0..count).flat_map(|a| (a..count).flat_map(move |b| (b..count).map(move |c| [a, b, c])));
    let whole = triples.filter(|[a, b, c]| (a < b && b < c) || (count < 3 && *a == 0 && *c == count - 1));
    Piece(whole.map(|triple| triple.map(|it| corners[it])).collect(), radius)
}

fn to_segment(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let share = (point - from).dot(to - from) / (to - from).length_squared().max(1e-300);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

fn edges([a, b, c]: [DVec3; 3]) -> [[DVec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

fn to_triangle(point: DVec3, corners @ [a, b, c]: [DVec3; 3]) -> f64 {
    let normal = (b - a).cross(c - a);
    match edges(corners).iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) > 1e-18) {
        true => (point - a).dot(normal.normalize()).abs(),
        false => edges(corners).map(|edge| to_segment(point, edge)).into_iter().fold(f64::MAX, f64::min),
    }
}

/// Of triangles that do not cross.
fn between_triangles(one: [DVec3; 3], other: [DVec3; 3]) -> f64 {
    let corners =
        one.map(|it| to_triangle(it, other)).into_iter().chain(other.map(|it| to_triangle(it, one)));
    let skew = |[a, b]: [DVec3; 2], [c, d]: [DVec3; 2]| {
        let across = (b - a).cross(d - c);
        let share = (c - a).cross(d - c).dot(across) / across.length_squared().max(1e-300);
        to_segment(a.lerp(b, share.clamp(0.0, 1.0)), [c, d])
    };
    corners
        .chain(edges(one).into_iter().flat_map(|ours| edges(other).map(|theirs| skew(ours, theirs))))
        .fold(f64::MAX, f64::min)
}

fn gap(one: &[Piece], offset: DVec3, other: &[Piece]) -> f64 {
    let of_pieces = |a: &Piece, b: &Piece| {
        let pairs = a
            .0
            .iter()
            .flat_map(|ours| b.0.iter().map(|&theirs| between_triangles(ours.map(|it| it + offset), theirs)));
        pairs.fold(f64::MAX, f64::min) - a.1 - b.1
    };
    one.iter().flat_map(|a| other.iter().map(|b| of_pieces(a, b))).fold(f64::MAX, f64::min)
}

fn in_space<V: Vector>(vector: V) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|axis| if axis < V::DIM { vector[axis] } else { 0.0 }))
}

fn any<V: Vector>(dice: &mut Pcg64, reach: f64) -> V {
    V::from_fn(|_| reach * ((dice.next_u64() >> 11) as f64 / (1u64 << 52) as f64 - 1.0))
}

/// One of every kind, within 2 of the origin, with its pieces once they are `placed`.
fn shapes<V: Vector>(dice: &mut Pcg64, placed: impl Fn(V) -> V) -> Vec<(Shape<V>, Vec<Piece>)> {
    let of = |corners: &[V], radius| {
        piece(&Vec::from_iter(corners.iter().map(|&it| in_space(placed(it)))), radius)
    };
    let flat = |points: &[[f64; 2]]| Vec::from_iter(points.iter().map(|it| V::from_fn(|axis| it[axis])));
    let block = |centre: V, half: f64| {
        let corner =
            |bits: usize| centre + V::from_fn(|axis| if bits >> axis & 1 == 0 { -half } else { half });
        of(&Vec::from_iter((0..1 << V::DIM).map(corner)), 0.0)
    };
    let points: Vec<V> = (0..5).map(|_| any(dice, 1.0)).collect();
    let (from, to, cube) = (points[0], points[1], Shape::Box { size: V::from_fn(|_| 1.0) });
    let parts =
        [Part::new(cube.clone()).position(from * 0.5), Part::new(Shape::Ball { radius: 0.2 }).position(to)];
    let mut all = vec![
        (Shape::Ball { radius: 0.7 }, vec![of(&[V::from_fn(|_| 0.0)], 0.7)]),
        (cube, vec![block(V::from_fn(|_| 0.0), 0.5)]),
        (Shape::Capsule { from, to, radius: 0.25 }, vec![of(&[from, to], 0.25)]),
        (Shape::Hull { points: points.clone() }, vec![of(&points, 0.0)]),
        (Shape::Compound { parts: parts.into() }, vec![block(from * 0.5, 0.5), of(&[to], 0.2)]),
    ];
    let walls = |points: &[V]| Vec::from_iter(points.windows(2).map(|ends| of(ends, 0.0)));
    if V::DIM == 2 {
        let dart = flat(&[[-1.0, -1.0], [0.0, 1.0], [1.0, -1.0], [0.0, 0.0], [-1.0, -1.0]]);
        let cells = flat(&[[0.25, -0.25], [0.25, -0.75], [0.75, -0.75]])
            .into_iter()
            .map(|centre| block(centre, 0.25));
        all.push((Shape::Chain { points: points.clone(), closed: false }, walls(&points)));
        all.push((Shape::Polygon { points: dart.clone(), holes: vec![] }, walls(&dart)));
        all.push((Shape::Tiles { size: 0.5, rows: vec!["#.".into(), "##".into()] }, cells.collect()));
    } else {
        let mesh =
            Shape::Mesh { points: points[..].into(), triangles: [[0, 1, 2], [1, 2, 3], [2, 3, 4]].into() };
        all.push((mesh, points.windows(3).map(|corners| of(corners, 0.0)).collect()));
    }
    all
}

/// Bodies stand in a row, 8 apart, and casts go at them from the side. Each round edits them all.
fn agree_with_brute_force<V: Vector>(
    any_rotation: impl Fn(&mut Pcg64) -> Rotation<V>,
    turn: impl Fn(&Rotation<V>, V) -> V,
) {
    let (dice, mut simulation) =
        (&mut Pcg64::seed_from_u64(1), Simulation::<V>::new(Settings::default()).unwrap());
    let (along, mut hits) =
        (|axis: usize, length: f64| V::from_fn(|it| if it == axis { length } else { 0.0 }), 0);
    for round in 0..6 {
        simulation.world_mut().clear();
        let mut bodies = Vec::new();
        for kind in 0..shapes::<V>(dice, |it| it).len() {
            let (position, rotation) = (along(0, 8.0 * kind as f64), any_rotation(dice));
            let (shape, pieces) = shapes(dice, |it| position + turn(&rotation, it)).swap_remove(kind);
            let body = Body::new(shape).kind(Kind::Kinematic).position(position).rotation(rotation);
            let body = if round % 3 == 0 { body.angular_velocity(AngularVelocity::default()) } else { body };
            bodies.push((simulation.spawn(body), position, pieces));
        }
        if round % 2 == 0 {
            simulation.step().unwrap();
        }
        let dot = || vec![piece(&[DVec3::ZERO], 0.0)];
        let casters = shapes::<V>(dice, |it| it)
            .into_iter()
            .map(|(shape, pieces)| (Some(shape), pieces))
            .chain([(None, dot())]);
        for ((shape, ours), (entity, position, theirs)) in
            Vec::from_iter(casters).iter().flat_map(|it| bodies.iter().map(move |body| (it, body)))
        {
            let (from, to) =
                (*position + along(1, 4.5) + any(dice, 0.5), *position - along(1, 4.5) + any(dice, 1.5));
            let gap_after = |distance: f64| {
                gap(ours, in_space(from + (to - from) * (distance / (to - from).length())), theirs)
            };
            let mut reached = 0.0;
            while reached < 12.0 && gap_after(reached) > 1e-11 {
                reached += gap_after(reached);
            }
            let hit = match shape {
                Some(shape) => simulation.cast_shape(shape, from, to, Filter::new()),
                None => simulation.cast_ray(from, to, Filter::new()),
            };
            let (hit, why) = (hit.unwrap(), format!("{shape:?} at {entity:?} in round {round}"));
            assert_eq!(
                hit.map(|it| it.entity),
                (reached <= (to - from).length()).then_some(*entity),
                "{why}"
            );
            if let Some(hit) = hit {
                assert!(
                    (hit.distance - reached).abs() < 1e-7 && hit.normal.dot(to - from) < 0.0,
                    "{why}: {hit:?}, {reached}"
                );
                assert!(gap(&dot(), in_space(hit.point), theirs) < 1e-7, "{why}: {hit:?}");
                hits += 1;
            }
            if let Some(shape) = shape {
                let nearest =
                    simulation.distance(shape, from, f64::INFINITY, Filter::new()).unwrap().unwrap();
                assert!(
                    nearest.entity == *entity && (nearest.distance - gap_after(0.0)).abs() < 1e-9,
                    "{why}: {nearest:?}"
                );
                let ends = [
                    (nearest.point, &theirs[..]),
                    (nearest.point + nearest.normal * nearest.distance - from, ours),
                ];
                assert!(
                    ends.iter().all(|(end, on)| gap(&dot(), in_space(*end), on) < 1e-7),
                    "{why}: {nearest:?}"
                );
                assert_eq!(
                    simulation.distance(shape, from, 0.99 * nearest.distance, Filter::new()),
                    Ok(None)
                );
            }
        }
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn casts_and_distances_agree_with_brute_force_for_every_shape() {
    agree_with_brute_force(
        |dice| Rotation::degrees(any::<DVec2>(dice, 180.0).x),
        |rotation, it| rotation.apply(it),
    );
    agree_with_brute_force(
        |dice| Rotation::about(any(dice, 1.0), any::<DVec2>(dice, 180.0).x),
        |rotation, it| rotation.apply(it),
    );
}

#[test]
fn a_filter_chooses_what_is_met_and_the_walls_are_there() {
    let mut settings = Settings::default();
    settings.arena = Some(Arena::new(DVec2::splat(-9.0), DVec2::splat(9.0)));
    let mut simulation = Simulation::new(settings).unwrap();
    let kinds = [
        Body::ball(0.5),
        Body::ball(0.5).sensor(),
        Body::ball(0.5).one_way(DVec2::X),
        Body::ball(0.5).layer("far"),
    ];
    let placed =
        (0..).zip(kinds).map(|(x, body)| simulation.spawn(body.position(dvec2(2.0 * f64::from(x), 0.0))));
    let [caster, sensor, one_way, far] = Vec::from_iter(placed)[..] else { panic!() };
    for _ in 0..2 {
        let met = |filter| {
            simulation
                .cast_ray(DVec2::ZERO, dvec2(20.0, 0.0), filter)
                .unwrap()
                .map(|it| (it.entity, (it.distance * 1e9).round() / 1e9))
        };
        assert_eq!(met(Filter::new()), Some((caster, 0.0)));
        assert_eq!(met(Filter::new().except(caster)), Some((sensor, 1.5)));
        assert_eq!(met(Filter::new().except(caster).solids()), Some((far, 5.5)));
        assert_eq!(met(Filter::new().layers(&["far"])), Some((far, 5.5)));
        let is_one_way = |entity| entity == one_way;
        assert_eq!(met(Filter::new().when(&is_one_way)), Some((one_way, 3.5)));
        let wall = simulation.cast_ray(DVec2::Y, dvec2(0.0, 20.0), Filter::new()).unwrap().unwrap();
        assert_eq!((Some(wall.entity), wall.normal), (simulation.find("arena.y+"), DVec2::NEG_Y));
        assert_near(wall.distance, 8.0, 1e-12);
        simulation.step().unwrap();
    }
    assert!(simulation.cast_ray(DVec2::NAN, DVec2::X, Filter::new()).is_err());
    assert!(simulation.distance(&Shape::Ball { radius: -1.0 }, DVec2::X, 1.0, Filter::new()).is_err());
}

#[test]
fn casts_follow_ticks_edits_and_restores_from_any_thread() {
    let mut simulation = Simulation::new(Settings::default()).unwrap();
    let ball =
        simulation.spawn(Body::ball(1.0).position(dvec3(5.0, 0.0, 0.0)).velocity(dvec3(600.0, 0.0, 0.0)));
    let range = |simulation: &Simulation<DVec3>| {
        let cast = || {
            simulation
                .cast_ray(DVec3::ZERO, DVec3::X * 99.0, Filter::new())
                .unwrap()
                .map(|it| it.distance.round())
        };
        let (here, there) = std::thread::scope(|scope| (scope.spawn(cast).join().unwrap(), cast()));
        assert_eq!(here, there);
        here
    };
    simulation.step().unwrap();
    let checkpoint = simulation.checkpoint();
    assert_eq!(range(&simulation), Some(14.0));
    simulation.world_mut().insert_one(ball, Position(DVec3::X * 50.0)).unwrap();
    assert_eq!(range(&simulation), Some(49.0));
    simulation.snapshot(None).unwrap();
    assert_eq!(range(&simulation), Some(49.0));
    simulation.world_mut().despawn(ball).unwrap();
    assert_eq!(range(&simulation), None);
    simulation.restore(&checkpoint);
    assert_eq!(range(&simulation), Some(14.0));
}
