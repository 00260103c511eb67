import { Alert, Text } from "@mantine/core";
import { Anchor, Scale } from "lucide-react";

import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { formatList, formatPercent, formatShort } from "@/lib/format";

import type { Weights } from "../api";

const FIRM_FROM = 0.95;

interface Props {
  stability: Schemas["Stability"];
  weights: Weights;
  names: Map<string, string>;
}

/** Whether the first place would survive slightly other weights. */
export function TopRankStability({ stability, weights, names }: Props) {
  const glossary = useGlossary();
  const { leader_id, wobble, top_shares, tied, tipping } = stability;
  if (tied.length) {
    const sharing = formatList([leader_id, ...tied].map((id) => names.get(id) ?? id));
    return (
      <Alert role="note" color="yellow" icon={<Scale size={18} />} title="First place is a tie">
        {sharing} have the same score. Weigh another criterion to tell them apart.
      </Alert>
    );
  }
  const share = top_shares[leader_id] ?? 0;
  const firm = share >= FIRM_FROM;
  const rivals = Object.entries(top_shares)
    .filter(([id, won]) => id !== leader_id && won > 0)
    .map(([id, won]) => `${names.get(id)} in ${formatPercent(won)}`);
  return (
    <Alert
      role="note"
      color={firm ? "brand" : "yellow"}
      icon={firm ? <Anchor size={18} /> : <Scale size={18} />}
      title={
        firm
          ? "The top rank holds when the weights change a little"
          : "The top rank hangs on the weights"
      }
    >
      <Text size="sm">
        With every weight moved by up to {formatShort(wobble * 100)}%, {names.get(leader_id)} comes
        first in {formatPercent(share)} of the cases
        {rivals.length > 0 && `; ${formatList(rivals)}`}.{" "}
        {tipping
          ? `${names.get(tipping.run_id)} draws level if the weight of ${glossary.title(tipping.criterion)} goes from ${weights[tipping.criterion] ?? 0} to ${formatShort(Number(tipping.weight.toPrecision(3)))}.`
          : "No change of a single weight puts another run ahead."}
      </Text>
      <Text size="sm" mt={4}>
        Whether the runs themselves differ beyond noise is tested below.
      </Text>
    </Alert>
  );
}
