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

import type { Schemas } from "@/api/client";
import type { Column } from "@/api/datasets";
import { FormError } from "@/components/forms/FormError";
import { BY_NAME, staticColumns, withStatic } from "@/lib/roles";
import { useEdits } from "@/lib/useEdits";
import { type Link, linkId, linkText, type Spec, type Subject, useRevision } from "./api";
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

/** `fixed` holds the static columns. */
type Knowledge = Required<Schemas["CausalConstraints"]> & { fixed: string[] };

const KINDS = { forbidden: "Forbidden", required: "Required" } as const;

export function KnowledgeForm({ subject, roles, profiles, columns, spec, outdated }: Props) {
  const stored = { forbidden: [], required: [], tiers: [], omitted: [], ...spec?.constraints };
  const saved: Knowledge = { ...stored, fixed: staticColumns(roles, profiles) };
  const edits = useEdits(saved, "causal", subject.datasetId);
  const { fixed, ...known } = edits.value;
  const learn = useRevision(subject);
  const send = () => {
    const { fixed: wereFixed, ...constraints } = edits.base;
    const rolesWith = (names: string[]) => ({ ...roles, ...withStatic(roles, profiles, names) });
    const tiers = known.tiers.filter((tier) => tier.length);
    learn.mutate(
      {
        base: { ...spec, constraints },
        spec: { ...spec, constraints: { ...known, tiers } },
        roles:
          String(fixed) === String(wereFixed)
            ? null
            : { base: rolesWith(wereFixed), roles: rolesWith(fixed) },
      },
      { onSuccess: edits.discard, onError: edits.onError },
    );
  };
  const used = columns.filter((name) => !known.omitted.includes(name));
  const unplaced = used.filter(
    (name) => !fixed.includes(name) && !known.tiers.flat().includes(name),
  );
  const setTiers = (tiers: string[][]) => edits.edit({ tiers });
  const without = (links: Link[], link: Link) =>
    links.filter((other) => linkId(other) !== linkId(link));
  const state = (kind: keyof typeof KINDS) => (link: Link) =>
    edits.edit({ [kind]: [...without(known[kind], link), link] });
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
            onChange={(names) => edits.edit({ fixed: names })}
          />
          <MultiSelect
            label="Columns to leave out"
            description="Such as those recorded after the outcome."
            placeholder="Choose columns"
            searchable
            data={[...new Set([...columns, ...known.omitted])]}
            value={known.omitted}
            onChange={(omitted) => edits.edit({ omitted })}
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
                    onClick={() => edits.edit({ [kind]: without(known[kind], link) })}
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
          disabled={spec !== null && !edits.edited && !outdated}
          loading={learn.isPending}
          onClick={send}
        >
          {spec ? "Learn the graph again" : "Learn the graph"}
        </Button>
      </Group>
    </Stack>
  );
}
