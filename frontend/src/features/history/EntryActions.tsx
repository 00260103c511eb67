import { ActionIcon, Button, Group, Menu, Modal, Stack, TextInput } from "@mantine/core";
import { Ellipsis, FileText, Pencil, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";

import { ConfirmDialog } from "@/components/ConfirmDialog";
import { FormError } from "@/components/forms/FormError";
import { reportUrl } from "@/lib/analyses";
import { plural } from "@/lib/format";

import { type Entry, useDelete, useRename, useRerun } from "./api";

export function EntryActions({ entry, onDeleted }: { entry: Entry; onDeleted: () => void }) {
  const { id, name, kind, runs, state } = entry;
  const [dialog, setDialog] = useState<"rename" | "delete" | null>(null);
  const rerun = useRerun(id);
  const remove = useDelete(id, onDeleted);
  const close = () => setDialog(null);
  return (
    <>
      <Menu position="bottom-end" shadow="md" width={190}>
        <Menu.Target>
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={`Actions for ${name}`}
            loading={rerun.isPending}
          >
            <Ellipsis size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<Pencil size={14} />} onClick={() => setDialog("rename")}>
            Rename
          </Menu.Item>
          {kind === "experiment" && (
            <Menu.Item leftSection={<RotateCw size={14} />} onClick={() => rerun.mutate()}>
              Rerun
            </Menu.Item>
          )}
          {(state === "done" || runs.length > 0) && (
            <Menu.Item
              component="a"
              href={reportUrl(id)}
              download
              leftSection={<FileText size={14} />}
            >
              Download the report
            </Menu.Item>
          )}
          <Menu.Divider />
          <Menu.Item
            color="red"
            c="var(--mantine-color-error)"
            leftSection={<Trash2 size={14} />}
            onClick={() => setDialog("delete")}
          >
            Delete
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {dialog === "rename" && <RenameDialog entry={entry} onClose={close} />}
      {dialog === "delete" && (
        <ConfirmDialog
          title={`Delete this ${kind}?`}
          confirmLabel="Delete"
          pending={remove.isPending}
          error={remove.error}
          onConfirm={remove.mutate}
          onClose={close}
        >
          <b>{name}</b> will be deleted for good
          {runs.length > 0 &&
            `, with its ${plural(runs.length, "run")}, their models and the files decided with them`}
          . The data set stays.
        </ConfirmDialog>
      )}
      {rerun.isError && (
        <Modal opened title="It cannot be rerun" onClose={rerun.reset}>
          <FormError error={rerun.error} />
        </Modal>
      )}
    </>
  );
}

function RenameDialog({ entry, onClose }: { entry: Entry; onClose: () => void }) {
  const [name, setName] = useState(entry.name);
  const rename = useRename(entry.id);
  return (
    <Modal opened title={`Rename this ${entry.kind}`} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          rename.mutate(name, { onSuccess: onClose });
        }}
      >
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
      </form>
    </Modal>
  );
}
