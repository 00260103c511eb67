/** Keeps users' text in tooltips from being read as HTML. */

type Formatter = (...parts: unknown[]) => unknown;

/** ECharts reads what a formatter returns as HTML; a text node keeps it text. */
function asText(formatter: Formatter): Formatter {
  return (...parts) => {
    const lines = String(formatter(...parts) ?? "").split("\n");
    const box = document.createElement("div");
    lines.forEach((line, index) => {
      const row = box.appendChild(document.createElement("div"));
      row.textContent = line;
      if (index === 0 && lines.length > 1) row.style.fontWeight = "600";
    });
    return box;
  };
}

export function withTextTooltips(node: unknown, key?: string): unknown {
  if (Array.isArray(node)) return node.map((item) => withTextTooltips(item, key));
  if (node === null || typeof node !== "object" || ArrayBuffer.isView(node)) return node;
  return Object.fromEntries(
    Object.entries(node).map(([name, value]) =>
      key === "tooltip" && name === "formatter"
        ? [name, asText(typeof value === "function" ? value : () => value)]
        : [name, withTextTooltips(value, name)],
    ),
  );
}
