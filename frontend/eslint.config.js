import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import { existsSync, readdirSync } from "node:fs";
import typescript from "typescript-eslint";

const featuresFolder = `${import.meta.dirname}/src/features`;
const features = existsSync(featuresFolder) ? readdirSync(featuresFolder) : [];

const forbidImports = (files, regex, message) => ({
  files,
  rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
});

export default defineConfig(
  { ignores: ["src/api/schema.d.ts"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    plugins: { "react-hooks": reactHooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "JSXAttribute[name.name='dangerouslySetInnerHTML'], MemberExpression[property.name='innerHTML']",
          message: "Users' text must stay text.",
        },
      ],
    },
  },
  forbidImports(
    ["src/{api,components,lib}/**"],
    "(^@|\\.\\.)/(app|features)/",
    "Shared code does not depend on the app or on a feature.",
  ),
  features.map((feature) => {
    const others = ["app", ...features.filter((other) => other !== feature)].join("|");
    return forbidImports(
      [`src/features/${feature}/**`],
      `(^@|\\.\\.)(/features)?/(${others})/`,
      "Features do not import each other or the app: move what they share to components, api or lib.",
    );
  }),
);
