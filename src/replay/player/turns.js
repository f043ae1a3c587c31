// How a body turns. A 2D body turns about z, so one kind of rotation serves both.

const DEGREE = Math.PI / 180;

/** The unit quaternion of a turn, which is given as its axis times its radians. */
function quaternionOf(turn) {
  const angle = Math.hypot(...turn);
  return [...scaled(normalised(turn), Math.sin(angle / 2)), Math.cos(angle / 2)];
}

/** The quaternion of one turn after another. Of the two that mean it, this has w ≥ 0, as in a state file. */
function composed(second, first) {
  const [a, b] = [second.slice(0, 3), first.slice(0, 3)];
  const w = second[3] * first[3] - dot(a, b);
  return scaled([...add(add(cross(a, b), a, first[3]), b, second[3]), w], w < 0 ? -1 : 1);
}

function rotated([x, y, z, w], point) {
  const axis = [x, y, z];
  const once = cross(axis, inSpace(point));
  return add(add(point, once, 2 * w), cross(axis, once), 2);
}

/** Spins, each a time, an angle in degrees or a quaternion, and an angular velocity and acceleration. */
class Turns extends Legs {
  constructor(legs, dimensions) {
    super(legs, dimensions === 2 ? 4 : 11);
    this.dimensions = dimensions;
  }

  /** The `rotation` and `velocity` that a leg gives at `time`, as a state file has them. */
  motion(time) {
    const leg = this.at(time);
    const [since, ...rest] = this.numbers.slice(leg * this.stride, (leg + 1) * this.stride);
    const [axes, elapsed] = [this.dimensions === 2 ? 1 : 3, time - since];
    const [first, velocity, acceleration] = [
      rest.slice(0, -2 * axes),
      rest.slice(-2 * axes, -axes),
      rest.slice(-axes),
    ];
    // A leg makes one turn, on top of its first rotation.
    const turn = scaled(add(velocity, acceleration, elapsed / 2), elapsed);
    return {
      rotation: axes === 1 ? add(first, turn, 1 / DEGREE) : composed(quaternionOf(turn), first),
      velocity: scaled(add(velocity, acceleration, elapsed), 1 / DEGREE),
    };
  }

  /** The function from the body's own axes to the world's. */
  poseAt(time) {
    return poseOf(this.motion(time).rotation);
  }
}

/** The same for a `rotation` as a state file has it. */
function poseOf(rotation) {
  const quaternion = rotation.length === 1 ? quaternionOf([0, 0, (rotation[0] % 360) * DEGREE]) : rotation;
  return (point) => rotated(quaternion, point);
}
