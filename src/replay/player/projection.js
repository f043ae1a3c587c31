// From a body's own axes to pixels. Everything is projected here, in double precision, since a canvas's
// own transform would blur a scene far from the origin.

class Projection {
  /**
   * `view` has the directions right, up and towards the eye, in the body's axes. `origin` is the pixel of
   * its position, and `window` bounds the pixels that are wanted.
   */
  constructor(view, origin, scale, window) {
    Object.assign(this, { view, origin, scale, window });
  }

  /** That of a body at a place, as a camera sees it. */
  static of({ position, pose }, camera) {
    const view = pose ? viewInside(pose, camera.view) : camera.view;
    return new Projection(view, camera.toPixels(position), camera.scale, camera.window);
  }

  toPixels(point) {
    const { origin, scale, view } = this;
    return [origin[0] + scale * dot(point, view.right), origin[1] - scale * dot(point, view.up)];
  }

  /** Larger is nearer to the eye. */
  depthOf(point) {
    return dot(point, this.view.towards);
  }

  /** The pixels that a shape spans. */
  boundsOf(shape) {
    const { least, most } = shape.flattened(this.view).bounds;
    return new Bounds(add(this.origin, least, this.scale), add(this.origin, most, this.scale));
  }

  /** The pixel at the top of a shape. */
  topOf(shape) {
    return add(this.origin, shape.flattened(this.view).top, this.scale);
  }
}

/** A view in the axes of a body, given the function from those to the world's. */
function viewInside(pose, { right, up, towards }) {
  const axes = [0, 1, 2].map((axis) => pose(unit(axis)));
  const inside = (direction) => axes.map((axis) => dot(axis, direction));
  return { right: inside(right), up: inside(up), towards: inside(towards) };
}

const isSameView = (a, b) => areEqual(a.right, b.right) && areEqual(a.up, b.up);
