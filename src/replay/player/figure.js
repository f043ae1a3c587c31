// A shape as flat paths, in pixels.

/** The levels of light on a solid's faces. Each level is one fill. */
const SHADES = 10;

class Figure {
  /** What is filled. Rings go clockwise and holes the other way, so parts that overlap are filled once. */
  area = new Path2D();
  /** What is only stroked, if anything is. */
  lines = undefined;
  /** The faces at each level of light. */
  faces = [];

  /** All that is stroked. */
  get edges() {
    if (!this.lines) return this.area;
    const edges = new Path2D(this.area);
    edges.addPath(this.lines);
    return edges;
  }

  addRing(pixels, isHole = false) {
    ring(isClockwise(pixels) === isHole ? pixels.toReversed() : pixels, this.area);
  }

  /** Everything within `radius` of a segment. */
  addCapsule(from, to, radius) {
    const across = Math.atan2(to[1] - from[1], to[0] - from[0]) + Math.PI / 2;
    const start = add(from, [Math.cos(across), Math.sin(across)], radius);
    this.area.moveTo(...start);
    this.area.arc(...from, radius, across, across + Math.PI);
    this.area.arc(...to, radius, across + Math.PI, across);
    this.area.lineTo(...start);
  }

  addLine(pixels) {
    polyline(pixels, (this.lines ??= new Path2D()));
  }

  /** `light` is from 0 to 1. */
  addFace(pixels, light) {
    ring(pixels, (this.faces[Math.round(light * SHADES)] ??= new Path2D()));
  }
}

/** Twice the area of a triangle of pixels, which is positive if it goes clockwise on the stage. */
const turnOf = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

const isClockwise = (pixels) =>
  pixels.reduce((sum, pixel, index) => sum + turnOf(pixels[0], pixels.at(index - 1), pixel), 0) > 0;

/** The corners of the convex hull of some pixels, in order. */
function silhouetteOf(pixels) {
  const side = (sorted) => {
    const kept = [];
    for (const pixel of sorted) {
      while (kept.length > 1 && turnOf(kept.at(-2), kept.at(-1), pixel) <= 0) kept.pop();
      kept.push(pixel);
    }
    return kept.slice(0, -1);
  };
  const sorted = pixels.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...side(sorted), ...side(sorted.toReversed())];
}

function polyline(pixels, path = new Path2D()) {
  pixels.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}

/** A ring is closed by a line, since `closePath` takes longer the longer its path is. */
const ring = (pixels, path = new Path2D()) => polyline([...pixels, pixels[0]], path);

function disc(centre, radius) {
  const path = new Path2D();
  path.arc(...centre, radius, 0, 2 * Math.PI);
  return path;
}
