//! A text made from another by edits, which remembers where each of its parts was written.

use std::sync::Arc;

use super::source::{Place, Source};

/// Puts some parts in place of a range of the text. An empty range makes it an insertion.
pub(super) struct Edit {
    pub range: Place,
    pub parts: Vec<Part>,
}

pub(super) enum Part {
    /// Punctuation, or `None`.
    Glue(&'static str),
    /// A range of the patch.
    Quote(Place),
}

/// Where the parts of a spliced text were written.
#[derive(Debug)]
pub(super) struct Splice {
    /// The text before the edits.
    pub base: Arc<Source>,
    /// The start of each part, in order, with the source and the place that it came from.
    parts: Vec<(usize, Arc<Source>, Place)>,
}

impl Splice {
    /// The text of `base` after some `edits`, which quote `patch` and do not overlap.
    pub fn apply(base: &Arc<Source>, patch: &Arc<Source>, mut edits: Vec<Edit>) -> (String, Self) {
        let end = Place::at(base.text.len());
        edits.sort_by_key(|edit| edit.range);
        edits.push(Edit { range: end, parts: Vec::new() });
        let (mut text, mut parts, mut copied) = (String::new(), Vec::new(), 0);
        for Edit { range, parts: added } in edits {
            for (source, place, glue) in [(base, Place { start: copied, end: range.start }, "")]
                .into_iter()
                .chain(added.into_iter().map(|part| match part {
                    Part::Glue(glue) => (base, Place::at(range.start), glue),
                    Part::Quote(place) => (patch, place, ""),
                }))
            {
                parts.push((text.len(), source.clone(), place));
                text.extend([&source.text[place.start..place.end], glue]);
            }
            copied = range.end;
        }
        (text, Self { base: base.clone(), parts })
    }

    /// Where a `place` of the spliced text was written. It is cut at the end of the part in which it starts.
    pub fn origin(&self, place: Place) -> (&Source, Place) {
        let (start, source, origin) = &self.parts[self.parts.partition_point(|it| it.0 <= place.start) - 1];
        let moved = |offset: usize| origin.end.min(origin.start + offset - start);
        (source, Place { start: moved(place.start), end: moved(place.end) })
    }
}
