import js from "@eslint/js";
import globals from "globals";

const markup = "Names and replies are text: set textContent.";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: markup },
        { property: "outerHTML", message: markup },
        { property: "insertAdjacentHTML", message: markup },
      ],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
