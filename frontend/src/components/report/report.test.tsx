/** The dashboard against the fixture that the HTML page and the terminal are held to. */

import { MantineProvider } from "@mantine/core";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";

import { glossaryOf, type Term } from "@/api/glossary";
import type { Report } from "@/api/reports";
import { valueText } from "@/lib/estimate";
import { FORMATS, type Unit } from "@/lib/format";
import fixture from "../../../../tests/present/fixture.json";
import { type ChartTable, ValuesTable } from "../charts/ValuesTable";
import { Blocks } from "./Blocks";
import { Findings } from "./Findings";

// Drawing needs a browser, so a chart is read here by its table view.
vi.mock("../charts/Chart", () => ({
  Chart: (props: { title: string; table: ChartTable }) => <ValuesTable {...props} />,
}));

const report = fixture.report as unknown as Report;
const blocks = report.sections.flatMap((section) => section.blocks);
const { hostile } = fixture;
const ESCAPED = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&amp;": "&" };

function markup(content: ReactNode): string {
  const client = new QueryClient();
  const terms = [{ id: "selection_rate", title: "Selection rate", unit: "percent" } as Term];
  client.setQueryData(["glossary"], glossaryOf({ terms, notation: "" }));
  return renderToStaticMarkup(
    <MantineProvider>
      <QueryClientProvider client={client}>{content}</QueryClientProvider>
    </MantineProvider>,
  ).replace(/<style.*?<\/style>/gs, "");
}

const textOf = (html: string) =>
  Object.entries(ESCAPED)
    .reduce(
      (text, pair) => text.replaceAll(...pair),
      html.replace(/<wbr\/>|\u2060/g, "").replace(/<[^>]*>/g, " "),
    )
    .replace(/\s+/g, " ")
    .replace("Not defined", "not defined")
    .trim();

const inner = (html: string, tag: string) =>
  [...html.matchAll(new RegExp(`<${tag}\\b[^>]*>(.*?)</${tag}>`, "gs"))].map(([, it = ""]) => it);
const drawn = (kind: string) =>
  markup(<Blocks blocks={blocks.filter((block) => block.kind === kind)} />);
const rowsOf = (kind: string) =>
  inner(drawn(kind), "tr")
    .slice(1)
    .map((row) => inner(row, "t[hd]").map(textOf));

test.each(Object.keys(FORMATS) as Unit[])("a %s is written as the server writes it", (unit) => {
  const written = fixture.numbers.map(({ value }) => valueText(value, FORMATS[unit]).toLowerCase());
  expect(written).toEqual(fixture.numbers.map((each) => each[unit]));
});

test("findings keep their order, their words and their levels", () => {
  const levels = ["Disparity", "Inconclusive", "Within tolerance", "Caution", "Note"];
  expect(inner(markup(<Findings findings={report.findings} />), "li").map(textOf)).toEqual(
    report.findings.map(({ title, text }, at) => `${levels[at]} ${title && `${title}: `}${text}`),
  );
});

test("a table has the fixture's cells, with their marks, its notes and the glossary", () => {
  const cells = fixture.cells.map((row) => row.map((cell) => cell.slice(0, 2).join(" ").trim()));
  cells[1]?.splice(3, 1, `Better †† ${cells[1][3]}`);
  expect(rowsOf("table")).toEqual(cells);
  expect(textOf(drawn("table"))).toContain(fixture.footnotes[0]);
  expect(drawn("table")).toContain('aria-label="About Selection rate"');
});

test("figures and charts write each value in its unit", () => {
  expect(textOf(drawn("figure"))).toContain("57.3% 0.020% to 99.950%");
  expect(rowsOf("intervals")).toEqual([
    ["Women", "57.3% (0.020% to 99.950%)"],
    [hostile, expect.stringMatching(/^not defined: .* has no rows/)],
  ]);
  expect(rowsOf("lines")).toContainEqual(["Women", "0.573", "0.020%"]);
  expect(rowsOf("waterfall")[1]).toEqual(["Remains", "-3.0 points (-5.0 to -1.0 points)"]);
  expect(rowsOf("boxes")[0]?.join(" ")).toBe(
    "Baseline Women 10.0% 20.0% 30.0% 40.0% 50.0% 10.1% *",
  );
});

test("users' text stays text", () => {
  const html = markup(<Blocks blocks={[...report.lead, ...blocks]} />);
  expect(html).not.toContain("<script");
  expect(textOf(html)).toContain(`Scenario. ${hostile}`);
});
