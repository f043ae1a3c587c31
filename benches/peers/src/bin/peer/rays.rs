//! parry's ray cast against every ball on a segment, through a `Bvh` whose upkeep is not timed.

use carom::Vector;
use carom_peers::race::Entrant;
use carom_peers::scenes::balls::{Balls, RADIUS};
use carom_peers::timed;

/// A function that casts every ray, and counts the balls met.
struct Casts<F>(F);

impl<F: Fn() -> usize> Entrant for Casts<F> {
    fn tick(&mut self) -> f64 {
        timed(&self.0).1
    }

    fn finish(&mut self) -> String {
        self.0().to_string()
    }
}

pub fn entrant<V: Vector>(balls: &Balls<V>) -> Box<dyn Entrant> {
    // The 2D and 3D crates have the same names and no trait in common.
    macro_rules! casts_in {
        ($parry:ident) => {{
            use $parry::bounding_volume::Aabb;
            use $parry::math::Vector as Single;
            use $parry::partitioning::{Bvh, BvhBuildStrategy};
            use $parry::query::{Ray, RayCast};

            let single = |vector: V| Single::from_array(std::array::from_fn(|axis| vector[axis] as f32));
            let centres: Vec<Single> = balls.starts().map(|(position, _)| single(position)).collect();
            let leaves =
                centres.iter().map(|&centre| Aabb::from_half_extents(centre, Single::splat(RADIUS as f32)));
            let bvh = Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate());
            let rays: Vec<Ray> =
                balls.rays().map(|[from, to]| Ray::new(single(from), single(to - from))).collect();
            let cast = move |ray: &Ray| {
                let meets = |&id: &u32| {
                    let local = Ray::new(ray.origin - centres[id as usize], ray.dir);
                    $parry::shape::Ball::new(RADIUS as f32).cast_local_ray(&local, 1.0, true).is_some()
                };
                bvh.leaves(|node| node.cast_ray(ray, 1.0) <= 1.0).filter(meets).count()
            };
            Box::new(Casts(move || rays.iter().map(&cast).sum()))
        }};
    }
    match V::DIM {
        2 => casts_in!(parry2d),
        _ => casts_in!(parry3d),
    }
}
