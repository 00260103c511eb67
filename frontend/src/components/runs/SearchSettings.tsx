import { useCatalog } from "@/api/catalog";
import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { formatList, formatPercent, formatShort, humanize, plural } from "@/lib/format";

import { Facts } from "../Facts";
import { settingText } from "../forms/schemaFields";
import { roleFacts } from "./settings";

export function SearchSettings({ spec }: { spec: Schemas["SearchSpec"] }) {
  const glossary = useGlossary();
  const { learners } = useCatalog();
  const models = (spec.models ?? []).map(
    (model) => learners.find(({ id }) => id === model)?.title ?? humanize(model),
  );
  return (
    <Facts
      facts={[
        ["Limit", `${glossary.title(spec.notion)} gap of ${formatShort(spec.max_gap)}`],
        ["Confidence", spec.confidence ? formatPercent(spec.confidence) : "None demanded"],
        ["Holds the approval rate", settingText(Boolean(spec.hold_approval_rate))],
        ["Ruled out", formatList((spec.avoid ?? []).map(humanize)) || "Nothing"],
        ["Budget", plural(spec.budget ?? 0, "candidate")],
        ...roleFacts(spec.roles),
        ["Reads sensitive columns", settingText(Boolean(spec.roles.use_sensitive))],
        ["Test rows", formatPercent(spec.test_share ?? 0)],
        ["Seed", String(spec.seed)],
        ["Learners", formatList(models)],
      ]}
    />
  );
}
