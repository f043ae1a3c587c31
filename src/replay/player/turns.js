// How a body turns. A 2D body turns about z, so one kind of rotation serves both.

const DEGREE = Math.PI / 180;

/** The unit quaternion of a turn, which is given as its axis times its radians. */
function quaternionOf(turn) {
  const angle = Math.hypot(...turn);
  return [...turn.map((part) => (angle ? (part / angle) * Math.sin(angle / 2) : 0)), Math.cos(angle / 2)];
}

function rotated([x, y, z, w], point) {
  const axis = [x, y, z];
  const once = cross(axis, inSpace(point));
  return add(add(point, once, 2 * w), cross(axis, once), 2);
}

class Turns {
  /** `numbers` has each leg's time, its angle or quaternion, and its angular velocity and acceleration. */
  constructor(numbers, dimensions) {
    Object.assign(this, { numbers, stride: dimensions === 2 ? 4 : 11 });
  }

  /** The leg that `time` falls in, in space. */
  legAt(time) {
    const { numbers, stride } = this;
    const count = partitionPoint(numbers.length / stride, (leg) => numbers[leg * stride] <= time);
    const at = Math.max(0, count - 1) * stride;
    const [since, ...rest] = numbers.slice(at, at + stride);
    const [pose, velocity, acceleration] =
      stride === 4
        ? [quaternionOf([0, 0, (rest[0] % 360) * DEGREE]), [0, 0, rest[1]], [0, 0, rest[2]]]
        : [rest.slice(0, 4), rest.slice(4, 7), rest.slice(7)];
    return { elapsed: time - since, pose, velocity, acceleration };
  }

  /** The function from the body's own axes to the world's. A leg makes one turn, on top of its first pose. */
  poseAt(time) {
    const { elapsed, pose, velocity, acceleration } = this.legAt(time);
    const turn = quaternionOf(add(velocity, acceleration, elapsed / 2).map((part) => part * elapsed));
    return (point) => rotated(turn, rotated(pose, point));
  }

  /** In degrees a second. */
  velocityAt(time) {
    const { elapsed, velocity, acceleration } = this.legAt(time);
    return add(velocity, acceleration, elapsed).map((part) => part / DEGREE);
  }
}
