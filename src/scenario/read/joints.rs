//! The entries of `joints`.

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::Reader;
use super::body::name;
use super::values::{boolean, first_items, fraction, not_negative, number, positive, text, vector};
use crate::geometry::Vector;
use crate::scenario::model::Model;
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::{Fault, Place, Source};
use crate::scenario::tags;
use crate::sim::{Joint, JointKind, Motor, Name, NamedJoint, Pattern, Spring, check_bodies};

const KINDS: &[&str] = &["Hinge", "Slider", "Socket", "Weld", "Rod", "Rope", "Spring"];
const SHARED_FIELDS: &[&str] = &["name", "a", "b", "breaks_at", "collide"];

/// A joint, and where its name and those of its bodies are written.
pub(super) struct Written<V> {
    joint: NamedJoint<V>,
    places: [Place; 3],
}

impl Reader {
    pub(super) fn joint<V: Vector>(&mut self, node: Node) -> Result<Written<V>, Fault> {
        let written = node.variant("kind of joint", KINDS)?;
        let own: &[&str] = match written.name {
            "Hinge" => &["at", "axis", "limits", "motor", "spring", "restitution"],
            "Slider" => &["axis", "limits", "motor", "spring", "restitution"],
            "Socket" => &["at"],
            "Weld" => &[],
            "Rod" => &["from", "to"],
            "Rope" => &["from", "to", "length", "restitution"],
            _ => &["from", "to", "length", "stiffness", "damping"],
        };
        let fields = written.fields(&[SHARED_FIELDS, own].concat())?;
        let (name, a, b) =
            (fields.required("name", name)?, fields.required("a", text)?, fields.optional("b", text)?);
        let mut joint = Joint::new(Entity::DANGLING, kind(written.name, &fields)?);
        joint.limits = fields.optional("limits", limits)?;
        joint.motor =
            fields.optional("motor", |node| motor(&node.fields(tags::MOTOR, &["speed", "force"])?))?;
        joint.spring = match written.name {
            "Spring" => Some(spring(&fields)?),
            _ => fields
                .optional("spring", |node| spring(&node.fields(tags::SPRING, &["stiffness", "damping"])?))?,
        };
        joint.restitution = fields.optional("restitution", fraction)?.unwrap_or(0.0);
        if fields.has("restitution") && joint.has_coordinate() && joint.limits.is_none() {
            fields.warn(
                fields.place("restitution").fault("it has no `limits`, so `restitution` has no effect"),
            );
        }
        [joint.breaking_force, joint.breaking_impulse] =
            fields.optional("breaks_at", strength)?.unwrap_or_default();
        joint.collide = fields.optional("collide", boolean)?.unwrap_or(false);
        joint.check(true).map_err(|(field, fault)| fields.place(field).fault(fault))?;
        self.jointed.extend(std::iter::once(&a).chain(&b).cloned());
        let joint = NamedJoint { name, a: a.into(), b: b.map(Name::from), joint };
        Ok(Written { joint, places: ["name", "a", "b"].map(|field| fields.place(field)) })
    }

    /// Reads a pattern, and notes that it must match a joint, with a coordinate if it `needs_motor`.
    pub(super) fn joint_pattern(&mut self, node: Node, needs_motor: bool) -> Result<Pattern, Fault> {
        let pattern = Pattern::from(text(node)?);
        self.joint_patterns.push((pattern.clone(), needs_motor, node.place()));
        Ok(pattern)
    }

    /// Refuses the first of those that matches none.
    pub(super) fn check_joint_patterns<V: Vector>(&self, joints: &[NamedJoint<V>]) -> Result<(), Fault> {
        for (pattern, needs_motor, place) in &self.joint_patterns {
            let exact = joints
                .binary_search_by(|joint| joint.name.stem().cmp(pattern.text()))
                .ok()
                .map(|it| &joints[it]);
            let mut matching =
                exact.into_iter().chain(joints).filter(|joint| pattern.matches(&joint.name)).peekable();
            if matching.peek().is_none() {
                let fault = place.fault(format!("the pattern `{pattern}` matches no joint"));
                return Err(fault.suggest(pattern.text(), joints.iter().map(|joint| joint.name.stem())));
            }
            if *needs_motor && !matching.any(|it| it.joint.has_coordinate()) {
                return Err(place.fault("only a `Hinge` or a `Slider` can have a motor"));
            }
        }
        Ok(())
    }
}

/// The joints in name order, once each has been found to have a name of its own and two ends that can be joined.
pub(super) fn checked<V: Vector>(
    written: Vec<Written<V>>,
    model: &Model<V>,
    source: &Source,
) -> Result<Vec<NamedJoint<V>>, Fault> {
    let (mut names, mut joints) = (FxHashMap::default(), Vec::with_capacity(written.len()));
    for Written { joint, places } in written {
        if let Some(first) = names.insert(joint.name.clone(), places[0]) {
            let fault = places[0].fault(format!("duplicate joint name `{}`", joint.name));
            return Err(fault.help(format!("it is first used on {}", source.line_in_words(first))));
        }
        let a = body(&joint.a, places[1], model)?;
        let b = joint.b.as_ref().map(|b| body(b, places[2], model)).transpose()?;
        let kinds = [Some(&a), b.as_ref()].map(|name| Some(model.entry_of(name?)?.body.kind));
        check_bodies(b.as_ref() == Some(&a), kinds)
            .map_err(|fault| places[1 + usize::from(b.is_some())].fault(fault))?;
        joints.push(NamedJoint { a, b, ..joint });
    }
    joints.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(joints)
}

/// The name that a listed body, or a member of a swarm, has in the run.
fn body<V: Vector>(written: &Name, place: Place, model: &Model<V>) -> Result<Name, Fault> {
    let is_member = |name: &Name| {
        model.entry_of(name).is_some_and(|entry| entry.swarm.is_some() && name.number() < Some(entry.count()))
    };
    match model.entry_of(written) {
        Some(entry) if entry.swarm.is_none() => Ok(written.clone()),
        Some(_) => Err(place
            .fault(format!("`{written}` is a swarm"))
            .help(format!("name one member, as in `{written}[0]`"))),
        None => written.as_member().filter(is_member).ok_or_else(|| {
            let fault = place.fault(format!("there is no body called `{written}`"));
            fault.suggest(written.stem(), model.entries.iter().map(|entry| entry.name.stem()))
        }),
    }
}

fn kind<V: Vector>(name: &str, fields: &Fields) -> Result<JointKind<V>, Fault> {
    let point = |field: &str| fields.required(field, vector::<V>);
    Ok(match name {
        "Hinge" if V::DIM == 2 && fields.has("axis") => {
            return Err(fields
                .place("axis")
                .fault("in 2D a hinge has no `axis`, since there is only one way to turn"));
        }
        "Hinge" => {
            JointKind::Hinge { at: point("at")?, axis: if V::DIM == 2 { V::ZERO } else { point("axis")? } }
        }
        "Slider" => JointKind::Slider { axis: point("axis")? },
        "Socket" => JointKind::Socket { at: point("at")? },
        "Weld" => JointKind::Weld,
        "Rod" => JointKind::Rod { from: point("from")?, to: point("to")? },
        "Rope" => JointKind::Rope {
            from: point("from")?,
            to: point("to")?,
            length: fields.optional("length", positive)?,
        },
        _ => JointKind::Spring {
            from: point("from")?,
            to: point("to")?,
            length: fields.optional("length", not_negative)?,
        },
    })
}

fn limits(node: Node) -> Result<(f64, f64), Fault> {
    const FORM: &str = "two numbers, `(least, most)`";
    match first_items(node, tags::NAMELESS, FORM, 2)? {
        (items, 2) => Ok((number(items[0])?, number(items[1])?)),
        _ => Err(node.must(format!("be {FORM}"))),
    }
}

pub(super) fn motor(fields: &Fields) -> Result<Motor, Fault> {
    let motor =
        Motor { speed: fields.required("speed", number)?, force: fields.optional("force", not_negative)? };
    motor.check().map_err(|fault| fields.place("speed").fault(fault))?;
    Ok(motor)
}

fn spring(fields: &Fields) -> Result<Spring, Fault> {
    let stiffness = fields.required("stiffness", not_negative)?;
    Ok(Spring { stiffness, damping: fields.optional("damping", not_negative)?.unwrap_or(0.0) })
}

fn strength(node: Node) -> Result<[Option<f64>; 2], Fault> {
    let fields = node.fields(tags::NAMELESS, &["force", "impulse"])?;
    match [fields.optional("force", not_negative)?, fields.optional("impulse", not_negative)?] {
        [None, None] => Err(node.must("have a `force`, an `impulse` or both")),
        strength => Ok(strength),
    }
}
