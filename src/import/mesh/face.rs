//! Cutting a face into triangles.

use earcut::Earcut;
use glam::DVec3;

use super::Triangles;

/// Adds triangles that cover the face with these `corners`: three or more indices of the mesh's points.
pub(super) fn add_face(mesh: &mut Triangles, corners: &[u32]) -> Result<(), String> {
    if let [a, b, c] = *corners {
        return mesh.add_triangle([a, b, c]);
    }
    let fan = || corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]);
    let point = |corner: u32| mesh.points[corner as usize];
    let area = |[a, b, c]: [u32; 3]| (point(b) - point(a)).cross(point(c) - point(a));
    let normal: DVec3 = fan().map(area).sum();

    // A fan covers the face unless one of its triangles folds back over the others.
    if !fan().any(|triangle| area(triangle).dot(normal) < 0.0) {
        return fan().try_for_each(|triangle| mesh.add_triangle(triangle));
    }

    // Dropping a coordinate rounds nothing, so corners in a line stay in a line.
    let dropped = normal.abs().max_position();
    let flat = corners.iter().map(|&corner| [1, 2].map(|next| point(corner)[(dropped + next) % 3]));
    let mut ears: Vec<usize> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut ears);
    // Ears wind anticlockwise in the plane, whichever way the face does.
    let winding = if normal[dropped] > 0.0 { [0, 1, 2] } else { [2, 1, 0] };
    ears.chunks_exact(3).try_for_each(|ear| mesh.add_triangle(winding.map(|i| corners[ear[i]])))
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    #[test]
    fn a_concave_face_is_covered_once_in_its_own_winding() {
        // A U of area 7.
        let outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)];
        let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
        for (u, v) in [(x, y), (y, x), (y, z), (z, y), (z, x), (x, z), (x, dvec3(0.0, 3.0, 4.0))] {
            for first in 0..8 {
                let points = outline.map(|(a, b)| u * f64::from(a) + v * f64::from(b));
                let mut mesh = Triangles { points: points.into(), ..Triangles::default() };
                add_face(&mut mesh, &Vec::from_iter((0..8).map(|i| (first + i) % 8))).unwrap();

                let normal = u.cross(v);
                let areas = mesh.triangles.iter().map(|triangle| {
                    let [a, b, c] = triangle.map(|corner| points[corner as usize]);
                    (b - a).cross(c - a).dot(normal) / normal.length_squared() / 2.0
                });
                assert!(areas.clone().all(|area| area >= 0.0));
                assert_eq!(areas.sum::<f64>(), 7.0);
            }
        }
    }
}
