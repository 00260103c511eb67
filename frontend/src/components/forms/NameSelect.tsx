import { Select, type SelectProps, Text } from "@mantine/core";
import { useLayoutEffect, useRef, useState } from "react";

import { measureIn } from "@/lib/wrapText";
import { Breakable } from "../Breakable";

type Props = Omit<SelectProps, "data"> & { data: (string | { value: string; label: string })[] };

/** A choice among the user's own names. One that is too long for the field is spelled out below it. */
export function NameSelect({ description, ...select }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const [cutOff, setCutOff] = useState(false);
  const labels = new Map(
    select.data.map((item) => (typeof item === "string" ? [item, item] : [item.value, item.label])),
  );
  const name = labels.get(select.value ?? "") ?? "";
  useLayoutEffect(() => {
    const input = field.current as HTMLInputElement;
    const observer = new ResizeObserver(() => {
      const { fontSize, paddingLeft, paddingRight } = getComputedStyle(input);
      const room = input.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
      setCutOff(measureIn(fontSize)(name) > room);
    });
    observer.observe(input);
    return () => observer.disconnect();
  }, [name]);
  const inFull = (
    <>
      <Text span inherit display="block" c="bright">
        <Breakable text={name} />
      </Text>
      {description}
    </>
  );
  return <Select ref={field} {...select} description={cutOff ? inFull : description} />;
}
