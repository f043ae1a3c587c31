// Colours, and marks on a canvas.

const COLOURS = {
  dynamic: ["#5cb8ff", "#c792ea", "#5fe0c5", "#ff8fb8", "#b5e36b", "#8f9dff"],
  kinematic: "#f5c451",
  static: "#7f8ca5",
  sensor: "#58d68d",
  arena: "#56627a",
  stage: "#10141c",
  grid: "#1a212e",
  text: "#aab4c6",
  seam: "#e8edf5",
  joint: "#e0b080",
  chosen: "#ffffff",
  chosenLevel: "#aebbd3",
  tunnel: "#ff7a59",
  fault: "#ff5c7a",
};
const EVENT_COLOURS = {
  hit: "#ffe9a8",
  enter: COLOURS.sensor,
  rest: "#8f9dff",
  stop: COLOURS.joint,
  break: COLOURS.fault,
  despawn: COLOURS.fault,
  jam: COLOURS.fault,
  near: "#ff9df5",
};

/** The opacity of the shadow on a face that gets no light. */
const SHADOW = 0.6;

/** A browser works out every dash of a line, in sight or not. So one longer than this many pixels is drawn whole. */
const LONGEST_DASHED = 20000;

const dashesFor = (length, dashes) => (length > LONGEST_DASHED ? [] : dashes);

class Pen {
  constructor(canvas) {
    this.context = canvas.getContext("2d");
  }

  /** Sizes and clears the canvas, to show the pixels in `window`. */
  cover(window) {
    const { context } = this;
    [context.canvas.width, context.canvas.height] = window.size.map((part) =>
      Math.ceil(part * devicePixelRatio),
    );
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(...scaled(window.least, -1));
    Object.assign(context, { lineJoin: "round", lineCap: "round", font: "12px system-ui, sans-serif" });
    this.window = window;
  }

  clear() {
    this.context.clearRect(...this.window.least, ...this.window.size);
  }

  fill(path, colour, opacity) {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: opacity }).fill(path);
  }

  stroke(path, colour, width, opacity = 1, dashes = []) {
    this.context.setLineDash(dashes);
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width, globalAlpha: opacity }).stroke(path);
  }

  paint(figure, { colour, opacity, edge, width, dashes }) {
    this.fill(figure.area, colour, opacity);
    figure.faces.forEach((faces, shade) => this.fill(faces, COLOURS.stage, SHADOW * (1 - shade / SHADES)));
    this.stroke(figure.edges, edge, width, 1, dashes);
  }

  copy(canvas, corner, size) {
    Object.assign(this.context, { globalAlpha: 1 }).drawImage(canvas, ...corner, ...size);
  }

  /** Writes about a middle, with a dark rim so that it can be read over anything. */
  write(text, [x, y], colour = COLOURS.text) {
    this.context.setLineDash([]);
    Object.assign(this.context, { textAlign: "center", textBaseline: "middle", globalAlpha: 1 });
    Object.assign(this.context, { strokeStyle: COLOURS.stage, lineWidth: 3 }).strokeText(text, x, y);
    Object.assign(this.context, { fillStyle: colour }).fillText(text, x, y);
  }

  widthOf(text) {
    return this.context.measureText(text).width;
  }

  /** Whether a pixel is in a figure, or within `reach` of its edges. */
  touches(figure, pixel, reach) {
    const [{ context }, [x, y]] = [this, scaled(pixel, devicePixelRatio)];
    context.lineWidth = 2 * reach;
    context.setLineDash([]);
    return context.isPointInPath(figure.area, x, y) || context.isPointInStroke(figure.edges, x, y);
  }
}
