// What tests say of the run: the findings of its expectations, and how it differs from another log.
//
// Each is a row in the list of events. One that is an event of the run marks that event's own row.

/** The keys that are taken from another log's events. Any other could be mistaken for one of the page's own. */
const FOREIGN_KEYS = "event tick time a b name value cause count bodies point normal speed impulse".split(
  " ",
);

/** The same for an event and for a finding of it. */
function findingKey({ event, time, a, b, name, bodies }) {
  const names = a !== undefined ? [a, b] : event === "jam" || event === "probe" ? bodies : [name];
  return JSON.stringify([event, time, names[0] ?? null, names[1] ?? null]);
}

class Checks {
  /** The rows that are no events of this run. */
  added = [];

  constructor(run, { expectations, against }) {
    Object.assign(this, { run, expectations, against });
    if (against) this.markDifferences(against);
    const isFound = expectations.some(({ findings }) => findings.length > 0);
    const events = Map.groupBy(isFound ? run.events : [], findingKey);
    for (const expectation of expectations) this.markFindings(expectation, events);
    /** Every row, in time order. */
    this.rows = run.events.concat(this.added).sort((a, b) => a.moment - b.moment);
    this.rows.forEach((row, index) => (row.index = index));
  }

  /** The row at which the page opens, if something is wrong. */
  get opening() {
    return this.firstDifference ?? this.rows.find((row) => row.fails);
  }

  add(row) {
    this.added.push(this.run.placed(row));
    return row;
  }

  markFindings(expectation, events) {
    for (const { kind, a, b, time, ...rest } of expectation.findings) {
      const known = events.get(JSON.stringify([kind, time, a, b]));
      const names = b === null ? { bodies: a === null ? [] : [a] } : { a, b };
      for (const row of known ?? [this.add({ event: kind, time, ...names, ...rest })])
        (row.fails ??= new Set()).add(expectation);
    }
  }

  markDifferences({ marks, first, finish }) {
    // A log's first event is on its second line.
    const eventAt = (line) => this.run.events[line - 2];
    for (const { kind, a, line, fields } of marks) {
      const was = a && this.foreign(a.event);
      const row = line ? eventAt(line) : this.add(was);
      row.change = { kind, fields };
      if (line && was?.point && row.point && !areEqual(was.point, row.point))
        row.points = [was.point, row.point];
      // An event that has gone to another tick is listed at its old time too.
      const old = was && was.tick !== row.tick ? this.add({ ...was, change: { kind: "was", fields } }) : row;
      if (line ? line === first.b?.line : a.line === first.a?.line)
        this.firstDifference = old.moment < row.moment ? old : row;
    }
    const ofBodies = finish.filter((change) => change.body !== undefined);
    for (const [body, fields] of Map.groupBy(ofBodies, (change) => change.body)) {
      const { a, b } = fields.find(({ field }) => field === "position") ?? {};
      const points = [a, b].every((point) => this.isPoint(point)) ? [a, b] : undefined;
      const row = this.add({ event: "final", time: this.run.duration, bodies: [body], points });
      row.change = { kind: "changed", fields };
      this.firstDifference ??= row;
    }
  }

  isPoint(value) {
    return value?.length === this.run.dimensions && value.every?.(Number.isFinite);
  }

  /** An event of the other log, which may be of another release, length or number of dimensions. */
  foreign(event) {
    const row = {
      time: 0,
      ...Object.fromEntries(Object.entries(event).filter(([key]) => FOREIGN_KEYS.includes(key))),
    };
    if (!this.isPoint(row.point) || !this.isPoint(row.normal)) delete row.point;
    return row;
  }
}
