// The plan's goals, preferred source and time. They too are lines of the corrections file.

function retract(summary, ...statements) {
  return inTurn(() => ({ route: "retract", body: { summary, statements }, summary }));
}

const goalName = (goal) => pageOf(goal)?.title ?? goal;

function planControls() {
  const chip = (goal) => {
    const onclick = () => retract(`“${goalName(goal)}” is no longer a goal`, statement("", "goal", goal));
    const label = `Remove the goal ${goalName(goal)}`;
    return h("button.chip.goal", { onclick, "aria-label": label, "data-key": "plan goal" }, goalName(goal), " ×");
  };
  const time = course.plan.minutes ? `Time: ${duration(course.plan.minutes)}…` : "Set a time…";
  return h(
    "div.controls.plan-settings",
    { role: "group", "aria-label": "What the plan is for" },
    course.plan.goals.map(chip),
    action("Add a goal…", "plan goal", askGoal),
    action(time, "plan time", askMinutes),
    sourceChoice(),
  );
}

function askGoal() {
  const submit = ({ goal }) => edit(`“${goal}” is a goal`, statement("", "goal", goal));
  const names = distinct([...teachers.keys(), ...pages.map((page) => page.title)]);
  ask("Add a goal", "Add", submit, suggestingField("goal", "A concept, a page or a few words", names));
}

function askMinutes() {
  const earlier = course.plan.minutes;
  const submit = ({ minutes }) => {
    const whole = String(Number(minutes));
    if (minutes) edit(`The plan has ${duration(Number(whole))}`, statement("", "minutes", whole));
    else if (earlier) retract("The plan has no time limit", statement("", "minutes", String(earlier)));
  };
  const input = h("input", { name: "minutes", type: "number", min: 1, value: earlier });
  ask("The time for reading", "Save", submit, labelled("Minutes, or nothing for no limit", input));
}

function sourceChoice() {
  const sources = distinct(pages.map((page) => page.source))
    .filter(Boolean)
    .sort();
  const preferred = editing.preferred.filter((name) => sources.includes(name));
  const onchange = ({ target: { value } }) =>
    value
      ? edit(`The source “${value}” is preferred`, statement("", "prefer", value))
      : retract("No source is preferred", statement("", "prefer", ...preferred));
  const options = [["", "No preferred source"], ...sources.map((name) => [name, `Prefer ${name}`])];
  const attributes = { "aria-label": "Preferred source", "data-key": "plan source", onchange };
  return sources.length > 1 && selection(options, preferred[0] ?? "", attributes);
}
