/** Fails on an import cycle between modules, also one that only types or a lazy import close. */
import { relative } from "node:path";
import ts from "typescript";

const root = import.meta.dirname;
const { config } = ts.readConfigFile(`${root}/tsconfig.json`, ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, root);

const importsOf = (file) =>
  ts
    .preProcessFile(ts.sys.readFile(file))
    .importedFiles.filter(({ fileName }) => /^(\.|@\/)/.test(fileName))
    .map(({ fileName }) => ts.resolveModuleName(fileName, file, options, ts.sys).resolvedModule)
    .flatMap((module) => module?.resolvedFileName ?? []);

const seen = new Set();
const cycles = [];

function visit(file, trail) {
  if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file]);
  if (seen.has(file)) return;
  seen.add(file);
  for (const imported of importsOf(file)) visit(imported, [...trail, file]);
}

for (const file of fileNames) visit(file, []);
if (cycles.length) {
  const lines = cycles.map((cycle) => cycle.map((file) => relative(root, file)).join(" -> "));
  throw new Error(`Import cycles:\n${lines.join("\n")}`);
}
