import { SimpleGrid, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { OptionFields, type SpecFields } from "../forms/OptionFields";
import { Section } from "../Section";
import { ChangeRolesButton } from "./JobForm";

type Existing = Pick<Schemas["ExperimentSpec"], "roles" | "score_cutoff">;

/** The fields here that show their own errors. */
export const EXISTING_FIELDS = ["score_cutoff"];

/** The scores or decisions that new models are compared with, and where those scores decide. */
export function ExistingFields(props: SpecFields<Existing> & { datasetId: string }) {
  const { datasetId, spec } = props;
  const { decision, score, problem } = spec.roles;
  const column = decision ?? score;
  const needsCutoff = score && !decision && problem !== "regression";
  return (
    <Section title="Existing process" actions={<ChangeRolesButton datasetId={datasetId} />}>
      <Text size="sm" c={column ? undefined : "dimmed"} style={{ overflowWrap: "anywhere" }}>
        {column
          ? `“${column}” is judged on the same test rows, and every model is compared with it. No trained model reads it.`
          : "To compare with the scores or decisions that you use today, name their column in the roles."}
      </Text>
      {(needsCutoff || spec.score_cutoff != null) && (
        <SimpleGrid minColWidth={280}>
          <OptionFields {...props} paths={EXISTING_FIELDS} automatic="Assumed from the scores" />
        </SimpleGrid>
      )}
    </Section>
  );
}
