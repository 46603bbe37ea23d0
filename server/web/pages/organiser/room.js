// The dialog for a new classic room that requires tokens.
import { h } from "../../lib/dom.js";
import { ask } from "../../lib/forms.js";
import { choiceControl, fields, idControl, numberControl, readControls, writeControls } from "./controls.js";
import { goTo, order } from "./session.js";

export function askForRoom() {
  const controls = {
    id: idControl("room-final"),
    numbers: choiceControl("Numbers", "For each team and round.", [
      [1, "One"],
      [2, "Two"],
    ]),
    rounds: numberControl("Rounds", "0 is endless."),
    duration: numberControl("Longest round, in seconds", "From 3 to 200."),
  };
  writeControls(controls, { numbers: 2, rounds: 400, duration: 5 });
  const create = async () => {
    const { id } = await order("POST /v1/rooms", {}, { tokens: true, ...readControls(controls) });
    goTo(`league=${id}`);
  };
  ask(
    "New classic room",
    "Create the room",
    create,
    h("p", {}, "You add teams or import a class list in the next step. Each team saves its token as token.txt."),
    fields(controls),
  );
}
