//! STL, binary and ASCII. Its normals are passed over.
//!
//! Parsed here because `stl_io` drops every solid after the first, and names no line in its errors.

use glam::DVec3;

use super::Triangles;
use super::lines::{self, QUOTED};
use crate::import::limits::TRIANGLES;

/// Bytes of free text, before a binary file's count of triangles.
const HEADER: usize = 80;
/// Bytes of a binary triangle: a normal and three corners, each of three `f32`s, and two to spare.
const FACET: usize = 50;

pub(super) fn parse(saved: Vec<u8>) -> Result<Triangles, String> {
    match saved.get(HEADER..).and_then(<[u8]>::split_first_chunk) {
        Some((&count, facets)) if is_binary(&saved) => binary(u32::from_le_bytes(count), facets),
        _ => ascii(&lines::ascii(saved)?),
    }
}

/// Many binary files begin with "solid" too. But their count or first triangle has a zero byte, and
/// text has none unless it is UTF-16, which begins with a mark.
fn is_binary(saved: &[u8]) -> bool {
    let is_utf16 = matches!(saved, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    !is_utf16 && saved.iter().skip(HEADER).take(size_of::<u32>() + FACET).any(|&byte| byte == 0)
}

fn binary(count: u32, facets: &[u8]) -> Result<Triangles, String> {
    let (count, (facets, _padding)) = (count as usize, facets.as_chunks::<FACET>());
    TRIANGLES.check(count)?;
    let Some((facets, uncounted)) = facets.split_at_checked(count) else {
        return Err(format!("it is cut short: it has {} of its {count} triangles", facets.len()));
    };
    if uncounted.iter().any(|facet| *facet != [0; FACET]) {
        return Err(format!("its header counts {count} triangles, but more follow"));
    }
    let mut mesh = Triangles::default();
    mesh.points.reserve_exact(3 * count);
    for facet in facets {
        let (numbers, _spare) = facet.as_chunks();
        let mut corner = |first: usize| {
            let coordinates = [0, 1, 2].map(|axis| f64::from(f32::from_le_bytes(numbers[first + axis])));
            mesh.add_point(DVec3::from(coordinates))
        };
        let corners = [corner(3)?, corner(6)?, corner(9)?];
        mesh.add_triangle(corners)?;
    }
    Ok(mesh)
}

fn ascii(text: &str) -> Result<Triangles, String> {
    let mut reader = Reader::default();
    for (number, line) in lines::numbered(text) {
        reader.line(line).map_err(|why| format!("line {number}: {why}"))?;
    }
    if reader.in_solid {
        return Err("it is cut short: it ends before `endsolid`".into());
    }
    Ok(reader.mesh)
}

#[derive(Default)]
struct Reader {
    mesh: Triangles,
    in_solid: bool,
    /// Of the facet being read.
    corners: Vec<u32>,
}

impl Reader {
    /// Line breaks matter only in that they end a solid's name.
    fn line(&mut self, line: &str) -> Result<(), String> {
        let mut words = line.split_ascii_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if self.corners.is_empty() && is(if self.in_solid { "endsolid" } else { "solid" }) {
                self.in_solid = !self.in_solid;
                break;
            } else if !self.in_solid {
                return Err("it is not binary STL, and ASCII STL would have `solid` here".into());
            } else if is("vertex") {
                self.corners.push(self.mesh.add_point(lines::point(&mut words)?)?);
            } else if is("normal") {
                words.nth(2);
            } else if is("endfacet") {
                let corners = self.corners[..].try_into().map_err(|_| "a facet needs three vertices")?;
                self.mesh.add_triangle(corners)?;
                self.corners.clear();
            } else if !["facet", "outer", "loop", "endloop"].into_iter().any(is) {
                return Err(format!("`{word:.QUOTED$}` does not belong here"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::fixtures::{assert_mesh_survives_damage, assert_says, resaved};

    const SOLID: &str = "solid vertex 1\n facet normal 0 0 1\n  outer loop\n   vertex 1 0 0\n   vertex 0 1.0e+0 0\n\
                         vertex 0 0 1\n  endloop\n endfacet\nendsolid vertex 1\n";

    fn binary_file(count: u32, facets: usize) -> Vec<u8> {
        let numbers = [f32::NAN, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];
        let facet = Vec::from_iter(numbers.into_iter().flat_map(f32::to_le_bytes).chain([7, 7]));
        [format!("{:80}", "solid but binary").as_bytes(), &count.to_le_bytes(), &facet.repeat(facets)]
            .concat()
    }

    #[test]
    fn every_form_gives_the_same_triangles() {
        let two_solids = SOLID.repeat(2);
        let padded = [binary_file(2, 2), vec![0; 99]].concat();
        let unbroken = two_solids.replace("\n  ", " ").into();
        let tabbed = two_solids.replace(' ', "\t").into();
        let others = [two_solids.to_uppercase().into(), unbroken, tabbed, binary_file(2, 2), padded];
        for saved in resaved(&two_solids).into_iter().chain(others) {
            let mesh = parse(saved).unwrap();
            assert_eq!(mesh.points, DVec3::AXES.repeat(2));
            assert_eq!(mesh.triangles, [[0, 1, 2], [3, 4, 5]]);
        }
    }

    #[test]
    fn bad_files_are_refused() {
        for (saved, why) in [
            (binary_file(3, 2), "cut short: it has 2 of its 3 triangles"),
            (binary_file(0, 2), "counts 0 triangles, but more follow"),
            (binary_file(5_000_000, 2), "over the limit of 4000000 triangles"),
            (binary_file(u32::MAX, 2), "over the limit of 4000000 triangles"),
            (SOLID.replace("endsolid vertex 1", "").into(), "ends before `endsolid`"),
            (SOLID.replace("vertex 0 0 1", "").into(), "line 8: a facet needs three"),
            (SOLID.replace("endfacet", "").into(), "line 9: `endsolid` does not belong"),
            ("<html>".into(), "line 1: it is not binary STL"),
        ] {
            assert_says(&parse(saved).unwrap_err(), why);
        }
    }

    #[test]
    fn damage_gives_a_mesh_or_an_error() {
        assert_mesh_survives_damage("a.stl", SOLID.as_bytes());
        assert_mesh_survives_damage("a.stl", &binary_file(2, 2));
    }
}
