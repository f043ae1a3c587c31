// Arithmetic. A vector is an array of two or three numbers, and a result is as long as the first operand.

const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
const add = (a, b, times = 1) => a.map((part, axis) => part + b[axis] * times);
const scaled = (vector, times) => vector.map((part) => part * times);
const normalised = (vector) => scaled(vector, 1 / (Math.hypot(...vector) || 1));
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (axis) => [0, 1, 2].map((other) => +(other === axis));
const inSpace = ([x, y, z = 0]) => [x, y, z];
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const areEqual = (a, b) => a.every((part, index) => part === b[index]);

/** The first index below `count` at which `holds` is false, given that it stays false from there. */
function partitionPoint(count, holds) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A box along the axes, in the scene or in pixels. */
class Bounds {
  constructor(least, most) {
    Object.assign(this, { least, most });
  }

  /** The bounds of some balls, each a point and a radius. Those of none are empty. */
  static around(balls, dimensions) {
    const [least, most] = [Infinity, -Infinity].map((far) => Array(dimensions).fill(far));
    for (const [point, radius] of balls) {
      for (let axis = 0; axis < dimensions; axis++) {
        least[axis] = Math.min(least[axis], point[axis] - radius);
        most[axis] = Math.max(most[axis], point[axis] + radius);
      }
    }
    return new Bounds(least, most);
  }

  get size() {
    return add(this.most, this.least, -1);
  }

  get middle() {
    return add(this.least, this.size, 0.5);
  }

  get isEmpty() {
    return this.least.some((part, axis) => !(part <= this.most[axis]));
  }

  grown(margin) {
    const by = this.least.map(() => margin);
    return new Bounds(add(this.least, by, -1), add(this.most, by));
  }

  moved(by, times = 1) {
    return new Bounds(add(this.least, by, times), add(this.most, by, times));
  }

  cutTo(other) {
    const least = this.least.map((part, axis) => Math.max(part, other.least[axis]));
    const most = this.most.map((part, axis) => Math.min(part, other.most[axis]));
    return new Bounds(least, most);
  }

  meets(other) {
    return this.least.every((part, axis) => part <= other.most[axis] && other.least[axis] <= this.most[axis]);
  }

  /** Whether a point is inside, or within `reach` along each axis. */
  holds(point, reach = 0) {
    return this.least.every(
      (part, axis) => part - reach <= point[axis] && point[axis] <= this.most[axis] + reach,
    );
  }

  /** The point inside that is nearest to another. */
  nearest(point) {
    return this.least.map((part, axis) => clamp(point[axis], part, this.most[axis]));
  }
}
