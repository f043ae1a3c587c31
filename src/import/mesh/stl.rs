//! STL, binary and ASCII. Its normals are passed over.
//!
//! Parsed here because `stl_io` drops every solid after the first, and names no line in its errors.

use glam::DVec3;

use super::Triangles;
use super::lines::{self, QUOTED};
use super::objects::Objects;
use crate::geometry::MAX_MAGNITUDE;
use crate::import::limits::TRIANGLES;

/// Bytes of free text, before a binary file's count of triangles.
const HEADER: usize = 80;
/// Bytes of a binary triangle: a normal and three corners, each of three `f32`s, and two to spare.
const FACET: usize = 50;

pub(super) fn parse(saved: Vec<u8>, objects: &mut Objects) -> Result<Triangles, String> {
    match saved.get(HEADER..).and_then(<[u8]>::split_first_chunk) {
        Some((&count, body)) if is_binary(&saved) => {
            let facets =
                if objects.note("", 0)? { facets(u32::from_le_bytes(count) as usize, body)? } else { &[] };
            objects.give(0, 0..facets.len());
            binary(facets)
        }
        _ => ascii(&lines::text(saved)?, objects),
    }
}

/// Many binary files begin with "solid" too. But their count or first triangle has a zero byte. Text has none
/// before its first facet ends, unless it is UTF-16, which begins with a mark.
fn is_binary(saved: &[u8]) -> bool {
    let is_utf16 = matches!(saved, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let zero = saved.iter().skip(HEADER).take(size_of::<u32>() + FACET).position(|&byte| byte == 0);
    let has_facet = |text: &[u8]| text.to_ascii_lowercase().windows(8).any(|word| word == b"endfacet");
    !is_utf16 && zero.is_some_and(|zero| !has_facet(&saved[..HEADER + zero]))
}

/// The triangles in the `body` of a binary file whose header has this `count`, without any padding or
/// signature after them.
fn facets(count: usize, body: &[u8]) -> Result<&[[u8; FACET]], String> {
    let (records, _) = body.as_chunks();
    // A program that streams its triangles may never go back to count them.
    let count =
        if count == 0 { records.iter().rposition(is_facet).map_or(0, |last| last + 1) } else { count };
    TRIANGLES.check(count)?;
    let Some(facets) = records.get(..count) else {
        return Err(format!("it is cut short: it has {} of its {count} triangles", records.len()));
    };
    let rest = &body[count * FACET..];
    if [rest.first_chunk(), rest.last_chunk()].into_iter().flatten().any(is_facet) {
        return Err(format!("its header counts {count} triangles, but more follow"));
    }
    Ok(facets)
}

/// Whether a `record` reads as a triangle, and not as text, padding or noise.
fn is_facet(record: &[u8; FACET]) -> bool {
    let [normal, a, b, c] = vectors(record);
    let is_text = record.iter().all(|&byte| byte != 0 && byte.is_ascii());
    let is_in_range = |vector: DVec3| vector.length() <= MAX_MAGNITUDE;
    !is_text
        && (normal.is_nan() || is_in_range(normal))
        && [a, b, c].into_iter().all(is_in_range)
        && (a != b || b != c)
}

/// A facet's normal, and then its corners.
fn vectors(facet: &[u8; FACET]) -> [DVec3; 4] {
    let (numbers, _spare) = facet.as_chunks();
    [0, 3, 6, 9]
        .map(|first| [0, 1, 2].map(|axis| f64::from(f32::from_le_bytes(numbers[first + axis]))).into())
}

fn binary(facets: &[[u8; FACET]]) -> Result<Triangles, String> {
    let mut mesh = Triangles::default();
    mesh.points.reserve_exact(3 * facets.len());
    for [_normal, a, b, c] in facets.iter().map(vectors) {
        let corners = [mesh.add_point(a)?, mesh.add_point(b)?, mesh.add_point(c)?];
        mesh.add_triangle(corners)?;
    }
    Ok(mesh)
}

fn ascii(text: &str, objects: &mut Objects) -> Result<Triangles, String> {
    let mut reader = Reader { objects, mesh: Triangles::default(), place: Place::Start, corners: Vec::new() };
    for (number, line) in lines::numbered(text) {
        reader.line(line, number).map_err(|why| format!("line {number}: {why}"))?;
    }
    if let Place::Solid(_) = reader.place {
        return Err("it is cut short: it ends before `endsolid`".into());
    }
    Ok(reader.mesh)
}

struct Reader<'a, 'o> {
    objects: &'a mut Objects<'o>,
    mesh: Triangles,
    place: Place,
    /// Of the facet being read.
    corners: Vec<u32>,
}

#[derive(Clone, Copy)]
enum Place {
    Start,
    /// With its id, if it is wanted.
    Solid(Option<usize>),
    AfterSolid,
}

impl Reader<'_, '_> {
    /// Line breaks matter only in that they end a solid's name, or a remark after a solid.
    fn line(&mut self, line: &str, number: usize) -> Result<(), String> {
        let mut words = lines::words(line);
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            match self.place {
                Place::Start | Place::AfterSolid if is("solid") => {
                    let name = lines::first_word(line).1.trim_matches(lines::is_blank);
                    self.place = Place::Solid(self.objects.note_named(name, number)?);
                    break;
                }
                Place::Start => {
                    return Err("it is not binary STL, and ASCII STL would have `solid` here".into());
                }
                Place::AfterSolid if is("facet") || is("vertex") => {
                    return Err("a facet is outside any solid".into());
                }
                Place::AfterSolid => break,
                Place::Solid(_) if self.corners.is_empty() && is("endsolid") => {
                    self.place = Place::AfterSolid;
                    break;
                }
                Place::Solid(None) => {}
                Place::Solid(_) if is("vertex") => {
                    self.corners.push(self.mesh.add_point(lines::point(&mut words)?)?)
                }
                Place::Solid(_) if is("normal") => _ = words.nth(2),
                Place::Solid(Some(id)) if is("endfacet") => self.end_facet(id)?,
                Place::Solid(_) if ["facet", "outer", "loop", "endloop"].into_iter().any(is) => {}
                Place::Solid(_) => return Err(format!("`{word:.QUOTED$}` does not belong here")),
            }
        }
        Ok(())
    }

    fn end_facet(&mut self, solid: usize) -> Result<(), String> {
        let corners = self.corners[..].try_into().map_err(|_| "a facet needs three vertices")?;
        self.corners.clear();
        let first = self.mesh.triangles.len();
        self.objects.give(solid, first..first + 1);
        self.mesh.add_triangle(corners)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::fixtures::{assert_mesh_survives_damage, assert_says, resaved};

    fn parse(saved: Vec<u8>) -> Result<Triangles, String> {
        super::parse(saved, &mut Objects::default())
    }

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
    fn a_count_of_zero_and_bytes_at_the_end_lose_nothing() {
        let short = "solid\nfacet normal 0 0 0\nouter loop\nvertex 1 0 0\nvertex 0 1 0\nvertex 0 0 1\nendloop\nendfacet\nendsolid";
        let noise = Vec::from_iter((0..200u8).map(|byte| byte.wrapping_mul(151)));
        let remark = b"\r\nMADE BY A SOLID MODELLER, 2001. ".repeat(3);
        for end in [&b""[..], b"\x1a", &[0; 100], &[0xff; 50], &[0xcd; 150], &remark, &noise] {
            for start in [binary_file(0, 1), binary_file(1, 1), short.into()] {
                let mesh = parse([&start, &b"\0"[..usize::from(start.is_ascii())], end].concat()).unwrap();
                assert_eq!((mesh.points, mesh.triangles), (DVec3::AXES.into(), vec![[0, 1, 2]]));
            }
        }
    }

    #[test]
    fn each_solid_is_an_object_and_one_that_is_not_wanted_may_be_bad() {
        let saved = SOLID.replace("vertex 1\n", "Tree\n").replace("0 0 1", "x") + SOLID;
        let mut objects = Objects::wanting(&|name| name != "Tree");
        let whole = super::parse(saved.into(), &mut objects).unwrap();
        let found = Vec::from_iter(objects.split(&whole).into_iter().map(|it| (it.name, it.mesh.points)));
        assert_eq!(found, [("Tree".into(), vec![]), ("vertex 1".into(), DVec3::AXES.into())]);
    }

    #[test]
    fn bad_files_are_refused() {
        for (saved, why) in [
            (binary_file(3, 2), "cut short: it has 2 of its 3 triangles"),
            (binary_file(1, 2), "counts 1 triangles, but more follow"),
            (binary_file(2, 2).repeat(2), "counts 2 triangles, but more follow"),
            (format!("{SOLID}facet normal 0 0 1").into(), "line 10: a facet is outside any solid"),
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
