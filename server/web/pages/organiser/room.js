// The dialog for a new classic room that requires tokens.
import { h } from "../../lib/dom.js";
import { ask } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { choiceControl, fields, idControl, numberControl, readControls, writeControls } from "./controls.js";
import { goTo, order } from "./session.js";

export function askForRoom() {
  const controls = {
    id: idControl("room-final"),
    numbers: choiceControl(t("Numbers"), t("For each team and round."), [
      [1, t("how many numbers|One")],
      [2, t("how many numbers|Two")],
    ]),
    rounds: numberControl(t("Rounds"), t("0 is endless.")),
    duration: numberControl(t("Longest round, in seconds"), t("From 3 to 200.")),
  };
  writeControls(controls, { numbers: 2, rounds: 400, duration: 5 });
  const create = async () => {
    const { id } = await order("POST /v1/rooms", {}, { tokens: true, ...readControls(controls) });
    goTo(`league=${id}`);
  };
  ask(
    t("New classic room"),
    t("Create the room"),
    create,
    h("p", {}, t("You add teams or import a class list in the next step. Each team saves its token as token.txt.")),
    fields(controls),
  );
}
