// Drawing the scene at one moment.

/** The most arcs in all trails, and the most marks of recent contacts, that one frame draws. */
const MAX_ARCS = 30000;
const MAX_MARKS = 40;

/** The least radius, in pixels, of a ball whose turning is marked. */
const LEAST_MARKED = 3;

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
   * `trail` and `afterglow` are seconds. `body` and `spotlight` are what is chosen, if anything, and `covered`
   * lists bounds that are hidden. A frame that `isHurried` may be rough.
   */
  draw({ time, trail, afterglow, names, body: chosen, spotlight, covered, isHurried }) {
    const [{ pen, camera }, visible, parties] = [this, this.visible(time), new Set(spotlight?.bodies)];
    pen.clear();
    drawGrid(pen, camera);
    if (this.run.arena) this.drawArena();
    const isChosen = (body) => body === chosen || parties.has(body);
    // What is chosen goes in front of the rest of its layer, so that nothing dims it.
    const rank = ({ body }) => 2 * body.layer + isChosen(body);
    for (const { body, projection } of visible.toSorted((a, b) => rank(a) - rank(b)))
      this.drawBody(body, projection, isChosen(body), isHurried);
    if (this.run.joints.length > 0) drawJoints(pen, camera, this.run.joints, time);
    if (trail > 0) this.drawTrails(time - trail, time);
    this.drawMarks(time, afterglow);
    spotlight?.draw(pen, camera, time);
    this.drawNames(visible, { time, names, chosen, parties, spotlight, covered });
  }

  /** Tags the event's parties first, then the chosen body, and then the rest if `names` are on. */
  drawNames(visible, { time, names, chosen, parties, spotlight, covered }) {
    const { pen, camera } = this;
    const wantsTag = ({ body }) => body === chosen || (names && !NUMBERED.test(body.name));
    const isSeen = ({ body, projection }) => camera.window.meets(projection.boundsOf(body.shape));
    const tagOf = ({ body, projection }) => ({
      name: body.name,
      anchor: camera.window.nearest(projection.topOf(body.shape)),
      colour: body === chosen ? COLOURS.chosen : undefined,
    });
    const others = visible.filter(
      (placed) => wantsTag(placed) && !parties.has(placed.body) && isSeen(placed),
    );
    others.sort((a, b) => (b.body === chosen) - (a.body === chosen));
    const tags = [...(spotlight?.tags(camera, time) ?? []), ...others.map(tagOf)];
    drawTags(pen, tags, covered.concat(spotlight?.covered(camera) ?? []));
  }

  /** The bodies that may reach the stage, with their projections, from back to front. */
  visible(time) {
    const { camera } = this;
    const placed = [];
    for (const body of this.run.bodies.filter((body) => body.existsAt(time))) {
      const place = body.placeAt(time);
      const projection = Projection.of(place, camera);
      if (camera.window.holds(projection.origin, body.shape.reach * camera.scale + LEAST_RADIUS))
        placed.push({ body, projection, depth: dot(place.position, camera.view.towards) });
    }
    return placed.sort((a, b) => a.depth - b.depth);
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

  drawTrails(from, until) {
    const movers = this.run.bodies.filter((body) => body.kind !== "static" && body.born <= until);
    const limit = Math.ceil(MAX_ARCS / movers.length);
    for (const body of movers)
      this.pen.stroke(trailOf(body, from, until, limit, this.camera), body.styles.plain.colour, 1.2, 0.45);
  }

  /** A ring that spreads and fades at each recent contact. */
  drawMarks(time, afterglow) {
    const past = countUpTo(this.run.events, time);
    for (const event of this.run.events.slice(Math.max(0, past - MAX_MARKS), past)) {
      const age = (time - event.moment) / afterglow;
      if (event.point && age < 1) {
        this.pen.stroke(disc(this.camera.toPixels(event.point), 2 + 6 * age), colourOf(event), 1.2, 1 - age);
      }
    }
  }
}

function curveOf(arcs, camera) {
  const path = new Path2D();
  for (const arc of arcs) {
    const [start, control, end] = arc.map((point) => camera.toPixels(point));
    path.moveTo(...start);
    path.quadraticCurveTo(...control, ...end);
  }
  return path;
}

const trailOf = ({ path, gone }, from, until, limit, camera) =>
  curveOf(path.arcs(from, Math.min(until, gone), limit), camera);

/**
 * Gives each body its `layer` and its `styles`, each with a `sprite` if it needs one. Each swarm has a
 * colour.
 */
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
