import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";

const TYPING_PAUSE_MS = 400;

/** What the settings mean for the data, checked as the user edits them. */
export function usePlan<Request, Plan>(
  kind: string,
  request: Request,
  ask: (body: Request) => Promise<Plan>,
) {
  const [settled] = useDebouncedValue(JSON.stringify(request), TYPING_PAUSE_MS);
  return useQuery({
    queryKey: ["plan", kind, settled],
    queryFn: () => ask(JSON.parse(settled) as Request),
    placeholderData: keepPreviousData,
  });
}
