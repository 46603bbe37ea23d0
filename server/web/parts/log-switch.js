import { h } from "../lib/dom.js";
import { t } from "../lib/locale.js";

/** The button for a logarithmic axis. The choice is kept in the address, so it survives a reload and travels with a link. */
export class LogSwitch {
  on = new URLSearchParams(location.search).has("log");

  /** @param {() => void} onChange */
  constructor(onChange) {
    const toggle = () => {
      this.on = !this.on;
      this.element.setAttribute("aria-pressed", String(this.on));
      const address = new URL(location.href);
      if (this.on) address.searchParams.set("log", "1");
      else address.searchParams.delete("log");
      history.replaceState(null, "", address);
      onChange();
    };
    this.element = h("button", { class: "small", "aria-pressed": String(this.on), onclick: toggle }, t("Log axis"));
  }
}
