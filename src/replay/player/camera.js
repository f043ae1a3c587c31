// Where the scene is seen from. Views are orthographic, so a ball stays a circle and a parabola a parabola.

const AXIS_NAMES = ["x", "y", "z"];

/** The share of the stage that a fitted scene fills. */
const FIT_SHARE = 0.9;

/** Pixels a unit, from a scene of 1e15 to a detail of 1e-15. */
const SCALES = [1e-14, 1e18];

const unit = (axis) => [0, 1, 2].map((other) => +(other === axis));
const cross = (a, b) =>
  [0, 1, 2].map((axis) => {
    const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
    return a[next] * b[last] - a[last] * b[next];
  });
const normalised = (vector) => vector.map((part) => part / Math.hypot(...vector));

/** The view from the direction `towards`, with `up` as near to the top as it can be. */
function viewFrom(towards, up) {
  const right = normalised(cross(up, towards));
  return { right, up: normalised(cross(towards, right)), towards: normalised(towards) };
}

/** The views by name: one in 2D; in 3D a corner's and each axis's, with z up unless gravity is along y. */
function viewsOf(run) {
  if (run.dimensions === 2) return { z: viewFrom(unit(2), unit(1)) };
  const isZUp = Math.abs(run.gravity[2]) >= Math.abs(run.gravity[1]);
  const up = unit(isZUp ? 2 : 1);
  return {
    corner: viewFrom(isZUp ? [0.6, -1, 0.7] : [0.6, 0.7, 1], up),
    x: viewFrom(unit(0), up),
    y: isZUp ? viewFrom([0, -1, 0], up) : viewFrom(unit(1), [0, 0, -1]),
    z: viewFrom(unit(2), unit(1)),
  };
}

class Camera {
  /** The point at the middle of the stage, in the plane of the view. */
  centre = [0, 0];
  scale = 1;
  /** The stage's width and height, in pixels. */
  size = [1, 1];
  /** False once the user has panned or zoomed. Until then the scene follows the window's size. */
  isFitted = true;

  constructor(view) {
    this.view = view;
  }

  flatten(point) {
    return [dot(point, this.view.right), dot(point, this.view.up)];
  }

  toPixels(point) {
    const [x, y] = add(this.flatten(point), this.centre, -1);
    return [this.size[0] / 2 + x * this.scale, this.size[1] / 2 - y * this.scale];
  }

  /** Whether any of a disc, in pixels, may be on the stage. */
  sees(pixel, radius = 0) {
    return pixel.every((part, axis) => part >= -radius && part <= this.size[axis] + radius);
  }

  lookAt(point) {
    Object.assign(this, { centre: this.flatten(point), isFitted: false });
  }

  pan(right, down) {
    this.isFitted = false;
    this.centre = add(this.centre, [-right, down], 1 / this.scale);
  }

  /** Zooms, and keeps what is under `pixel` there. */
  zoom(factor, pixel) {
    const [right, down] = add(pixel, this.size, -0.5);
    this.pan(-right, -down);
    this.scale = clamp(this.scale * factor, ...SCALES);
    this.pan(right, down);
  }

  /** Shows all of some balls, each a point and a radius. */
  fit(balls) {
    const [least, most] = [
      [Infinity, Infinity],
      [-Infinity, -Infinity],
    ];
    for (const [point, radius] of balls) {
      this.flatten(point).forEach((part, axis) => {
        least[axis] = Math.min(least[axis], part - radius);
        most[axis] = Math.max(most[axis], part + radius);
      });
    }
    this.isFitted = true;
    if (least[0] > most[0]) return;
    this.centre = add(least, most).map((sum) => sum / 2);
    const scales = this.size.map((pixels, axis) => (FIT_SHARE * pixels) / (most[axis] - least[axis]));
    this.scale = clamp(Math.min(...scales), ...SCALES);
  }
}
