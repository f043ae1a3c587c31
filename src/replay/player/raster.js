// A mesh as translucent pixels. A canvas has no depth buffer, and its fills of many small triangles are slow
// and show seams. Lengths here are in the canvas's own pixels.

/** The share of a pixel's light that comes from the nearest face. The rest shows those behind it. */
const NEAREST_SHARE = 0.75;

/** The brightness of a face in no light and in full light, as multiples of the body's colour. */
const [DARKEST, BRIGHTEST] = [0.35, 1.3];

/** A surface seen through another is this opaque, so that a floor under a roof shows. */
const LAYER_OPACITY = 0.05;

/** How strongly an edge is drawn in front and behind a face. */
const [SEEN_EDGE, HIDDEN_EDGE] = [0.85, 0.16];

/** An edge is hidden if it is this far behind a face. Its own faces slope towards the eye within a pixel. */
const EDGE_DEPTH = 3;

class Raster {
  /** The canvas covers the window of `projection`. */
  constructor({ width, height }, projection, points) {
    const { window, scale } = projection;
    const density = width / window.size[0];
    this.corners = points.map((point) => {
      const [x, y] = projection.toPixels(point);
      const depth = projection.depthOf(point) * scale;
      return [(x - window.least[0]) * density, (y - window.least[1]) * density, depth * density];
    });
    const plane = () => new Float32Array(width * height);
    // For each pixel: the nearest face's depth and light, the count and total light of all faces,
    // and an edge's strength.
    Object.assign(this, { width, height, depths: new Float64Array(width * height).fill(-Infinity) });
    Object.assign(this, { nearest: plane(), layers: plane(), lights: plane(), edges: plane() });
  }

  /**
   * Covers the pixels whose middles are in a triangle. One on an edge goes to just one of the two that
   * share it.
   */
  addFace(triangle, light) {
    const { corners, width, height, depths, nearest, layers, lights } = this;
    let [top, middle, bottom] = [corners[triangle[0]], corners[triangle[1]], corners[triangle[2]]];
    if (middle[1] < top[1]) [top, middle] = [middle, top];
    if (bottom[1] < middle[1]) [middle, bottom] = [bottom, middle];
    if (middle[1] < top[1]) [top, middle] = [middle, top];
    const turn = turnOf(top, middle, bottom);
    if (turn === 0) return;
    const [toMiddle, toBottom] = [middle[2] - top[2], bottom[2] - top[2]];
    const perColumn = (toMiddle * (bottom[1] - top[1]) - toBottom * (middle[1] - top[1])) / turn;
    const perRow = (toBottom * (middle[0] - top[0]) - toMiddle * (bottom[0] - top[0])) / turn;

    for (let row = firstPixel(top[1], height), end = firstPixel(bottom[1], height); row < end; row++) {
      const y = row + 0.5;
      const long = firstPixel(crossing(top, bottom, y), width);
      const short = firstPixel(y < middle[1] ? crossing(top, middle, y) : crossing(middle, bottom, y), width);
      for (let column = Math.min(long, short); column < Math.max(long, short); column++) {
        const at = row * width + column;
        const depth = top[2] + (column + 0.5 - top[0]) * perColumn + (y - top[1]) * perRow;
        layers[at]++;
        lights[at] += light;
        if (depth <= depths[at]) continue;
        depths[at] = depth;
        nearest[at] = light;
      }
    }
  }

  /**
   * Call this after the last face. Each step along the edge is shared by the two pixels that it falls
   * between.
   */
  addEdge(first, second) {
    const { corners, width, height, depths, edges } = this;
    const [from, to, size, strides] = [corners[first], corners[second], [width, height], [1, width]];
    const along = Math.abs(to[0] - from[0]) > Math.abs(to[1] - from[1]) ? 0 : 1;
    const across = 1 - along;
    const [start, end] = [firstPixel(from[along], size[along]), firstPixel(to[along], size[along])];
    for (let step = Math.min(start, end); step < Math.max(start, end); step++) {
      const share = (step + 0.5 - from[along]) / (to[along] - from[along]);
      const place = from[across] + share * (to[across] - from[across]) - 0.5;
      const line = Math.floor(place);
      if (line < 0 || line + 1 >= size[across]) continue;
      const before = step * strides[along] + line * strides[across];
      const after = before + strides[across];
      const depth = from[2] + share * (to[2] - from[2]);
      const strength = depth + EDGE_DEPTH < Math.min(depths[before], depths[after]) ? HIDDEN_EDGE : SEEN_EDGE;
      edges[before] = Math.max(edges[before], strength * (line + 1 - place));
      edges[after] = Math.max(edges[after], strength * (place - line));
    }
  }

  image({ colour, edge, opacity }) {
    const { width, height, nearest, layers, lights, edges } = this;
    const [image, fill, ink] = [new ImageData(width, height), channelsOf(colour), channelsOf(edge)];
    const { data } = image;
    for (let at = 0; at < layers.length; at++) {
      if (!layers[at] && !edges[at]) continue;
      const light = NEAREST_SHARE * nearest[at] + ((1 - NEAREST_SHARE) * lights[at]) / (layers[at] || 1);
      const behind = layers[at] && (1 - edges[at]) * Math.min(1, opacity + LAYER_OPACITY * layers[at]);
      const [alpha, lit] = [behind + edges[at], behind * (DARKEST + (BRIGHTEST - DARKEST) * light)];
      for (let channel = 0; channel < 3; channel++) {
        data[4 * at + channel] = (fill[channel] * lit + ink[channel] * edges[at]) / alpha;
      }
      data[4 * at + 3] = 255 * alpha;
    }
    return image;
  }
}

/** The first of `count` pixels whose middle is at or after a coordinate. */
const firstPixel = (coordinate, count) => clamp(Math.ceil(coordinate - 0.5), 0, count);

/** Where a line crosses the height `y`. */
const crossing = (from, to, y) => from[0] + ((y - from[1]) * (to[0] - from[0])) / (to[1] - from[1]);

const channelsOf = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
