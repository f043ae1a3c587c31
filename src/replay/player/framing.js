// What a fitted view shows, as balls: each a point and a radius.

/** An arena is left out if it is this many times as large as all that happens in it, which would be a dot. */
const EMPTY_ARENA = 20;

/**
 * The arena, or else where bodies start and meet. With no arena to stop it, a body that flies off after
 * its last contact is let go.
 */
function sceneOf({ arena, bodies, events, duration, dimensions }) {
  const meetings = ballsAt(events.map((event) => event.point).filter(Boolean));
  const times = arena || !meetings.length ? [0, duration] : [0];
  const ballsOf = (body) =>
    (body.kind === "static" ? [0] : times).flatMap((time) => body.ballsAt(body.placeAt(time)));
  const action = bodies.flatMap(ballsOf).concat(meetings);
  const size = Math.hypot(...Bounds.around(action, dimensions).size);
  return arena && arena.size <= EMPTY_ARENA * size ? arena.balls : action;
}

/** Where the bodies that can move are at `time`. */
function moversAt({ bodies }, time) {
  const movers = bodies.filter((body) => body.kind !== "static" && body.existsAt(time));
  return movers.flatMap((body) => body.ballsAt(body.placeAt(time)));
}
