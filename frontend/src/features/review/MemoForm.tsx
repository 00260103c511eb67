import { Button, Group, SimpleGrid, Text, Textarea } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { useEdits } from "@/lib/useEdits";
import { type Review, useSaveMemo } from "./api";

export function MemoForm({ review: { id, spec, memo_fields } }: { review: Review }) {
  const edits = useEdits<Schemas["Memo"]>(spec.memo ?? {}, "memo", id);
  const save = useSaveMemo(id);
  return (
    <Section
      title="For the memo"
      description="What you save here is kept with the review, and stands in the report and the Word file."
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {memo_fields.map(({ name, title, help }) => (
          <Textarea
            key={name}
            label={title}
            description={help}
            resize="vertical"
            value={edits.value[name as keyof Schemas["Memo"]] ?? ""}
            onChange={({ target }) => edits.edit({ [name]: target.value })}
          />
        ))}
      </SimpleGrid>
      <FormError error={save.error} />
      <Group>
        <Button
          variant="default"
          disabled={!edits.edited}
          loading={save.isPending}
          onClick={() =>
            save.mutate(
              { base: edits.base, memo: edits.value },
              { onSuccess: edits.discard, onError: edits.onError },
            )
          }
        >
          Save the memo
        </Button>
        <Text size="sm" c="dimmed" role="status">
          {edits.edited ? "Not saved yet." : save.isSuccess && "Saved."}
        </Text>
      </Group>
    </Section>
  );
}
