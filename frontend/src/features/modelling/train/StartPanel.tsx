import { Button, Grid, TextInput } from "@mantine/core";
import { Play } from "lucide-react";
import type { ReactNode } from "react";

import { fieldError } from "@/api/errors";
import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";

interface Props {
  title: string;
  action: string;
  name: string;
  onName: (name: string) => void;
  error: unknown;
  /** The fields that show their own errors. */
  fields: string[];
  ready: boolean;
  pending: boolean;
  /** What the settings come to. */
  children: ReactNode;
}

/** The last column of a form that starts a job; it stays in view. */
export function StartPanel({
  title,
  action,
  name,
  onName,
  error,
  fields,
  ready,
  pending,
  children,
}: Props) {
  return (
    <Grid.Col span={{ base: 12, md: 4 }}>
      <div style={{ position: "sticky", top: 72 }}>
        <Section title={title}>
          {children}
          <TextInput
            label="Name"
            placeholder="Optional, shown in History"
            value={name}
            error={fieldError(error, "name")}
            onChange={(event) => onName(event.currentTarget.value)}
          />
          <FormError error={error} fields={["name", ...fields]} />
          <Button
            type="submit"
            size="md"
            leftSection={<Play size={16} />}
            loading={pending}
            disabled={!ready}
          >
            {action}
          </Button>
        </Section>
      </div>
    </Grid.Col>
  );
}
