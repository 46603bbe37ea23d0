import { h, refill } from "../lib/dom.js";

/** @import { Notice } from "../lib/explain.js" */

/** @typedef {Partial<Record<"warning" | "note" | "aside" | "verdict", Notice | null | false>>} Notices */

/** A band across the page for what the room should know. */
export class NoticeBand {
  element = h("div", { class: "notices", role: "status" });

  /** @param {Notices} notices */
  show(notices) {
    refill(this.element, notices, () =>
      Object.entries(notices).map(
        ([kind, notice]) => notice && h("p", { class: `notice ${kind}` }, h("strong", {}, notice[0]), " ", notice[1]),
      ),
    );
  }
}
