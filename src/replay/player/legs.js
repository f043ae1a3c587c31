// A body's motion as a list of legs, each of which lasts until the next.

class Legs {
  /** `numbers` has `stride` of them for each leg, of which the first is its time. */
  constructor({ numbers, doubts }, stride) {
    Object.assign(this, { numbers, doubts, stride, count: numbers.length / stride });
  }

  startOf(leg) {
    return leg < this.count ? this.numbers[leg * this.stride] : Infinity;
  }

  at(time) {
    return Math.max(0, partitionPoint(this.count, (leg) => this.startOf(leg) <= time) - 1);
  }

  /** The most by which the place and the rate at `time` may differ from the run's. */
  doubtsAt(time) {
    return this.doubts[this.at(time)].map((exponent) => 2 ** exponent);
  }
}

/** Parabolas, each a time, a position, a velocity and an acceleration. */
class Path extends Legs {
  constructor(legs, dimensions) {
    super(legs, 1 + 3 * dimensions);
    this.dimensions = dimensions;
  }

  /** The position and velocity that a leg gives at `time`. */
  motion(time, leg = this.at(time)) {
    const [{ numbers, dimensions }, elapsed] = [this, time - this.startOf(leg)];
    const [position, velocity] = [[], []];
    for (let axis = 0; axis < dimensions; axis++) {
      const at = leg * this.stride + 1 + axis;
      const [speed, acceleration] = [numbers[at + dimensions], numbers[at + 2 * dimensions]];
      position.push(numbers[at] + (speed + 0.5 * acceleration * elapsed) * elapsed);
      velocity.push(speed + acceleration * elapsed);
    }
    return { position, velocity };
  }

  /** The Bézier arc that is exactly a leg's parabola between two times. */
  arc(leg, from, until) {
    const { position, velocity } = this.motion(from, leg);
    return [position, add(position, velocity, (until - from) / 2), this.motion(until, leg).position];
  }

  /** The path between two times as at most `limit` arcs, latest first. */
  *arcs(from, until, limit) {
    for (let leg = this.at(until); leg >= 0 && limit-- > 0; leg--) {
      const [first, last] = [Math.max(from, this.startOf(leg)), Math.min(until, this.startOf(leg + 1))];
      if (first > last) return;
      yield this.arc(leg, first, last);
    }
  }
}
