// What is shown: the time, the chosen event and body, and the view of them.

/** For how many seconds, as they are watched, a contact stays marked. */
const AFTERGLOW = 0.4;

/** A zoom is over after this many milliseconds with no more of it. */
const ZOOM_SETTLES = 150;

class Player {
  time = 0;
  playing = false;
  /** That of the chosen event, which stays chosen only while the time is in its tick. */
  spotlight = undefined;
  /** The chosen body, which stays chosen at any time. */
  body = undefined;
  /** What a fitted view shows beside the scene. */
  extras = [];

  constructor(run, checks) {
    Object.assign(this, {
      run,
      checks,
      scene: sceneOf(run),
      views: viewsOf(run),
      clock: new Clock(run, checks.rows),
    });
    this.camera = new Camera(Object.values(this.views)[0]);
    this.stage = new Stage(element("stage"), run, this.camera);
    this.list = new EventList(checks, this.clock, (event) => this.choose(event));
    this.address = new Address(this);
    bindPanel(this);
    bindControls(this);
    bindPointer(element("stage"), this);
    bindKeys(this);
    this.resize();
    if (!this.address.read() && checks.opening) this.choose(checks.opening);
    new ResizeObserver(() => this.resize()).observe(element("stage"));
  }

  /** Seconds of the run to a second of watching. */
  get speed() {
    return +element("speed").value;
  }

  get tick() {
    return this.run.tickAt(this.time);
  }

  /** How much of the tick has passed. */
  get share() {
    return this.time / this.run.dt - (this.tick - 1);
  }

  /** The point of the chosen event, or else of the chosen body, if there is one. */
  get focus() {
    return this.spotlight?.focus ?? this.body?.middleAt(this.body.placeAt(this.time));
  }

  seek(time, spotlight) {
    this.time = clamp(time, 0, this.run.duration);
    this.spotlight = spotlight?.tick === this.tick ? spotlight : undefined;
    this.address.writeSoon();
    this.draw();
  }

  play(playing) {
    cancelAnimationFrame(this.frame);
    this.playing = playing;
    element("play").textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    if (this.time === this.run.duration) this.time = 0;
    this.list.follow();
    let last;
    const advance = (now) => {
      this.frame = requestAnimationFrame(advance);
      this.seek(this.time + (this.speed * (now - (last ?? now))) / 1000, this.spotlight);
      last = now;
      if (this.time === this.run.duration) this.play(false);
    };
    this.frame = requestAnimationFrame(advance);
  }

  /** Stops, and goes to `time`. */
  hold(time, spotlight = undefined) {
    this.play(false);
    this.list.follow();
    this.seek(time, spotlight);
  }

  holdInTick(share) {
    this.hold(this.run.inTick(this.tick, (this.tick - 1 + share) * this.run.dt), this.spotlight);
  }

  stepInTick(share) {
    this.holdInTick(this.share + share);
  }

  /** Goes to the nearest end of a tick in one direction. */
  stepTick(direction) {
    const { run, tick, time } = this;
    this.hold(run.endOf(direction > 0 && time < run.endOf(tick) ? tick : tick + direction));
  }

  /** Goes to an event, and brings it on to the stage. */
  choose(event) {
    const spotlight = new Spotlight(this.run, event);
    this.extras = spotlight.balls;
    if (this.camera.isFitted) this.refit();
    else if (spotlight.focus) this.camera.reveal(spotlight.focus);
    this.hold(spotlight.moment, spotlight);
  }

  /** Goes to the time or the tick that is typed in a `field`. */
  goTo(field) {
    const time = this.clock.parse(field.value);
    field.setCustomValidity(
      Number.isFinite(time) ? "" : "Type seconds, as in 1.5, or a tick, as in tick 90.",
    );
    if (!field.reportValidity()) return;
    this.hold(time);
    field.value = "";
    element("list").focus();
  }

  /** Lists just the rows of one of the list's filters, and goes to the first. */
  showOnly(filter) {
    [element("kind").value, element("search").value] = [filter, ""];
    this.list.filter();
    this.choose(this.list.shown[0]);
    element("list").focus();
  }

  stepEvent(direction) {
    const event = this.list.neighbour(direction);
    if (event) this.choose(event);
  }

  chooseBody(body) {
    this.body = body;
    this.address.writeSoon();
    this.draw();
  }

  /** Chooses the next of the event's bodies, or else of those present that the filter matches. */
  stepBody(direction) {
    const isMatch = (body) => body.existsAt(this.time) && this.list.matches(body.name);
    const bodies = this.spotlight?.bodies.length ? this.spotlight.bodies : this.run.bodies.filter(isMatch);
    const index = bodies.indexOf(this.body);
    this.body = bodies.at(index < 0 ? Math.min(direction, 0) : (index + direction) % bodies.length);
    if (this.focus) this.camera.reveal(this.focus);
    this.chooseBody(this.body);
  }

  /**
   * Chooses the body that the filter names, if it is just one, and the next event unless a listed one is
   * chosen.
   */
  chooseMatches() {
    const matches = this.run.bodies.filter((body) => this.list.matches(body.name));
    this.chooseBody(
      this.run.byName.get(element("search").value.trim()) ?? (matches.length === 1 ? matches[0] : this.body),
    );
    if (!this.list.shown.includes(this.spotlight?.event)) this.stepEvent(1);
  }

  chooseNothing() {
    this.body = undefined;
    this.seek(this.time, undefined);
  }

  refit() {
    this.camera.fit(this.scene.concat(this.extras));
  }

  /** Shows the whole scene, with every body where it is now. */
  fit() {
    this.extras = moversAt(this.run, this.time).concat(this.spotlight?.balls ?? []);
    this.refit();
    this.draw();
  }

  resize() {
    this.stage.resize();
    if (this.camera.isFitted) this.refit();
    this.draw();
  }

  lookFrom(view) {
    this.camera.view = view;
    if (this.camera.isFitted) this.refit();
    else if (this.focus) this.camera.lookAt(this.focus);
    this.draw();
  }

  zoom(factor, pixel) {
    this.camera.zoom(factor, pixel);
    this.draw(true);
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.draw(), ZOOM_SETTLES);
  }

  zoomOnChosen(factor) {
    if (this.focus) this.camera.lookAt(this.focus);
    this.zoom(factor, this.camera.window.middle);
  }

  draw(isHurried = false) {
    const { run, time, body, spotlight, focus } = this;
    const captions = [
      spotlight ? describeEvent(spotlight, this.clock) : "",
      body ? describeBody(body, time) : "",
    ];
    const covered = showCaption(...captions, focus && this.camera.toPixels(focus));
    const [trail, afterglow] = [element("trails").value * run.duration, AFTERGLOW * this.speed];
    this.stage.draw({
      time,
      trail,
      afterglow,
      names: element("names").checked,
      body,
      spotlight,
      covered,
      isHurried,
    });
    this.list.show(time, spotlight?.event);

    element("scrub").value = time;
    element("within").value = this.share;
    element("time").value =
      `${time === spotlight?.event.moment ? this.clock.textOfRow(spotlight.event) : this.clock.text(time)} s`;
    element("tick").value = `tick ${this.tick} of ${run.ticks}`;
  }
}

function openPlayer() {
  const [film, checks] = ["film", "checks-data"].map((id) => JSON.parse(element(id).textContent));
  const run = new Run(film, element("log").textContent);
  return new Player(run, new Checks(run, checks));
}

const player = openPlayer();
