// Times as text, and text as times.

/** Two times that differ by less than this share are one instant, apart from rounding. */
const SAME_INSTANT = 1e-12;

const MOST_DECIMALS = 15;

const FIGURE_SPACE = "\u2007";

class Clock {
  /** `rows` are all that can be listed. */
  constructor(run, rows) {
    this.run = run;
    this.decimals = clamp(3 - Math.floor(Math.log10(run.dt)), 3, MOST_DECIMALS);
    this.instants = Float64Array.from([0, ...rows.map((row) => row.time)]).sort();
  }

  /** To about a thousandth of a tick. */
  text(time) {
    return time.toFixed(this.decimals);
  }

  /** With as many more digits as tell it from the instants before and after. */
  textOfRow({ time }) {
    const { instants } = this;
    const countBelow = (limit) => partitionPoint(instants.length, (index) => instants[index] <= limit);
    const [before, after] = [-1, 1].map((side) =>
      countBelow(time + side * (SAME_INSTANT * time + Number.MIN_VALUE)),
    );
    const others = [instants[before - 1], instants[after]];
    let { decimals } = this;
    const isAmbiguous = () => others.some((other) => other?.toFixed(decimals) === time.toFixed(decimals));
    while (decimals < MOST_DECIMALS && isAmbiguous()) decimals++;
    return time.toFixed(decimals);
  }

  /** The same, with room in front so that the decimal points of a column line up. */
  alignedTextOfRow(row) {
    const [text, widest] = [this.textOfRow(row), this.text(this.run.duration)];
    return FIGURE_SPACE.repeat(Math.max(0, widest.indexOf(".") - text.indexOf("."))) + text;
  }

  /** The time that someone means by `1.5`, `1,5 s`, `tick 90` or `t90`, where a tick stands for its end. */
  parse(typed) {
    const [, tick, seconds] = /^(?:(?:tick|t|#)\s*(\d+)|([-+.,\de]+)\s*s?)$/i.exec(typed.trim()) ?? [];
    return tick ? this.run.endOf(+tick) : Number(seconds?.replace(",", "."));
  }
}
