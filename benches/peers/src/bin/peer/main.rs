//! One peer at one job, for `compare`, which builds it for the processor at hand and starts it.
//!
//! Its arguments are the number of axes, and then the job. For each line of input it runs a tick and
//! prints the time. When the input ends, it checks and describes its work.

mod broccoli;
mod distances;
mod misses;
mod parry;
mod piles;
mod rapier;
mod rays;
mod recording;
mod terrain;

use carom::Vector;
use carom::glam::{DVec2, DVec3};
use carom_peers::misses::count;
use carom_peers::pile::{HEAPS, JOINTED, LOCKED};
use carom_peers::race::Entrant;
use carom_peers::recording::Scene;
use carom_peers::scenes::balls::Balls;
use carom_peers::scenes::boxes::{Boxes, Layout};
use carom_peers::scenes::tumblers::Tumblers;
use carom_peers::scenes::turn::Turn;
use carom_peers::search::{Finder, Search};
use carom_peers::terrain::Terrain;
use parry::Upkeep;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match &words.iter().map(String::as_str).collect::<Vec<&str>>()[..] {
        ["2", job @ ..] => work::<DVec2>(job),
        ["3", job @ ..] => work::<DVec3>(job),
        _ => panic!("run `compare`, which starts this program"),
    }
}

fn work<V: Turn>(job: &[&str]) {
    let number = |word: &str| word.parse().expect("the count is a number");
    match *job {
        ["search", finder, layout, count] => {
            let layout = Layout::SIX.into_iter().find(|known| known.name() == layout).expect("a known scene");
            let boxes = Boxes::<V>::new(layout, number(count));
            serve(Search::entrant(finder_of(finder, &boxes), boxes, 1));
        }
        ["gas", count] => serve(rapier::gas(&Tumblers::<V>::gas(number(count)), true)),
        ["boxes", count] => serve(rapier::gas(&Tumblers::<V>::gas(number(count)), false)),
        ["misses"] => {
            println!("{}", count(misses::finds::<V>).map(|[_, missed]| missed.to_string()).join(" "))
        }
        ["rays", count] => serve(rays::entrant(&Balls::<V>::gas(number(count)))),
        ["record", scene, ccd] => {
            recording::record(&Scene::called(scene), ccd == "true", &std::env::temp_dir());
            println!("0");
        }
        ["hulls", corners, spacing] => {
            serve(distances::hulls(number(corners), spacing.parse().expect("a number")))
        }
        ["swing"] => serve(distances::swing()),
        ["mesh", triangles] => serve(terrain::building(Terrain::new(number(triangles)))),
        ["terrain", triangles] => serve(terrain::bouncing(&Terrain::new(number(triangles)))),
        [table @ ("piles" | "heaps" | "joints"), engine, name, count] => {
            let layouts: &[_] = match table {
                "piles" => &LOCKED,
                "heaps" => &HEAPS,
                _ => &JOINTED.map(|it| it.0),
            };
            let scene =
                layouts.iter().find(|it| it.0 == name).expect("a known scene").1(V::DIM, number(count));
            let engine = if engine == "rapier" { piles::rapier(&scene) } else { piles::box_engine(&scene) };
            let [seconds, overlap] = carom_peers::pile::run(engine, &scene);
            println!("{seconds} {overlap}");
        }
        _ => panic!("unknown job {job:?}"),
    }
}

fn finder_of<V: Vector>(name: &str, boxes: &Boxes<V>) -> Box<dyn Finder<V>> {
    match name {
        "exact" => parry::finder(Upkeep::Exact, boxes),
        "margin" => parry::finder(Upkeep::Margin, boxes),
        "reinserting" => parry::finder(Upkeep::Reinserting, boxes),
        "broccoli" => Box::new(broccoli::Broccoli::default()),
        _ => panic!("unknown broad phase {name}"),
    }
}

fn serve(mut entrant: Box<dyn Entrant>) {
    std::io::stdin().lines().for_each(|_| println!("{}", entrant.tick()));
    println!("{}", entrant.finish());
}
