//! The file of `--state`, in each of its formats.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::Path;

use hecs::Entity;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rustc_hash::FxHashMap;

use super::terminal;
use crate::files::{Output, with_text_mark};
use crate::geometry::{Rotation, Shape, Vector, VectorExt};
use crate::log::{self, Observer};
use crate::sim::{BodyState, Mass, Simulation};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// A JSON object for each body
    #[default]
    Jsonl,
    /// A table with a header
    Csv,
    /// Extended XYZ, as ASE and OVITO read it
    Xyz,
}

pub(super) struct StateFile {
    output: Output,
    format: Format,
    every: Option<NonZeroU64>,
    /// The greatest width of each body that was last written. That of a mesh takes long to find.
    sizes: FxHashMap<Entity, f64>,
}

impl StateFile {
    pub fn create(path: &Path, format: Format, every: Option<NonZeroU64>) -> io::Result<Self> {
        let ending = path.extension().filter(|it| format == Format::Jsonl && (*it == "csv" || *it == "xyz"));
        if let Some(ending) = ending.map(OsStr::display) {
            terminal::warning(format_args!(
                "the state is written as JSON Lines; did you mean `--state-format {ending}`?"
            ));
        }
        Ok(Self { output: Output::create(path)?, format, every, sizes: FxHashMap::default() })
    }

    /// Writes what comes before the first tick.
    pub fn begin<V: Vector>(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        if self.format == Format::Csv {
            writeln!(self.output, "{}", if V::DIM == 2 { HEADER_2D } else { HEADER_3D })?;
        }
        self.see_tick(simulation)
    }

    fn is_due(&self, tick: u64) -> bool {
        (tick > 0 || self.format != Format::Jsonl) && self.every.is_some_and(|every| tick % every == 0)
    }

    /// Writes the final state, unless the last tick has just done so.
    pub fn finish<V: Vector>(mut self, simulation: &Simulation<V>) -> io::Result<Output> {
        if !self.is_due(simulation.tick()) {
            self.write(simulation)?;
        }
        self.output.flush()?;
        Ok(self.output)
    }

    fn write<V: Vector>(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        if self.format == Format::Jsonl {
            return log::write_state(simulation, &mut self.output);
        }
        let (world, known) = (simulation.read(), std::mem::take(&mut self.sizes));
        let measured = |body: BodyState<V>| {
            let size = known.get(&body.entity).copied().or_else(|| {
                Some(world.get::<Shape<V>>(body.entity).ok()?.bounds(&Rotation::default()).size().max_norm())
            });
            self.sizes.extend(size.map(|size| (body.entity, size)));
            let mass = world.get::<Mass>(body.entity).map_or(Mass::default(), |mass| *mass);
            (body, [mass.0, size.unwrap_or_default()])
        };
        let bodies: Vec<Measured<V>> = simulation.bodies().map(measured).collect();
        let write = if self.format == Format::Csv { write_csv } else { write_xyz };
        let mut frame = Vec::new();
        write(simulation, &bodies, &mut frame)?;
        self.output.write_all(&frame)
    }
}

impl<V: Vector> Observer<V> for StateFile {
    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        if self.is_due(simulation.tick()) { self.write(simulation) } else { Ok(()) }
    }
}

/// A body with its mass and its size.
type Measured<V> = (BodyState<V>, [f64; 2]);

const HEADER_2D: &str = "tick,time,name,x,y,vx,vy,mass,size,rotation,angular_velocity";
const HEADER_3D: &str = "tick,time,name,x,y,z,vx,vy,vz,mass,size,qx,qy,qz,qw,wx,wy,wz";

/// OVITO reads `velo`, `mass` and `radius`. ASE reads `masses`, and divides `momenta` by them for velocities.
const XYZ_COLUMNS: &str =
    "species:S:1:pos:R:3:velo:R:3:mass:R:1:size:R:1:name:S:1:masses:R:1:momenta:R:3:radius:R:1";

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

/// The shortest digits that read back exactly.
fn digits(number: f64) -> String {
    zmij::Buffer::new().format(number + 0.0).into()
}

fn write_csv<V: Vector>(
    simulation: &Simulation<V>,
    bodies: &[Measured<V>],
    output: &mut Vec<u8>,
) -> io::Result<()> {
    let (mut table, [axes, width]) =
        (csv::Writer::from_writer(output), if V::DIM == 2 { [1, 11] } else { [3, 18] });
    for (body, measures) in bodies {
        let mut cells = vec![
            simulation.tick().to_string(),
            digits(simulation.time()),
            with_text_mark(body.name.to_string()),
        ];
        cells.extend(
            [body.position.components(), body.velocity.components(), measures]
                .concat()
                .into_iter()
                .map(digits),
        );
        if let Some((rotation, velocity)) = body.rotation.zip(body.angular_velocity) {
            cells.extend(
                [&rotation.numbers()[..], &velocity.in_degrees().components()[..axes]]
                    .concat()
                    .into_iter()
                    .map(digits),
            );
        }
        cells.resize(width, String::new());
        table.write_record(cells)?;
    }
    table.flush()
}

fn write_xyz<V: Vector>(
    simulation: &Simulation<V>,
    bodies: &[Measured<V>],
    output: &mut Vec<u8>,
) -> io::Result<()> {
    let joined = |numbers: &[f64]| numbers.iter().copied().map(digits).collect::<Vec<String>>().join(" ");
    writeln!(output, "{}", bodies.len())?;
    if let Some(arena) = simulation.settings().arena {
        let ([x, y, z], origin) = ((arena.max - arena.min).to_3d().to_array(), arena.min.to_3d().to_array());
        let lattice = joined(&[x, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, if V::DIM == 2 { 1.0 } else { z }]);
        write!(output, "Lattice=\"{lattice}\" Origin=\"{}\" ", joined(&origin))?;
    }
    writeln!(
        output,
        "Properties={XYZ_COLUMNS} Time={} tick={} pbc=\"F F F\"",
        digits(simulation.time()),
        simulation.tick()
    )?;
    for (body, measures @ [mass, size]) in bodies {
        let motion = [body.position, body.velocity].map(|it| joined(&it.to_3d().to_array())).join(" ");
        // White space would end the name.
        let name = utf8_percent_encode(&body.name.to_string(), ESCAPED).to_string();
        let [px, py, pz] = (body.velocity.to_3d() * *mass).to_array();
        writeln!(
            output,
            "X {motion} {} {name} {}",
            joined(measures),
            joined(&[*mass, px, py, pz, size / 2.0])
        )?;
    }
    Ok(())
}
