import {
  Button,
  CloseButton,
  Group,
  Input,
  MultiSelect,
  SimpleGrid,
  Stack,
  Text,
} from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import type { Schemas } from "@/api/client";
import { type Column, useSaveRoles } from "@/api/datasets";
import { FormError } from "@/components/forms/FormError";
import { BY_NAME, staticColumns, withStatic } from "@/lib/roles";
import { useDraft } from "@/lib/useDraft";
import { type Link, linkId, linkText, type Spec, type Subject, useSaveSpec } from "./api";
import { LinkForm } from "./LinkForm";

interface Props {
  subject: Subject;
  roles: Schemas["Roles"];
  profiles: Column[];
  /** The columns other than the target and the sensitive ones. */
  columns: string[];
  /** Null before the first analysis. */
  spec: Spec | null;
  /** Whether learning again would give a new result although nothing was changed. */
  outdated: boolean;
}

interface Knowledge {
  known: Required<Schemas["CausalConstraints"]>;
  /** The static columns. */
  fixed: string[];
}

const KINDS = { forbidden: "Forbidden", required: "Required" } as const;

export function KnowledgeForm({ subject, roles, profiles, columns, spec, outdated }: Props) {
  const saved = staticColumns(roles, profiles);
  const stored = { forbidden: [], required: [], tiers: [], omitted: [], ...spec?.constraints };
  const [draft, setDraft] = useDraft<Knowledge>("causal", subject.datasetId, stored, roles);
  const { known, fixed }: Knowledge = draft ?? { known: stored, fixed: saved };
  const setKnown = (next: Knowledge["known"]) => setDraft({ known: next, fixed });
  const [saveRoles, saveSpec] = [useSaveRoles(subject.datasetId), useSaveSpec(subject)];
  const learn = useMutation({
    mutationFn: async () => {
      if (String(fixed) !== String(saved))
        await saveRoles.mutateAsync({ ...roles, ...withStatic(roles, profiles, fixed) });
      await saveSpec.mutateAsync({
        constraints: { ...known, tiers: known.tiers.filter((tier) => tier.length) },
      });
    },
    onSuccess: () => setDraft(null),
  });
  const changed = JSON.stringify([known, fixed]) !== JSON.stringify([stored, saved]);
  const used = columns.filter((name) => !known.omitted.includes(name));
  const unplaced = used.filter(
    (name) => !fixed.includes(name) && !known.tiers.flat().includes(name),
  );
  const setTiers = (tiers: string[][]) => setKnown({ ...known, tiers });
  const without = (links: Link[], link: Link) =>
    links.filter((other) => linkId(other) !== linkId(link));
  const state = (kind: keyof typeof KINDS) => (link: Link) =>
    setKnown({ ...known, [kind]: [...without(known[kind], link), link] });
  return (
    <Stack>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
        <Stack>
          <MultiSelect
            label="Static columns"
            description={`Nothing in the table can change them, and only these are adjusted for as confounders. ${BY_NAME} They are saved with the data set's roles.`}
            placeholder="Choose columns"
            searchable
            data={[...new Set([...columns, ...fixed])]}
            value={fixed}
            onChange={(names) => setDraft({ known, fixed: names })}
          />
          <MultiSelect
            label="Columns to leave out"
            description="Such as those recorded after the outcome."
            placeholder="Choose columns"
            searchable
            data={[...new Set([...columns, ...known.omitted])]}
            value={known.omitted}
            onChange={(omitted) => setKnown({ ...known, omitted })}
          />
        </Stack>
        <Stack>
          <Stack gap={6}>
            <Input.Label>Order in time</Input.Label>
            {known.tiers.map((tier, index) => (
              <Group key={index} gap="xs" wrap="nowrap">
                <Text size="sm" flex="none">
                  Tier {index + 1}
                </Text>
                <MultiSelect
                  aria-label={`Tier ${index + 1}`}
                  flex={1}
                  searchable
                  data={[...tier, ...unplaced]}
                  value={tier}
                  onChange={(names) => setTiers(known.tiers.with(index, names))}
                />
                <CloseButton
                  aria-label={`Remove tier ${index + 1}`}
                  onClick={() => setTiers(known.tiers.toSpliced(index, 1))}
                />
              </Group>
            ))}
            <Group gap="xs">
              <Button
                size="xs"
                variant="default"
                disabled={!unplaced.length}
                onClick={() => setTiers([...known.tiers, []])}
              >
                Add a tier
              </Button>
              {known.tiers.length > 0 && unplaced.length > 0 && (
                <Button
                  size="xs"
                  variant="default"
                  onClick={() => setTiers([...known.tiers, unplaced])}
                >
                  Put the other {unplaced.length} last
                </Button>
              )}
            </Group>
            <Input.Description>No column causes one of an earlier tier.</Input.Description>
          </Stack>
          <Stack gap={6}>
            <Input.Label>Edges that you are sure about</Input.Label>
            <LinkForm
              label="Forbid or require an edge"
              columns={[...roles.sensitive, ...used, roles.target ?? roles.decision ?? ""]}
              actions={{ Forbid: state("forbidden"), Require: state("required") }}
            />
            {(["forbidden", "required"] as const).flatMap((kind) =>
              known[kind].map((link) => (
                <Group key={kind + linkId(link)} gap="xs">
                  <Text size="sm">
                    {KINDS[kind]}: {linkText(link)}
                  </Text>
                  <CloseButton
                    size="sm"
                    aria-label={`Lift the constraint on ${linkText(link)}`}
                    onClick={() => setKnown({ ...known, [kind]: without(known[kind], link) })}
                  />
                </Group>
              )),
            )}
          </Stack>
        </Stack>
      </SimpleGrid>
      <FormError error={learn.error} />
      <Group>
        <Button
          disabled={spec !== null && !changed && !outdated}
          loading={learn.isPending}
          onClick={() => learn.mutate()}
        >
          {spec ? "Learn the graph again" : "Learn the graph"}
        </Button>
      </Group>
    </Stack>
  );
}
