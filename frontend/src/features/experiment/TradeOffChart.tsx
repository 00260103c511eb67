import { useGlossary } from "@/api/glossary";
import { type Dot, DotsChart } from "@/components/charts/DotsChart";
import { FLAGS, leading, leadingUtility } from "@/components/runs/runs";
import type { RunsProps } from "./RunsTable";

/** Each run's utility against its gap. */
export function TradeOffChart({ runs, names, notion, gaps, selected, onSelect }: RunsProps) {
  const glossary = useGlossary();
  const utility = leadingUtility(runs[0]?.utility ?? {});
  const dots = runs.flatMap((run, index): Dot[] => {
    const [x, y, name = ""] = [
      gaps[index]?.value,
      leading(run).utility[utility]?.value,
      names[index],
    ];
    const flags = run.flags.map((flag) => FLAGS[flag].label).join(", ");
    const series = index ? flags || "Mitigated" : "Baseline";
    return x == null || y == null
      ? []
      : [{ name, label: name, x, y, series, filled: true, key: index ? run.id : "" }];
  });
  const unit = glossary.term(utility)?.unit ?? "number";
  const chart = {
    title: "What each run trades",
    caption:
      "Toward the top left, a run is more useful with a smaller gap. Point at a dot for its name.",
    x: {
      title: `${glossary.title(notion)} gap`,
      unit: "number" as const,
      spans: [0],
      marks: {},
      labels: [],
    },
    y: { title: glossary.title(utility), unit, spans: [], marks: {}, labels: [] },
    lines: [],
    dots,
  };
  return <DotsChart chart={chart} height={320} selected={selected} onSelect={onSelect} />;
}
