import { Fragment } from "react";

/** Text that may hold column names. Browsers do not break a line after their underscores. */
export function Breakable({ text }: { text: string }) {
  return text.split(/(?<=_)/).map((part, index) => (
    <Fragment key={index}>
      {index > 0 && <wbr />}
      {part}
    </Fragment>
  ));
}
