import { MultiSelect, SimpleGrid } from "@mantine/core";

import type { Schemas } from "@/api/client";
import type { ReviewSpec } from "@/api/reviews";
import { NameSelect } from "@/components/forms/NameSelect";
import { NumberField } from "@/components/forms/NumberField";
import { Section } from "@/components/Section";
import { excluding, staticColumns, withStatic } from "@/lib/roles";
import { answering, naming } from "../roles/changes";
import { FavorableField } from "../roles/FavorableField";
import { describingColumns, namesOf, type RolesForm } from "../roles/form";
import { ScoreEnd } from "../roles/OutcomeSection";
import { RowsSection } from "../roles/RowsSection";
import { decidedColumn, followedBy } from "./decided";

export type Views = Omit<ReviewSpec, "roles">;

interface Props {
  form: RolesForm;
  views: Views;
  setViews: (change: Views) => void;
  effect: Schemas["RolesEffect"] | null | undefined;
}

const OPTIONAL = { placeholder: "None", searchable: true, clearable: true };

export function MoreQuestions({ form, views, setViews, effect }: Props) {
  const { columns, roles, set, errorOf } = form;
  const others = excluding(describingColumns(form), roles.sensitive);
  const among = (names: string[]) => columns.filter(({ name }) => names.includes(name));
  const several = (value: string[] = []) => ({
    data: [...new Set([...others, ...value])],
    value,
    searchable: true,
    placeholder: value.length ? undefined : "None",
  });
  const [outcome] = roles.target === decidedColumn(roles) ? [] : among([roles.target ?? ""]);
  return (
    <>
      <Section title="Where and when">
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          <MultiSelect
            {...several(views.within)}
            label="Look within"
            description="Such as each job or branch."
            onChange={(within) => setViews({ within })}
          />
          <NameSelect
            {...OPTIONAL}
            label="Date of the decision"
            description="To see since when there is a gap."
            data={namesOf(columns.filter(({ name, dates }) => dates || name === views.time))}
            value={views.time ?? null}
            onChange={(time) => setViews({ time, every: null })}
          />
          <NameSelect
            {...OPTIONAL}
            label="Stage"
            description="If a person has a row for each stage."
            data={others}
            value={views.stage ?? null}
            onChange={(stage) => setViews({ stage })}
          />
        </SimpleGrid>
      </Section>
      <Section title="What may explain a gap">
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          <MultiSelect
            {...several(roles.legitimate)}
            label="Reasons that you accept"
            description="People are also compared with those alike in these legitimate columns. Under Causal paths, an accepted reason that the group itself affects is called resolving."
            onChange={(legitimate) =>
              set({ legitimate, ignore: excluding(roles.ignore, legitimate) })
            }
            error={errorOf("legitimate")}
          />
          <MultiSelect
            {...several(roles.ignore)}
            label="Known only afterwards"
            description="What came after the decision, such as a start date, cannot be a reason for it. These columns are left out."
            onChange={(ignore) => set({ ignore })}
            error={errorOf("ignore")}
          />
          <MultiSelect
            {...several(staticColumns(roles, columns))}
            label="Fixed beforehand"
            description="Nothing in the table can change these static columns, such as birthplace. That does not make them accepted reasons. Only Causal paths uses this."
            onChange={(names) => set(withStatic(roles, columns, names))}
            error={errorOf("static")}
          />
        </SimpleGrid>
      </Section>
      <Section title="If a model or a score decides">
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <NameSelect
            {...OPTIONAL}
            label="What happened afterwards"
            description="The decision is what you chose, such as to lend. The outcome is what came of it, such as repayment. With both, wrong decisions can be counted."
            data={[...others, ...(outcome ? [outcome.name] : [])]}
            disabled={!decidedColumn(roles)}
            value={outcome?.name ?? null}
            onChange={(name) => set(followedBy(roles, among([name ?? ""])[0]))}
          />
          <FavorableField
            label="The good outcome"
            column={roles.problem === "regression" ? undefined : outcome}
            chosen={roles.favorable}
            onChange={(favorable) =>
              set({ favorable, ...answering(roles, roles.target, favorable) })
            }
            error={outcome && errorOf("favorable")}
          />
          <NameSelect
            {...OPTIONAL}
            label="The model’s score"
            data={namesOf(among([...others, roles.score ?? ""]).filter(({ numbers }) => numbers))}
            value={roles.score ?? null}
            onChange={(score) => {
              set({ ...naming(roles, "score", score), favorable_score: null });
              setViews({ cutoff: null });
            }}
            error={errorOf("score")}
          />
          {roles.score && roles.decision && <ScoreEnd form={form} />}
          {roles.score && !roles.decision && (
            <NumberField
              label="The score that just passes"
              value={views.cutoff ?? undefined}
              onChange={(cutoff) => setViews({ cutoff: cutoff ?? null })}
            />
          )}
        </SimpleGrid>
      </Section>
      <RowsSection form={form} effect={effect} />
    </>
  );
}
