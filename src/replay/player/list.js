// The list of events. Only the rows in sight exist, so its length does not matter.

const ROW_HEIGHT = 24;

/**
 * The test of whether a name holds some text, in any letter case. `*` stands for any text or none. Text that is
 * one of the `whole` names means that one alone.
 */
function matcherOf(text, whole) {
  if (whole.has(text.trim())) return (name) => name === text.trim();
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
  constructor(checks, clock, onChoose) {
    const events = checks.rows;
    Object.assign(this, { events, clock, onChoose, list: element("list"), rows: element("rows") });
    this.names = new Set([...checks.run.byName.keys(), ...events.flatMap(namesOf)]);
    const kinds = [...new Set(events.map((event) => event.event))];
    /** Each a value, a label and the test of a row. */
    this.filters = [
      ["", "all", () => true],
      ...filtersOf(checks),
      ["tunnel", "tunnel", (event) => event.tunnel],
      ...kinds.map((kind) => [kind, kind, (event) => event.event === kind]),
    ];
    element("kind").append(...this.filters.map(([value]) => new Option("", value)));
    element("kind").oninput = element("search").oninput = () => this.filter();
    this.list.addEventListener("pointerdown", () => (this.isFollowing = false));
    this.list.onscroll = () => this.show(this.time, this.chosen);
    this.filter();
  }

  filter() {
    this.matches = matcherOf(element("search").value, this.names);
    const named = this.events.filter(
      (event) => namesOf(event).some(this.matches) || this.matches(event.name ?? ""),
    );
    const { options, selectedIndex } = element("kind");
    this.filters.forEach(
      ([, label, test], index) => (options[index].text = `${label} (${named.filter(test).length})`),
    );
    this.shown = named.filter(this.filters[selectedIndex][2]);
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
      row.ariaSelected = event === this.chosen;
      Object.assign(row, { ariaPosInSet: first + offset + 1, ariaSetSize: this.shown.length });
      row.classList.toggle("ahead", event.moment > this.time);
    });
    this.list.setAttribute("aria-activedescendant", rows.get(this.chosen)?.id ?? "");
  }

  row(event) {
    const [row, kind] = [document.createElement("div"), span("kind", event.event)];
    Object.assign(row, {
      className: "row",
      id: `row-${event.index}`,
      role: "option",
      onclick: () => this.onChoose(event),
    });
    row.style.height = `${ROW_HEIGHT}px`;
    kind.style.setProperty("--kind", EVENT_COLOURS[event.event] ?? "");
    row.append(span("time", this.clock.alignedTextOfRow(event)), kind, span("bodies", bodiesText(event)));
    if (event.change) row.append(span("fault", event.change.kind));
    if (event.fails) row.append(span("fault", "fails"));
    if (event.tunnel) row.append(span("tunnel", "tunnel"));
    row.title = row.ariaLabel = Array.from(row.children, (part) => part.textContent.trim()).join(", ");
    return row;
  }
}
