import { Alert, Button, Skeleton, Text } from "@mantine/core";
import { TriangleAlert } from "lucide-react";

import { EstimateValue } from "@/components/EstimateValue";
import { FormError } from "@/components/forms/FormError";
import { Stat, StatGrid } from "@/components/Stat";
import { type Analysis, type Spec, type Subject, useSaveSpec } from "./useCausal";
import { effectFormat } from "./wording";

const HEADLINES = [
  ["observed", "Observed gap", "What the rows show, whatever the cause."],
  ["total", "Total effect", "What is left once confounders are held fixed."],
  ["direct", "Direct effect", "The part that no other column carries."],
  ["indirect", "Indirect effect", "The part that runs through other columns."],
] as const;

export function Findings({
  subject,
  spec,
  analysis,
}: {
  subject: Subject;
  spec: Spec;
  analysis: Analysis | null;
}) {
  const save = useSaveSpec(subject);
  const column = analysis?.revealing?.column;
  const omit = (name: string) => {
    const omitted = [...(spec.constraints?.omitted ?? []), name];
    save.mutate({ constraints: { ...spec.constraints, omitted } });
  };
  return (
    <>
      <StatGrid>
        {HEADLINES.map(([id, label, note]) => (
          <Stat key={id} label={label} note={note}>
            {analysis ? (
              // The reason is given once, above or below.
              <EstimateValue
                large
                estimate={{ ...analysis.effects[id], reason: null }}
                format={effectFormat(analysis)}
              />
            ) : (
              <Skeleton h={50} w="60%" animate={false} />
            )}
          </Stat>
        ))}
      </StatGrid>
      {column !== undefined && (
        <Alert
          color="yellow"
          icon={<TriangleAlert size={18} />}
          title="The groups cannot be compared like for like"
        >
          <Text size="sm">
            {analysis?.effects.direct.reason} Without it, whatever runs through that column alone
            counts as direct.
          </Text>
          <Button
            mt="sm"
            size="xs"
            maw="100%"
            h="auto"
            py={7}
            styles={{ label: { whiteSpace: "normal" } }}
            loading={save.isPending}
            onClick={() => omit(column)}
          >
            Redo without {column}
          </Button>
        </Alert>
      )}
      <FormError error={save.error} />
    </>
  );
}
