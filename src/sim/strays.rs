//! Components that hold the wrong kind of vector, such as a `Velocity((5.0, 0.0))`.
//!
//! To hecs such a one is just another type, which no query of the simulation asks for. It keeps no
//! names of types, so the likely mistakes are listed.

use std::any::{TypeId, type_name};
use std::sync::LazyLock;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3A};
use hecs::{Archetype, World};
use rustc_hash::FxHashMap;

use super::{
    AngularVelocity, CentreOfMass, Force, Inertia, Name, OneWay, Position, SurfaceVelocity, Velocity,
};
use crate::files::counted;
use crate::geometry::{Rotation, Shape, Vector};

/// One of the components that take a vector type, with one such type.
#[derive(Clone, Copy)]
struct Form {
    component: &'static str,
    vector: TypeId,
    vector_name: &'static str,
}

static FORMS: LazyLock<FxHashMap<TypeId, Form>> = LazyLock::new(|| {
    let vectors = [forms::<DVec2>(), forms::<DVec3>(), forms::<Vec2>(), forms::<Vec3>(), forms::<Vec3A>()];
    let plain = [plain_forms::<f64>(), plain_forms::<f32>(), plain_forms::<i32>()];
    vectors.into_iter().chain(plain.into_iter().flatten()).flatten().collect()
});

type Forms = [(TypeId, Form); 10];

fn forms<T: 'static>() -> Forms {
    let components = [
        (TypeId::of::<Position<T>>(), "Position"),
        (TypeId::of::<Velocity<T>>(), "Velocity"),
        (TypeId::of::<Rotation<T>>(), "Rotation"),
        (TypeId::of::<AngularVelocity<T>>(), "AngularVelocity"),
        (TypeId::of::<Inertia<T>>(), "Inertia"),
        (TypeId::of::<CentreOfMass<T>>(), "CentreOfMass"),
        (TypeId::of::<OneWay<T>>(), "OneWay"),
        (TypeId::of::<SurfaceVelocity<T>>(), "SurfaceVelocity"),
        (TypeId::of::<Force<T>>(), "Force"),
        (TypeId::of::<Shape<T>>(), "Shape"),
    ];
    let (vector, vector_name) = (TypeId::of::<T>(), short_name::<T>());
    components.map(|(id, component)| (id, Form { component, vector, vector_name }))
}

fn plain_forms<N: 'static>() -> [Forms; 5] {
    [forms::<N>(), forms::<(N, N)>(), forms::<(N, N, N)>(), forms::<[N; 2]>(), forms::<[N; 3]>()]
}

fn short_name<T>() -> &'static str {
    type_name::<T>().rsplit("::").next().unwrap_or_default()
}

/// How many entities had each stray type at the last look.
#[derive(Clone, Default)]
pub(super) struct Strays(FxHashMap<TypeId, u32>);

impl Strays {
    /// Warns of each stray type that more entities have than before. One with no shape is the user's affair.
    pub fn look<V: Vector>(&mut self, world: &World, warnings: &mut Vec<String>) {
        let mut found: Vec<(TypeId, &Archetype)> = Vec::new();
        for archetype in world.archetypes().filter(|archetype| !archetype.is_empty()) {
            let forms = || archetype.component_types().filter_map(|id| Some((id, FORMS.get(&id)?)));
            if forms().any(|(_, form)| form.component == "Shape") {
                let strays = forms().filter(|(_, form)| form.vector != TypeId::of::<V>());
                found.extend(strays.map(|(id, _)| (id, archetype)));
            }
        }
        found.sort_by_key(|(id, _)| (FORMS[id].component, FORMS[id].vector_name));
        let before = std::mem::take(&mut self.0);
        for owners in found.chunk_by(|a, b| a.0 == b.0) {
            let (id, count) = (owners[0].0, owners.iter().map(|(_, archetype)| archetype.len()).sum());
            if before.get(&id).is_none_or(|&known| known < count) {
                warnings.push(warning::<V>(FORMS[&id], owners[0].1, count));
            }
            self.0.insert(id, count);
        }
    }
}

fn warning<V>(Form { component, vector_name, .. }: Form, archetype: &Archetype, count: u32) -> String {
    let name = archetype.get::<&Name>().and_then(|names| Some(format!("{:?}", names.last()?.to_string())));
    let owners = match (name, count) {
        (Some(name), 1) => name,
        (Some(name), _) => format!("{name} and {}", counted(u64::from(count) - 1, "other")),
        (None, _) => counted(count.into(), "entity"),
    };
    format!(
        "the `{component}<{vector_name}>` of {owners} is ignored: this simulation reads only `{component}<{}>`",
        short_name::<V>()
    )
}
