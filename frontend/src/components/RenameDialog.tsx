import { Button, Group, Modal, Stack, TextInput } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";

import { Form } from "./forms/Form";

interface Props {
  /** Such as "data set". */
  kind: string;
  name: string;
  save: (name: string) => Promise<unknown>;
  onClose: () => void;
}

export function RenameDialog({ kind, name: saved, save, onClose }: Props) {
  const client = useQueryClient();
  const [name, setName] = useState(saved);
  const rename = useMutation({ mutationFn: save, onSuccess: () => client.invalidateQueries() });
  return (
    <Modal opened title={`Rename this ${kind}`} onClose={onClose}>
      <Form onSubmit={() => rename.mutate(name, { onSuccess: onClose })}>
        <Stack>
          <TextInput
            label="Name"
            data-autofocus
            value={name}
            error={rename.error?.message}
            onChange={(event) => setName(event.currentTarget.value)}
          />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" loading={rename.isPending} disabled={!name.trim()}>
              Save
            </Button>
          </Group>
        </Stack>
      </Form>
    </Modal>
  );
}
