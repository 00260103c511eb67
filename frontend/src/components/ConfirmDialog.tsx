import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { FormError } from "./forms/FormError";

interface Props {
  title: string;
  /** What is lost. */
  children: ReactNode;
  confirmLabel: string;
  pending: boolean;
  error: unknown;
  onConfirm: () => void;
  onClose: () => void;
}

/** Asks before something that cannot be undone; open while it is rendered. */
export function ConfirmDialog(props: Props) {
  return (
    <Modal
      opened
      onClose={props.onClose}
      title={
        <Text span fw={650}>
          {props.title}
        </Text>
      }
    >
      <Stack>
        <Text component="div" size="sm">
          {props.children}
        </Text>
        <FormError error={props.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={props.onClose} data-autofocus>
            Keep it
          </Button>
          <Button color="red" loading={props.pending} onClick={props.onConfirm}>
            {props.confirmLabel}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
