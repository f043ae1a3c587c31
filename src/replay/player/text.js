// Numbers, events and bodies in words. Names only ever reach the page as `textContent`.

/** A number's last digit is about this share of it, as far as its body's size allows. */
const DIGITS = 1e-6;

/**
 * As shares of a body's size: the coarsest last digit, so that motion shows far from the origin, and the
 * finest, below which all is rounding.
 */
const [COARSEST, FINEST] = [1e-5, 1e-9];

/** The share of a number that a double can be trusted for, and the digits that this makes. */
const [TRUSTED, TRUSTED_DIGITS] = [1e-13, 15];

/** What stands for a body's size in an angle. */
const WHOLE_TURN = 360;

const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const decadeOf = (number) => 10 ** Math.floor(Math.log10(number));
const multiple = (count, step) => String(+(count * step).toPrecision(TRUSTED_DIGITS));

/**
 * A vector or a single number, to the digits that suit a body of some size. A `doubt` that they show
 * is stated.
 */
function quantity(parts, size, doubt = 0) {
  const largest = Math.max(...parts.map(Math.abs));
  const finest = decadeOf(
    Math.max(clamp(DIGITS * largest, FINEST * size, COARSEST * size), TRUSTED * largest),
  );
  const step = Math.max(finest, decadeOf(doubt) / 10);
  const numbers = parts.map((part) => multiple(Math.round(part / step), step)).join(", ");
  const text = parts.length > 1 ? `(${numbers})` : numbers;
  if (doubt <= finest / 2) return text;
  const bound = doubt + step / 2;
  return `${text} ± ${multiple(Math.ceil(bound / decadeOf(bound)), decadeOf(bound))}`;
}

/** Where there is no size to choose digits by, a unit stands in. */
const sizeOf = (body) => body?.shape.size || 1;

function bodiesText(event) {
  if (!event.bodies) return `${event.a} / ${event.b}`;
  if (event.event === "despawn") return event.name;
  if (event.event === "note") return `${event.name}: ${JSON.stringify(event.value)}`;
  const more = (event.count ?? event.bodies.length) - NAMES_SHOWN;
  const names = event.bodies.slice(0, NAMES_SHOWN).join(", ") || "none";
  const label = event.name ?? event.cause;
  return `${label ? `${label}: ` : ""}${names}${more > 0 ? ` and ${more} more` : ""}`;
}

/** How many characters of a changed value are shown. */
const LONGEST_VALUE = 70;

/** One field that differs from the other log's. */
function describeField({ field, a, b, by }) {
  const digits = (_, part) => (typeof part === "number" ? +part.toPrecision(TRUSTED_DIGITS - 6) : part);
  const shown = (value) =>
    value === null ? "absent" : JSON.stringify(value, digits).slice(0, LONGEST_VALUE);
  return `${field} ${shown(a)} → ${shown(b)}${by ? ` (by ${+by.toPrecision(3)})` : ""}`;
}

const CHANGES = {
  missing: "missing: only the other log has it",
  extra: "extra: the other log does not have it",
  changed: "changed from the other log:",
  was: "the other log has it here, and it has changed:",
  moved: "moved: the other log has it elsewhere in the order",
};

function describeEvent({ event, smallest, misses }, clock) {
  const size = sizeOf(smallest);
  // An impulse has a mass in it, so the body's size says nothing of its digits.
  const facts = [
    `time ${clock.textOfRow(event)} s`,
    event.point && `at ${quantity(event.point, size)}`,
    event.speed !== undefined && `speed ${quantity([event.speed], size)}`,
    event.impulse !== undefined && `impulse ${quantity([event.impulse], event.impulse || 1)}`,
    event.scene && `least gap ${quantity([event.gap], size)} at ${quantity([event.closest], 1)} s`,
    event.scene && `near from ${quantity([event.since], 1)} to ${quantity([event.time], 1)} s`,
    !event.scene && event.gap !== undefined && `gap ${quantity([event.gap], size)}`,
    event.detail,
    event.initial && "placed overlapping",
    event.collapsed && "bounce cut to end a collapse",
    !event.bodies && event.cause && `cause: ${event.cause}`,
  ];
  const found = misses.map(
    ({ body, place }) => `${body.name} at ${quantity(body.originAt(place), sizeOf(body))}`,
  );
  const tunnel = ["tunnel: a check at the tick's end alone would have missed it", found.join(" and ")];
  return [
    `${event.event} · ${bodiesText(event)}`,
    facts.filter(Boolean).join(" · "),
    event.tunnel && tunnel.filter(Boolean).join(", with "),
    event.change && [CHANGES[event.change.kind], ...event.change.fields.map(describeField)].join("\n"),
    ...Array.from(event.fails ?? [], ({ line, message }) => `fails line ${line}: ${message}`),
  ]
    .filter(Boolean)
    .join("\n");
}

function describeBody(body, time) {
  const heading = `${body.name} · ${body.kind}${body.sensor ? " sensor" : ""}`;
  if (!body.existsAt(time)) return `${heading}\n${time < body.born ? "not yet spawned" : "despawned"}`;
  const [{ velocity }, doubts] = [body.path.motion(time), body.path.doubtsAt(time)];
  const position = body.originAt(body.placeAt(time));
  if (body.pivot) doubts[0] += body.turns.doubtsAt(time)[0] * Math.hypot(...body.pivot);
  const [at, speed] = [position, velocity].map((it, kind) => quantity(it, sizeOf(body), doubts[kind]));
  const moving = `at ${at} · velocity ${speed}`;
  return [heading, moving, body.turns && describeTurning(body.turns, time)].filter(Boolean).join("\n");
}

function describeTurning(turns, time) {
  const [{ rotation, velocity }, doubts] = [turns.motion(time), turns.doubtsAt(time)];
  const pose =
    turns.dimensions === 2
      ? `${quantity(rotation, WHOLE_TURN, doubts[0] / DEGREE)}°`
      : quantity(rotation, 1, doubts[0]);
  return `rotation ${pose} · turning ${quantity(velocity, WHOLE_TURN, doubts[1] / DEGREE)}°/s`;
}
