// The picture of a body that is slow to draw, kept from frame to frame.

/** A shape of more points than this is quicker to copy than to draw. */
const MANY_POINTS = 200;

/**
 * In pixels: how far a picture goes beyond the stage, so that a pan can reuse it, and beyond its
 * shape, for strokes.
 */
const [PAN_MARGIN, STROKE_MARGIN] = [150, 3];

/** While the user zooms, a picture is stretched by up to this factor before it is drawn again. */
const MOST_STRETCH = 2;

class Sprite {
  canvas = document.createElement("canvas");
  /** What the canvas holds. Its window is measured from the body's position, so the body may move. */
  projection = undefined;

  static suits(shape) {
    return shape instanceof Mesh || shape.balls.length > MANY_POINTS;
  }

  constructor(shape, style) {
    Object.assign(this, { shape, style });
  }

  /** Only if `isHurried` may the picture be one of another scale. */
  paint(pen, projection, isHurried) {
    const { view, origin, scale, window } = projection;
    const whole = projection.boundsOf(this.shape).grown(STROKE_MARGIN);
    const within = (bounds) => whole.cutTo(bounds).moved(origin, -1);
    if (within(window).isEmpty) return;
    if (!this.serves(projection, within(window), isHurried)) {
      // A body that is turning will need another picture at once, so it gets no margin.
      const isSteady = this.projection && isSameView(this.projection.view, view);
      const { least, most } = within(window.grown(isSteady ? PAN_MARGIN : 0));
      const wanted = new Bounds(
        least.map(Math.floor),
        most.map(Math.floor).map((part) => part + 1),
      );
      this.redraw(new Projection(view, [0, 0], scale, wanted));
    }
    const [{ least, size }, stretch] = [this.projection.window, scale / this.projection.scale];
    // Whole pixels keep the picture sharp.
    pen.copy(this.canvas, add(origin, least, stretch).map(Math.round), scaled(size, stretch));
  }

  serves({ view, scale }, needed, isHurried) {
    const held = this.projection;
    if (!held || this.density !== devicePixelRatio || !isSameView(held.view, view)) return false;
    if (scale === held.scale) return held.window.holds(needed.least) && held.window.holds(needed.most);
    return isHurried && Math.max(scale / held.scale, held.scale / scale) <= MOST_STRETCH;
  }

  redraw(projection) {
    Object.assign(this, { projection, density: devicePixelRatio });
    const pen = new Pen(this.canvas);
    pen.cover(projection.window);
    this.shape.paint(pen, projection, this.style);
  }
}
