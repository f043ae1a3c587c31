// Drawing the scene at one moment. Everything is projected here, in double precision, since a
// canvas's own transform would blur a scene far from the origin.

const COLOURS = {
  dynamic: ["#5cb8ff", "#c792ea", "#5fe0c5", "#ff8fb8", "#b5e36b", "#8f9dff"],
  kinematic: "#f5c451",
  static: "#7f8ca5",
  sensor: "#58d68d",
  arena: "#56627a",
  grid: "#1a212e",
  text: "#aab4c6",
  seam: "#e8edf5",
  chosen: "#ffffff",
  tunnel: "#ff7a59",
};
const EVENT_COLOURS = { hit: "#ffe9a8", enter: COLOURS.sensor, rest: "#8f9dff", jam: "#ff5c7a" };

/** The most arcs in all trails, and the most marks of recent contacts, that one frame draws. */
const MAX_ARCS = 30000;
const MAX_MARKS = 40;

/** Lengths in pixels: the least radius drawn, the least cell of the grid, a normal, and a click's reach. */
const [LEAST_RADIUS, LEAST_CELL, NORMAL_LENGTH, CLICK_REACH] = [1.5, 50, 30, 8];

/** The least radius, in pixels, of a ball whose turning is marked. */
const LEAST_MARKED = 3;

/** The straight pieces in half of a great circle on a ball. */
const SEAM_PIECES = 16;

/** The corners of each face of a box, in order round it. The first is the whole of a 2D box. */
const FACES = [
  [0, 1, 3, 2],
  [4, 6, 7, 5],
  [0, 4, 5, 1],
  [2, 3, 7, 6],
  [0, 2, 6, 4],
  [1, 5, 7, 3],
];

class Stage {
  constructor(canvas, run, camera) {
    Object.assign(this, { canvas, run, camera, pen: canvas.getContext("2d") });
    const families = new Map();
    for (const body of run.bodies) {
      body.family = body.name.replace(/\[\d+\]$|\d+$/, "");
      const isFree = body.kind === "dynamic" && !body.sensor;
      if (isFree && !families.has(body.family))
        families.set(body.family, families.size % COLOURS.dynamic.length);
      body.colour = isFree
        ? COLOURS.dynamic[families.get(body.family)]
        : COLOURS[body.sensor ? "sensor" : body.kind];
    }
    const arenaCorner = (_, corner) => run.arena[0].map((_, axis) => run.arena[(corner >> axis) & 1][axis]);
    this.arenaCorners = run.arena && Array.from({ length: 2 ** run.dimensions }, arenaCorner);
  }

  resize() {
    this.camera.size = [this.canvas.clientWidth, this.canvas.clientHeight];
    [this.canvas.width, this.canvas.height] = this.camera.size.map((pixels) => pixels * devicePixelRatio);
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    if (this.camera.isFitted) this.fit();
  }

  /** Shows the arena, or else where bodies start and meet. One that flies off for ever is let go. */
  fit() {
    const { bodies, events, duration } = this.run;
    const extent = (body, time) => {
      const { position } = body.motion(clamp(time, body.startOf(0), body.gone));
      if (body.turns) return [[position, body.shape.reach]];
      return body.shape.points.map((point) => [add(position, point), body.shape.radius]);
    };
    const meetings = events.filter((event) => event.point).map((event) => [event.point, 0]);
    const times = meetings.length ? [0] : [0, duration];
    const places = () => bodies.flatMap((body) => times.flatMap((time) => extent(body, time)));
    this.camera.fit(this.arenaCorners?.map((corner) => [corner, 0]) ?? places().concat(meetings));
  }

  /** The body at a pixel. Among several, the smallest, since that is the hardest to click. */
  bodyAt(pixel, time) {
    const isUnder = ({ body, position }) => {
      const outline = this.outline(body.shapeAt(time), position);
      const [x, y] = pixel.map((part) => part * devicePixelRatio);
      this.pen.lineWidth = CLICK_REACH;
      return (
        this.pen.isPointInPath(outline, x, y, fillRule(body.shape)) || this.pen.isPointInStroke(outline, x, y)
      );
    };
    return this.visible(time)
      .filter(isUnder)
      .sort((a, b) => a.body.shape.reach - b.body.shape.reach)[0]?.body;
  }

  /** `trail` and `afterglow` are seconds; `chosen` is a set of bodies, and `event` may be missing. */
  draw({ time, trail, afterglow, names, chosen, event }) {
    const visible = this.visible(time);
    this.pen.clearRect(0, 0, ...this.camera.size);
    Object.assign(this.pen, { lineJoin: "round", lineCap: "round", font: "12px system-ui, sans-serif" });
    this.drawGrid();
    if (this.arenaCorners)
      this.stroke(
        this.box(this.arenaCorners, () => true),
        COLOURS.arena,
        1.5,
      );
    for (const { body, position } of visible) this.drawBody(body, position, time, chosen.has(body));
    if (trail > 0) this.drawTrails(time - trail, time);
    this.drawMarks(time, afterglow);
    if (event && this.run.tickAt(time) === event.tick) this.drawEvent(event);
    const named = visible.filter(({ body }) => chosen.has(body) || (names && !body.name.endsWith("]")));
    this.drawNames(named, time);
  }

  /** The bodies on the stage, from back to front. */
  visible(time) {
    const placed = this.run.bodies
      .filter((body) => body.existsAt(time))
      .map((body) => {
        const { position } = body.motion(time);
        const layer = body.kind === "static" ? 0 : 1;
        return {
          body,
          position,
          depth: position.length === 3 ? dot(position, this.camera.view.towards) : layer,
        };
      });
    const isSeen = ({ body, position }) =>
      this.camera.sees(this.camera.toPixels(position), body.shape.reach * this.camera.scale + LEAST_RADIUS);
    return placed.filter(isSeen).sort((a, b) => a.depth - b.depth);
  }

  stroke(path, colour, width, opacity = 1, dashes = []) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width, globalAlpha: opacity });
    this.pen.setLineDash(dashes);
    this.pen.stroke(path);
  }

  write(text, x, y, align = "left") {
    Object.assign(this.pen, { fillStyle: COLOURS.text, globalAlpha: 1, textAlign: align });
    this.pen.fillText(text, x, y);
  }

  rings(rings) {
    const path = new Path2D();
    for (const ring of rings) {
      ring.forEach((point, index) => path[index ? "lineTo" : "moveTo"](...this.camera.toPixels(point)));
      path.closePath();
    }
    return path;
  }

  /** The faces of a box that are `wanted`, given their corners. */
  box(corners, wanted) {
    const faces = FACES.map((face) => face.map((corner) => corners[corner]));
    return this.rings(corners.length === 4 ? faces.slice(0, 1) : faces.filter(wanted));
  }

  outline(shape, position) {
    const placed = (point) => add(position, point);
    if (shape.reach * this.camera.scale < LEAST_RADIUS)
      return disc(this.camera.toPixels(position), LEAST_RADIUS);
    if (shape.type === "polygon") return this.rings(shape.rings.map((ring) => ring.map(placed)));
    if (shape.type === "box") {
      const facesCamera = (face) =>
        dot(add(add(face[0], face[2]), position, -2), this.camera.view.towards) > 0;
      return this.box(shape.points.map(placed), facesCamera);
    }
    const [from, to] = shape.points.map((end) => this.camera.toPixels(placed(end)));
    const [path, across] = [new Path2D(), Math.atan2(to[1] - from[1], to[0] - from[0]) + Math.PI / 2];
    path.arc(...from, shape.radius * this.camera.scale, across, across + Math.PI);
    path.arc(...to, shape.radius * this.camera.scale, across + Math.PI, across);
    path.closePath();
    return path;
  }

  /** What shows a ball's turning: in 2D a spoke, and in 3D the near half of a great circle about each axis. */
  seams({ pose, radius }, position) {
    const pixelOf = (direction) => this.camera.toPixels(add(position, direction, radius));
    if (position.length === 2) return line(this.camera.toPixels(position), pixelOf(pose([1, 0])));
    const [path, { towards, right }] = [new Path2D(), this.camera.view];
    for (const pole of [0, 1, 2].map((axis) => pose(unit(axis)))) {
      const across = cross(pole, towards);
      const rim = Math.hypot(...across) > 0 ? normalised(across) : right;
      const nearest = cross(rim, pole);
      for (let piece = 0; piece <= SEAM_PIECES; piece++) {
        const angle = (Math.PI * piece) / SEAM_PIECES;
        const direction = rim.map((part, axis) => part * Math.cos(angle) + nearest[axis] * Math.sin(angle));
        path[piece ? "lineTo" : "moveTo"](...pixelOf(direction));
      }
    }
    return path;
  }

  drawBody(body, position, time, isChosen) {
    const shape = body.shapeAt(time);
    const outline = this.outline(shape, position);
    const opacity = body.sensor ? 0.08 : body.kind === "static" ? 0.3 : 0.6;
    Object.assign(this.pen, { fillStyle: body.colour, globalAlpha: opacity });
    this.pen.fill(outline, fillRule(body.shape));
    this.stroke(
      outline,
      isChosen ? COLOURS.chosen : body.colour,
      isChosen ? 2 : 1.2,
      1,
      body.sensor ? [5, 4] : [],
    );
    if (shape.pose && shape.reach === shape.radius && shape.radius * this.camera.scale >= LEAST_MARKED)
      this.stroke(this.seams(shape, position), COLOURS.seam, 1.2);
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
    for (const body of movers) this.stroke(this.trail(body, from, until, limit), body.colour, 1.2, 0.45);
  }

  /** A ring that spreads and fades at each recent contact. */
  drawMarks(time, afterglow) {
    const past = countUpTo(this.run.events, time);
    for (const event of this.run.events.slice(Math.max(0, past - MAX_MARKS), past)) {
      const age = (time - event.time) / afterglow;
      if (event.point && age < 1) {
        this.stroke(disc(this.camera.toPixels(event.point), 2 + 6 * age), colourOf(event), 1.2, 1 - age);
      }
    }
  }

  /** An event's point and normal, its bodies' paths through the tick, and their places at its two ends. */
  drawEvent(event) {
    const ends = [event.tick - 1, event.tick].map((tick) => tick * this.run.dt);
    for (const body of this.run.bodiesOf(event).filter((body) => body.kind !== "static")) {
      this.stroke(this.trail(body, ...ends, MAX_ARCS), COLOURS.chosen, 1.2, 0.7);
      for (const time of ends.filter((time) => body.existsAt(time))) {
        const outline = this.outline(body.shapeAt(time), body.motion(time).position);
        this.stroke(outline, COLOURS.chosen, 1, 0.5, [3, 3]);
      }
    }
    if (!event.point) return;
    const [point, [right, up]] = [this.camera.toPixels(event.point), this.camera.flatten(event.normal)];
    const mark = disc(point, 5);
    mark.addPath(line(point, add(point, [right, -up], NORMAL_LENGTH)));
    this.stroke(mark, colourOf(event), 2);
  }

  /** Names above their bodies, but none on top of another. */
  drawNames(placed, time) {
    const taken = [];
    for (const { body, position } of placed) {
      const pixels = body.shapeAt(time).points.map((point) => this.camera.toPixels(add(position, point)));
      const top = pixels.reduce((least, pixel) => Math.min(least, pixel[1]), Infinity);
      const x = pixels.reduce((sum, pixel) => sum + pixel[0], 0) / pixels.length;
      const [y, width] = [
        top - body.shape.radius * this.camera.scale - 6,
        this.pen.measureText(body.name).width,
      ];
      const clashes = (other) =>
        Math.abs(other.x - x) < (other.width + width) / 2 + 4 && Math.abs(other.y - y) < 13;
      if (taken.some(clashes)) continue;
      taken.push({ x, y, width });
      this.write(body.name, x, y, "center");
    }
  }

  /** A grid of round cells, with their size and the directions of the axes in a corner. */
  drawGrid() {
    const { scale, size, centre } = this.camera;
    const decade = 10 ** Math.floor(Math.log10(LEAST_CELL / scale));
    const cell = [1, 2, 5, 10].map((step) => step * decade).find((cell) => cell * scale >= LEAST_CELL);
    const [grid, step] = [new Path2D(), cell * scale];
    const first = (axis, sign) => (size[axis] / 2 + sign * (centre[axis] % cell) * scale) % step;
    for (let x = first(0, -1); x < size[0]; x += step) grid.addPath(line([x, 0], [x, size[1]]));
    for (let y = first(1, 1); y < size[1]; y += step) grid.addPath(line([0, y], [size[0], y]));
    this.stroke(grid, COLOURS.grid, 1);

    const [ruler, origin] = [
      [size[0] - 14, size[1] - 12],
      [36, size[1] - 30],
    ];
    this.stroke(line(ruler, add(ruler, [-step, 0])), COLOURS.text, 1);
    this.write(+cell.toPrecision(1), ruler[0] - step / 2, ruler[1] - 5, "center");
    AXIS_NAMES.forEach((name, axis) => {
      const [right, up] = this.camera.flatten(unit(axis));
      if (right === 0 && up === 0) return;
      this.stroke(line(origin, add(origin, [right, -up], 20)), COLOURS.text, 1);
      this.write(name, origin[0] + 28 * right, origin[1] - 28 * up + 4, "center");
    });
  }
}

const colourOf = (event) => (event.tunnel ? COLOURS.tunnel : (EVENT_COLOURS[event.event] ?? COLOURS.text));
const fillRule = (shape) => (shape.type === "polygon" ? "evenodd" : "nonzero");

function disc(centre, radius) {
  const path = new Path2D();
  path.arc(...centre, radius, 0, 2 * Math.PI);
  return path;
}

function line(from, to) {
  const path = new Path2D();
  path.moveTo(...from);
  path.lineTo(...to);
  return path;
}
