// The keyboard.

/** One press zooms by this factor, and with shift moves the time by this share of a tick. */
const [KEY_ZOOM, FINE_STEP] = [1.5, 0.05];

/** What is typed next replaces the field's old text. */
function typeIn(id) {
  element(id).focus();
  element(id).select();
}

function bindKeys(player) {
  const step = (direction) => (press) =>
    press.shiftKey ? player.stepInTick(direction * FINE_STEP) : player.stepTick(direction);
  const stepping = { arrowup: () => player.stepEvent(-1), arrowdown: () => player.stepEvent(1) };
  const anywhere = {
    ...stepping,
    " ": () => player.play(!player.playing),
    arrowleft: step(-1),
    arrowright: step(1),
    b: (press) => player.stepBody(press.shiftKey ? -1 : 1),
    escape: () => player.chooseNothing(),
    "+": () => player.zoomOnChosen(KEY_ZOOM),
    "=": () => player.zoomOnChosen(KEY_ZOOM),
    "-": () => player.zoomOnChosen(1 / KEY_ZOOM),
    f: () => player.fit(),
    "/": () => typeIn("search"),
    g: () => typeIn("goto"),
  };
  const inFilter = {
    ...stepping,
    // Leaving the filter frees the other keys.
    enter: () => {
      element("list").focus();
      player.chooseMatches();
    },
  };

  /** A control keeps the keys that work it. */
  const actionsAt = (target, key) => {
    if (target.matches("#search")) return inFilter;
    if (target.matches("#goto"))
      return { enter: () => player.goTo(target), escape: () => element("list").focus() };
    return target.matches("select") || (key === " " && target.matches("button, summary, [type=checkbox]"))
      ? {}
      : anywhere;
  };

  document.onkeydown = (press) => {
    if (press.ctrlKey || press.metaKey || press.altKey || press.isComposing) return;
    const key = press.key.toLowerCase();
    const actions = actionsAt(press.target, key);
    if (!Object.hasOwn(actions, key)) return;
    press.preventDefault();
    actions[key](press);
  };
}
