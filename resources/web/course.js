// Shows the lessons that ui/lessons/web_course.cpp has written into the page. It computes no result of its own.
"use strict";

/**
 * Texts and pictures are the numbers of their parts.
 * @typedef {{title: string, inputs: number[], lines: {text: string, tone: number}[], isDrawn: boolean}} Stage
 * @typedef {{text: string, isMet: boolean}} Goal
 * @typedef {{text: number, exhibits: number, description: number, stages: Stage[], goals: Goal[], wide: number[],
 *            narrow: number[]}} Scene
 * @typedef {{label: string, values: string[], start: number, solution: number}} Slider
 * @typedef {{place: string, asking: Scene, revealing?: Scene, question: string, choices: string[], answer: string,
 *            words: {word: string, meaning: string}[], sliders: Slider[], positions: (Scene | string)[],
 *            isInDebugger: boolean}} Page
 * @typedef {{title: string, summary: string, pages: Page[]}} Lesson
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{lessons: Lesson[], parts: string[]}} */
const course = JSON.parse(byId("course").textContent || "");
const narrowScreen = matchMedia("(max-width: 560px)");
const TONES = ["", "", "good", "late", "lost"];

/** On the contents, `lesson` is -1. `prediction` is null until the answer is shown, and empty if none was made. */
const place = { lesson: -1, page: 0, prediction: /** @type {string | null} */ (null) };

const currentPage = () => course.lessons[place.lesson].pages[place.page];
const isAsking = () => currentPage().question !== "" && place.prediction === null;
const sliderInputs = () => Array.from(byId("sliders").querySelectorAll("input"));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Reads a note on the reader's progress, and may write it first. Some browsers keep none for a file.
 * @param {string} name
 * @param {string} [value]
 */
function note(name, value) {
  try {
    const key = `tidemark/${document.title}/${name}`;
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch (refusal) {
    return null;
  }
}

function showContents() {
  byId("lessons").replaceChildren(...course.lessons.map((lesson, index) => make("li", {},
    make("a", { href: `#${index + 1}.1` }, (note(`solved/${lesson.title}`) ? "✓ " : "") + lesson.title), lesson.summary)));
  byId("introduction").hidden = course.lessons.length === 1;
  const last = note("place");
  byId("begin").setAttribute("href", last || "#1.1");
  byId("begin").textContent = last ? `Go on with lesson ${parseInt(last.slice(1))}` : "Start";
}

/**
 * A stage stands to the right of all its inputs.
 * @param {Stage[]} stages
 */
function showStages(stages) {
  /** @type {number[]} */
  const depths = [];
  /** @type {HTMLElement[]} */
  const columns = [];
  for (const stage of stages) {
    const depth = Math.max(0, ...stage.inputs.map((input) => depths[input] + 1));
    depths.push(depth);
    columns[depth] = columns[depth] || make("div", {});
    columns[depth].append(make("div", { className: stage.isDrawn ? "stage drawn" : "stage" }, make("b", {}, stage.title),
      ...stage.lines.map((line) => make("span", { className: TONES[line.tone] }, line.text))));
  }
  byId("stages").replaceChildren(...columns.flatMap((column) => ["→", column]).slice(1));
}

/**
 * The parts are Tidemark's own markup, in which the lesson's words are escaped.
 * @param {Scene} scene
 */
function showScene(scene) {
  const parts = narrowScreen.matches ? scene.narrow : scene.wide;
  byId("picture").innerHTML = parts.map((part) => course.parts[part]).join("");
  byId("picture").setAttribute("aria-label", course.parts[scene.description]);
  showStages(scene.stages);
  // What changes with the sliders goes under them, so that they hold still.
  byId(scene.goals.length > 0 ? "outcome" : "exhibits").innerHTML = course.parts[scene.exhibits];
  byId("goals").replaceChildren(...scene.goals.map((goal) =>
    make("li", { className: goal.isMet ? "good" : "" }, (goal.isMet ? "✓ " : "○ ") + goal.text)));
}

/**
 * @param {string} text
 * @param {boolean} isGood
 */
function showVerdict(text, isGood) {
  byId("verdict").textContent = text;
  byId("verdict").className = isGood ? "good" : "";
}

function showExercise() {
  const page = currentPage();
  let number = 0;
  sliderInputs().forEach((input, index) => {
    const value = page.sliders[index].values[input.valueAsNumber];
    input.setAttribute("aria-valuetext", value);
    byId("sliders").querySelectorAll("b")[index].textContent = value;
    number = number * page.sliders[index].values.length + input.valueAsNumber;
  });
  const scene = page.positions[number];
  if (typeof scene === "string") {
    byId("goals").replaceChildren();
    showVerdict(`These settings cannot run: ${scene}.`, false);
    return;
  }
  showScene(scene);
  byId("text").innerHTML = course.parts[scene.text];
  const isSolved = scene.goals.every((goal) => goal.isMet);
  showVerdict(isSolved ? "Solved." : "", true);
  if (isSolved) note(`solved/${course.lessons[place.lesson].title}`, "yes");
}

function nameOfNext() {
  const pages = course.lessons[place.lesson].pages;
  if (isAsking()) return "Show the answer";
  if (place.page + 1 < pages.length) return pages[place.page + 1].positions.length > 0 ? "To the exercise" : "Next";
  return place.lesson + 1 < course.lessons.length ? "Next lesson" : "Finish";
}

/** Shows what a prediction, a slider or the size of the screen can change. */
function refresh() {
  if (place.lesson < 0) return;
  const page = currentPage();
  const revealed = place.prediction === null ? undefined : page.revealing;
  const isRight = place.prediction === page.answer;
  const said = place.prediction ? `You said ${place.prediction}. ` : "";
  byId("choices").hidden = !isAsking();
  byId("reason").innerHTML = revealed ? course.parts[revealed.text] : "";
  byId("next").textContent = nameOfNext();
  byId("next").classList.toggle("primary", !isAsking());
  showVerdict(!revealed ? "" : isRight ? `Right: ${page.answer}.` : `${said}The answer: ${page.answer}.`, isRight);
  if (page.positions.length > 0) showExercise();
  else showScene(revealed || page.asking);
}

/** @param {string} choice */
function predict(choice) {
  place.prediction = choice;
  refresh();
  byId("next").focus({ preventScroll: true });
  byId("reason").scrollIntoView({ block: "center" });
}

function showPage() {
  const lesson = course.lessons[place.lesson];
  const page = currentPage();
  byId("title").textContent = (course.lessons.length > 1 ? `${place.lesson + 1}. ` : "") + lesson.title;
  byId("place").textContent = page.place;
  byId("text").innerHTML = course.parts[page.asking.text];
  byId("question").textContent = page.question;
  byId("choices").replaceChildren(...page.choices.map((choice) => make("button", { onclick: () => predict(choice) }, choice)));
  byId("sliders").replaceChildren(...page.sliders.map((slider) => make("label", {}, `${slider.label}: `, make("b", {}),
    make("input", { type: "range", max: String(slider.values.length - 1), value: String(slider.start), oninput: refresh }))));
  byId("words").replaceChildren(...page.words.flatMap((entry) => [make("dt", {}, entry.word), make("dd", {}, entry.meaning)]));
  byId("solve").hidden = page.sliders.every((slider) => slider.solution === slider.start);
  byId("debugger").hidden = !page.isInDebugger;
  byId("exhibits").replaceChildren();
  byId("outcome").replaceChildren();
  note("place", location.hash);
  refresh();
}

/** The address ends like `#3.2` for the second page of the third lesson. */
function followAddress() {
  const [lesson, page] = location.hash.slice(1).split(".").map((number) => parseInt(number) - 1);
  const exists = lesson in course.lessons && page in course.lessons[lesson].pages;
  Object.assign(place, { lesson: exists ? lesson : -1, page, prediction: null });
  byId("contents").hidden = exists;
  byId("lesson").hidden = !exists;
  if (exists) showPage();
  else showContents();
  scrollTo(0, 0);
  byId(exists ? "lesson" : "contents").querySelectorAll("h1")[0].focus();
}

/** @param {1 | -1} direction */
function turn(direction) {
  if (direction > 0 && isAsking()) {
    predict("");
    return;
  }
  const staysInLesson = place.page + direction in course.lessons[place.lesson].pages;
  const lesson = place.lesson + (staysInLesson ? 0 : direction);
  if (!(lesson in course.lessons)) {
    location.hash = "";
    return;
  }
  const page = staysInLesson ? place.page + direction : direction > 0 ? 0 : course.lessons[lesson].pages.length - 1;
  location.hash = `#${lesson + 1}.${page + 1}`;
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  if (place.lesson < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  // A slider keeps the arrows. A presenter's remote control sends the other two.
  const hasArrows = !(event.target instanceof HTMLInputElement);
  const choice = isAsking() ? currentPage().choices[Number(event.key) - 1] : undefined;
  if (event.key === "PageDown" || (hasArrows && event.key === "ArrowRight")) turn(1);
  else if (event.key === "PageUp" || (hasArrows && event.key === "ArrowLeft")) turn(-1);
  else if (choice !== undefined) predict(choice);
  else return;
  event.preventDefault();
}

byId("next").onclick = () => turn(1);
byId("back").onclick = () => turn(-1);
byId("solve").onclick = () => {
  sliderInputs().forEach((input, index) => { input.valueAsNumber = currentPage().sliders[index].solution; });
  refresh();
};
addEventListener("keydown", pressKey);
addEventListener("hashchange", followAddress);
narrowScreen.addEventListener("change", refresh);
followAddress();
