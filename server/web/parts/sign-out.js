// The question before a browser forgets every token and draft.
import { h } from "../lib/dom.js";
import { hasDrafts } from "../lib/drafts.js";
import { ask } from "../lib/forms.js";
import { t } from "../lib/locale.js";
import { signOut } from "../lib/storage.js";

/**
 * @param {string} title
 * @param {string} submitLabel
 * @param {string | false} consequence What else she should know.
 */
export function askSignOut(title, submitLabel, consequence) {
  ask(
    title,
    submitLabel,
    signOut,
    h("p", {}, t("This browser forgets every token that it has, in every tab.")),
    consequence && h("p", {}, consequence),
    hasDrafts() && h("p", {}, h("strong", {}, t("The code that you typed and did not hand in is deleted."))),
  );
}
