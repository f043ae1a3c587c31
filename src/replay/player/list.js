// The list of events. Only the rows in sight exist, so its length does not matter.

const ROW_HEIGHT = 24;

/** The test of whether a name holds some text, in any letter case. `*` stands for any text or none. */
function matcherOf(text) {
  const pieces = text.trim().toLowerCase().split("*");
  return (name) => {
    let rest = name.toLowerCase();
    return pieces.every((piece) => {
      const at = rest.indexOf(piece);
      rest = rest.slice(at + piece.length);
      return at >= 0;
    });
  };
}

const isOfKind = (event, kind) => !kind || (kind === "tunnel" ? event.tunnel : event.event === kind);

function span(className, textContent) {
  return Object.assign(document.createElement("span"), { className, textContent });
}

class EventList {
  time = 0;
  chosen = undefined;
  /** False from when the user takes hold of the list until they next move the time. */
  isFollowing = true;
  /** Where the list last scrolled itself to. Any other scroll is the user's. */
  ownScroll = 0;
  /** The rows in sight, by event. Each is kept while it is, so that a click or a swipe on it can finish. */
  inSight = new Map();

  /** `onChoose` is given the event whose row is clicked. */
  constructor(events, timeText, onChoose) {
    Object.assign(this, { events, timeText, onChoose, list: element("list"), rows: element("rows") });
    const kinds = ["", "tunnel", ...new Set(events.map((event) => event.event))];
    element("kind").append(...kinds.map((kind) => new Option("", kind)));
    element("kind").oninput = element("search").oninput = () => this.filter();
    this.list.onpointerdown = () => (this.isFollowing = false);
    this.list.onscroll = () => this.show(this.time, this.chosen);
    this.filter();
  }

  filter() {
    this.matches = matcherOf(element("search").value);
    const named = this.events.filter(
      (event) => namesOf(event).some(this.matches) || this.matches(event.name ?? ""),
    );
    const ofKind = (kind) => named.filter((event) => isOfKind(event, kind));
    for (const option of element("kind").options)
      option.text = `${option.value || "all"} (${ofKind(option.value).length})`;
    this.shown = ofKind(element("kind").value);
    this.rows.style.height = `${this.shown.length * ROW_HEIGHT}px`;
    this.follow();
    this.show(this.time, this.chosen);
  }

  /**
   * The next row in a direction from the chosen event. With none chosen, those at the time shown count
   * both ways.
   */
  neighbour(direction) {
    const { shown, chosen, time } = this;
    const offset = (event) => (chosen ? event.index - chosen.index : event.moment - time || direction);
    const count = (holds) => partitionPoint(shown.length, (row) => holds(offset(shown[row])));
    return shown[direction > 0 ? count((offset) => offset <= 0) : count((offset) => offset < 0) - 1];
  }

  follow() {
    Object.assign(this, { isFollowing: true, ownScroll: this.list.scrollTop });
  }

  show(time, chosen) {
    Object.assign(this, { time, chosen });
    this.isFollowing &&= this.list.scrollTop === this.ownScroll;
    if (this.isFollowing) this.scrollToPresent();
    this.draw();
  }

  /** Scrolls to the chosen event, or else to the time shown, unless it is in sight. */
  scrollToPresent() {
    const { shown, chosen, time, list } = this;
    const row = chosen
      ? partitionPoint(shown.length, (row) => shown[row].index < chosen.index)
      : countUpTo(shown, time);
    const top = row * ROW_HEIGHT;
    if (top < list.scrollTop || top + ROW_HEIGHT > list.scrollTop + list.clientHeight)
      list.scrollTop = top - list.clientHeight / 2;
    this.ownScroll = list.scrollTop;
  }

  draw() {
    const first = Math.floor(this.list.scrollTop / ROW_HEIGHT);
    const events = this.shown.slice(first, first + Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 1);
    const rows = new Map(events.map((event) => [event, this.inSight.get(event) ?? this.row(event)]));
    for (const [event, row] of this.inSight) if (!rows.has(event)) row.remove();
    this.inSight = rows;
    events.forEach((event, offset) => {
      const row = rows.get(event);
      if (!row.parentNode) this.rows.insertBefore(row, this.rows.children[offset] ?? null);
      row.style.top = `${(first + offset) * ROW_HEIGHT}px`;
      row.classList.toggle("chosen", event === this.chosen);
      row.classList.toggle("ahead", event.moment > this.time);
    });
  }

  row(event) {
    const [row, kind] = [document.createElement("div"), span("kind", event.event)];
    Object.assign(row, { className: "row", onclick: () => this.onChoose(event) });
    row.style.height = `${ROW_HEIGHT}px`;
    kind.style.setProperty("--kind", EVENT_COLOURS[event.event] ?? "");
    row.append(span("time", this.timeText(event.time)), kind, span("bodies", bodiesText(event)));
    if (event.tunnel) row.append(span("tunnel", "tunnel"));
    return row;
  }
}
