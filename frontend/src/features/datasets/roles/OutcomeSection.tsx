import { Divider, Group, Radio, SimpleGrid } from "@mantine/core";

import type { Roles } from "@/api/datasets";
import { NameSelect } from "@/components/forms/NameSelect";
import { Section } from "@/components/Section";
import { answering, naming } from "./changes";
import { FavorableField } from "./FavorableField";
import { namesOf, type RolesForm } from "./form";

export function OutcomeSection({ form }: { form: RolesForm }) {
  const { columns, roles, set, errorOf } = form;
  const classes = roles.problem !== "regression";
  const favors = classes && !roles.multiclass;
  const numeric = columns.filter(({ kind }) => kind === "numeric");
  const profile = (name?: string | null) => columns.find((column) => column.name === name);
  const picker = (role: "target" | "decision" | "score") => ({
    data: namesOf(classes && role !== "score" ? columns : numeric),
    value: roles[role] ?? null,
    error: errorOf(role),
    placeholder: role === "target" ? "Choose a column" : "None",
    searchable: true,
    clearable: true,
  });
  const suggest = (name: string | null) => (favors && profile(name)?.favorable) || [];

  return (
    <Section title="Outcome" description="What happened to each person, or what was decided.">
      <Radio.Group
        label="Problem type"
        value={roles.multiclass ? "multiclass" : (roles.problem ?? "classification")}
        onChange={(chosen) =>
          set({
            problem: chosen === "regression" ? chosen : "classification",
            multiclass: chosen === "multiclass",
            favorable: [],
            favorable_decision: [],
          })
        }
      >
        <Group mt={6} gap="lg">
          <Radio value="classification" label="Classification: a yes or no" />
          <Radio value="regression" label="Regression: an amount" />
          <Radio value="multiclass" label="Several classes, to audit only" />
        </Group>
      </Radio.Group>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <NameSelect
          {...picker("target")}
          label="Target"
          description="The recorded outcome. Leave it empty to audit decisions alone."
          onChange={(target) =>
            set({ ...naming(roles, "target", target), favorable: suggest(target) })
          }
        />
        {favors && (
          <FavorableField
            label="Favorable outcome"
            column={profile(roles.target)}
            chosen={roles.favorable}
            onChange={(favorable) =>
              set({ favorable, ...answering(roles, roles.target, favorable) })
            }
            error={errorOf("favorable")}
          />
        )}
      </SimpleGrid>
      <Divider label="To audit a process or model that already exists" labelPosition="left" />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <NameSelect
          {...picker("decision")}
          label={classes ? "Existing decision" : "Existing prediction"}
          onChange={(decision) =>
            set({ ...naming(roles, "decision", decision), favorable_decision: suggest(decision) })
          }
        />
        {favors && (
          <FavorableField
            label="Favorable decision"
            column={profile(roles.decision)}
            chosen={roles.favorable_decision}
            onChange={(favorable_decision) =>
              set({ favorable_decision, ...answering(roles, roles.decision, favorable_decision) })
            }
            error={errorOf("favorable_decision")}
          />
        )}
      </SimpleGrid>
      {(classes || roles.score) && (
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <NameSelect
            {...picker("score")}
            label="Existing score"
            onChange={(score) => set({ ...naming(roles, "score", score), favorable_score: null })}
          />
          {roles.score && <ScoreEnd form={form} />}
        </SimpleGrid>
      )}
    </Section>
  );
}

export function ScoreEnd({ form: { roles, set, errorOf } }: { form: RolesForm }) {
  return (
    <Radio.Group
      label="Favorable end of the score"
      value={roles.favorable_score ?? null}
      onChange={(end) => set({ favorable_score: end as Roles["favorable_score"] })}
      error={errorOf("favorable_score")}
    >
      <Group mih={36} gap="lg">
        <Radio value="high" label="High, as in a rating" />
        <Radio value="low" label="Low, as in a risk" />
      </Group>
    </Radio.Group>
  );
}
