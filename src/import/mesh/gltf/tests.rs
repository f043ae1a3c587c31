//! Whole glTF files, through [`read_mesh`].

use glam::{DVec3, dvec3};
use serde_json::{Value, json};

use crate::import::fixtures::{Folder, assert_mesh_survives_damage, assert_says, base64, resaved};
use crate::import::{Triangles, read_mesh, read_mesh_map};

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// A document and its one buffer.
struct Model {
    json: Value,
    bytes: Vec<u8>,
}

impl Model {
    /// One node, with one primitive, through these points.
    fn new(points: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        Self { json, bytes: Vec::new() }.with_vectors(points)
    }

    /// The triangle whose corners are the axes.
    fn triangle() -> Self {
        Self::new(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])
    }

    /// Adds a buffer view, and an accessor with the same index.
    fn with_accessor(mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> Self {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        let accessor =
            json!({"bufferView": views.len(), "type": kind, "componentType": component, "count": count});
        views.push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        self.bytes.extend(bytes);
        self
    }

    fn with_vectors<const WIDTH: usize>(self, vectors: &[[f32; WIDTH]]) -> Self {
        let bytes = Vec::from_iter(vectors.as_flattened().iter().copied().flat_map(f32::to_le_bytes));
        self.with_accessor(&format!("VEC{WIDTH}"), FLOAT, vectors.len(), &bytes)
    }

    fn with_indices(self, indices: &[u8]) -> Self {
        self.with_accessor("SCALAR", UNSIGNED_BYTE, indices.len(), indices)
    }

    /// Sets `fields` in the object at a JSON pointer.
    fn with(mut self, pointer: &str, fields: Value) -> Self {
        let object = self.json.pointer_mut(pointer).unwrap().as_object_mut().unwrap();
        object.extend(fields.as_object().unwrap().clone());
        self
    }

    fn with_primitive(self, fields: Value) -> Self {
        self.with("/meshes/0/primitives/0", fields)
    }

    fn gltf(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        format!("{json:#}")
    }

    fn embedded(&self) -> String {
        self.gltf(&format!("data:application/octet-stream;base64,{}", base64(&self.bytes)))
    }

    fn glb(&self) -> Vec<u8> {
        let number = |number: usize| (number as u32).to_le_bytes();
        let chunk = |kind: &[u8], contents: &[u8]| {
            let padding = vec![b' '; contents.len().next_multiple_of(4) - contents.len()];
            [&number(contents.len() + padding.len()), kind, contents, &padding].concat()
        };
        let chunks =
            [chunk(b"JSON", self.json.to_string().as_bytes()), chunk(b"BIN\0", &self.bytes)].concat();
        [&b"glTF"[..], &number(2), &number(12 + chunks.len()), &chunks].concat()
    }

    fn read(&self) -> Triangles {
        read(self.glb()).unwrap()
    }
}

fn read(saved: impl AsRef<[u8]>) -> Result<Triangles, String> {
    read_mesh(&Folder::new().write("a.glb", saved)).map_err(|error| error.to_string())
}

#[test]
fn every_container_gives_the_same_triangle() {
    let model = Model::triangle();
    let padded = [model.glb(), vec![0; 3]].concat();
    for saved in resaved(&model.embedded()).into_iter().chain([model.glb(), padded]) {
        let mesh = read(saved).unwrap();
        assert_eq!((mesh.points, mesh.triangles), (DVec3::AXES.into(), vec![[0, 1, 2]]));
    }
}

#[test]
fn a_buffer_is_read_from_beside_its_document_and_listed() {
    let (folder, model) = (Folder::new(), Model::triangle());
    let buffer = folder.write("level/data/é b.bin", &model.bytes);
    for uri in ["data/é b.bin", "data/%C3%A9%20b.bin"] {
        let path = folder.write("level/a.gltf", model.gltf(uri));
        let mesh = read_mesh(&path).unwrap();
        assert_eq!((mesh.points, mesh.files), (DVec3::AXES.into(), vec![path, buffer.clone()]));
    }
}

#[test]
fn what_is_not_geometry_may_be_missing_or_strange() {
    let strange = json!({
        "extensionsRequired": ["KHR_texture_basisu", "KHR_materials_unlit", "KHR_animation_pointer"],
        "extensionsUsed": ["KHR_draco_mesh_compression"],
        "buffers": [{}, {"uri": "absent.bin"}],
        "images": [{"uri": "absent.ktx2"}],
        "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}],
        "animations": [{"channels": [{"sampler": 0, "target": {"path": "pointer"}}]}],
    });
    let primitive = json!({"attributes": {"POSITION": 0, "_OWN": 9}, "material": 9, "extras": "any"});
    assert_eq!(Model::triangle().with("", strange).with_primitive(primitive).read().points, DVec3::AXES);
}

#[test]
fn only_the_default_scene_is_read() {
    let scenes = json!({
        "scene": 1,
        "scenes": [{"nodes": [0]}, {"nodes": [1]}, {}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [0.1, 0, 0]}],
    });
    assert_eq!(Model::triangle().with("", scenes).read().points, DVec3::AXES.map(|p| p + DVec3::X * 0.1));
}

#[test]
fn a_node_scales_then_turns_then_moves_within_its_parent() {
    let nodes = json!({"nodes": [
        {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 10, 0, 100, 0, 0, 1]},
        // A third of a turn, from x to y to z.
        {"mesh": 0, "scale": [2, 3, 4], "rotation": [0.5, 0.5, 0.5, 0.5], "translation": [0, 0, 1]},
    ]});
    let corners = [dvec3(100.0, 2.0, 10.0), dvec3(100.0, 0.0, 40.0), dvec3(104.0, 0.0, 10.0)];
    assert_eq!(Model::triangle().with("", nodes).read().points, corners);
}

#[test]
fn a_mirror_keeps_faces_outward() {
    let nodes = json!({"nodes": [
        {"mesh": 0, "scale": [-1, 1, 1], "children": [1]},
        {"mesh": 0, "scale": [-1, 1, 1]},
    ]});
    let mesh = Model::triangle().with("", nodes).read();
    assert_eq!(mesh.points, [[-DVec3::X, DVec3::Y, DVec3::Z], DVec3::AXES].concat());
    assert_eq!(mesh.triangles, [[0, 2, 1], [3, 4, 5]]);
}

#[test]
fn a_long_chain_of_nodes_needs_no_deep_stack() {
    let links = (1..=20_000).map(|next| json!({"children": [next], "translation": [1, 0, 0]}));
    let nodes = Vec::from_iter(links.chain([json!({"mesh": 0})]));
    assert_eq!(Model::triangle().with("", json!({"nodes": nodes})).read().points[0].x, 20_001.0);
}

#[test]
fn strips_and_fans_keep_one_winding_and_lines_give_only_points() {
    let drawn = |mode: u32| Model::new(&[[0.0; 3]; 5]).with_primitive(json!({"mode": mode})).read();
    assert_eq!(drawn(5).triangles, [[0, 1, 2], [1, 3, 2], [2, 3, 4]]);
    assert_eq!(drawn(6).triangles, [[1, 2, 0], [2, 3, 0], [3, 4, 0]]);
    for mesh in (0..4).map(drawn) {
        assert_eq!((mesh.points.len(), mesh.triangles.len()), (5, 0));
    }
}

#[test]
fn indices_of_any_size_take_only_the_vertices_they_name() {
    for (component, size) in [(UNSIGNED_BYTE, 1), (UNSIGNED_SHORT, 2), (UNSIGNED_INT, 4)] {
        let bytes = [4u32, 1, 2, 2, 1, 3].map(|index| index.to_le_bytes()[..size].to_vec()).concat();
        let model = Model::new(&[0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x; 3]));
        let model = model.with_accessor("SCALAR", component, 6, &bytes);
        let mesh = model.with_primitive(json!({"indices": 1})).read();
        assert_eq!(mesh.points, [4.0, 1.0, 2.0, 3.0].map(DVec3::splat));
        assert_eq!(mesh.triangles, [[0, 1, 2], [2, 1, 3]]);
    }
}

#[test]
fn interleaved_vertices_are_picked_out() {
    let mesh = Model::new(&[9.0, 1.0, 9.0, 2.0, 9.0, 3.0].map(|x| [x; 3]))
        .with("/accessors/0", json!({"byteOffset": 12, "count": 3}))
        .with("/bufferViews/0", json!({"byteStride": 24}))
        .read();
    assert_eq!(mesh.points, [1.0, 2.0, 3.0].map(DVec3::splat));
    assert_eq!(Model::triangle().with("/bufferViews/0", json!({"byteStride": 0})).read().points, DVec3::AXES);
}

#[test]
fn quantized_positions_are_unpacked() {
    let shorts = [i16::MIN, i16::MAX, 0].map(i16::to_le_bytes).concat();
    for (component, bytes, normalized, point) in [
        (BYTE, &[128, 127, 0][..], false, dvec3(-128.0, 127.0, 0.0)),
        (BYTE, &[128, 127, 0], true, dvec3(-1.0, 1.0, 0.0)),
        (UNSIGNED_BYTE, &[255, 51, 0], true, dvec3(1.0, 0.2, 0.0)),
        (SHORT, &shorts, true, dvec3(-1.0, 1.0, 0.0)),
        (UNSIGNED_SHORT, &[255, 255, 51, 51, 0, 0], true, dvec3(1.0, 0.2, 0.0)),
    ] {
        let mesh = Model::triangle()
            .with_accessor("VEC3", component, 1, bytes)
            .with("/accessors/1", json!({"normalized": normalized}))
            .with_primitive(json!({"attributes": {"POSITION": 1}, "mode": 0}))
            .read();
        assert_eq!(mesh.points, [point]);
    }
}

/// The triangle, with the corner at `index` replaced by (7, 7, 7).
fn sparse(index: u8) -> Model {
    let indices = json!({"bufferView": 1, "componentType": UNSIGNED_BYTE});
    let sparse = json!({"sparse": {"count": 1, "indices": indices, "values": {"bufferView": 2}}});
    Model::triangle().with_indices(&[index]).with_vectors(&[[7.0; 3]]).with("/accessors/0", sparse)
}

#[test]
fn a_sparse_accessor_changes_its_view_or_zeros() {
    assert_eq!(sparse(1).read().points, [DVec3::X, DVec3::splat(7.0), DVec3::Z]);
    let viewless = sparse(1).with("/accessors/0", json!({"bufferView": null}));
    assert_eq!(viewless.read().points, [0.0, 7.0, 0.0].map(DVec3::splat));
}

#[test]
fn morph_targets_are_at_the_weights_of_the_node_or_else_the_mesh() {
    let model = Model::triangle()
        .with_vectors(&[[4.0; 3]; 3])
        .with_primitive(json!({"targets": [{"POSITION": 1}]}))
        .with("/meshes/0", json!({"weights": [0.5]}));
    assert_eq!(model.read().points, DVec3::AXES.map(|point| point + 2.0));
    let model = model.with("/nodes/0", json!({"weights": [0.25]}));
    assert_eq!(model.read().points, DVec3::AXES.map(|point| point + 1.0));
}

/// The triangle under an armature of scale 0.5, whose joints are at x = 0 and x = 8 within it. Its corners follow
/// the first, the second and both.
fn skinned() -> Model {
    let nodes = json!({"skins": [{"joints": [2, 3]}], "nodes": [
        {"scale": [0.5, 0.5, 0.5], "children": [1, 2]},
        {"mesh": 0, "skin": 0, "translation": [99, 0, 0]},
        {"children": [3]},
        {"translation": [8, 0, 0]},
    ]});
    Model::triangle()
        .with_accessor("VEC4", UNSIGNED_BYTE, 3, &[0, 9, 9, 9, 1, 0, 0, 0, 0, 1, 0, 0])
        .with_vectors(&[[1.0, 0.0, 0.0, 0.0], [0.0; 4], [3.0, 1.0, 0.0, 0.0]])
        .with_primitive(json!({"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}))
        .with("", nodes)
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    assert_eq!(skinned().read().points, [dvec3(0.5, 0.0, 0.0), dvec3(4.0, 0.5, 0.0), dvec3(1.0, 0.0, 0.5)]);
    let outside = skinned().with("/nodes/0", json!({"children": [1]}));
    assert_eq!(outside.read().points[1], dvec3(8.0, 1.0, 0.0));
    let without_joints = skinned().with_primitive(json!({"attributes": {"POSITION": 0}}));
    assert_eq!(without_joints.read().points[0], dvec3(50.0, 0.0, 0.0));
}

#[test]
fn a_skin_in_its_bind_pose_is_as_it_is_stored() {
    let inverse = |x: f32| [2.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, x, 0.0, 0.0, 1.0];
    let bound = skinned()
        .with_vectors(&[inverse(0.0), inverse(-8.0)])
        .with("/accessors/3", json!({"type": "MAT4"}))
        .with("/skins/0", json!({"inverseBindMatrices": 3}));
    assert_eq!(bound.read().points, DVec3::AXES);
    assert_mesh_survives_damage("a.gltf", bound.embedded().as_bytes());
}

/// Each object's name, id and number of triangles.
fn objects(model: &Model, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<String>, String> {
    let map = read_mesh_map(&Folder::new().write("a.glb", model.glb()), wanted)
        .map_err(|error| error.to_string())?;
    Ok(map.objects.iter().map(|it| format!("{}@{}: {}", it.name, it.id, it.mesh.triangles.len())).collect())
}

#[test]
fn a_node_with_no_name_is_part_of_its_named_ancestor() {
    let town = Model::triangle().with(
        "",
        json!({"scenes": [{"nodes": [0, 5]}], "nodes": [
            {"name": "Town", "children": [1]},
            {"name": "House", "children": [2, 3, 4]},
            {"mesh": 0},
            {"name": "Door", "mesh": 0},
            {"name": "", "mesh": 0},
            {"mesh": 0},
        ]}),
    );
    assert_eq!(objects(&town, &|_| true).unwrap(), ["House@1: 2", "Door@3: 1", "@5: 1"]);
}

#[test]
fn a_fault_counts_only_in_a_node_that_is_wanted() {
    for fault in [
        json!({"mesh": 1}),
        json!({"mesh": 2}),
        json!({"mesh": -1}),
        json!({"translation": [null, 0, 0]}),
        json!({"children": [7]}),
    ] {
        let town = json!({
            "scenes": [{"nodes": [0, 1]}],
            "nodes": [{"name": "Road", "mesh": 0}, {"name": "Tree", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}, {"primitives": "none"}],
        });
        let town = Model::triangle().with("", town).with("/nodes/1", fault);
        assert_eq!(objects(&town, &|name| name == "Road").unwrap(), ["Road@0: 1", "Tree@1: 0"]);
        assert_says(&objects(&town, &|_| true).unwrap_err(), "node ");
    }
}

#[test]
fn unknown_chunks_are_passed_over_wherever_they_are() {
    let (glb, unknown) = (Model::triangle().glb(), b"\x04\0\0\0XTRAabcd");
    for at in [glb.len() - 8 - 36, glb.len()] {
        let mut saved = [&glb[..at], unknown, &glb[at..]].concat();
        saved.splice(8..12, (glb.len() as u32 + 12).to_le_bytes());
        assert_eq!(read(saved).unwrap().points, DVec3::AXES);
    }
}

#[test]
fn instances_are_placed_within_their_node() {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1, "ROTATION": 2}}});
    let mesh = Model::triangle()
        .with_vectors(&[[0.0; 3], [5.0, 0.0, 0.0]])
        .with_vectors(&[[0.0, 0.0, 0.0, 1.0], [0.5; 4]])
        .with("/nodes/0", json!({"scale": [2, 2, 2], "extensions": instancing}))
        .read();
    assert_eq!(mesh.triangles, [[0, 1, 2], [3, 4, 5]]);
    assert_eq!([mesh.points[0], mesh.points[3]], [dvec3(2.0, 0.0, 0.0), dvec3(10.0, 2.0, 0.0)]);
}

#[test]
fn compressed_geometry_is_refused_by_name() {
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let required = json!({"extensionsRequired": [name], "buffers": [{}, {}]});
        let required = Model::triangle().with("", required).with("/bufferViews/0", json!({"buffer": 1}));
        let used = Model::triangle().with("", json!({"extensionsUsed": [name]}));
        for model in [required, used.with("/accessors/0", json!({"bufferView": null}))] {
            assert_says(&read(model.glb()).unwrap_err(), &format!("compressed with {name}"));
        }
    }
}

#[test]
fn a_bad_document_is_refused_with_its_cause() {
    let primitive = "/meshes/0/primitives/0";
    for (pointer, fields, why) in [
        ("", json!({"asset": {"version": "1.0"}, "scene": "main"}), "it is glTF 1.0"),
        ("", json!({"scenes": []}), "there is no scene 0"),
        ("/nodes/0", json!({"children": [0]}), "node 0 is its own ancestor"),
        ("/nodes/0", json!({"mesh": 1}), "node 0: there is no mesh 1"),
        ("/nodes/0", json!({"rotation": [0, 0, 0, 0]}), "is not finite"),
        (primitive, json!({"mode": 7}), "its `mode` is not one of glTF's"),
        (primitive, json!({"indices": 1}), "the index 3 names none of its 3 elements"),
        (primitive, json!({"indices": 0}), "accessor 0: it is Vec3, where Scalar is needed"),
        ("/accessors/0", json!({"count": 2}), "2 corners do not make whole triangles"),
        ("/accessors/0", json!({"count": 4}), "it runs past the end of its buffer view"),
        ("/accessors/0", json!({"count": u64::MAX, "bufferView": null}), "over the limit"),
        ("/bufferViews/0", json!({"byteStride": 4}), "overlap at a stride of 4"),
        ("/bufferViews/0", json!({"byteLength": 99}), "buffer 0: it is cut short: it has 40 of 99 bytes"),
        ("/buffers/0", json!({"uri": "absent.bin"}), "buffer absent.bin: "),
        ("/buffers/0", json!({"uri": "https://example.invalid/a.bin"}), "it is a URL"),
        ("/buffers/0", json!({"uri": "data:;base64,!"}), "buffer 0: bad base64"),
    ] {
        let model = Model::triangle().with_indices(&[0, 1, 3]).with(pointer, fields);
        assert_says(&read(model.glb()).unwrap_err(), why);
    }
    assert_says(&read(sparse(3).glb()).unwrap_err(), "accessor 0: the index 3 names none");
}

#[test]
fn a_bad_container_is_refused_with_its_cause() {
    let (glb, text) = (Model::triangle().glb(), Model::triangle().embedded());
    let edited = |at: usize, number: u32| [&glb[..at], &number.to_le_bytes(), &glb[at + 4..]].concat();
    for (saved, why) in [
        (glb[..8].to_vec(), "cut short"),
        (glb[..glb.len() - 1].to_vec(), "cut short"),
        (edited(4, 1), "it is GLB 1"),
        (edited(8, 0), "no JSON chunk"),
        (edited(12, u32::MAX), "bad GLB"),
        (text[..text.len() / 2].into(), "cut short"),
        ("{\n\"asset\": 2}".into(), "at line 2"),
        ("<html>".into(), "neither GLB nor JSON"),
    ] {
        assert_says(&read(saved).unwrap_err(), why);
    }
}

#[test]
fn damage_gives_a_mesh_or_an_error() {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}});
    let model = sparse(1)
        .with_indices(&[0, 1, 2, 1])
        .with_primitive(json!({"indices": 3, "mode": 5, "targets": [{"POSITION": 0}]}))
        .with("/bufferViews/0", json!({"byteStride": 12}))
        .with("/nodes/0", json!({"weights": [1], "rotation": [0, 0, 0, 1], "extensions": instancing}));
    assert_mesh_survives_damage("a.gltf", model.embedded().as_bytes());
    assert_mesh_survives_damage("a.glb", &model.glb());
}
