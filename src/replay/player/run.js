// The run: its bodies, its ticks and its events.

const element = (id) => document.getElementById(id);

class Body {
  constructor({ name, shape, kind, sensor, legs, pivot, turns, gone = Infinity }, shapes, dimensions) {
    Object.assign(this, { name, shape: shapes[shape], kind, sensor, pivot, gone, dimensions });
    this.path = new Path(legs, dimensions);
    this.turns = turns && new Turns(turns, dimensions);
    this.born = this.path.startOf(0);
  }

  existsAt(time) {
    return this.born <= time && time < this.gone;
  }

  /** Its `position`, and its `pose` if it can turn, as near to `time` as it exists. */
  placeAt(time) {
    const then = clamp(time, this.born, this.gone);
    return { position: this.path.motion(then).position, pose: this.turns?.poseAt(then) };
  }

  /** The origin of its shape at a place, which users know as its position. */
  originAt({ position, pose }) {
    return this.pivot ? add(position, pose(this.pivot), -1) : position;
  }

  /** The middle of its shape at a place. A level's may be far from its position. */
  middleAt({ position, pose }) {
    const { middle } = this.shape.bounds;
    return add(position, pose?.(middle) ?? middle);
  }

  /** Balls with the convex hull of its shape at a place. One that can turn gets room to. */
  ballsAt({ position }) {
    if (this.turns) return [[position, this.shape.reach]];
    return this.shape.balls.map(([point, radius]) => [add(position, point), radius]);
  }
}

/**
 * A tick starts at the time that the last one ended, and things happen on both sides of that instant.
 * So the page, like the film, has each tick open one double later, and a time alone says which is meant.
 * An event's `moment` is its time by that rule.
 */
class Run {
  constructor(film, log) {
    const lines = log
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const [{ dimensions, dt, ticks }, { title, gravity }] = [lines[0], film];
    Object.assign(this, { title, gravity, dimensions, dt, ticks, duration: dt * ticks });
    this.events = lines.slice(1, -1);
    this.shapes = film.shapes.map(shapeOf);
    this.arena = film.arena && boxFilling(new Bounds(...film.arena));
    this.bodies = film.bodies.map((role) => new Body(role, this.shapes, dimensions));
    this.byName = new Map(this.bodies.map((body) => [body.name, body]));
    this.joints = film.joints.map((role) => new Joint(role, this.bodies));
    this.jointsByName = new Map(this.joints.map((joint) => [joint.name, joint]));
    this.events.forEach((event) => this.placed(event));
    this.events
      .filter((event) => event.tunnel)
      .forEach((event, index) => (event.misses = film.misses[index]));
    this.events
      .filter((event) => event.event === "near")
      .forEach((event, index) => {
        // It is shown when the two are closest, which may be ticks before its spell ends.
        const tick = this.tickAt(event.closest);
        event.scene = { tick, moment: this.inTick(tick, event.closest) };
        event.points = film.gaps[index];
      });
  }

  /** Gives an event, or a row that is like one, its `moment`, and its `bodies` if it has no `a` and `b`. */
  placed(event) {
    event.tick = Math.min(event.tick ?? this.tickAt(event.time), this.ticks);
    event.moment = this.inTick(event.tick, event.time);
    if (isOfJoint(event)) event.bodies = this.jointsByName.get(event.name)?.bodies.map((body) => body.name);
    if (event.event === "despawn") event.bodies = [event.name];
    if (event.a === undefined) event.bodies ??= [];
    return event;
  }

  endOf(tick) {
    return tick * this.dt;
  }

  /** The nearest time to `time` that belongs to a tick. */
  inTick(tick, time) {
    return clamp(time, tick > 1 ? nextDouble(this.endOf(tick - 1)) : 0, this.endOf(tick));
  }

  tickAt(time) {
    const nearest = Math.round(time / this.dt);
    return clamp(nearest + (time > this.endOf(nearest)), Math.min(1, this.ticks), this.ticks);
  }

  /** The bodies that an event names, without the arena's walls. */
  bodiesOf(event) {
    return namesOf(event)
      .map((name) => this.byName.get(name))
      .filter(Boolean);
  }
}

const isOfJoint = (event) => event.event === "stop" || event.event === "break";

const namesOf = (event) => event.bodies ?? [event.a, event.b];

/** How many of some events have happened by `time`. */
const countUpTo = (events, time) => partitionPoint(events.length, (index) => events[index].moment <= time);

const doubleBits = new DataView(new ArrayBuffer(8));

function nextDouble(positive) {
  doubleBits.setFloat64(0, positive);
  doubleBits.setBigUint64(0, doubleBits.getBigUint64(0) + 1n);
  return doubleBits.getFloat64(0);
}
