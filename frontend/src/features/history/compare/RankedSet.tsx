import { Paper, Text } from "@mantine/core";
import { SlidersHorizontal } from "lucide-react";

import { useGlossary } from "@/api/glossary";
import { seriesColor, usePalette } from "@/components/charts/palette";
import { NextStep } from "@/components/NextStep";
import { Section } from "@/components/Section";
import { SideBySide } from "@/components/SideBySide";
import { EmptyState, Loaded } from "@/components/states";
import { useRanking, type Weights } from "../api";
import { type Comparable, criteriaOf, runNames, type SelectedRun } from "./comparison";
import { CriteriaLines, ParallelCoordinates } from "./ComparisonCharts";
import { NoiseCheck } from "./NoiseCheck";
import { RankingTable } from "./RankingTable";
import { TopRankStability } from "./TopRankStability";
import { WeightSliders } from "./WeightSliders";

interface Props {
  runs: SelectedRun[];
  comparable: Comparable;
  weights: Weights;
  onWeights: (weights: Weights) => void;
}

/** One set of comparable runs, ranked under the weights. */
export function RankedSet({ runs, comparable, weights, onWeights }: Props) {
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
  const [leader] = contenders;
  const weighed = Object.values(weights).some((weight) => weight > 0);
  return (
    <>
      <SideBySide first={3}>
        <WeightSliders
          weights={weights}
          available={criteriaOf(
            runs.map(({ run }) => run),
            comparable,
          )}
          onChange={onWeights}
        />
        <Section
          title="Ranking"
          description="By point values: runs whose scores lie close together may not truly differ."
        >
          {Object.values(comparable.unlike).map((reason) => (
            <Text key={reason} size="sm" c="dimmed">
              {reason}
            </Text>
          ))}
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
      </SideBySide>
      {runs.length > 1 && !ranking.isLoading && (
        <NoiseCheck
          key={ids.join()}
          runs={runs}
          names={names}
          unlike={comparable.unlike}
          order={ranked.length ? ranked.map(({ run }) => run.id) : ids}
        />
      )}
      {weighed &&
        contenders.length > 0 &&
        [ParallelCoordinates, CriteriaLines].map((ComparisonChart, index) => (
          <Paper key={index} withBorder p="lg">
            <ComparisonChart contenders={contenders} criteria={criteria} />
          </Paper>
        ))}
      {weighed && leader && (
        <NextStep to={`/runs/${leader.run.id}`} action="Open the first run">
          See who gains and who loses under {leader.name} before you use it.
        </NextStep>
      )}
    </>
  );
}

/** The score with the user's weights filled in, and the server's general rule. */
function Formula({ weights, rule }: { weights: Weights; rule: string }) {
  const glossary = useGlossary();
  const weighed = Object.entries(weights).filter(([, weight]) => weight > 0);
  const total = weighed.reduce((sum, [, weight]) => sum + weight, 0);
  return (
    <Paper p="sm" bg="var(--page-background)">
      <Text size="sm" fw={600}>
        Score = ({weighed.map(([id, weight]) => `${weight} × ${glossary.title(id)}`).join(" + ")}) /{" "}
        {total}
      </Text>
      <Text size="xs" c="dimmed" mt={4}>
        In general, {rule}
      </Text>
    </Paper>
  );
}
