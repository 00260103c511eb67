/** What the tab keeps in the address. There, as on screen, rows count from 1. */

import { useNavigate, useSearchParams } from "react-router";

import { formatCount } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import type { RecourseSpec } from "./api";

export const rowName = (row: number) => `Row ${formatCount(row + 1)}`;

export function useChosenRow(): number | undefined {
  const number = Number(useSearchParams()[0].get("row"));
  return Number.isSafeInteger(number) && number > 0 ? number - 1 : undefined;
}

export function useRowAddress() {
  const [params] = useSearchParams();
  return (row: number) => {
    const next = new URLSearchParams(params);
    next.set("view", "person");
    next.set("row", String(row + 1));
    return { search: next.toString() };
  };
}

export function useOpenRow() {
  const [navigate, address] = [useNavigate(), useRowAddress()];
  return (row: number) => void navigate(address(row));
}

function readSpec(text: string | null): RecourseSpec | undefined {
  try {
    const spec = JSON.parse(text ?? "") as RecourseSpec;
    return spec.mutable.every(({ column }) => typeof column === "string") ? spec : undefined;
  } catch {
    return undefined;
  }
}

/** The limits last used for one row, or for the comparison of groups. */
export function useRecourseSpec(name: "recourse" | "compared") {
  const [params, update] = useUrlParams();
  const save = (spec: RecourseSpec) => update({ [name]: JSON.stringify(spec) });
  return [readSpec(params.get(name)), save] as const;
}
