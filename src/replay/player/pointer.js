// The mouse and fingers on the stage.

/** A press that moves less than this many pixels is a click. */
const CLICK_SLIP = 6;

/** How far the wheel turns to double the scale, when it counts in pixels and in lines. */
const [WHEEL_PIXELS, WHEEL_LINES] = [300, 8];

const pixelOf = (pointer) => [pointer.offsetX, pointer.offsetY];

function bindPointer(canvas, player) {
  /** The pixel of each pointer that is down. */
  const pressed = new Map();
  let isClick = false;

  /** The middle of the pointers, and how far apart they are. */
  const grip = () => {
    const { middle, size } = Bounds.around(ballsAt([...pressed.values()]), 2);
    return { middle, spread: Math.hypot(...size) };
  };

  canvas.onpointerdown = (pointer) => {
    canvas.setPointerCapture(pointer.pointerId);
    pressed.set(pointer.pointerId, pixelOf(pointer));
    isClick = pressed.size === 1;
  };
  canvas.onpointermove = (pointer) => {
    const last = pressed.get(pointer.pointerId);
    if (!last) return;
    isClick &&= Math.hypot(...add(pixelOf(pointer), last, -1)) < CLICK_SLIP;
    if (isClick) return;
    const before = grip();
    pressed.set(pointer.pointerId, pixelOf(pointer));
    const after = grip();
    player.camera.pan(add(after.middle, before.middle, -1));
    player.zoom(before.spread && after.spread ? after.spread / before.spread : 1, after.middle);
  };
  canvas.onpointerup = (pointer) => {
    if (pressed.delete(pointer.pointerId) && isClick)
      player.chooseBody(player.stage.bodyAt(pixelOf(pointer), player.time));
  };
  canvas.onpointercancel = (pointer) => pressed.delete(pointer.pointerId);
  canvas.onwheel = (wheel) => {
    wheel.preventDefault();
    player.zoom(2 ** (-wheel.deltaY / (wheel.deltaMode ? WHEEL_LINES : WHEEL_PIXELS)), pixelOf(wheel));
  };
}
