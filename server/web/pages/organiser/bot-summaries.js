// The server describes its built-in bots in English, as the command line does. These are the same words, to translate.
import { t } from "../../lib/locale.js";

/** @type {Record<string, string>} */
export const BOT_SUMMARIES = {
  ambusher: t("Plays the mean of the latest Gs, and pushes whenever they have been calm"),
  analog: t("Finds the past rounds most like the last two, and plays the G that followed them"),
  average: t("Plays the mean of the latest Gs"),
  constant: t("Always plays the same number"),
  copycat: t("Plays the number that won the last round"),
  forecaster: t("Learns each opponent's rule, imagines many next rounds, and plays what wins most of them"),
  last: t("Plays the last G"),
  learner: t("Learns by trial and error which of a few fixed rules wins after G rises or falls"),
  "level-k": t("Thinks k steps ahead: plays the last G times the factor, k times over"),
  median: t("Plays the middle number of the last round, which no spike can move"),
  pusher: t("Moves G with a high number, and aims its second number at where G then lands"),
  random: t("Plays any number in a range, which keeps G from dying away"),
  spiker: t("Plays like level-k, but now and then throws in a high number to upset the others"),
  trend: t("Fits a line to the latest Gs and plays its next point"),
  "two-stage": t("Guesses how many steps ahead each player thinks, then allows for its own pull on G"),
  wanderer: t("Walks its number up and down between 0 and 100, which makes G drift"),
};
