import { Checkbox, MultiSelect, SimpleGrid } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { NumberField } from "@/components/forms/NumberField";
import type { AuditSpec } from "./api";

interface Props {
  spec: AuditSpec;
  /** Those that this audit can answer. */
  notions: string[];
  onChange: (changes: Partial<AuditSpec>) => void;
}

/** The notions that must be within tolerance, each with limits of its own if it needs them. */
export function GateFields({ spec, notions, onChange }: Props) {
  const { title } = useGlossary();
  const { limits = {}, fail_on = [], tolerances } = spec;
  const gated = [...new Set([...fail_on, ...Object.keys(limits)])];
  const limit = (notion: string, kind: "gap" | "ratio") => (
    <NumberField
      key={`${notion} ${kind}`}
      label={`${title(notion)}: ${kind === "gap" ? "largest gap" : "lowest ratio"}`}
      placeholder={String(tolerances?.[kind] ?? "")}
      share
      value={limits[notion]?.[kind] ?? undefined}
      onChange={(value) =>
        onChange({ limits: { ...limits, [notion]: { ...limits[notion], [kind]: value } } })
      }
    />
  );
  return (
    <>
      <MultiSelect
        label="Gate"
        description="The audit passes only if these are within tolerance, also in its breakdowns."
        placeholder={gated.length ? undefined : "None"}
        searchable
        data={[...new Set([...notions, ...gated])].map((value) => ({ value, label: title(value) }))}
        value={gated}
        onChange={(chosen) =>
          onChange({
            fail_on: chosen,
            limits: Object.fromEntries(
              Object.entries(limits).filter(([notion]) => chosen.includes(notion)),
            ),
          })
        }
      />
      {gated.length > 0 && (
        <>
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            {gated.flatMap((notion) => [limit(notion, "gap"), limit(notion, "ratio")])}
          </SimpleGrid>
          <Checkbox
            label="Pass where there are too few rows to tell"
            checked={spec.inconclusive === "pass"}
            onChange={({ target }) => onChange({ inconclusive: target.checked ? "pass" : "fail" })}
          />
        </>
      )}
    </>
  );
}
