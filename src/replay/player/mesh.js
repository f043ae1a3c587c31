// The shapes that are made of triangles.

/** An edge is drawn where its faces meet at more than 30°. Gentler bends are left to the shading. */
const CREASE_COSINE = Math.cos(30 * DEGREE);

/** Where the light comes from: to the right, up and towards the eye. No two faces of a cube match in it. */
const LIGHT = normalised([-0.35, 0.75, 0.55]);

class Surface extends Shape {
  constructor({ points, triangles }) {
    super(ballsAt(points));
    const normalOf = ([a, b, c]) =>
      normalised(cross(add(points[b], points[a], -1), add(points[c], points[a], -1)));
    Object.assign(this, { points, triangles, normals: triangles.map(normalOf) });
    this.edges = this.findEdges();
  }

  /**
   * Each edge's two ends, the `face` and the `other` face on it, and whether it `isSharp`: a crease,
   * a border or a fork. `agree` is 1 if the two faces are wound alike, and otherwise -1.
   */
  findEdges() {
    const [edges, { points, triangles, normals }] = [new Map(), this];
    triangles.forEach((corners, face) => {
      if (!normals[face].some(Boolean)) return;
      corners.forEach((from, index) => {
        const to = corners[(index + 1) % 3];
        const key = Math.min(from, to) * points.length + Math.max(from, to);
        const edge = edges.get(key);
        if (!edge) return edges.set(key, { from, to, face, other: face, agree: 1, isSharp: true });
        edge.agree = edge.from === to ? 1 : -1;
        edge.isSharp =
          edge.other !== edge.face || edge.agree * dot(normals[edge.face], normals[face]) < CREASE_COSINE;
        edge.other = face;
      });
    });
    return [...edges.values()];
  }

  /** For each face, how squarely it faces the eye, from -1 to 1. */
  facing({ towards }) {
    return this.normals.map((normal) => dot(normal, towards));
  }

  /** For each face, the light on the side that is seen, from 0 to 1. */
  lights({ right, up, towards }, facing) {
    const source = add(add(scaled(right, LIGHT[0]), up, LIGHT[1]), towards, LIGHT[2]);
    return this.normals.map((normal, face) => Math.max(0, Math.sign(facing[face]) * dot(normal, source)));
  }

  pixels(projection) {
    return this.points.map((point) => projection.toPixels(point));
  }
}

/** A convex solid, whose triangles go anticlockwise from outside. */
class Hull extends Surface {
  trace(figure, projection) {
    const [pixels, facing] = [this.pixels(projection), this.facing(projection.view)];
    figure.addRing(silhouetteOf(pixels));
    this.lights(projection.view, facing).forEach((light, face) => {
      if (facing[face] > 0)
        figure.addFace(
          this.triangles[face].map((corner) => pixels[corner]),
          light,
        );
    });
    for (const { from, to, face, other, isSharp } of this.edges) {
      if (isSharp && facing[face] > 0 && facing[other] > 0) figure.addLine([pixels[from], pixels[to]]);
    }
  }
}

/** A surface with two sides and no inside. */
class Mesh extends Surface {
  isScattered = true;

  /** The sharp edges, and those where the surface turns away from the eye. */
  contours(facing) {
    return this.edges.filter(
      ({ face, other, agree, isSharp }) => isSharp || agree * facing[face] * facing[other] < 0,
    );
  }

  trace(figure, projection) {
    const pixels = this.pixels(projection);
    for (const { from, to } of this.contours(this.facing(projection.view)))
      figure.addLine([pixels[from], pixels[to]]);
  }

  /** `pen` must be a sprite's, since this replaces every pixel. */
  paint(pen, projection, style) {
    const facing = this.facing(projection.view);
    const raster = new Raster(pen.context.canvas, projection, this.points);
    this.lights(projection.view, facing).forEach((light, face) =>
      raster.addFace(this.triangles[face], light),
    );
    for (const { from, to } of this.contours(facing)) raster.addEdge(from, to);
    pen.context.putImageData(raster.image(style), 0, 0);
  }

  covers(pixel, projection, pen) {
    const pixels = this.pixels(projection);
    const isUnder = ([a, b, c]) => {
      const turns = [
        turnOf(pixels[a], pixels[b], pixel),
        turnOf(pixels[b], pixels[c], pixel),
        turnOf(pixels[c], pixels[a], pixel),
      ];
      return turns.some((turn) => turn > 0) !== turns.some((turn) => turn < 0);
    };
    return this.triangles.some(isUnder) || super.covers(pixel, projection, pen);
  }
}
