// A blocking script, not a module, so that a dark room never gets a white flash.
{
  const root = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  /** @type {string | null} */
  let chosen = null;

  const apply = () => {
    root.dataset.theme = chosen ?? (systemIsDark.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  };

  try {
    chosen = localStorage.getItem("gnumber.theme");
  } catch {
    // Storage is switched off: follow the system.
  }
  apply();
  systemIsDark.addEventListener("change", apply);

  addEventListener("click", (event) => {
    if (!(event.target instanceof Element) || event.target.id !== "theme") return;
    chosen = root.dataset.theme === "dark" ? "light" : "dark";
    apply();
    try {
      localStorage.setItem("gnumber.theme", chosen);
    } catch {
      // The choice lasts as long as the page.
    }
  });
}
