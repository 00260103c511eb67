import { Alert, Paper, Radio, Stack, Text } from "@mantine/core";
import { ListOrdered, TriangleAlert } from "lucide-react";

import { LinkButton } from "@/components/LinkButton";
import { PageHeader } from "@/components/PageHeader";
import { EmptyState, Loaded } from "@/components/states";
import { selectionParams } from "@/lib/analyses";
import { formatList, plural } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import { useSelectedRuns } from "../api";
import { comparableSets, readWeights, type SelectedRun, writeWeights } from "./comparison";
import { RankedSet } from "./RankedSet";

const keyOf = (set: SelectedRun[]) => set[0]?.run.comparable_key ?? "";

export default function ComparePage() {
  const [params, update] = useUrlParams();
  const runIds = [...new Set(params.getAll("run"))];
  const selection = useSelectedRuns(runIds);
  const back = `/history?${selectionParams(runIds, params.getAll("weight"))}`;
  return (
    <>
      <PageHeader
        title="Compare and rank"
        description="Say how much each criterion matters to you, and the runs reorder."
        trail={[{ label: "History", to: back }]}
        actions={
          <LinkButton to={back} variant="default">
            Change the selection
          </LinkButton>
        }
      />
      <Loaded query={selection}>
        {({ runs, sets: described }) => {
          const sets = comparableSets(runs);
          const set = sets.find((one) => keyOf(one) === params.get("set")) ?? sets[0];
          const comparable = set && described[keyOf(set)];
          if (!set || !comparable) {
            return (
              <Paper withBorder>
                <EmptyState
                  icon={ListOrdered}
                  title="No runs are selected"
                  description="Select runs in History, then come back to rank them."
                />
              </Paper>
            );
          }
          const weights = readWeights(
            params.getAll("weight"),
            set.map(({ run }) => run),
            comparable,
          );
          return (
            <Stack>
              {runs.length < runIds.length && (
                <Alert color="gray" py="xs">
                  {plural(runIds.length - runs.length, "selected run has", "selected runs have")}{" "}
                  been deleted.
                </Alert>
              )}
              {sets.length > 1 && (
                <SetChoice sets={sets} shown={set} onChoose={(key) => update({ set: key })} />
              )}
              <RankedSet
                key={keyOf(set)}
                runs={set}
                comparable={comparable}
                weights={weights}
                onWeights={(changed) => update({ weight: writeWeights(changed) })}
              />
            </Stack>
          );
        }}
      </Loaded>
    </>
  );
}

function SetChoice({
  sets,
  shown,
  onChoose,
}: {
  sets: SelectedRun[][];
  shown: SelectedRun[];
  onChoose: (key: string) => void;
}) {
  const label = (set: SelectedRun[]) => {
    const experiments = formatList([...new Set(set.map(({ experiment }) => experiment.name))]);
    return `${experiments} (${set[0]?.experiment.dataset_name}, ${plural(set.length, "run")})`;
  };
  return (
    <Alert color="yellow" icon={<TriangleAlert />} title="These runs cannot be ranked together">
      <Text size="sm">
        They were judged on different data, test rows or groups, so a better figure may only mean
        easier rows.
      </Text>
      <Radio.Group label="Rank one set at a time" mt="xs" value={keyOf(shown)} onChange={onChoose}>
        {sets.map((set) => (
          <Radio key={keyOf(set)} mt={6} value={keyOf(set)} label={label(set)} />
        ))}
      </Radio.Group>
    </Alert>
  );
}
