// The buttons, menus and sliders round the stage.

/** A run starts at the fastest speed at which it takes at least this many seconds. */
const LEAST_SHOWING = 3;

/** Up to this many bodies, names and trails start on. */
const FEW_BODIES = 40;

function bindControls(player) {
  const { run } = player;
  describeRun(run);
  offerSpeeds(run);
  if (run.dimensions === 3) offerViews(player);
  element("play").onclick = () => player.play(!player.playing);
  element("back").onclick = () => player.stepTick(-1);
  element("on").onclick = () => player.stepTick(1);
  element("fit").onclick = () => player.fit();
  element("trails").oninput = element("names").oninput = () => player.draw();
  element("goto").oninput = ({ target }) => target.setCustomValidity("");
  element("scrub").oninput = ({ target }) => player.hold(+target.value);
  element("within").oninput = ({ target }) => player.holdInTick(+target.value);
}

function describeRun({ title, dimensions, bodies, events, duration }) {
  const totals = [counted(bodies.length, "body", "bodies"), counted(events.length, "event")];
  document.title = `${title} · carom`;
  element("title").textContent = title;
  element("summary").textContent = [`${dimensions}D`, ...totals].join(" · ");
  element("scrub").max = duration;
  element("names").checked = bodies.length <= FEW_BODIES;
  element("trails").selectedIndex = bodies.length <= FEW_BODIES ? 2 : 0;
}

function offerViews(player) {
  const buttons = Object.entries(player.views).map(([name, view]) => {
    const button = Object.assign(document.createElement("button"), { id: `view-${name}`, textContent: name });
    button.title = name === "corner" ? "Look from a corner" : `Look along the ${name} axis`;
    button.ariaPressed = view === player.camera.view;
    button.onclick = () => {
      buttons.forEach((other) => (other.ariaPressed = other === button));
      player.lookFrom(view);
    };
    return button;
  });
  element("views").append(...buttons);
}

function offerSpeeds({ dt, duration }) {
  const speeds = [
    ...[100, 10, 2, 1, 0.5, 0.1].map((times) => [times, times === 1 ? "real time" : `${times}× speed`]),
    ...[1, 10, 100].map((seconds) => [dt / seconds, `a tick in ${seconds} s`]),
  ].sort((a, b) => b[0] - a[0]);
  element("speed").append(...speeds.map(([speed, label]) => new Option(label, speed)));
  const fitting = speeds.find(([speed]) => speed <= Math.min(1, duration / LEAST_SHOWING)) ?? speeds.at(-1);
  element("speed").selectedIndex = speeds.indexOf(fitting);
}

/** Fills the caption, and keeps it off the pixel `focus`. Returns the bounds that it covers, if any. */
function showCaption(eventText, bodyText, focus) {
  const caption = element("caption");
  [element("about-event").textContent, element("about-body").textContent] = [eventText, bodyText];
  caption.hidden = !eventText && !bodyText;
  if (caption.hidden) return [];
  const bounds = () =>
    new Bounds([0, 0], [caption.offsetWidth, caption.offsetHeight]).moved([
      caption.offsetLeft,
      caption.offsetTop,
    ]);
  caption.classList.remove("low");
  if (focus && bounds().holds(focus, MARK_RADIUS)) caption.classList.add("low");
  return [bounds()];
}
