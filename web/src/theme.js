// Light or dark: the system's choice until the reader presses the button.

/**
 * Announces each change as `themechange`, since canvases do not follow the style sheet.
 * @param {HTMLElement} button
 */
export function followTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  /** @param {boolean} isDark */
  const apply = (isDark) => {
    dataset.theme = isDark ? "dark" : "light";
    button.textContent = isDark ? "Light theme" : "Dark theme";
    dispatchEvent(new Event("themechange"));
  };
  apply(system.matches);
  system.addEventListener("change", () => apply(system.matches));
  button.addEventListener("click", () => apply(dataset.theme !== "dark"));
}

/** @param {string} name A colour of style/theme.css, without the dashes. */
export const colour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
