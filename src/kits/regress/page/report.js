// The page: a list of the failures, a card for each, and the filter.

// Text from the report only ever becomes text nodes.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}
const figure = (className, caption, ...children) => make("figure", {className}, make("figcaption", {}, caption), ...children);
const picture = (src, alt, className = "") => make("img", {src, alt, className, draggable: false});
const badge = entry => make("span", {className: "status " + entry.status}, entry.status);

function metrics({flip, wrongPixels, differentPixels, psnr}) {
  return `FLIP mean ${flip.mean.toFixed(5)}, max ${flip.max.toFixed(3)} · ${wrongPixels} wrong of ${differentPixels} different pixels` +
         (psnr === null ? "" : ` · PSNR ${psnr.toFixed(1)} dB`);
}

function wipe(entry) {
  const over = picture(entry.actual, "actual", "over"), bar = make("span", {className: "bar"});
  const frame = make("div", {className: "frame"}, picture(entry.expected, "expected"), over, bar);
  const slider = make("input", {type: "range", min: 0, max: 100, step: 0.1, value: 50, ariaLabel: "Wipe"});
  slider.oninput = () => {
    over.style.clipPath = `inset(0 0 0 ${slider.value}%)`;
    bar.style.left = slider.value + "%";
  };
  slider.oninput();
  bar.onpointerdown = event => bar.setPointerCapture(event.pointerId);
  bar.onpointermove = event => {
    if (!bar.hasPointerCapture(event.pointerId)) return;
    const box = frame.getBoundingClientRect();
    slider.value = 100 * (event.clientX - box.left) / box.width;
    slider.oninput();
  };
  return figure("wipe", "Wipe: expected on the left, actual on the right", frame, slider);
}

function heatScale() {
  const ramp = make("i", {style: `background: linear-gradient(90deg, ${report.heatScale})`});
  return make("p", {className: "scale soft"}, "FLIP error: 0", ramp, "1");
}

function stepTile(step) {
  const thumbnail = step.thumbnail && make("div", {}, picture(step.thumbnail, ""));
  for (let cell = 0; thumbnail && step.first && cell < 36; ++cell)
    if (Math.floor(step.cells / 2 ** cell) % 2)
      thumbnail.append(make("i", {style: `left: ${cell % 6 / 0.06}%; bottom: ${Math.floor(cell / 6) / 0.06}%`}));
  const facts = [step.first ? "first change" : step.state !== "unknown" && step.state, step.nanPixels && `${step.nanPixels} NaN`,
                 "→ " + step.target, step.view && "view " + step.view, step.frame && "frame " + step.frame];
  return make("figure", {className: `step ${step.state}${step.first ? " first" : ""}`, title: step.file && `${step.file}:${step.line}`},
              thumbnail, make("figcaption", {}, make("b", {}, step.step), facts.filter(Boolean).join(" · ")));
}

function approval(command) {
  const code = make("code", {}, command), button = make("button", {ariaLive: "polite"}, "Copy");
  let timer;
  button.onclick = () => {
    getSelection().selectAllChildren(code);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    clearTimeout(timer);
    timer = setTimeout(() => button.textContent = "Copy", 1500);
  };
  return make("p", {className: "approve"}, make("span", {className: "soft"}, "To approve"), code, button);
}

function pictures(entry) {
  const shown = (key, caption, ...more) =>
      entry[key] && figure(key, caption, make("div", {className: "frame"}, picture(entry[key], key)), ...more);
  const row = make("div", {className: "row"}, shown("expected", "Expected"), shown("actual", "Actual"),
                   shown("heat", "Heat map", heatScale()), entry.heat && wipe(entry));
  if (entry.heat) row.append(zoom(entry, row));
  const leftOut = !entry.actual && entry.status !== "broken";
  return leftOut ? make("p", {className: "soft"}, "The page had no room for these pictures. Run this case alone to see them.") : row;
}

const failure = (entry, index) =>
    make("article", {id: "failure-" + index}, make("h2", {}, badge(entry), make("span", {className: "name"}, entry.name)),
         make("p", {className: "problem"}, entry.problem),
         make("ul", {}, ...entry.findings.map(line => make("li", {}, line))),
         entry.comparison && make("p", {className: "soft"}, metrics(entry.comparison)),
         entry.approve && approval(entry.approve),
         entry.steps && make("div", {className: "strip"}, ...entry.steps.map(stepTile)),
         pictures(entry));
const link = (entry, index) => make("li", {}, badge(entry), make("a", {href: "#failure-" + index}, entry.name),
                                    make("span", {className: "soft"}, entry.problem.split("\n")[0]));
const success = entry => make("li", {}, badge(entry), make("span", {className: "name"}, entry.name),
                              entry.comparison?.differentPixels && make("span", {className: "soft"}, " — " + metrics(entry.comparison)));
const list = (title, items, open) => items.length && make("details", {open}, make("summary", {}, `${title} (${items.length})`), make("ul", {}, ...items));
const cases = count => `${count} ${count === 1 ? "case" : "cases"}`;

const report = JSON.parse(document.getElementById("report").textContent);
const passed = entry => entry.status === "passed" || entry.status === "approved";
const failures = report.cases.filter(entry => !passed(entry)), successes = report.cases.filter(passed);
const verdict = failures.length ? `${failures.length} of ${cases(report.cases.length)} failed`
              : report.passed ? `${successes.length} of ${cases(report.cases.length)} passed` : "the run failed";
document.title = document.querySelector("h1").textContent = `${report.name}: ${verdict}`;
document.getElementById("device").textContent = report.device;
document.getElementById("problem").textContent = report.problem;
document.getElementById("counts").append(...Object.entries(report.counts).reverse().filter(([, count]) => count)
    .map(([status, count]) => make("span", {className: "status " + status}, `${status}: ${count}`)));

const links = failures.map(link), cards = failures.map(failure), lines = successes.map(success);
const passedList = list("Passed", lines, report.passed);
const main = document.querySelector("main");
main.append(...[links.length && make("nav", {ariaLabel: "Failures"}, make("ol", {}, ...links)), ...cards, passedList,
                list("Baselines that no case uses", report.unused.map(path => make("li", {}, path)), true)].filter(Boolean));
for (const first of main.querySelectorAll(".first"))
  first.parentNode.scrollLeft = first.offsetLeft - first.parentNode.offsetLeft - (first.parentNode.clientWidth - first.offsetWidth) / 2;

document.getElementById("filter").oninput = ({target}) => {
  const text = target.value.trim(), matches = entry => entry.name.toLowerCase().includes(text.toLowerCase());
  failures.forEach((entry, index) => links[index].hidden = cards[index].hidden = !matches(entry));
  successes.forEach((entry, index) => lines[index].hidden = !matches(entry));
  if (passedList) Object.assign(passedList, {hidden: !successes.some(matches), open: text !== "" || report.passed});
  const count = report.cases.filter(matches).length;
  document.getElementById("matches").textContent =
      text === "" ? "" : count ? `Showing ${count} of ${cases(report.cases.length)}.` : `Nothing matches “${text}”.`;
};
