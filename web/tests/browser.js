// Drives the system's own browsers, and fails on any console message, exception or request.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

const kinds = {
  chromium: {
    programs: ["chromium"],
    // Root, as in CI, can have no sandbox.
    options: { browser: "chrome", args: ["--disable-gpu", "--disable-quic", "--no-sandbox"] },
  },
  firefox: { programs: ["firefox-esr", "firefox"], options: { browser: "firefox" } },
};

export const browserNames = process.env.BROWSERS?.split(",") ?? Object.keys(kinds);

/** The program is $CHROMIUM or $FIREFOX, or else on the path. */
export function launch(name) {
  const { options, programs } = kinds[name];
  const folders = process.env.PATH.split(delimiter);
  const onPath = programs.flatMap((program) => folders.map((folder) => join(folder, program)));
  const executablePath = process.env[name.toUpperCase()] ?? onPath.find(existsSync);
  assert.ok(executablePath, `install ${programs[0]}, or set ${name.toUpperCase()}`);
  return puppeteer.launch({ ...options, executablePath, timeout: 120_000 });
}

/** A tab, used as a reader would. Each action lasts until its result is drawn. */
export class Reader {
  complaints = [];

  static async open(browser) {
    const reader = new Reader();
    const page = (reader.page = await browser.newPage());
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => reader.complaints.push(message.text()));
    page.on("pageerror", (error) => reader.complaints.push(error.stack));
    page.on("request", (request) => {
      if (!/^(file|blob|data|about):/.test(request.url())) reader.complaints.push(request.url());
    });
    return reader;
  }

  async visit(file, fragment = "", width = 1280) {
    const url = pathToFileURL(file).href;
    if (this.page.url().startsWith(url)) await this.page.goto("about:blank");
    const size = this.page.viewport();
    if (size?.width !== width || size.height !== 900)
      await this.page.setViewport({ width, height: 900 });
    await this.page.goto(url + fragment);
    await this.unpacked();
  }

  /** Changes the fragment of the page that is open. */
  async follow(fragment) {
    await this.page.evaluate((hash) => {
      if (location.hash === hash) return null;
      location.hash = hash;
      return new Promise((done) => addEventListener("hashchange", () => done(), { once: true }));
    }, fragment);
    await this.drawn();
  }

  async back() {
    await this.page.evaluate(() => {
      history.back();
      return new Promise((done) => addEventListener("popstate", () => done(), { once: true }));
    });
    await this.drawn();
  }

  async reload() {
    await this.page.reload();
    await this.unpacked();
  }

  async unpacked() {
    await this.page.evaluate(async () => {
      while (!document.querySelector("h1, [role=alert]"))
        await new Promise((done) => setTimeout(done, 10));
    });
    await this.drawn();
  }

  drawn = () =>
    this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );

  /** Calls `read` in the page, with the elements that a selector finds. */
  all = (selector, read, ...values) =>
    this.page.evaluate(
      `(${read})([...document.querySelectorAll(${JSON.stringify(selector)})], ` +
        `...${JSON.stringify(values)})`,
    );

  texts = (selector) => this.all(selector, (found) => found.map((each) => each.textContent));
  text = async (selector) => (await this.texts(selector))[0];
  value = (selector) => this.all(selector, ([field]) => field.value);
  attributes = (selector, name) =>
    this.all(selector, (found, key) => found.map((each) => each.getAttribute(key)), name);
  isShown = (selector) =>
    this.all(selector, (found) =>
      found.some((each) => each.checkVisibility({ visibilityProperty: true })),
    );
  /** Whether the first such element is wholly in the window. */
  isInView = (selector) =>
    this.all(selector, ([element]) => {
      const { bottom, left, right, top } = element.getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight && left >= 0 && right <= innerWidth;
    });
  /** What a pane of the listing has chosen: its `address` or its `place`. */
  chosen = async (pane, name) =>
    (await this.attributes(`.${pane} [aria-selected=true]`, `data-${name}`))[0];
  column = (heading) => this.texts(`.kernels td[data-heading="${heading}"]`);
  names = () => this.texts(".kernels td a");
  fact = (within, label) => this.text(`${within} [data-label="${label}"]`);

  /** A table's rows as objects, by heading. */
  rows = (selector, heading) =>
    this.all(
      selector,
      (tables, wanted) => {
        const cells = (row) => [...row.cells].map((cell) => cell.textContent);
        const { rows } = tables.find((table) => cells(table.rows[0]).includes(wanted));
        const [head, ...body] = [...rows].filter((row) => !row.matches(".below")).map(cells);
        return body.map((row) => Object.fromEntries(head.map((key, at) => [key, row[at]])));
      },
      heading,
    );

  /** Brings the first element with this text into view, and gives its box. */
  box = (selector, text = "") =>
    this.all(
      selector,
      (found, wanted) => {
        const element = found.find((each) => each.textContent.includes(wanted));
        element.scrollIntoView({ block: "center" });
        return element.getBoundingClientRect().toJSON();
      },
      text,
    );

  async click(selector, text) {
    const { height, left, top, width } = await this.box(selector, text);
    await this.page.mouse.click(left + Math.min(width / 2, 20), top + Math.min(height / 2, 20));
    await this.drawn();
  }

  /** Moves to a share of a plot's width, some pixels above its axis. */
  async point(plot, share, height = 40) {
    const { bottom, left, width } = await this.box(`${plot} .u-over`);
    await this.page.mouse.move(Math.round(left + share * width), Math.round(bottom - height));
    await this.drawn();
  }

  async pressButton() {
    await this.page.mouse.down();
    await this.page.mouse.up();
    await this.drawn();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.drawn();
  }

  focus = (selector) => this.all(selector, ([element]) => element.focus());

  async type(selector, text) {
    await this.all(selector, ([field]) => [field.focus(), field.select()].length);
    await (text ? this.page.keyboard.type(text) : this.page.keyboard.press("Backspace"));
    await this.drawn();
  }

  async choose(selector, value) {
    await this.page.select(selector, value);
    await this.drawn();
  }

  /** The fragment, once it has this text. */
  async link(text = "") {
    return this.page.evaluate(async (wanted) => {
      for (let tries = 0; !location.hash.includes(wanted); ++tries) {
        if (tries === 1000) throw new Error(`no ${wanted} in ${location.hash}`);
        await new Promise((done) => setTimeout(done, 20));
      }
      return location.hash;
    }, text);
  }
}
