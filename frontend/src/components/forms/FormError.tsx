import { Alert } from "@mantine/core";
import { CircleAlert } from "lucide-react";

import { errorMessage, fieldError } from "@/api/errors";

interface Props {
  error: unknown;
  /** The fields that show their own error, through `fieldError`. */
  fields?: string[];
}

/** Whatever error no field of the form shows, so that none goes unseen. */
export function FormError({ error, fields = [] }: Props) {
  if (!error || fields.some((field) => fieldError(error, field))) return null;
  return (
    <Alert color="red" icon={<CircleAlert size={18} />} py="xs">
      {errorMessage(error)}
    </Alert>
  );
}
