//! Wavefront OBJ: its points, faces and objects. Materials, normals and lines are passed over.
//!
//! Parsed here because `tobj` fans concave faces, drops points that no face uses, and names no line.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec3;

use super::face::add_face;
use super::lines::{self, QUOTED};
use super::objects::Objects;
use super::{Triangles, finite};
use crate::import::limits::{Budget, FACE_CORNERS, TRIANGLES};
use crate::import::text::parse_number;

pub(super) fn parse(saved: Vec<u8>, objects: &mut Objects) -> Result<Triangles, String> {
    let text = lines::text(saved)?;
    let mut reader = Reader::new(objects);
    let mut numbers = String::new();
    let mut lines = lines::numbered(&text);
    while let Some((number, line)) = lines.next() {
        let (keyword, rest) = lines::first_word(line);
        let read = match keyword {
            "v" | "V" => reader.point(join(rest, &mut lines, &mut numbers), number),
            "f" | "F" | "fo" => reader.face(join(rest, &mut lines, &mut numbers), number),
            "o" | "O" | "g" | "G" => {
                reader.name(keyword.eq_ignore_ascii_case("o"), rest, number);
                Ok(())
            }
            "surf" => reader.surface(),
            _ => Ok(()),
        };
        read.map_err(|why| format!("line {number}: {why}"))?;
    }
    reader.finish()
}

/// The `rest` of a statement of numbers, with the `lines` that a backslash joins to it, in `joined`. Other
/// statements are not joined: a name may end in a backslash, as a folder's does, or in its byte, as in Shift JIS.
fn join<'a, 'j>(
    mut rest: &'a str,
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
    joined: &'j mut String,
) -> &'j str {
    joined.clear();
    while let Some(start) = without_comment(rest).strip_suffix('\\') {
        joined.extend([start, " "]);
        rest = lines.next().map_or("", |(_, line)| line);
    }
    joined.push_str(without_comment(rest));
    joined
}

/// A `#` after a decimal point starts no comment: `-1.#IND00` is how Microsoft's C prints NaN.
fn without_comment(line: &str) -> &str {
    let mut before = line.match_indices('#').map(|(at, _)| &line[..at]);
    before.find(|code| !code.ends_with('.')).unwrap_or(line).trim_end_matches(lines::is_blank)
}

/// Faces wait until the end, since they may name points that come later.
struct Reader<'a, 'o> {
    objects: &'a mut Objects<'o>,
    /// What the next face is in.
    current: Current<'a>,
    mesh: Triangles,
    /// By index, the lines of the points that could not be read, and why. Only a 3D map gets this far with any.
    bad_points: BTreeMap<u32, (usize, String)>,
    /// Of all faces in turn, counting from 0.
    corners: Vec<u32>,
    faces: Vec<Face>,
    triangles: Budget,
}

#[derive(Default)]
struct Current<'a> {
    name: &'a str,
    line: usize,
    /// Whether `o` named it. Groups within an object are not told apart.
    is_object: bool,
    /// Once it has a face: its id, if it is wanted.
    id: Option<Option<usize>>,
}

struct Face {
    line: usize,
    object: usize,
    corners: Range<usize>,
}

impl<'a, 'o> Reader<'a, 'o> {
    fn new(objects: &'a mut Objects<'o>) -> Self {
        Self {
            objects,
            current: Current::default(),
            mesh: Triangles::default(),
            bad_points: BTreeMap::new(),
            corners: Vec::new(),
            faces: Vec::new(),
            triangles: Budget::new(TRIANGLES),
        }
    }

    fn name(&mut self, is_object: bool, rest: &'a str, line: usize) {
        if is_object || !self.current.is_object {
            // A name may have a `#` in it, as `Box #2` does.
            let name = rest.split(" # ").next().unwrap_or(rest).trim_matches(lines::is_blank);
            self.current = Current { name, line, is_object, id: None };
        }
    }

    /// The id of the current object, if it is wanted.
    fn object(&mut self) -> Result<Option<usize>, String> {
        let Current { name, line, id, .. } = &mut self.current;
        if id.is_none() {
            *id = Some(self.objects.note_named(name, *line)?);
        }
        Ok(id.flatten())
    }

    fn point(&mut self, numbers: &str, line: usize) -> Result<(), String> {
        match lines::point(lines::words(numbers)).and_then(finite) {
            Ok(point) => _ = self.mesh.add_point(point)?,
            Err(why) if self.objects.is_one_mesh() => return Err(why),
            Err(why) => _ = self.bad_points.insert(self.mesh.add_point(DVec3::ZERO)?, (line, why)),
        }
        Ok(())
    }

    fn surface(&mut self) -> Result<(), String> {
        self.object()?
            .map_or(Ok(()), |_| Err("free-form surfaces are not read; export them as polygons".into()))
    }

    fn face(&mut self, numbers: &str, line: usize) -> Result<(), String> {
        let Some(object) = self.object()? else { return Ok(()) };
        let start = self.corners.len();
        for word in lines::words(numbers) {
            self.corners.push(self.corner(word).ok_or_else(|| format!("`{word:.QUOTED$}` names no point"))?);
            FACE_CORNERS.check(self.corners.len() - start)?;
        }
        let corners = start..self.corners.len();
        // Some exporters write a loose edge as a face.
        if corners.len() < 3 {
            self.corners.truncate(start);
            return Ok(());
        }
        self.triangles.spend(corners.len() - 2)?;
        self.faces.push(Face { line, object, corners });
        Ok(())
    }

    /// The point of `point/texture/normal`, which counts from 1, or back from the latest if negative.
    fn corner(&self, word: &str) -> Option<u32> {
        let written: i32 = parse_number(word.split('/').next()?)?;
        let base = if written < 0 { self.mesh.points.len() as i32 } else { -1 };
        u32::try_from(base + written).ok()
    }

    fn finish(mut self) -> Result<Triangles, String> {
        let count = self.mesh.points.len();
        for Face { line, object, corners } in self.faces {
            let corners = &self.corners[corners];
            if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= count) {
                return Err(format!("line {line}: a face names point {}, of only {count}", corner + 1));
            }
            if let Some((line, why)) = corners.iter().find_map(|corner| self.bad_points.get(corner)) {
                return Err(format!("line {line}: {why}"));
            }
            let first = self.mesh.triangles.len();
            add_face(&mut self.mesh, corners)?;
            self.objects.give(object, first..self.mesh.triangles.len());
        }
        Ok(self.mesh)
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::import::fixtures::{assert_mesh_survives_damage, assert_says, resaved};

    fn parse(saved: Vec<u8>) -> Result<Triangles, String> {
        super::parse(saved, &mut Objects::default())
    }

    const SQUARE: &str = "mtllib absent.mtl\no square\nv 0 0 0\nv 1 0 0 1\nv 1 1 0 .5 .5 .5\nv 0 1e0 0 # last\n\
                          vt 0 0\nvn 0 0 1\nusemtl absent\nf 1/1/1 2//1 \\\n -2/1 -1\nl 1 2\n";

    #[test]
    fn a_square_is_the_same_however_it_is_saved() {
        let latin1 = [b"# caf\xe9 C:\\models\\\n", SQUARE.as_bytes()].concat();
        for saved in resaved(SQUARE).into_iter().chain([latin1, SQUARE.replace(' ', "\t").into()]) {
            let mesh = parse(saved).unwrap();
            let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
            assert_eq!(mesh.points, corners.map(|(x, y)| dvec3(x, y, 0.0)));
            assert_eq!(mesh.triangles, [[0, 1, 2], [0, 2, 3]]);
        }
    }

    #[test]
    fn negative_indices_count_back_from_their_line_and_positive_ones_may_look_ahead() {
        let mesh = parse("v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nf 1 2 4\nv 0 0 1".into()).unwrap();
        assert_eq!(mesh.triangles, [[0, 1, 2], [0, 1, 3]]);
    }

    #[test]
    fn a_name_that_ends_in_a_backslash_swallows_no_line() {
        for keyword in ["o", "g", "usemtl", "mtllib", "#"] {
            let name = [keyword.as_bytes(), b" \x92\x6e\x95\x5c\n"].concat();
            let saved = ["v 1 0 0\n", "v 0 1 0\n", "v 0 0 1\n", "f 1 2 3\n"]
                .map(|line| [&name, line.as_bytes()].concat());
            let mesh = parse(saved.concat()).unwrap();
            assert_eq!((mesh.points, mesh.triangles), (DVec3::AXES.into(), vec![[0, 1, 2]]));
        }
    }

    #[test]
    fn a_face_of_fewer_than_three_corners_is_passed_over() {
        let mesh = parse("v 0 0 0\nv 1 0 0\nv 0 1 0#top\nf 1 2\nf\nf 3.0 2.0 1.0\nf 1 \\".into()).unwrap();
        assert_eq!(mesh.triangles, [[2, 1, 0]]);
    }

    /// Each object's name, id and number of triangles.
    fn objects(saved: &[u8], wanted: &dyn Fn(&str) -> bool) -> Result<Vec<String>, String> {
        let mut objects = Objects::wanting(wanted);
        let whole = super::parse([b"v 0 0 0\nv 1 0 0\nv 0 1 0\n", saved].concat(), &mut objects)?;
        let found = objects.split(&whole).into_iter();
        Ok(found.map(|it| format!("{}@{}: {}", it.name, it.id, it.mesh.triangles.len())).collect())
    }

    #[test]
    fn faces_belong_to_their_object_or_else_their_group() {
        let saved =
            "F\ng default\ng é #2 # a comment\nF\no Road\nF\ng kerb\nF\no Lamp\no House\nF\no Road\nF";
        let found = objects(saved.replace('F', "f 1 2 3").as_bytes(), &|_| true).unwrap();
        assert_eq!(found, ["@0: 1", "é #2@6: 1", "Road@8: 3", "House@13: 1"]);
        assert_eq!(objects(b"o \x92\nf 1 2 3\no \x93\nf 1 2 3", &|_| true).unwrap().len(), 2);
    }

    #[test]
    fn a_fault_counts_only_in_an_object_that_is_wanted() {
        for fault in ["v 1.#IND 0 0\nf 1 2 4", "f 1 2 99", "f 1 2 x", "surf 0 1"] {
            let saved = format!("o Tree\n{fault}\no Road\nv 0 0 1\nf 1 2 -1");
            assert_eq!(objects(saved.as_bytes(), &|name| name == "Road").unwrap()[0], "Tree@4: 0");
            assert_says(&objects(saved.as_bytes(), &|_| true).unwrap_err(), "line 5: ");
        }
    }

    #[test]
    fn utf16_with_no_mark_is_refused() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_says(&parse("v 10 20 30".encode_utf16().flat_map(order).collect()).unwrap_err(), "UTF-16");
        }
    }

    #[test]
    fn points_alone_are_a_mesh() {
        let mesh = parse("v 1 2 3".into()).unwrap();
        assert_eq!((mesh.points, mesh.triangles), (vec![dvec3(1.0, 2.0, 3.0)], vec![]));
    }

    #[test]
    fn a_bad_statement_is_refused_with_its_line() {
        let huge = format!("f{}", " 1".repeat(FACE_CORNERS.most + 1));
        for (statement, why) in [
            ("v 1 2", "a point needs three numbers"),
            ("v 1,5 2 3", "`1,5` is not a number"),
            ("v nan 2 3", "the point [NaN, 2, 3] is not finite"),
            ("v 1 2 -1.#IND00", "`-1.#IND00` is not a number"),
            ("v 1.#INF 2 3 # far", "`1.#INF` is not a number"),
            ("f 1 1 0", "`0` names no point"),
            ("f 1 1 -2", "`-2` names no point"),
            ("f 1 1 2", "a face names point 2, of only 1"),
            ("surf 0 1 0 1 1", "free-form surfaces"),
            (&huge, "over the limit of 4096 corners"),
        ] {
            let error = parse(format!("v 0 0 0\r\n{statement}").into()).unwrap_err();
            assert_says(&error, &format!("line 2: {why}"));
        }
    }

    #[test]
    fn damage_gives_a_mesh_or_an_error() {
        assert_mesh_survives_damage("a.obj", format!("{SQUARE}v .5 .2 0\nf 1 2 3 5 4\n").as_bytes());
    }
}
