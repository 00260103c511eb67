import { TextInput, type TextInputProps } from "@mantine/core";
import { useEffect, useRef, useState } from "react";

import { NUMBER_HINT, parseNumber, parseShare } from "@/lib/parseNumber";
import { useFields } from "./Form";

interface Props extends Omit<TextInputProps, "value" | "onChange"> {
  /** A text is one that `onUnreadable` was given. */
  value: number | string | undefined;
  onChange: (value: number | undefined) => void;
  /** For a value that outlives its field, and must not pass for an empty one. */
  onUnreadable?: (text: string) => void;
  allowDecimal?: boolean;
  /** Whether 10% is taken for 0.1. */
  share?: boolean;
}

/** A number, or undefined while empty. One out of range is left for the server to explain. */
export function NumberField(props: Props) {
  const { value, onChange, onUnreadable, allowDecimal = true, share, error, ...input } = props;
  const field = useRef<HTMLInputElement>(null);
  const { check } = useFields();
  // Half-typed text such as "0.0" must survive being read as 0.
  const [typed, setTyped] = useState(String(value ?? ""));
  const parse = (text: string) => {
    const number = share ? parseShare(text) : parseNumber(text);
    return allowDecimal || Number.isInteger(number) ? number : undefined;
  };
  const text = parse(typed) === value ? typed : String(value ?? "");
  const isUnreadable = (text: string) => text.trim() !== "" && parse(text) === undefined;
  const hint = allowDecimal ? NUMBER_HINT : "Write a whole number, in digits alone.";
  const fault = typeof value !== "number" && isUnreadable(text) ? hint : "";
  // Its form must not be sent with the default in place of what was meant.
  useEffect(() => {
    field.current?.setCustomValidity(fault);
    check();
    return check;
  }, [fault, check]);
  return (
    <TextInput
      ref={field}
      inputMode="decimal"
      autoComplete="off"
      {...input}
      error={(!/^[+−.,-]*$/.test(text) && fault) || error}
      value={text}
      onChange={({ currentTarget }) => {
        setTyped(currentTarget.value);
        if (onUnreadable && isUnreadable(currentTarget.value)) onUnreadable(currentTarget.value);
        else onChange(parse(currentTarget.value));
      }}
    />
  );
}
