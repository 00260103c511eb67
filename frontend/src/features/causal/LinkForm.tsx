import { Button, Group, Stack } from "@mantine/core";
import { useState } from "react";

import { NameSelect } from "@/components/forms/NameSelect";
import type { Link } from "./api";

interface Props {
  /** The form's accessible name. */
  label: string;
  columns: string[];
  /** One button each. */
  actions: Record<string, (link: Link) => void>;
}

/** Picks an edge by its two ends. */
export function LinkForm({ label, columns, actions }: Props) {
  const [link, setLink] = useState<Link>({ source: "", target: "" });
  const end = (field: keyof Link, title: string) => (
    <NameSelect
      label={title}
      size="xs"
      flex="1 1 12rem"
      miw={0}
      placeholder="Choose a column"
      searchable
      allowDeselect={false}
      data={columns}
      value={link[field] || null}
      onChange={(column) => setLink({ ...link, [field]: column ?? "" })}
    />
  );
  return (
    <Stack role="group" aria-label={label} gap="xs">
      <Group align="flex-start" gap="xs">
        {end("source", "From")}
        {end("target", "To")}
      </Group>
      <Group gap="xs">
        {Object.entries(actions).map(([name, act]) => (
          <Button
            key={name}
            size="xs"
            variant="default"
            disabled={!link.source || !link.target}
            onClick={() => act(link)}
          >
            {name}
          </Button>
        ))}
      </Group>
    </Stack>
  );
}
