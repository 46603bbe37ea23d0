// The dialog for a new classic room that requires tokens.
import { h } from "../../lib/dom.js";
import { ask, field } from "../../lib/forms.js";
import { choiceControl, idInput, numberControl, readControls, writeControls } from "./controls.js";
import { goTo, order } from "./session.js";

export function askForRoom() {
  const id = idInput();
  const controls = {
    numbers: choiceControl("Numbers", "For each team and round.", [
      [1, "One"],
      [2, "Two"],
    ]),
    rounds: numberControl("Rounds", "0 is endless."),
    duration: numberControl("Longest round, in seconds", "From 3 to 200."),
  };
  writeControls(controls, { numbers: 2, rounds: 400, duration: 5 });
  ask(
    "New classic room",
    "Create the room",
    async () => {
      const room = await order("POST", "/v1/rooms", { id: id.value.trim(), tokens: true, ...readControls(controls) });
      goTo(`league=${room.id}`);
    },
    h("p", {}, "You add teams or import a roster in the next step. Each team saves its token as token.txt."),
    field("Name", id, "Letters a to z, digits and hyphens."),
    ...Object.values(controls).map(({ element }) => element),
  );
}
