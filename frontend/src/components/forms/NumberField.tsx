import { TextInput, type TextInputProps } from "@mantine/core";
import { useEffect, useRef, useState } from "react";

import { NUMBER_HINT, parseNumber } from "@/lib/parseNumber";

interface Props extends Omit<TextInputProps, "value" | "onChange"> {
  value: number | undefined;
  onChange: (value: number | undefined) => void;
  allowDecimal?: boolean;
}

/** A number, or undefined while empty. One out of range is left for the server to explain. */
export function NumberField({ value, onChange, allowDecimal = true, error, ...input }: Props) {
  const field = useRef<HTMLInputElement>(null);
  // Half-typed text such as "0.0" must survive being read as 0.
  const [typed, setTyped] = useState(String(value ?? ""));
  const parse = (text: string) => {
    const number = parseNumber(text);
    return allowDecimal || Number.isInteger(number) ? number : undefined;
  };
  const text = parse(typed) === value ? typed : String(value ?? "");
  const unread = value === undefined && text.trim() !== "";
  const fault = unread
    ? allowDecimal
      ? NUMBER_HINT
      : "Write a whole number, in digits alone."
    : "";
  // Its form must not be sent with the default in place of what was meant.
  useEffect(() => field.current?.setCustomValidity(fault), [fault]);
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
        onChange(parse(currentTarget.value));
      }}
    />
  );
}
