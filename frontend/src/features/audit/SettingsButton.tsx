import { Button, Group, Modal, SimpleGrid, Stack } from "@mantine/core";
import { useDisclosure, useSetState } from "@mantine/hooks";
import { SlidersHorizontal } from "lucide-react";
import { Suspense } from "react";

import { Form } from "@/components/forms/Form";
import { FormError } from "@/components/forms/FormError";
import { OptionFields } from "@/components/forms/OptionFields";
import { LoadingState } from "@/components/states";
import { useAuditAgain, type ViewProps } from "./api";
import { GateFields } from "./GateFields";
import { ProbabilitiesButton } from "./ProbabilitiesButton";

export function SettingsButton(props: ViewProps) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" leftSection={<SlidersHorizontal size={16} />} onClick={open}>
        Settings
      </Button>
      <Modal opened={opened} onClose={close} title="Audit settings" size="lg">
        <Suspense fallback={<LoadingState />}>
          <SettingsForm {...props} />
        </Suspense>
        <ProbabilitiesButton datasetId={props.stored.dataset_id} />
      </Modal>
    </>
  );
}

function SettingsForm({ stored, audit }: ViewProps) {
  const [spec, set] = useSetState(stored.spec);
  const again = useAuditAgain(stored);
  const numbers = [
    "tolerances.gap",
    "tolerances.ratio",
    "seed",
    ...(audit.cutoff ? ["cutoff"] : []),
  ];
  const switches = [
    "scan",
    "proxies",
    ...(audit.sweep ? ["probabilities", "drivers"] : []),
    ...(audit.adjusted.length ? ["straight_lines"] : []),
  ];
  const shared = { kind: "audit", spec, error: again.error, onChange: set };
  return (
    <Form onSubmit={() => again.mutate(spec)}>
      <Stack>
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <OptionFields {...shared} paths={numbers} automatic={`Assumed: ${audit.cutoff?.value}`} />
        </SimpleGrid>
        <OptionFields {...shared} paths={switches} />
        <GateFields spec={spec} onChange={set} notions={Object.keys(audit.notions)} />
        <FormError error={again.error} fields={numbers} />
        <Group justify="flex-end">
          <Button type="submit" loading={again.isPending}>
            Audit again
          </Button>
        </Group>
      </Stack>
    </Form>
  );
}
