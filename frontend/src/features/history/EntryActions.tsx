import { ActionIcon, Menu, Modal } from "@mantine/core";
import { Ellipsis, FileText, Pencil, Play, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";

import { api, byId, unwrap } from "@/api/client";
import { useResume } from "@/api/jobs";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { FormError } from "@/components/forms/FormError";
import { RenameDialog } from "@/components/RenameDialog";
import { reportUrl } from "@/lib/analyses";
import { plural } from "@/lib/format";

import { type Entry, useDelete, useRerun } from "./api";

export function EntryActions({ entry, onDeleted }: { entry: Entry; onDeleted: () => void }) {
  const { id, name, kind, runs, reportable, missing } = entry;
  const [dialog, setDialog] = useState<"rename" | "delete" | null>(null);
  const rerun = useRerun(id);
  const resume = useResume();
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
            loading={rerun.isPending || resume.isPending}
          >
            <Ellipsis size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<Pencil size={14} />} onClick={() => setDialog("rename")}>
            Rename
          </Menu.Item>
          {missing.length > 0 && (
            <Menu.Item leftSection={<Play size={14} />} onClick={() => resume.mutate(id)}>
              Run what is missing
            </Menu.Item>
          )}
          {kind === "experiment" && (
            <Menu.Item leftSection={<RotateCw size={14} />} onClick={() => rerun.mutate()}>
              Rerun
            </Menu.Item>
          )}
          {reportable && (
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
      {dialog === "rename" && (
        <RenameDialog
          kind={kind}
          name={name}
          save={(name) => unwrap(api.PATCH("/api/analyses/{id}", { ...byId(id), body: { name } }))}
          onClose={close}
        />
      )}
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
