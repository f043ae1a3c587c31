// Joints: where their anchors are, and drawing them.

/** The radius, in pixels, of the ring at an anchor. */
const ANCHOR_RADIUS = 3;

/** The line between a joint's anchors, by its kind. */
const JOINT_DASHES = { pin: [], rod: [], slider: [8, 4], rope: [4, 2], spring: [1, 3] };

class Joint {
  constructor({ name, kind, ends, made, gone = Infinity }, bodies) {
    Object.assign(this, { name, kind, made, gone });
    this.ends = ends.map(([role, anchor]) => ({ body: bodies[role], anchor }));
    this.bodies = this.ends.map(({ body }) => body).filter(Boolean);
  }

  existsAt(time) {
    return this.made <= time && time < this.gone;
  }

  /** Adds a ring at each anchor, and a line between the two, to some paths. A pin has an arm from each body too. */
  trace(time, camera, { rings, lines }) {
    const pixels = this.ends.map(({ body, anchor }) => {
      if (!body) return camera.toPixels(anchor);
      const { position, pose } = body.placeAt(time);
      const pixel = camera.toPixels(add(position, pose?.(anchor) ?? anchor));
      if (this.kind === "pin" && body.kind === "dynamic")
        polyline([camera.toPixels(position), pixel], lines.pin);
      return pixel;
    });
    for (const pixel of pixels) rings.addPath(disc(pixel, ANCHOR_RADIUS));
    polyline(pixels, lines[Math.hypot(...add(...pixels, -1)) > LONGEST_DASHED ? "rod" : this.kind]);
  }
}

function drawJoints(pen, camera, joints, time) {
  const lines = Object.fromEntries(Object.keys(JOINT_DASHES).map((kind) => [kind, new Path2D()]));
  const paths = { rings: new Path2D(), lines };
  for (const joint of joints) if (joint.existsAt(time)) joint.trace(time, camera, paths);
  for (const [kind, dashes] of Object.entries(JOINT_DASHES))
    pen.stroke(lines[kind], COLOURS.joint, 1.2, 0.8, dashes);
  pen.stroke(paths.rings, COLOURS.joint, 1.2);
}
