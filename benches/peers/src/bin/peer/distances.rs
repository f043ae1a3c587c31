//! parry's distances between hulls, and between meshes.

use carom::glam::{DQuat, DVec3};
use carom_peers::distances::{Measuring, POST, SWING_DEGREES, SWING_SECONDS, link, poses, stone};
use carom_peers::race::Entrant;
use parry3d::math::{Pose, Vector as Single};
use parry3d::query::{contact, distance};
use parry3d::shape::{ConvexPolyhedron, TriMesh};

const SAMPLES_A_SECOND: f64 = 1000.0;

fn singles(points: Vec<DVec3>) -> Vec<Single> {
    points.into_iter().map(|point| Single::from_array(point.as_vec3().to_array())).collect()
}

fn pose((position, rotation): (DVec3, DQuat)) -> Pose {
    let [position, turn] = [position, rotation.to_scaled_axis()].map(|it| it.as_vec3().to_array());
    Pose::new(Single::from_array(position), Single::from_array(turn))
}

/// The mean gap. `distance` is the quicker query, but only `contact` finds a depth.
pub fn hulls(corners: usize, spacing: f64) -> Box<dyn Entrant> {
    let hull = ConvexPolyhedron::from_convex_hull(&singles(stone(corners))).expect("a stone has volume");
    let pairs: Vec<[Pose; 2]> = poses(spacing).into_iter().map(|pair| pair.map(pose)).collect();
    let gap = move |[a, b]: &[Pose; 2]| match spacing < 1.0 {
        true => contact(a, &hull, b, &hull, 1.0).ok().flatten().expect("the stones are near").dist,
        false => distance(a, &hull, b, &hull).expect("hulls are supported").distance,
    };
    Box::new(Measuring(move || pairs.iter().map(&gap).map(f64::from).sum::<f64>() / pairs.len() as f64))
}

/// The least of the sampled gaps.
pub fn swing() -> Box<dyn Entrant> {
    let (points, triangles) = link();
    let mesh = TriMesh::new(singles(points), triangles).expect("the link has triangles");
    let samples = SWING_SECONDS * SAMPLES_A_SECOND;
    let gap = move |sample: u32| {
        let degrees = SWING_DEGREES * (f64::from(sample) / samples - 0.5);
        let poses = [(POST, DQuat::IDENTITY), (DVec3::ZERO, DQuat::from_rotation_y(degrees.to_radians()))];
        let [post, link] = poses.map(pose);
        f64::from(distance(&post, &mesh, &link, &mesh).expect("meshes are supported").distance)
    };
    Box::new(Measuring(move || (0..=samples as u32).map(&gap).fold(f64::INFINITY, f64::min)))
}
