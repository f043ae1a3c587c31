//! Taking each event to just the expectations that name its bodies.

use rustc_hash::FxHashMap;

use super::Keep;
use super::events::{Sightings, Watch};
use crate::geometry::Vector;
use crate::log::names_of;
use crate::sim::{Event, Matches, PatternMap};

/// Keeps the sightings of many watches. Equal watches share theirs.
#[derive(Default)]
pub(super) struct Lookout<'a> {
    posts: Vec<Post<'a>>,
    /// Each watch's place in `posts`, by which the lists below know it.
    places: FxHashMap<Watch<'a>, usize>,
    followers: PatternMap<Followers>,
    /// The posts that name no body.
    open: Vec<usize>,
}

struct Post<'a> {
    sightings: Sightings<'a>,
    /// The numbers of its patterns, first the one that fewer watches name. `None` is any body.
    sides: [Option<usize>; 2],
}

/// The posts that name one pattern. A post's own events match both of its sides, so it need follow
/// only the first for good. That keeps a name that all share, such as `arena`, from waking them all.
#[derive(Default)]
struct Followers {
    mentions: usize,
    first_side: Vec<usize>,
    /// Only while they want events with strangers.
    second_side: Vec<usize>,
}

impl<'a> Lookout<'a> {
    pub fn new(watches: &[Watch<'a>], keep: Keep) -> Self {
        let mut lookout = Self::default();
        for pattern in watches.iter().flat_map(|watch| [&watch.selector.a, &watch.selector.b]).flatten() {
            lookout.followers.entry(pattern).mentions += 1;
        }
        watches.iter().for_each(|&watch| lookout.add(watch, keep));
        lookout
    }

    fn add(&mut self, watch: Watch<'a>, keep: Keep) {
        let place = self.posts.len();
        if *self.places.entry(watch).or_insert(place) != place {
            return;
        }
        let patterns = [&watch.selector.a, &watch.selector.b];
        let mut sides =
            patterns.map(|pattern| pattern.as_ref().map(|pattern| self.followers.insert(pattern)));
        sides.sort_by_key(|side| side.map_or(usize::MAX, |number| self.followers[number].mentions));
        match sides[0] {
            Some(first) => self.followers[first].first_side.push(place),
            None => self.open.push(place),
        }
        if let Some(second) = sides[1] {
            self.followers[second].second_side.push(place);
        }
        self.posts.push(Post { sightings: Sightings::new(watch, keep), sides });
    }

    /// The sightings of one of the watches that it was made with.
    pub fn sightings(&self, watch: Watch<'a>) -> &Sightings<'a> {
        &self.posts[self.places[&watch]].sightings
    }

    pub fn see<V: Vector>(&mut self, event: &Event<V>) {
        self.open.iter().for_each(|&place| self.posts[place].sightings.see(event));
        if self.followers.is_empty() {
            return;
        }
        let Some(pair) = event.pair() else { return self.see_crowd(event) };
        let [a, b] = [&pair.a, &pair.b].map(|body| self.followers.matching(&body.name));
        for &number in a.iter().chain(b.iter().filter(|&&number| !fits(Some(number), &a))) {
            let Followers { first_side, second_side, .. } = &mut self.followers[number];
            for &place in &*first_side {
                let Post { sightings, sides: [first, second] } = &mut self.posts[place];
                if (fits(*first, &a) && fits(*second, &b)) || (fits(*first, &b) && fits(*second, &a)) {
                    sightings.see(event);
                } else {
                    sightings.see_stranger(event);
                }
            }
            second_side.retain(|&place| {
                let Post { sightings, sides: [first, _] } = &mut self.posts[place];
                if !fits(*first, &a) && !fits(*first, &b) {
                    sightings.see_stranger(event);
                }
                sightings.wants_strangers()
            });
        }
    }

    /// An event that is not of a pair involves a post's bodies if each side matches any of its names.
    fn see_crowd<V: Vector>(&mut self, event: &Event<V>) {
        let mut matches: Matches = names_of(event).flat_map(|name| self.followers.matching(&name)).collect();
        matches.sort_unstable();
        matches.dedup();
        for &place in matches.iter().flat_map(|&number| &self.followers[number].first_side) {
            let Post { sightings, sides: [_, second] } = &mut self.posts[place];
            if fits(*second, &matches) {
                sightings.see(event);
            }
        }
    }
}

fn fits(side: Option<usize>, matches: &Matches) -> bool {
    side.is_none_or(|number| matches.binary_search(&number).is_ok())
}
