// Drawing the scene at one moment.

/** The most arcs in all trails, and the most marks of recent contacts, that one frame draws. */
const MAX_ARCS = 30000;
const MAX_MARKS = 40;

/** Lengths in pixels: an event's mark, its normal, and the least radius of a ball whose turning is marked. */
const [MARK_RADIUS, NORMAL_LENGTH, LEAST_MARKED] = [5, 30, 3];

/** The straight pieces in half of a great circle on a ball. */
const SEAM_PIECES = 16;

/** The names of a swarm's members and a map's nameless objects, which are too many to tag unless chosen. */
const NUMBERED = /(\]|#\d+)$/;

class Stage {
  constructor(canvas, run, camera) {
    Object.assign(this, { canvas, run, camera, pen: new Pen(canvas) });
    dress(run.bodies);
  }

  resize() {
    this.camera.window = new Bounds([0, 0], [this.canvas.clientWidth, this.canvas.clientHeight]);
    this.pen.cover(this.camera.window);
    if (this.camera.isFitted) this.fit();
  }

  /** Shows the arena, or else where bodies start and meet. One that flies off for ever is let go. */
  fit() {
    const { arena, bodies, events, duration } = this.run;
    const meetings = events.filter((event) => event.point).map((event) => [event.point, 0]);
    const times = meetings.length ? [0] : [0, duration];
    const places = () => bodies.flatMap((body) => times.flatMap((time) => body.ballsAt(time)));
    this.camera.fit(arena?.balls ?? places().concat(meetings));
  }

  /** The body at a pixel. Among several, the smallest, since that is the hardest to click. */
  bodyAt(pixel, time) {
    const isUnder = ({ body: { shape }, projection }) =>
      projection.boundsOf(shape).holds(pixel, CLICK_REACH + LEAST_RADIUS) &&
      shape.covers(pixel, projection, this.pen);
    const bodies = this.visible(time)
      .filter(isUnder)
      .map(({ body }) => body);
    return bodies.sort((a, b) => a.shape.size - b.shape.size)[0];
  }

  /**
   * `trail` and `afterglow` are seconds; `chosen` is a set of bodies, and `event` may be missing.
   * A frame that `isHurried` may be rough.
   */
  draw({ time, trail, afterglow, names, chosen, event, isHurried }) {
    const visible = this.visible(time);
    this.pen.clear();
    drawGrid(this.pen, this.camera);
    if (this.run.arena) this.drawArena();
    for (const { body, projection } of visible) this.drawBody(body, projection, chosen.has(body), isHurried);
    if (trail > 0) this.drawTrails(time - trail, time);
    this.drawMarks(time, afterglow);
    if (event && this.run.tickAt(time) === event.tick) this.drawEvent(event);
    const named = visible.filter(({ body }) => chosen.has(body) || (names && !NUMBERED.test(body.name)));
    const tagOf = ({ body, projection }) => ({
      name: body.name,
      anchor: projection.window.nearest(projection.topOf(body.shape)),
    });
    drawTags(this.pen, named.map(tagOf), []);
  }

  /** The bodies on the stage with their projections, from back to front. */
  visible(time) {
    const { camera } = this;
    const placed = [];
    for (const body of this.run.bodies.filter((body) => body.existsAt(time))) {
      const { position } = body.motion(time);
      if (!camera.window.holds(camera.toPixels(position), body.shape.reach * camera.scale + LEAST_RADIUS))
        continue;
      const depth = dot(position, camera.view.towards);
      placed.push({ body, depth, projection: Projection.of(body, camera, time, position) });
    }
    return placed.sort((a, b) => a.body.layer - b.body.layer || a.depth - b.depth);
  }

  drawArena() {
    const [{ arena }, path] = [this.run, new Path2D()];
    for (const face of arena.faces(this.camera, () => true)) ring(face, path);
    this.pen.stroke(path, COLOURS.arena, 1.5);
  }

  drawBody({ shape, styles, turns }, projection, isChosen, isHurried) {
    const style = isChosen ? styles.chosen : styles.plain;
    if (style.sprite) style.sprite.paint(this.pen, projection, isHurried);
    else shape.paint(this.pen, projection, style);
    if (turns && shape.isBall && shape.radius * projection.scale >= LEAST_MARKED)
      this.pen.stroke(seamsOf(shape.radius, projection, this.run.dimensions), COLOURS.seam, 1.2);
  }

  trail(body, from, until, limit) {
    const path = new Path2D();
    for (const arc of body.arcs(from, until, limit)) {
      const [start, control, end] = arc.map((point) => this.camera.toPixels(point));
      path.moveTo(...start);
      path.quadraticCurveTo(...control, ...end);
    }
    return path;
  }

  drawTrails(from, until) {
    const movers = this.run.bodies.filter((body) => body.kind !== "static" && body.startOf(0) <= until);
    const limit = Math.ceil(MAX_ARCS / movers.length);
    for (const body of movers)
      this.pen.stroke(this.trail(body, from, until, limit), body.styles.plain.colour, 1.2, 0.45);
  }

  /** A ring that spreads and fades at each recent contact. */
  drawMarks(time, afterglow) {
    const past = countUpTo(this.run.events, time);
    for (const event of this.run.events.slice(Math.max(0, past - MAX_MARKS), past)) {
      const age = (time - event.time) / afterglow;
      if (event.point && age < 1) {
        this.pen.stroke(disc(this.camera.toPixels(event.point), 2 + 6 * age), colourOf(event), 1.2, 1 - age);
      }
    }
  }

  /** An event's point and normal, its bodies' paths through the tick, and their places at its two ends. */
  drawEvent(event) {
    const ends = [event.tick - 1, event.tick].map((tick) => tick * this.run.dt);
    for (const body of this.run.bodiesOf(event).filter((body) => body.kind !== "static")) {
      this.pen.stroke(this.trail(body, ...ends, MAX_ARCS), COLOURS.chosen, 1.2, 0.7);
      for (const time of ends.filter((time) => body.existsAt(time))) {
        const { edges } = body.shape.figure(Projection.of(body, this.camera, time));
        this.pen.stroke(edges, COLOURS.chosen, 1, 0.5, [3, 3]);
      }
    }
    if (!event.point) return;
    const point = this.camera.toPixels(event.point);
    const normal = [point, add(point, this.camera.flatten(event.normal), NORMAL_LENGTH)];
    this.pen.stroke(polyline(normal, disc(point, MARK_RADIUS)), colourOf(event), 2);
  }
}

const colourOf = (event) => (event.tunnel ? COLOURS.tunnel : (EVENT_COLOURS[event.event] ?? COLOURS.text));

/** Gives each body its `layer` and its `styles`, each with a `sprite` if it needs one. Each swarm has a colour. */
function dress(bodies) {
  const families = new Map();
  const colourOfFamily = (name) => {
    const family = name.replace(/\[\d+\]$|\d+$/, "");
    if (!families.has(family)) families.set(family, COLOURS.dynamic[families.size % COLOURS.dynamic.length]);
    return families.get(family);
  };
  for (const body of bodies) {
    const { name, kind, sensor, shape, dimensions } = body;
    const colour = sensor ? COLOURS.sensor : kind === "dynamic" ? colourOfFamily(name) : COLOURS[kind];
    const opacity = sensor ? 0.08 : kind === "static" ? 0.3 : 0.6;
    const plain = { colour, opacity, edge: colour, width: 1.2, dashes: sensor ? [5, 4] : [] };
    // A level's many edges would drown an event if they were white.
    const isLevel = Sprite.suits(shape) && kind !== "dynamic";
    const highlight = isLevel ? { edge: COLOURS.chosenLevel } : { edge: COLOURS.chosen, width: 2 };
    body.styles = { plain, chosen: { ...plain, ...highlight } };
    if (isLevel) for (const style of Object.values(body.styles)) style.sprite = new Sprite(shape, style);
    // A mesh may be all round other bodies, so it has no one depth, and goes behind them.
    body.layer = shape instanceof Mesh || (dimensions === 2 && kind === "static") ? 0 : 1;
  }
}

/** What shows a ball's turning: in 2D a spoke, and in 3D the near half of a great circle about each axis. */
function seamsOf(radius, projection, dimensions) {
  const pixelOf = (direction) => projection.toPixels(scaled(direction, radius));
  if (dimensions === 2) return polyline([projection.origin, pixelOf(unit(0))]);
  const [path, { towards, right }] = [new Path2D(), projection.view];
  for (const pole of [0, 1, 2].map(unit)) {
    const across = cross(pole, towards);
    const rim = across.some(Boolean) ? normalised(across) : right;
    const at = (angle) => pixelOf(add(scaled(rim, Math.cos(angle)), cross(rim, pole), Math.sin(angle)));
    polyline(
      Array.from({ length: SEAM_PIECES + 1 }, (_, piece) => at((Math.PI * piece) / SEAM_PIECES)),
      path,
    );
  }
  return path;
}
