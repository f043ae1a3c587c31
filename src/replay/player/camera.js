// Where the scene is seen from. Views are orthographic, so a ball stays a circle and a parabola a parabola.

/** The share of the stage that a fitted scene fills. */
const FIT_SHARE = 0.9;

/** A point within this many pixels of the stage's edge is too near it to be seen well. */
const RIM = 10;

/** Pixels a unit, from a scene of 1e15 to a detail of 1e-15. */
const SCALES = [1e-14, 1e18];

/** The view from the direction `towards`, with `up` as near to the top as it can be. */
function viewFrom(towards, up) {
  const right = normalised(cross(up, towards));
  return { right, up: normalised(cross(towards, right)), towards: normalised(towards) };
}

/**
 * Up is y or z, by gravity. With none it is z, unless the largest mesh is lower along y, as levels are
 * wide.
 */
function isZUp({ gravity, shapes }) {
  if (gravity[1] || gravity[2]) return Math.abs(gravity[2]) >= Math.abs(gravity[1]);
  const [level] = shapes.filter((shape) => shape instanceof Surface).sort((a, b) => b.size - a.size);
  return !level || level.bounds.size[2] <= level.bounds.size[1];
}

/** The views by name: one in 2D, and in 3D a corner's and each axis's. */
function viewsOf(run) {
  const z = viewFrom(unit(2), unit(1));
  if (run.dimensions === 2) return { z };
  const [up, corner, y] = isZUp(run)
    ? [unit(2), [0.6, -1, 0.7], viewFrom([0, -1, 0], unit(2))]
    : [unit(1), [0.6, 0.7, 1], viewFrom(unit(1), [0, 0, -1])];
  return { corner: viewFrom(corner, up), x: viewFrom(unit(0), up), y, z };
}

class Camera {
  /** The point in space at the middle of the stage. */
  centre = [0, 0, 0];
  scale = 1;
  /** The stage's pixels. */
  window = new Bounds([0, 0], [1, 1]);
  /** False once the user has panned or zoomed. Until then the scene follows the window's size. */
  isFitted = true;

  constructor(view) {
    this.view = view;
  }

  get size() {
    return this.window.most;
  }

  /** How far a vector goes to the right and downwards. */
  flatten(vector) {
    return [dot(vector, this.view.right), -dot(vector, this.view.up)];
  }

  toPixels(point) {
    const [right, down] = this.flatten(add(point, this.centre, -1));
    return [this.size[0] / 2 + right * this.scale, this.size[1] / 2 + down * this.scale];
  }

  lookAt(point) {
    Object.assign(this, { centre: inSpace(point), isFitted: false });
  }

  /** Looks at a point, unless it is well in sight. */
  reveal(point) {
    if (!this.window.holds(this.toPixels(point), -RIM)) this.lookAt(point);
  }

  /** Moves the scene by some pixels. */
  pan([right, down]) {
    this.lookAt(add(add(this.centre, this.view.right, -right / this.scale), this.view.up, down / this.scale));
  }

  /** Zooms, and keeps what is under `pixel` there. */
  zoom(factor, pixel) {
    const offset = add(pixel, this.size, -0.5);
    this.pan(scaled(offset, -1));
    this.scale = clamp(this.scale * factor, ...SCALES);
    this.pan(offset);
  }

  /** Shows all of some balls, each a point and a radius. */
  fit(balls) {
    const inView = ([point, radius]) => [[...this.flatten(point), dot(point, this.view.towards)], radius];
    const { isEmpty, middle, size } = Bounds.around(balls.map(inView), 3);
    this.isFitted = true;
    if (isEmpty) return;
    const { right, up, towards } = this.view;
    this.centre = add(add(scaled(right, middle[0]), up, -middle[1]), towards, middle[2]);
    const scales = this.size.map((pixels, axis) => (FIT_SHARE * pixels) / size[axis]);
    this.scale = clamp(Math.min(...scales), ...SCALES);
  }
}
