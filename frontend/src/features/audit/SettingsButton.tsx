import { Button, Checkbox, Group, Modal, SimpleGrid, Stack } from "@mantine/core";
import { useDisclosure, useSetState } from "@mantine/hooks";
import { SlidersHorizontal } from "lucide-react";

import { fieldError } from "@/api/errors";
import { FormError } from "@/components/forms/FormError";
import { NumberField } from "@/components/forms/NumberField";
import { useAuditAgain, type ViewProps } from "./api";

export function SettingsButton(props: ViewProps) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" leftSection={<SlidersHorizontal size={16} />} onClick={open}>
        Settings
      </Button>
      <Modal opened={opened} onClose={close} title="Audit settings" size="lg">
        <SettingsForm {...props} />
      </Modal>
    </>
  );
}

function SettingsForm({ stored, audit }: ViewProps) {
  const [spec, set] = useSetState(stored.spec);
  const again = useAuditAgain(stored);
  const { tolerances } = spec;
  const check = (key: "probabilities" | "scan" | "proxies", label: string) => (
    <Checkbox
      label={label}
      checked={spec[key]}
      onChange={(event) => set({ [key]: event.currentTarget.checked })}
    />
  );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        again.mutate(spec);
      }}
    >
      <Stack>
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <NumberField
            label="Gap tolerance"
            description="The largest difference between two groups that you accept; 0.05 is five points."
            value={tolerances?.gap}
            onChange={(gap) => set({ tolerances: { ...tolerances, gap } })}
            error={fieldError(again.error, "gap")}
          />
          <NumberField
            label="Ratio tolerance"
            description="The lowest ratio of two groups' rates that you accept; 0.8 is four fifths."
            value={tolerances?.ratio}
            onChange={(ratio) => set({ tolerances: { ...tolerances, ratio } })}
            error={fieldError(again.error, "ratio")}
          />
          {audit.cutoff && (
            <NumberField
              label="Cutoff"
              description="The least favorable score that is accepted."
              placeholder={`Assumed: ${audit.cutoff.value}`}
              value={spec.cutoff ?? undefined}
              onChange={(cutoff) => set({ cutoff: cutoff ?? null })}
              error={fieldError(again.error, "cutoff")}
            />
          )}
          <NumberField
            label="Seed"
            description="Decides which rows are held out."
            allowDecimal={false}
            value={spec.seed}
            onChange={(seed) => set({ seed })}
            error={fieldError(again.error, "seed")}
          />
        </SimpleGrid>
        {audit.sweep && check("probabilities", "Scores between 0 and 1 are probabilities")}
        {check("scan", "Search for the subgroups that are treated worst")}
        {check("proxies", "Measure which columns reveal the group")}
        <FormError error={again.error} fields={["gap", "ratio", "cutoff", "seed"]} />
        <Group justify="flex-end">
          <Button type="submit" loading={again.isPending}>
            Audit again
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
