// The controls, and all that follows them. While a field holds no value, there is no answer.
import { bullets, fill, h } from "../dom.js";
import { keys, rememberSoon, without } from "../fragment.js";
import { answerOf } from "./answer.js";
import { whatIfForm } from "./controls.js";
import { disagreement, linkOf, readLink } from "./link.js";
import { unitPicture } from "./pictures.js";
import { changed, scenarioOf, settingsOf, withOpenWave } from "./scenario.js";
import { stepPlots } from "./step-plots.js";

/** @param {import("./link.js").Faults} faults */
const noAnswer = (faults) => [
  h("div", { class: "headline bad" }, h("p", { class: "figure" }, "No answer")),
  bullets([...faults].map(([key, { message }]) => [h("code", {}, key), `: ${message}`])),
];

/**
 * @param {Data} data
 * @param {Kernel} kernel It must have an occupancy.
 * @param {Kernel | null} before In a diff, the kernel as it was.
 * @param {HTMLElement[]} fixed What holds only for the original numbers.
 */
export function workbench(data, kernel, before, fixed) {
  const original = withOpenWave(data, settingsOf(kernel));
  const link = readLink(data, original);
  const { faults } = link;
  let wanted = withOpenWave(data, link.wanted);

  /** @type {import("./controls.js").Actions} */
  const actions = {
    change(changes) {
      wanted = changed(wanted, changes);
      for (const key of faults.keys()) if (key in changes) faults.delete(key);
      record(show());
    },
    refuse(key, fault) {
      faults.set(key, fault);
      record(show());
    },
    reset: () => actions.change(original),
  };
  const form = whatIfForm(data, scenarioOf(data, kernel, original), actions);
  const plots = stepPlots(before, actions.change);
  const summary = h("section", { class: "card answer", "aria-live": "polite" });
  const footnotes = h("div", { class: "footnotes" });
  const picture = h("div");
  const details = h("div", { class: "stack details" }, plots.element, picture, fixed);
  form.element.append(footnotes);

  /** @param {import("./scenario.js").Scenario} scenario */
  function record(scenario) {
    const isOriginal = !scenario.isChanged && faults.size === 0 && data.command !== "calc";
    rememberSoon(isOriginal ? without(keys.whatIf) : linkOf(scenario, faults));
  }

  /** @param {boolean} [isFromLink] */
  function show(isFromLink) {
    const scenario = scenarioOf(data, kernel, wanted);
    form.show(scenario, faults);
    // What belongs to an answer keeps its room, or the page would jump under the reader's hands.
    for (const part of [details, footnotes]) part.style.visibility = faults.size ? "hidden" : "";
    const height = summary.getBoundingClientRect().height;
    summary.style.minHeight = faults.size > 0 && height > 0 ? `${height}px` : "";
    if (faults.size > 0) {
      fill(summary, noAnswer(faults));
      return scenario;
    }
    const answer = answerOf(data, kernel, scenario);
    const remarks = [...scenario.refusals, isFromLink && disagreement(scenario)].filter(Boolean);
    fill(summary, answer.summary, remarks.map((text) => h("p", { class: "remark warning" }, text)));
    fill(footnotes, answer.footnotes);
    fill(picture, unitPicture(scenario));
    plots.show(scenario);
    for (const element of fixed) element.hidden = scenario.isChanged;
    return scenario;
  }
  show(true);
  return h("div", { class: "workbench" }, summary, form.element, details);
}
