//! Skinning: each vertex is moved by a weighted mean of its joints' matrices (glTF 2.0, "Skins").

use glam::{DAffine3, DVec3};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessors::{Accessors, Numbers, as_index};
use super::document::Skin;
use super::hierarchy::{Hierarchy, affine};

/// For each joint of a skin, the transform from the mesh's frame to the scene's.
pub(super) struct Pose(Vec<DAffine3>);

/// The joints that move a primitive's vertices.
pub(super) struct Influences<'a> {
    pose: &'a Pose,
    /// Each has four joints for each vertex, and their weights.
    sets: Vec<[Numbers; 2]>,
}

pub(super) fn is_skinned(primitive: &Primitive) -> bool {
    primitive.attributes.contains_key(&Checked::Valid(Semantic::Joints(0)))
}

impl Pose {
    /// With the joints where their nodes are.
    pub(super) fn of(skin: &Skin, hierarchy: &Hierarchy, accessors: &mut Accessors) -> Result<Self, String> {
        let inverses =
            skin.inverse_bind_matrices.map(|index| accessors.get(index, Type::Mat4)).transpose()?;
        let matrix = |(joint, &node): (usize, &usize)| {
            let place = hierarchy.place(node)?;
            let Some(inverses) = &inverses else { return Ok(place) };
            let inverse =
                inverses.as_chunks().0.get(joint).ok_or("its skin has too few inverse bind matrices")?;
            Ok(place * affine(inverse))
        };
        skin.joints.iter().enumerate().map(matrix).collect::<Result<_, String>>().map(Self)
    }

    pub(super) fn mirrors(&self) -> bool {
        self.0.first().is_some_and(|first| first.matrix3.determinant() < 0.0)
    }

    /// Those of a `primitive` of `count` vertices, which [is skinned](is_skinned).
    pub(super) fn influences(
        &self,
        primitive: &Primitive,
        count: usize,
        accessors: &mut Accessors,
    ) -> Result<Influences<'_>, String> {
        let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
        let mut sets = Vec::new();
        for (set, joints) in (0..).map_while(|set| Some((set, attribute(Semantic::Joints(set))?))) {
            let weights = attribute(Semantic::Weights(set)).ok_or("a primitive has joints but no weights")?;
            let lists = [accessors.get(joints, Type::Vec4)?, accessors.get(weights, Type::Vec4)?];
            if lists.iter().any(|list| list.len() != 4 * count) {
                return Err("a primitive's joints or weights differ from it in size".into());
            }
            sets.push(lists);
        }
        Ok(Influences { pose: self, sets })
    }
}

impl Influences<'_> {
    pub(super) fn sets(&self) -> usize {
        self.sets.len()
    }

    /// Where the `vertex` that is stored at `point` is moved to.
    pub(super) fn apply(&self, vertex: usize, point: DVec3) -> Result<DVec3, String> {
        let Pose(matrices) = self.pose;
        let moved =
            |joint: f64| as_index(joint, matrices.len()).map(|joint| matrices[joint].transform_point3(point));
        let (mut sum, mut total) = (DVec3::ZERO, 0.0);
        for [joints, weights] in &self.sets {
            for slot in (4 * vertex..4 * vertex + 4).filter(|&slot| weights[slot] != 0.0) {
                sum += moved(joints[slot])? * weights[slot];
                total += weights[slot];
            }
        }
        // Weights come to 1 only as nearly as they are stored. A vertex with none follows its first joint.
        if total == 0.0 { moved(self.sets[0][0][4 * vertex]) } else { Ok(sum / total) }
    }
}
