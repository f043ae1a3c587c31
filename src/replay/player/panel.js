// The verdicts, above the list of events. A click on one lists its rows, and goes to the first.

const DIFFERENCES = "differences";

/** The list's filters for the checks that have rows, each a value, a label and the test of a row. */
function filtersOf({ expectations, firstDifference }) {
  const ofRules = expectations.map((expectation, number) => [
    `rule-${number}`,
    `line ${expectation.line}`,
    (row) => row.fails?.has(expectation),
  ]);
  return [
    ...(firstDifference ? [[DIFFERENCES, DIFFERENCES, (row) => row.change]] : []),
    ...ofRules.filter((_, number) => expectations[number].findings.length > 0),
  ];
}

function bindPanel(player) {
  const { expectations, against, firstDifference } = player.checks;
  const item = ({ passed, title, message, filter }) => {
    const [item, body] = [document.createElement("li"), document.createElement(filter ? "button" : "div")];
    item.className = passed ? "passed" : "failed";
    body.append(span("verdict", passed ? "passed" : "failed"), " ", span("rule", title));
    if (!passed) body.append(" ", span("message", message));
    body.title = title;
    if (filter) body.onclick = () => player.showOnly(filter);
    item.append(body);
    return item;
  };
  const verdicts = expectations.map(({ passed, line, rule, message, findings }, number) => ({
    passed,
    title: `line ${line}: ${rule}`,
    message,
    filter: findings.length > 0 && `rule-${number}`,
  }));
  if (against) {
    const [title, filter] = [`the same as ${against.a.file}`, firstDifference && DIFFERENCES];
    verdicts.unshift({ passed: against.same, title, message: describeDiff(against), filter });
  }
  const failed = verdicts.filter(({ passed }) => !passed).length;
  element("checks").hidden = verdicts.length === 0;
  element("checks").open = failed > 0;
  element("tally").textContent = `${failed || "none"} of ${counted(verdicts.length, "check")} failed`;
  for (const verdict of verdicts.sort((a, b) => a.passed - b.passed))
    element("verdicts").append(item(verdict));
}

function describeDiff({ start, total, marks, finish }) {
  const counts = Object.entries(total).filter(([, count]) => count > 0);
  const isCut = counts.reduce((sum, [, count]) => sum + count, 0) > marks.length;
  return [
    start.length > 0 && `set up differently: ${start.map(describeField).join(", ")}`,
    counts.map(([kind, count]) => `${count.toLocaleString("en")} ${kind}`).join(", "),
    isCut && `only the first ${marks.length.toLocaleString("en")} are marked`,
    finish.length > 0 && "the final state differs",
  ]
    .filter(Boolean)
    .join("; ");
}
