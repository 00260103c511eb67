import { Button, Checkbox, Group, List, SimpleGrid, Stack, Text } from "@mantine/core";
import { useQueries, useQuery } from "@tanstack/react-query";
import { ArrowRight, ChevronDown, ChevronUp } from "lucide-react";
import { useState } from "react";

import { api, byId, type Schemas, unwrap } from "@/api/client";
import { type Dataset, type Roles, useDataset, useSaveRoles } from "@/api/datasets";
import { ApiError, fieldError } from "@/api/errors";
import { reviewPath, useStartReview } from "@/api/reviews";
import { leftOutText } from "@/components/Assumptions";
import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { Loaded } from "@/components/states";
import { TextLink } from "@/components/TextLink";
import { formatCount, formatDate, formatList, plural, quoted } from "@/lib/format";
import { usePathParam } from "@/lib/routing";
import { useEdits } from "@/lib/useEdits";
import { rolesCheck } from "../api";
import type { RolesForm } from "../roles/form";
import { answersTo, type Offer, offersFor } from "../roles/offers";
import { Remark } from "../roles/Remark";
import { decidedColumn, forColumn } from "./decided";
import { WhatWasDecided, WhichIsGood } from "./DecisionQuestions";
import { MoreQuestions, type Views } from "./MoreQuestions";
import { WhoseTreatment } from "./WhoseTreatment";

const TELLING = ["known_afterwards", "determines_outcome"];

export default function QuestionsTab() {
  const id = usePathParam("datasetId");
  const dataset = useDataset(id);
  const suggestion = useQuery({
    queryKey: ["review-suggestion", id, dataset.data?.data_hash],
    queryFn: () => unwrap(api.GET("/api/datasets/{id}/review-suggestion", byId(id))),
    gcTime: 0,
  });
  return (
    <Loaded query={dataset}>
      {(loaded) => (
        <Loaded query={suggestion}>
          {(found) => <Questions key={id} dataset={loaded} suggestion={found} />}
        </Loaded>
      )}
    </Loaded>
  );
}

interface Props {
  dataset: Dataset;
  suggestion: Schemas["ReviewSuggestion"];
}

function Questions({ dataset, suggestion: { spec, open, latest, earlier } }: Props) {
  const { roles: suggested, ...suggestedViews } = spec;
  const answers = useEdits(dataset.roles ?? (suggested as Roles), "questions", dataset.id);
  const views = useEdits<Views>(suggestedViews, "review views", dataset.id);
  const [more, setMore] = useState(false);
  const [comparing, setComparing] = useState(true);
  const [save, start] = [useSaveRoles(dataset.id), useStartReview()];
  const roles = answers.value;

  const checks = useQueries({
    queries: roles.sensitive.map((name) => rolesCheck(dataset, forColumn(roles, name))),
  });
  const fault = checks.find(({ data }) => data?.fault)?.data?.fault;
  const effects = checks.flatMap(({ data }) => data?.effect ?? []);
  const missing = unanswered(roles);
  const refusal =
    fault && !fault.column && !missing && new ApiError(fault.message, 400, fault.field);
  const form: RolesForm = {
    columns: dataset.columns,
    roles,
    set: (change) => {
      save.reset();
      start.reset();
      answers.edit(change);
    },
    errorOf: (field) => fieldError(refusal, field),
  };
  const accept = ({ change }: Offer) => form.set(change);
  const review = () =>
    save.mutate(
      { base: dataset.roles && answers.base, roles },
      {
        onError: answers.onError,
        onSuccess: (saved) => {
          answers.discard();
          start.mutate({
            dataset_id: dataset.id,
            spec: { ...views.value, roles: saved.roles ?? roles },
            after: comparing ? earlier?.id : null,
          });
        },
      },
    );
  const Chevron = more ? ChevronUp : ChevronDown;

  return (
    <Stack>
      <Text size="sm" c="dimmed">
        {dataset.roles
          ? "These answers are the data set’s saved roles. "
          : earlier
            ? `These answers are those of the review of ${earlier.dataset_name}, which has the same columns. `
            : "These answers are suggested by the columns’ names and values. Check them, and change what is wrong. "}
        {latest && <TextLink to={reviewPath(latest)}>Open the latest review</TextLink>}
      </Text>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <WhatWasDecided
          form={form}
          likely={open.find(({ role }) => role === "target")?.choices ?? []}
        />
        <WhichIsGood form={form} />
      </SimpleGrid>
      <WhoseTreatment dataset={dataset} form={form} />
      {more && (
        <MoreQuestions form={form} views={views.value} setViews={views.edit} effect={effects[0]} />
      )}
      <Section
        title="What the review will use"
        actions={
          <Group gap="xs">
            <Button
              variant="default"
              aria-expanded={more}
              rightSection={<Chevron size={16} />}
              onClick={() => setMore(!more)}
            >
              {more ? "Less" : "More"}
            </Button>
            <Button
              disabled={Boolean(missing ?? fault)}
              loading={save.isPending || start.isPending}
              rightSection={<ArrowRight size={16} />}
              onClick={review}
            >
              Review these decisions
            </Button>
          </Group>
        }
      >
        {missing ? (
          <Text size="sm">{missing}</Text>
        ) : (
          <List size="sm">
            {used(roles, views.value, effects[0]).map((text) => (
              <List.Item key={text}>{text}</List.Item>
            ))}
          </List>
        )}
        {earlier && (
          <Checkbox
            label={`Say what changed since ${earlier.dataset_name}, reviewed on ${formatDate(earlier.created_at)}`}
            checked={comparing}
            onChange={() => setComparing(!comparing)}
          />
        )}
        {fault?.column && (
          <Remark
            tone="question"
            message={fault.message}
            offers={answersTo(fault, roles)}
            onAccept={accept}
          />
        )}
        {remarks(effects).map(({ notice, effect }) => (
          <Remark
            key={notice.message}
            tone={notice.kind === "determines_outcome" ? "warning" : "note"}
            message={notice.message}
            offers={offersFor(notice, effect, roles)}
            onAccept={accept}
          />
        ))}
        <FormError error={start.error ?? save.error ?? refusal} />
      </Section>
    </Stack>
  );
}

function unanswered(roles: Roles): string | undefined {
  const good = roles.decision ? roles.favorable_decision : roles.favorable;
  const scored = !roles.decision && roles.score;
  if (!decidedColumn(roles)) return "Say what was decided.";
  if (roles.problem !== "regression" && !(scored ? roles.favorable_score : good?.length)) {
    return "Say which result is the good one.";
  }
  return roles.sensitive.length ? undefined : "Say whose treatment should be compared.";
}

/** All that is applied beside the three answers, so that none of it is applied unseen. */
function used(roles: Roles, views: Views, effect?: Schemas["RolesEffect"]): string[] {
  const list = (names: string[] = []) => formatList(names.map(quoted));
  const { target, decision, score, legitimate, ignore } = roles;
  return [
    effect &&
      `${formatCount(effect.rows.used)} of ${plural(effect.rows.read, "row")}. ${leftOutText(effect.rows)}`,
    views.within?.length && `It also looks within each ${list(views.within)}.`,
    views.stage && `It follows people through the stages in ${quoted(views.stage)}.`,
    views.time && `It follows the gap over time, by ${quoted(views.time)}.`,
    target && (decision ?? score) && `It checks the decisions against ${quoted(target)}.`,
    score && `It takes ${quoted(score)} for a model’s score.`,
    legitimate?.length && `It also compares people who are alike in ${list(legitimate)}.`,
    ignore?.length && `It leaves out ${list(ignore)}.`,
  ].filter((text) => typeof text === "string" && text !== "") as string[];
}

/** Each once, although every protected column's check gives most of them. */
function remarks(effects: Schemas["RolesEffect"][]) {
  const all = effects.flatMap((effect) =>
    effect.notices
      .filter(({ is_assumption, kind }) => is_assumption || TELLING.includes(kind))
      .map((notice) => [notice.message, { notice, effect }] as const),
  );
  return [...new Map(all).values()];
}
