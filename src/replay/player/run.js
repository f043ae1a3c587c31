// The run: its bodies, their paths and its events.

const element = (id) => document.getElementById(id);

class Body {
  constructor(role, shapes, dimensions) {
    Object.assign(this, role, { shape: shapes[role.shape], dimensions, stride: 1 + 3 * dimensions });
    this.legCount = this.legs.length / this.stride;
    this.gone ??= Infinity;
    this.turns &&= new Turns(this.turns, dimensions);
  }

  /** Both ends count, so that the events of a despawn show their body. */
  existsAt(time) {
    return this.startOf(0) <= time && time <= this.gone;
  }

  startOf(leg) {
    return leg < this.legCount ? this.legs[leg * this.stride] : Infinity;
  }

  legAt(time) {
    return Math.max(0, partitionPoint(this.legCount, (leg) => this.startOf(leg) <= time) - 1);
  }

  /** The position and velocity that a leg gives at `time`. */
  motion(time, leg = this.legAt(time)) {
    const elapsed = time - this.startOf(leg);
    const [position, velocity] = [[], []];
    for (let axis = 0; axis < this.dimensions; axis++) {
      const at = leg * this.stride + 1 + axis;
      const [speed, acceleration] = [this.legs[at + this.dimensions], this.legs[at + 2 * this.dimensions]];
      position.push(this.legs[at] + (speed + 0.5 * acceleration * elapsed) * elapsed);
      velocity.push(speed + acceleration * elapsed);
    }
    return { position, velocity };
  }

  /** Balls with the shape's convex hull, as near to `time` as it exists. One that can turn gets room to. */
  ballsAt(time) {
    const { position } = this.motion(clamp(time, this.startOf(0), this.gone));
    if (this.turns) return [[position, this.shape.reach]];
    return this.shape.balls.map(([point, radius]) => [add(position, point), radius]);
  }

  /** The path between two times as at most `limit` Bézier arcs, latest first. Each is exactly a parabola. */
  *arcs(from, until, limit) {
    const end = Math.min(until, this.gone);
    for (let leg = this.legAt(end); leg >= 0 && limit-- > 0; leg--) {
      const [first, last] = [Math.max(from, this.startOf(leg)), Math.min(end, this.startOf(leg + 1))];
      if (first > last) return;
      const { position, velocity } = this.motion(first, leg);
      yield [position, add(position, velocity, (last - first) / 2), this.motion(last, leg).position];
    }
  }
}

class Run {
  constructor(film, log) {
    const lines = log
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const { dimensions, dt, ticks } = lines[0];
    Object.assign(this, film, { dimensions, dt, ticks, duration: dt * ticks, events: lines.slice(1, -1) });
    this.shapes = film.shapes.map(shapeOf);
    this.arena = film.arena && boxFilling(new Bounds(...film.arena));
    this.bodies = film.bodies.map((role) => new Body(role, this.shapes, dimensions));
    this.byName = new Map(this.bodies.map((body) => [body.name, body]));
  }

  /** The tick that `time` falls in. A tick's end belongs to it, rounding aside. */
  tickAt(time) {
    return clamp(Math.ceil(time / this.dt - 1e-9), Math.min(1, this.ticks), this.ticks);
  }

  /** The bodies that an event names, without the arena's walls. */
  bodiesOf(event) {
    return namesOf(event)
      .map((name) => this.byName.get(name))
      .filter(Boolean);
  }
}

const namesOf = (event) => event.bodies ?? [event.a, event.b];

/** How many of some events have happened by `time`. */
const countUpTo = (events, time) => partitionPoint(events.length, (index) => events[index].time <= time);
