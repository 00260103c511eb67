import { Text } from "@mantine/core";
import { Fragment } from "react";

import type { Schemas } from "@/api/client";
import { useServerLost } from "@/api/connection";
import { humanize, plural } from "@/lib/format";
import type { Study } from "./api";
import classes from "./StepGraph.module.css";

type Step = Schemas["StudyStep"];

const STAGES = [
  ["split", "Data"],
  ["candidates", "Learners"],
  ["selection", "Baseline"],
  ["arms", "Interventions"],
  ["summary", "Results"],
] as const;

/** From one node's middle to the next; the style sheet reads it too. */
const PITCH = 90;

export function StepGraph({ study }: { study: Study }) {
  const columns = STAGES.map(([stage]) => study.steps.filter((step) => step.stage === stage));
  const height = PITCH * Math.max(...columns.map(({ length }) => length));
  const baseline = study.candidates.find(({ model }) => model === study.baseline);
  const notes: Record<string, string | undefined> = {
    split: plural(study.plan.rows.used, "row"),
    selection: baseline?.title ?? (study.candidates.length ? "Your choice" : undefined),
  };
  return (
    <div
      role="group"
      aria-label="Graph of the steps"
      tabIndex={0}
      className={classes.graph}
      style={{ "--pitch": `${PITCH}px` } as object}
    >
      {STAGES.map(([stage, heading], index) => (
        <Fragment key={stage}>
          {index > 0 && (
            <Edges from={columns[index - 1] ?? []} to={columns[index] ?? []} height={height} />
          )}
          <div className={classes.stage}>
            <Text size="xs" c="dimmed" fw={600} ta="center">
              {heading}
            </Text>
            <ul style={{ height }}>
              {columns[index]?.map((step) => (
                <Node key={step.id} step={step} note={notes[stage]} />
              ))}
            </ul>
          </div>
        </Fragment>
      ))}
    </div>
  );
}

function Node({ step, note }: { step: Step; note?: string }) {
  const { title, tasks } = step;
  const state = useServerLost() && step.state === "running" ? "not_known" : step.state;
  return (
    <li className={classes.node} data-state={state} aria-label={`${title}: ${humanize(state)}`}>
      <Text size="sm" fw={600} lh={1.2}>
        {title}
      </Text>
      <div className={classes.status}>
        <Text size="xs" lh={1.2}>
          {humanize(state)}
          {note && ` · ${note}`}
        </Text>
        {tasks.length > 1 && (
          <span className={classes.folds}>
            {tasks.map((task) => (
              <i key={task.id} data-state={task.state} title={`${task.label}: ${task.state}`} />
            ))}
          </span>
        )}
      </div>
    </li>
  );
}

function Edges({ from, to, height }: { from: Step[]; to: Step[]; height: number }) {
  const middle = (column: Step[], step: Step) =>
    height / 2 + PITCH * (column.indexOf(step) - (column.length - 1) / 2);
  return (
    <svg
      aria-hidden
      className={classes.edges}
      height={height}
      viewBox={`0 0 100 ${height}`}
      preserveAspectRatio="none"
    >
      {from.flatMap((source) =>
        to.map((target) => {
          const [start, end] = [middle(from, source), middle(to, target)];
          return (
            <path
              key={`${source.id} ${target.id}`}
              data-passed={source.state === "done" && target.state !== "left_out"}
              d={`M0 ${start}C50 ${start} 50 ${end} 100 ${end}`}
            />
          );
        }),
      )}
    </svg>
  );
}
