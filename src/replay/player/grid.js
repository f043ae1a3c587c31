// The stage's backdrop: a grid of round cells, with their size and the directions of the axes in its corners.

const AXIS_NAMES = ["x", "y", "z"];

/** Lengths in pixels: the least cell, an axis, and how far along it its name is. */
const [LEAST_CELL, AXIS_LENGTH, AXIS_NAME_AT] = [50, 20, 28];

function drawGrid(pen, camera) {
  const { scale, size } = camera;
  const decade = 10 ** Math.floor(Math.log10(LEAST_CELL / scale));
  const cell = [1, 2, 5, 10].map((step) => step * decade).find((cell) => cell * scale >= LEAST_CELL);
  const [grid, step, centre] = [new Path2D(), cell * scale, camera.flatten(camera.centre)];
  const first = (axis) => (size[axis] / 2 - (centre[axis] % cell) * scale) % step;
  const line = (from, by) => polyline([from, add(from, by)]);
  for (let x = first(0); x < size[0]; x += step) grid.addPath(line([x, 0], [0, size[1]]));
  for (let y = first(1); y < size[1]; y += step) grid.addPath(line([0, y], [size[0], 0]));
  pen.stroke(grid, COLOURS.grid, 1);

  const ruler = add(size, [-14, -12]);
  pen.stroke(line(ruler, [-step, 0]), COLOURS.text, 1);
  pen.write(+cell.toPrecision(1), add(ruler, [-step / 2, -9]));

  const origin = [36, size[1] - 36];
  AXIS_NAMES.forEach((name, axis) => {
    const direction = camera.flatten(unit(axis));
    if (!direction.some(Boolean)) return;
    pen.stroke(line(origin, scaled(direction, AXIS_LENGTH)), COLOURS.text, 1);
    pen.write(name, add(origin, direction, AXIS_NAME_AT));
  });
}
