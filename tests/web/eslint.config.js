// Run from the project's root, so that it reaches server/web: see scripts/suites/web.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-var": "error",
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names must stay text: use h().",
        })),
      ],
    },
  },
  { files: ["server/web/**"], languageOptions: { globals: globals.browser } },
  // Tests also hold functions that run in the page.
  { files: ["tests/web/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
