// The kinds of shape, in their bodies' own axes. Each can trace itself into a figure.

/** Lengths in pixels: the least radius drawn, and how far from an edge a click still counts. */
const [LEAST_RADIUS, CLICK_REACH] = [1.5, 4];

/**
 * Corners are level if their heights differ by less than this share of their shape's size, as rounding
 * leaves them.
 */
const LEVEL = 1e-9;

/** The corners of each face of a box, in order round it. The first is the whole of a 2D box. */
const FACES = [
  [0, 1, 3, 2],
  [4, 6, 7, 5],
  [0, 4, 5, 1],
  [2, 3, 7, 6],
  [0, 2, 6, 4],
  [1, 5, 7, 3],
];

function shapeOf(drawing) {
  const kinds = { capsule: Capsule, box: Box, polygon: Polygon, chain: Chain, compound: Compound };
  return new (kinds[drawing.type] ?? (drawing.solid ? Hull : Mesh))(drawing);
}

class Shape {
  /** Whether there may be nothing between its highest points. */
  isScattered = false;

  /** The shape has the same convex hull as `balls`, each a point and a radius. */
  constructor(balls) {
    this.balls = balls;
    this.reach = balls.reduce((most, [point, radius]) => Math.max(most, Math.hypot(...point) + radius), 0);
    this.bounds = Bounds.around(balls, balls[0]?.[0].length ?? 2);
    /** A length that is typical of it, wherever its body's position is. */
    this.size = Math.hypot(...this.bounds.size);
  }

  /**
   * Its `bounds` and its `top`, to the right and downwards in a view. The last are kept, since most shapes
   * never turn.
   */
  flattened(view) {
    if (this.last && isSameView(this.last.view, view)) return this.last;
    const flat = this.balls.map(([point, radius]) => [
      [dot(point, view.right), -dot(point, view.up)],
      radius,
    ]);
    const bounds = Bounds.around(flat, 2);
    const highest = flat.filter(([[, down], radius]) => down - radius <= bounds.least[1] + LEVEL * this.size);
    const [across] = Bounds.around(this.isScattered ? highest.slice(0, 1) : highest, 2).middle;
    return (this.last = { view, bounds, top: [across, bounds.least[1]] });
  }

  /** A shape too small to see becomes a dot. */
  figure(projection) {
    const figure = new Figure();
    if (this.size * projection.scale >= 2 * LEAST_RADIUS) {
      this.trace(figure, projection);
    } else {
      const middle = projection.toPixels(this.bounds.middle);
      figure.addCapsule(middle, middle, LEAST_RADIUS);
    }
    return figure;
  }

  paint(pen, projection, style) {
    pen.paint(this.figure(projection), {
      ...style,
      dashes: dashesFor(this.size * projection.scale, style.dashes),
    });
  }

  covers(pixel, projection, pen) {
    return pen.touches(this.figure(projection), pixel, CLICK_REACH);
  }
}

const ballsAt = (points, radius = 0) => points.map((point) => [point, radius]);

class Capsule extends Shape {
  constructor({ ends, radius }) {
    super(ballsAt(ends, radius));
    Object.assign(this, { ends, radius, isBall: this.reach === radius });
  }

  trace(figure, projection) {
    figure.addCapsule(...this.ends.map((end) => projection.toPixels(end)), this.radius * projection.scale);
  }
}

class Box extends Shape {
  constructor({ centre, axes }) {
    // Bit `n` of a corner's index says which side of axis `n` it is on.
    const both = (corners, axis) =>
      [-1, 1].flatMap((side) => corners.map((corner) => add(corner, axis, side)));
    const corners = axes.reduce(both, [centre]);
    super(ballsAt(corners));
    Object.assign(this, { centre, corners });
  }

  /** The faces that are `wanted`, given the vector from the centre to each, as rings of pixels. */
  faces(projection, wanted) {
    const { centre, corners } = this;
    const outwards = (face) => add(add(corners[face[0]], corners[face[2]]), centre, -2);
    const faces = centre.length === 2 ? [FACES[0]] : FACES.filter((face) => wanted(outwards(face)));
    return faces.map((face) => face.map((corner) => projection.toPixels(corners[corner])));
  }

  trace(figure, projection) {
    for (const face of this.faces(projection, (outwards) => projection.depthOf(outwards) > 0))
      figure.addRing(face);
  }
}

function boxFilling({ middle, size }) {
  return new Box({ centre: middle, axes: size.map((length, axis) => scaled(unit(axis), length / 2)) });
}

class Polygon extends Shape {
  /** Each ring after the first is a hole. */
  constructor({ rings }) {
    super(ballsAt(rings.flat()));
    this.rings = rings;
  }

  trace(figure, projection) {
    for (const [index, points] of this.rings.entries()) {
      const pixels = points.map((point) => projection.toPixels(point));
      figure.addRing(pixels, index > 0);
    }
  }
}

class Chain extends Shape {
  isScattered = true;

  constructor({ points }) {
    super(ballsAt(points));
    this.points = points;
  }

  trace(figure, projection) {
    figure.addLine(this.points.map((point) => projection.toPixels(point)));
  }
}

class Compound extends Shape {
  isScattered = true;

  constructor(drawing) {
    const parts = drawing.parts.map(shapeOf);
    super(parts.flatMap((part) => part.balls));
    this.parts = parts;
  }

  trace(figure, projection) {
    for (const part of this.parts) {
      const middle = projection.toPixels(part.bounds.middle);
      if (projection.window.holds(middle, (part.size / 2) * projection.scale)) part.trace(figure, projection);
    }
  }
}
