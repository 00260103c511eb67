import { Button, Group, NativeSelect } from "@mantine/core";
import { useState } from "react";

import type { Link } from "./useCausal";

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
    <NativeSelect
      label={title}
      size="xs"
      flex="1 1 7rem"
      miw={0}
      data={[{ value: "", label: "Choose" }, ...columns]}
      value={link[field]}
      onChange={(event) => setLink({ ...link, [field]: event.currentTarget.value })}
    />
  );
  return (
    <Group role="group" aria-label={label} align="flex-end" gap="xs">
      {end("source", "From")}
      {end("target", "To")}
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
  );
}
