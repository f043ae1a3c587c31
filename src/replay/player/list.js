// The list of events. Only the rows in sight exist, so its length does not matter.
// Names only ever reach the page as `textContent`.

const ROW_HEIGHT = 24;

/** How many of a jam's or a probe's bodies are named. */
const NAMES_SHOWN = 8;

/** A part this small, as a share of its vector's length, is shown as zero. */
const ROUNDING = 1e-14;

const rounded = (number) => String(+number.toPrecision(6));
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

function vectorText(vector) {
  const noise = ROUNDING * Math.hypot(...vector);
  return `(${vector.map((part) => rounded(Math.abs(part) < noise ? 0 : part)).join(", ")})`;
}

function bodiesText(event) {
  if (!event.bodies) return `${event.a} / ${event.b}`;
  const more = (event.count ?? event.bodies.length) - NAMES_SHOWN;
  const names = event.bodies.slice(0, NAMES_SHOWN).join(", ") || "none";
  return `${event.name ?? event.cause}: ${names}${more > 0 ? ` and ${more} more` : ""}`;
}

function describeEvent(event) {
  const facts = [
    event.point && `at ${vectorText(event.point)}`,
    event.speed !== undefined && `speed ${rounded(event.speed)}`,
    event.impulse !== undefined && `impulse ${rounded(event.impulse)}`,
    event.initial && "placed overlapping",
    event.collapsed && "bounce cut to end a collapse",
    !event.bodies && event.cause && `cause: ${event.cause}`,
  ];
  const tunnel = event.tunnel && "tunnel: a check at tick ends alone would have missed it";
  return [`${event.event} · ${bodiesText(event)}`, facts.filter(Boolean).join(" · "), tunnel]
    .filter(Boolean)
    .join("\n");
}

function span(className, textContent) {
  return Object.assign(document.createElement("span"), { className, textContent });
}

class EventList {
  /** `onChoose` is given the event whose row is pressed. */
  constructor(events, timeText, onChoose) {
    Object.assign(this, { events, timeText, shown: events, list: element("list"), rows: element("rows") });
    const kinds = ["tunnel", ...new Set(events.map((event) => event.event))];
    element("kind").append(new Option(`all (${events.length})`, ""));
    element("kind").append(...kinds.map((kind) => new Option(`${kind} (${this.ofKind(kind).length})`, kind)));
    element("kind").oninput = element("search").oninput = () => this.filter();
    this.list.onscroll = () => this.draw();
    // Rows are replaced as the run plays, so a whole click may never land on one.
    this.rows.onpointerdown = ({ target }) => {
      const row = target.closest(".row");
      if (row) onChoose(this.shown[row.dataset.index]);
    };
  }

  ofKind(kind) {
    return this.events.filter((event) => !kind || (kind === "tunnel" ? event.tunnel : event.event === kind));
  }

  filter() {
    const text = element("search").value.toLowerCase();
    const isNamed = (event) =>
      [...namesOf(event), event.name ?? ""].some((name) => name.toLowerCase().includes(text));
    this.shown = this.ofKind(element("kind").value).filter(isNamed);
    this.show(this.time, this.chosen);
  }

  /** The event `step` rows after the chosen one, or else the nearest to the time shown on that side. */
  neighbour(step) {
    const index = this.shown.indexOf(this.chosen);
    return this.shown[index >= 0 ? index + step : countUpTo(this.shown, this.time) + Math.min(step, 0)];
  }

  /** Scrolls to the chosen event, or else to the present, unless it is in sight. */
  show(time, chosen) {
    Object.assign(this, { time, chosen });
    this.rows.style.height = `${this.shown.length * ROW_HEIGHT}px`;
    const index = chosen ? this.shown.indexOf(chosen) : -1;
    const top = (index >= 0 ? index : countUpTo(this.shown, time)) * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.list;
    if (top + ROW_HEIGHT <= scrollTop || top >= scrollTop + clientHeight)
      this.list.scrollTop = top - clientHeight / 2;
    this.draw();
  }

  draw() {
    const first = Math.floor(this.list.scrollTop / ROW_HEIGHT);
    const inSight = this.shown.slice(first, first + Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 1);
    this.rows.replaceChildren(...inSight.map((event, offset) => this.row(event, first + offset)));
  }

  row(event, index) {
    const [row, kind] = [document.createElement("div"), span("kind", event.event)];
    row.className = `row ${event === this.chosen ? "chosen" : ""} ${event.time > this.time ? "ahead" : ""}`;
    row.dataset.index = index;
    Object.assign(row.style, { top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` });
    kind.style.color = EVENT_COLOURS[event.event] ?? "";
    row.append(span("time", this.timeText(event.time)), kind, span("bodies", bodiesText(event)));
    if (event.tunnel) row.append(span("tunnel", "tunnel"));
    return row;
  }
}
