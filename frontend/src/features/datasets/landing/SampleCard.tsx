import { Button, List } from "@mantine/core";
import { Landmark } from "lucide-react";
import { useNavigate } from "react-router";

import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { useAddPublic, useAddSample } from "../api";

export function SampleCard() {
  const navigate = useNavigate();
  const sample = useAddSample();
  const payroll = useAddPublic();
  return (
    <Section
      title="No file at hand?"
      description="Explore invented loan applications whose true causes are known."
    >
      <List size="sm" spacing={8}>
        <List.Item>
          Women are approved less often, partly through income and partly directly.
        </List.Item>
        <List.Item>An existing model never sees gender, but leans on a proxy for it.</List.Item>
        <List.Item>The roles are already chosen.</List.Item>
      </List>
      <FormError error={sample.error ?? payroll.error} />
      <Button
        variant="light"
        leftSection={<Landmark size={16} />}
        loading={sample.isPending}
        onClick={() =>
          sample.mutate(undefined, { onSuccess: ({ id }) => void navigate(`/data/${id}`) })
        }
      >
        Load the lending sample
      </Button>
      <Button
        variant="subtle"
        loading={payroll.isPending}
        onClick={() =>
          payroll.mutate("payroll", { onSuccess: ({ id }) => void navigate(`/data/${id}/pay`) })
        }
      >
        Or load a payroll with a known gap
      </Button>
    </Section>
  );
}
