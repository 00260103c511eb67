import { NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";

import type { Roles } from "@/api/datasets";

interface Props {
  value: Roles["date_order"];
  onChange: (order: Roles["date_order"]) => void;
  error?: ReactNode;
}

const ORDERS = [
  { value: "", label: "As the column shows" },
  { value: "dmy", label: "Day, month, year" },
  { value: "mdy", label: "Month, day, year" },
  { value: "ymd", label: "Year, month, day" },
];

export function DateOrderField({ value, onChange, error }: Props) {
  return (
    <NativeSelect
      label="Order of dates"
      description="In a date such as 03/04/2026."
      data={ORDERS}
      value={value ?? ""}
      onChange={({ target }) => onChange((target.value || null) as Roles["date_order"])}
      error={error}
    />
  );
}
