//! Wavefront OBJ: its points and faces. Materials, normals, groups and lines are passed over.
//!
//! Parsed here because `tobj` fans concave faces, drops points that no face uses, and names no line.

use std::ops::Range;

use super::Triangles;
use super::face::add_face;
use super::lines::{self, QUOTED};
use crate::import::limits::{Budget, FACE_CORNERS, TRIANGLES};

pub(super) fn parse(saved: Vec<u8>) -> Result<Triangles, String> {
    let text = lines::ascii(saved)?;
    let mut reader = Reader::new();
    let mut statement = String::new();
    let mut lines = lines::numbered(&text).peekable();
    while let Some((number, line)) = lines.next() {
        let line = line.split_once('#').map_or(line, |(code, _comment)| code).trim_ascii_end();
        statement.extend([line.trim_end_matches('\\'), " "]);
        let goes_on = line.ends_with('\\') && lines.peek().is_some();
        if !goes_on {
            reader.statement(&statement, number).map_err(|why| format!("line {number}: {why}"))?;
            statement.clear();
        }
    }
    reader.finish()
}

/// Faces wait until the end, since they may name points that come later.
struct Reader {
    mesh: Triangles,
    /// Of all faces in turn, counting from 0.
    corners: Vec<u32>,
    faces: Vec<Face>,
    triangles: Budget,
}

struct Face {
    line: usize,
    corners: Range<usize>,
}

impl Reader {
    fn new() -> Self {
        let triangles = Budget::new(TRIANGLES);
        Self { mesh: Triangles::default(), corners: Vec::new(), faces: Vec::new(), triangles }
    }

    fn statement(&mut self, statement: &str, line: usize) -> Result<(), String> {
        let mut words = statement.split_ascii_whitespace();
        match words.next() {
            Some("v") => self.mesh.add_point(lines::point(words)?).map(drop),
            Some("f" | "fo") => self.face(words, line),
            Some("surf") => Err("free-form surfaces are not read; export them as polygons".into()),
            _ => Ok(()),
        }
    }

    fn face<'a>(&mut self, words: impl Iterator<Item = &'a str>, line: usize) -> Result<(), String> {
        let start = self.corners.len();
        for word in words {
            self.corners.push(self.corner(word).ok_or_else(|| format!("`{word:.QUOTED$}` names no point"))?);
            FACE_CORNERS.check(self.corners.len() - start)?;
        }
        let corners = start..self.corners.len();
        if corners.len() < 3 {
            return Err("a face needs three corners".into());
        }
        self.triangles.spend(corners.len() - 2)?;
        self.faces.push(Face { line, corners });
        Ok(())
    }

    /// The point of `point/texture/normal`, which counts from 1, or back from the latest if negative.
    fn corner(&self, word: &str) -> Option<u32> {
        let written: i32 = word.split('/').next()?.parse().ok()?;
        let base = if written < 0 { self.mesh.points.len() as i32 } else { -1 };
        u32::try_from(base + written).ok()
    }

    fn finish(mut self) -> Result<Triangles, String> {
        let count = self.mesh.points.len();
        for Face { line, corners } in self.faces {
            let corners = &self.corners[corners];
            if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= count) {
                return Err(format!("line {line}: a face names point {}, of only {count}", corner + 1));
            }
            add_face(&mut self.mesh, corners)?;
        }
        Ok(self.mesh)
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::import::fixtures::{assert_mesh_survives_damage, assert_says, resaved};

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
            ("f 1 1", "a face needs three corners"),
            ("f 1 1 \\", "a face needs three corners"),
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
