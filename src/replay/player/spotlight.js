// The chosen event: where it is, and what is drawn to explain it.

/** Lengths in pixels: an event's mark, its normal, and how far along that a tag beside it stands. */
const [MARK_RADIUS, NORMAL_LENGTH, BESIDE] = [5, 30, 50];

/** A body that spans more pixels than this is large: its top may be far from the event. */
const LARGE_SPAN = 150;

/** How many of a jam's or a probe's bodies are named. */
const NAMES_SHOWN = 8;

/** The radius of the ring at each end of a gap, in pixels. */
const GAP_END = 3;

const GHOST_DASHES = [3, 3];

function colourOf({ change, fails, tunnel, event }) {
  return change || fails ? COLOURS.fault : tunnel ? COLOURS.tunnel : (EVENT_COLOURS[event] ?? COLOURS.text);
}

class Spotlight {
  constructor(run, event) {
    const { tick, moment } = event.scene ?? event;
    Object.assign(this, { run, event, tick, moment, bodies: run.bodiesOf(event) });
    this.ends = [run.inTick(tick, 0), run.endOf(tick)];
    /** The ends of a gap, or of the way between where something is and where it should be. */
    this.points = event.points ?? [];
    [this.smallest] = this.bodies.toSorted((a, b) => a.shape.size - b.shape.size);
    /** The point to keep in sight. A probe that found nothing has none. */
    this.focus = event.point ?? this.points[0] ?? this.smallest?.middleAt(this.smallest.placeAt(moment));
    /** The `place` that each moving body would have had at the tick's end but for the event, and the `arc` to it. */
    this.misses = (event.misses ?? []).map(({ body, arc, rotation }) => ({
      body: run.bodies[body],
      arc,
      place: { position: arc[2], pose: rotation && poseOf(rotation) },
    }));
  }

  /** What a fitted view must show of it. */
  get balls() {
    return [
      ...ballsAt(this.focus ? [this.focus, ...this.points] : []),
      ...this.misses.flatMap(({ body, place }) => body.ballsAt(place)),
    ];
  }

  /** The point and normal, the bodies' paths through the tick, and their ghosts at its two ends. */
  draw(pen, camera, time) {
    const ghost = ({ shape }, place, ...style) =>
      pen.stroke(
        shape.figure(Projection.of(place, camera)).edges,
        ...style,
        dashesFor(shape.size * camera.scale, GHOST_DASHES),
      );
    for (const body of this.bodies.filter((body) => body.kind !== "static" || !body.existsAt(time))) {
      pen.stroke(trailOf(body, ...this.ends, MAX_ARCS, camera), COLOURS.chosen, 1.2, 0.7);
      for (const end of this.ends) ghost(body, body.placeAt(end), COLOURS.chosen, 1, 0.5);
    }
    for (const { body, arc, place } of this.misses) {
      const length = Math.hypot(...Bounds.around(ballsAt(arc), arc[0].length).size) * camera.scale;
      pen.stroke(curveOf([arc], camera), COLOURS.tunnel, 1, 0.8, dashesFor(length, GHOST_DASHES));
      ghost(body, place, COLOURS.tunnel, 1.5, 1);
    }
    if (this.points.length > 0) {
      const ends = this.points.map((end) => camera.toPixels(end));
      const line = polyline(ends);
      ends.forEach((end) => line.addPath(disc(end, GAP_END)));
      pen.stroke(line, COLOURS.stage, 4);
      pen.stroke(line, colourOf(this.event), 2);
    }
    if (!this.event.point) return;
    const point = camera.toPixels(this.event.point);
    const normal = [point, add(point, camera.flatten(this.event.normal), NORMAL_LENGTH)];
    const mark = polyline(normal, disc(point, MARK_RADIUS));
    pen.stroke(mark, COLOURS.stage, 4);
    pen.stroke(mark, colourOf(this.event), 2);
  }

  /** The bounds of the mark, if there is one, for tags to keep clear of. */
  covered(camera) {
    const marks = [...this.points, this.event.point].filter(Boolean);
    const balls = marks.map((point) => [camera.toPixels(point), MARK_RADIUS]);
    return marks.length ? [Bounds.around(balls, 2)] : [];
  }

  /** A tag for each party, be it a wall of the arena or a body that has just gone, and for each miss. */
  tags(camera, time) {
    if (!this.focus) return [];
    const parties = namesOf(this.event)
      .slice(0, NAMES_SHOWN)
      .map((name) => ({ name, anchor: this.anchorOf(name, camera, time), colour: COLOURS.chosen }));
    const misses = this.misses.map(({ body, place }) => {
      const anchor = Projection.of(place, camera).topOf(body.shape);
      return { name: `${body.name}, if missed`, anchor, colour: COLOURS.tunnel };
    });
    const { gap, change } = this.event;
    const remark = (name, point) => ({
      name,
      anchor: add(camera.toPixels(point), [BESIDE, 0]),
      colour: colourOf(this.event),
    });
    const remarks = [
      gap !== undefined && remark(`gap ${quantity([gap], sizeOf(this.smallest))}`, this.focus),
      change && this.points.length > 0 && gap === undefined && remark("was here", this.points[0]),
    ];
    return [...parties, ...misses, ...remarks.filter(Boolean)];
  }

  /** The top of a small body. A wall or a large body is tagged beside the event, on its own side of it. */
  anchorOf(name, camera, time) {
    const [{ normal = [0, 0], a }, body] = [this.event, this.run.byName.get(name)];
    const beside = add(camera.toPixels(this.focus), camera.flatten(normal), name === a ? -BESIDE : BESIDE);
    if (!body) return beside;
    const projection = Projection.of(body.placeAt(time), camera);
    const bounds = projection.boundsOf(body.shape);
    return Math.max(...bounds.size) > LARGE_SPAN ? bounds.nearest(beside) : projection.topOf(body.shape);
  }
}
