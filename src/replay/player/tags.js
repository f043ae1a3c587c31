// Name tags, placed so that none covers another.

/** In pixels: a tag's height, and the room that it keeps at each side. */
const [TAG_HEIGHT, TAG_GAP] = [15, 3];

/**
 * How many rows from its place a tag may move. One that still clashes is left out, unless it has a
 * colour.
 */
const MOST_ROWS = 4;

/** No more tags than this could be read, and each costs a search. */
const MOST_TAGS = 150;

/** The moves to try, nearest first, in half-widths to the right and rows down. */
const TAG_MOVES = Array.from({ length: MOST_ROWS + 1 }, (_, rows) =>
  [0, 1, -1].flatMap((right) => [-rows, rows].map((down) => [right, down])),
).flat();

/**
 * Draws tags, each a `name`, the `anchor` that it stands on, and a `colour` if it must stand out. Earlier ones
 * get the better places, and all keep clear of the bounds in `covered`.
 */
function drawTags(pen, tags, covered) {
  const taken = [...covered];
  for (const { name, anchor, colour } of tags.slice(0, MOST_TAGS)) {
    const half = [pen.widthOf(name) / 2 + TAG_GAP, TAG_HEIGHT / 2];
    const room = new Bounds(add(pen.window.least, half), add(pen.window.most, half, -1));
    const placeAfter = ([right, down]) => {
      const middle = room.nearest(add(anchor, [right * half[0], (down - 0.5) * TAG_HEIGHT - TAG_GAP]));
      return new Bounds(add(middle, half, -1), add(middle, half));
    };
    // Tags in neighbouring rows share an edge, which is no clash.
    const isFree = (place) => !taken.some((other) => other.meets(place));
    const move = TAG_MOVES.find((move) => isFree(placeAfter(move).grown(-1)));
    if (!move && !colour) continue;
    const [place, ink] = [placeAfter(move ?? TAG_MOVES[0]), colour ?? COLOURS.text];
    taken.push(place);
    if (move?.some(Boolean)) pen.stroke(polyline([anchor, place.nearest(anchor)]), ink, 1, 0.5);
    pen.write(name, place.middle, ink);
  }
}
