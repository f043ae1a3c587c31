// The clock and the controls.

/** A run starts at the fastest speed at which it takes at least this many seconds. */
const LEAST_SHOWING = 3;

/** For how many seconds, as they are watched, a contact stays marked. */
const AFTERGLOW = 0.4;

/** Up to this many bodies, names and trails start on. */
const FEW_BODIES = 40;

/** A press that moves less than this many pixels is a click. */
const CLICK_SLIP = 4;

/** A zoom is over after this many milliseconds with no more of it. */
const ZOOM_SETTLES = 150;

const FIGURE_SPACE = "\u2007";

class Player {
  time = 0;
  playing = false;
  /** At most one of these is chosen. */
  event = undefined;
  body = undefined;

  constructor(run) {
    const decimals = clamp(3 - Math.floor(Math.log10(run.dt)), 3, 15);
    Object.assign(this, { run, views: viewsOf(run), timeText: (time) => time.toFixed(decimals) });
    this.camera = new Camera(Object.values(this.views)[0]);
    this.stage = new Stage(element("stage"), run, this.camera);
    const aligned = (time) => this.timeText(time).padStart(this.timeText(run.duration).length, FIGURE_SPACE);
    this.list = new EventList(run.events, aligned, (event) => this.choose(event));
    this.describeRun();
    this.offerViews();
    this.offerSpeeds();
    this.bindControls();
    this.bindPointer();
    this.bindKeys();
    this.resize();
    new ResizeObserver(() => this.resize()).observe(element("stage"));
  }

  /** Seconds of the run to a second of watching. */
  get speed() {
    return +element("speed").value;
  }

  seek(time, event = undefined) {
    Object.assign(this, { time: clamp(time, 0, this.run.duration), event });
    this.draw();
  }

  play(playing) {
    cancelAnimationFrame(this.frame);
    this.playing = playing;
    element("play").textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    if (this.time === this.run.duration) this.time = 0;
    let last;
    const advance = (now) => {
      this.frame = requestAnimationFrame(advance);
      this.seek(this.time + (this.speed * (now - (last ?? now))) / 1000, this.event);
      last = now;
      if (this.time === this.run.duration) this.play(false);
    };
    this.frame = requestAnimationFrame(advance);
  }

  /** Stops, and goes to `time`. */
  hold(time, event = undefined) {
    this.play(false);
    this.seek(time, event);
  }

  /** Goes to an event, and brings it on to the stage. */
  choose(event) {
    if (!event) return;
    const point = event.point ?? this.run.bodiesOf(event)[0]?.motion(event.time).position;
    if (point && !this.camera.window.holds(this.camera.toPixels(point))) this.camera.lookAt(point);
    this.body = undefined;
    this.hold(event.time, event);
  }

  /** Goes to the nearest end of a tick in one direction. */
  stepTick(direction) {
    const ticks = this.time / this.run.dt + direction * 1e-6;
    this.hold((direction > 0 ? Math.ceil(ticks) : Math.floor(ticks)) * this.run.dt);
  }

  resize() {
    this.stage.resize();
    this.draw();
  }

  fit() {
    this.stage.fit();
    this.draw();
  }

  draw(isHurried = false) {
    const { run, time, body } = this;
    const tick = run.tickAt(time);
    if (this.event?.tick !== tick && this.playing) this.event = undefined;
    const { event } = this;
    const chosen = new Set(event ? run.bodiesOf(event) : [body]);
    const [trail, afterglow] = [element("trails").value * run.duration, AFTERGLOW * this.speed];
    this.stage.draw({ time, trail, afterglow, names: element("names").checked, chosen, event, isHurried });
    this.list.show(time, event);

    element("scrub").value = time;
    element("within").value = time / run.dt - (tick - 1);
    element("time").value = `${this.timeText(time)} s`;
    element("tick").value = `tick ${tick} of ${run.ticks}`;
    const caption = event ? describeEvent(event) : body?.existsAt(time) ? describeBody(body, time) : "";
    Object.assign(element("caption"), { textContent: caption, hidden: !caption });
  }

  describeRun() {
    const { title, dimensions, bodies, events, duration } = this.run;
    const totals = [counted(bodies.length, "body", "bodies"), counted(events.length, "event")];
    document.title = `${title} · carom`;
    element("title").textContent = title;
    element("summary").textContent = [`${dimensions}D`, ...totals].join(" · ");
    element("scrub").max = duration;
    element("names").checked = bodies.length <= FEW_BODIES;
    element("trails").selectedIndex = bodies.length <= FEW_BODIES ? 2 : 0;
  }

  offerViews() {
    if (this.run.dimensions === 2) return;
    const buttons = Object.entries(this.views).map(([name, view]) => {
      const button = Object.assign(document.createElement("button"), {
        id: `view-${name}`,
        textContent: name,
      });
      button.title = name === "corner" ? "Look from a corner" : `Look along the ${name} axis`;
      button.ariaPressed = view === this.camera.view;
      button.onclick = () => {
        buttons.forEach((other) => (other.ariaPressed = other === button));
        this.camera.view = view;
        this.fit();
      };
      return button;
    });
    element("views").append(...buttons);
  }

  offerSpeeds() {
    const { dt, duration } = this.run;
    const speeds = [
      ...[100, 10, 2, 1, 0.5, 0.1].map((times) => [times, times === 1 ? "real time" : `${times}× speed`]),
      ...[1, 10, 100].map((seconds) => [dt / seconds, `a tick in ${seconds} s`]),
    ].sort((a, b) => b[0] - a[0]);
    element("speed").append(...speeds.map(([speed, label]) => new Option(label, speed)));
    const fitting = speeds.find(([speed]) => speed <= Math.min(1, duration / LEAST_SHOWING)) ?? speeds.at(-1);
    element("speed").selectedIndex = speeds.indexOf(fitting);
  }

  bindControls() {
    const { run } = this;
    element("play").onclick = () => this.play(!this.playing);
    element("back").onclick = () => this.stepTick(-1);
    element("on").onclick = () => this.stepTick(1);
    element("fit").onclick = () => this.fit();
    element("trails").oninput = element("names").oninput = () => this.draw();
    element("scrub").oninput = ({ target }) => this.hold(+target.value);
    // A tick's very start belongs to the tick before, so the slider stops just short of it.
    element("within").oninput = ({ target }) =>
      this.hold((run.tickAt(this.time) - 1 + Math.max(target.value, 1e-6)) * run.dt, this.event);
  }

  bindPointer() {
    const canvas = element("stage");
    let press;
    canvas.onpointerdown = (pointer) => {
      canvas.setPointerCapture(pointer.pointerId);
      press = { pixel: pixelOf(pointer), slip: 0 };
    };
    canvas.onpointermove = (pointer) => {
      if (!press) return;
      const move = add(pixelOf(pointer), press.pixel, -1);
      press = { pixel: pixelOf(pointer), slip: press.slip + Math.hypot(...move) };
      this.camera.pan(move);
      this.draw();
    };
    canvas.onpointerup = canvas.onpointercancel = () => {
      if (press?.slip < CLICK_SLIP) {
        this.body = this.stage.bodyAt(press.pixel, this.time);
        this.seek(this.time);
      }
      press = undefined;
    };
    canvas.onwheel = (wheel) => {
      wheel.preventDefault();
      this.zoom(2 ** (-wheel.deltaY / (wheel.deltaMode ? 8 : 300)), pixelOf(wheel));
    };
  }

  zoom(factor, pixel = this.camera.size.map((pixels) => pixels / 2)) {
    this.camera.zoom(factor, pixel);
    this.draw(true);
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.draw(), ZOOM_SETTLES);
  }

  bindKeys() {
    const actions = {
      " ": () => this.play(!this.playing),
      ArrowLeft: () => this.stepTick(-1),
      ArrowRight: () => this.stepTick(1),
      ArrowUp: () => this.choose(this.list.neighbour(-1)),
      ArrowDown: () => this.choose(this.list.neighbour(1)),
      "+": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
      f: () => this.fit(),
    };
    document.onkeydown = (press) => {
      const isForOthers =
        press.ctrlKey || press.metaKey || press.altKey || press.target.matches("#search, select");
      if (isForOthers || !Object.hasOwn(actions, press.key)) return;
      press.preventDefault();
      actions[press.key]();
    };
  }
}

const pixelOf = (pointer) => [pointer.offsetX, pointer.offsetY];

function describeBody(body, time) {
  const { position, velocity } = body.motion(time);
  const kind = body.sensor ? `${body.kind} sensor` : body.kind;
  const text = `${body.name} · ${kind}\nat ${vectorText(position)} · velocity ${vectorText(velocity)}`;
  const spin = body.turns?.velocityAt(time);
  if (!spin) return text;
  return `${text} · turning ${body.dimensions === 2 ? rounded(spin[2]) : vectorText(spin)}°/s`;
}

const player = new Player(new Run(JSON.parse(element("film").textContent), element("log").textContent));
