// The page's address holds the time and the choice, so that a link or a reload returns to them.

/** Browsers refuse to change an address much more often than once in this many milliseconds. */
const ADDRESS_INTERVAL = 400;

class Address {
  constructor(player) {
    this.player = player;
    addEventListener("hashchange", () => this.read());
    // The end of a gesture is when someone may copy the address.
    for (const gesture of ["keyup", "click", "change"])
      addEventListener(gesture, () => this.timer && this.write());
  }

  /** Goes to where the address says, and returns whether it says anything. */
  read() {
    const [{ player }, said] = [this, new URLSearchParams(location.hash.slice(1))];
    const [time, row] = [Number.parseFloat(said.get("time")), player.checks.rows[said.get("row") - 1]];
    player.body = player.run.byName.get(said.get("body"));
    if (row) player.choose(row);
    if (Number.isFinite(time)) player.hold(time, row && player.spotlight);
    return Boolean(row || player.body) || Number.isFinite(time);
  }

  writeSoon() {
    this.timer ??= setTimeout(() => this.write(), ADDRESS_INTERVAL);
  }

  write() {
    const [{ time, spotlight, body }, said] = [this.player, new URLSearchParams()];
    clearTimeout(this.timer);
    this.timer = undefined;
    said.set("time", time);
    if (spotlight) said.set("row", spotlight.event.index + 1);
    if (body) said.set("body", body.name);
    if (location.hash !== `#${said}`) history.replaceState(null, "", `#${said}`);
  }
}
