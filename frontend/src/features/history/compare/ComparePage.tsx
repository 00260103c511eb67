import { Alert, Button, Grid, Paper, Radio, Stack, Text } from "@mantine/core";
import { ListOrdered, SlidersHorizontal, TriangleAlert } from "lucide-react";
import { Link } from "react-router";

import { seriesColor, usePalette } from "@/components/charts/palette";
import { PageHeader } from "@/components/PageHeader";
import { Section } from "@/components/Section";
import { EmptyState, Loaded } from "@/components/states";
import { formatList, plural } from "@/lib/format";
import { useUrlParams } from "@/lib/useUrlParams";

import { useRanking, useSelectedRuns, type Weights } from "../api";
import {
  comparableSets,
  criteriaOf,
  readWeights,
  runNames,
  type SelectedRun,
  writeWeights,
} from "./comparison";
import { CriteriaLines, ParallelCoordinates } from "./ComparisonCharts";
import { NoiseCheck } from "./NoiseCheck";
import { Formula, RankingTable } from "./RankingTable";
import { TopRankStability } from "./TopRankStability";
import { WeightSliders } from "./WeightSliders";

const keyOf = (set: SelectedRun[]) => set[0]?.run.comparable_key ?? "";

export default function ComparePage() {
  const [params, update] = useUrlParams();
  const runIds = [...new Set(params.getAll("run"))];
  const selection = useSelectedRuns(runIds);
  const back = `/history?${new URLSearchParams(runIds.map((id) => ["run", id]))}`;
  return (
    <>
      <PageHeader
        title="Compare and rank"
        description="Say how much each criterion matters to you, and the runs reorder."
        trail={[{ label: "History", to: back }]}
        actions={
          <Button component={Link} to={back} variant="default">
            Change the selection
          </Button>
        }
      />
      <Loaded query={selection}>
        {(runs) => {
          const sets = comparableSets(runs);
          const set = sets.find((one) => keyOf(one) === params.get("set")) ?? sets[0];
          if (!set) {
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
              <Comparison
                key={keyOf(set)}
                runs={set}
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

interface ComparisonProps {
  runs: SelectedRun[];
  weights: Weights;
  onWeights: (weights: Weights) => void;
}

function Comparison({ runs, weights, onWeights }: ComparisonProps) {
  const palette = usePalette();
  const ids = runs.map(({ run }) => run.id);
  const ranking = useRanking(ids, weights);
  const names = runNames(runs);
  const criteria = Object.keys(weights);
  const ranked = ranking.data?.groups[0] ?? [];
  // The leaders get the colors, in the order of selection so that a color follows its run.
  const colored = ids.filter((id) =>
    ranked.slice(0, palette.series.length).some(({ run }) => run.id === id),
  );
  const contenders = ranked.map((one) => ({
    ...one,
    name: names.get(one.run.id) ?? one.run.title,
    color: colored.includes(one.run.id)
      ? seriesColor(palette, colored.indexOf(one.run.id))
      : palette.axis,
  }));
  const weighed = Object.values(weights).some((weight) => weight > 0);
  return (
    <>
      <Grid>
        <Grid.Col span={{ base: 12, md: 3 }}>
          <WeightSliders
            weights={weights}
            available={criteriaOf(runs.map(({ run }) => run))}
            onChange={onWeights}
          />
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 9 }}>
          <Section
            title="Ranking"
            description="By point values: runs whose scores lie close together may not truly differ."
          >
            {weighed ? (
              <Loaded query={ranking}>
                {({ formula, stability: [stability] }) => (
                  <>
                    <RankingTable contenders={contenders} criteria={criteria} />
                    {stability && (
                      <TopRankStability stability={stability} weights={weights} names={names} />
                    )}
                    <Formula weights={weights} rule={formula} />
                  </>
                )}
              </Loaded>
            ) : (
              <EmptyState
                icon={SlidersHorizontal}
                title="Nothing is weighed"
                description="Give at least one criterion a weight above 0."
              />
            )}
          </Section>
        </Grid.Col>
      </Grid>
      {runs.length > 1 && <NoiseCheck key={ids.join()} runs={runs} names={names} />}
      {weighed &&
        contenders.length > 0 &&
        [ParallelCoordinates, CriteriaLines].map((ComparisonChart, index) => (
          <Paper key={index} withBorder p="lg">
            <ComparisonChart contenders={contenders} criteria={criteria} />
          </Paper>
        ))}
    </>
  );
}
