import { useNavigate } from "react-router";

import { type ReadOptions, useCorrectReading } from "../api";

/** Reads the file again, and follows the new data set that an analysed table gives. */
export function useCorrection(id: string) {
  const navigate = useNavigate();
  const correction = useCorrectReading(id);
  const correct = (options: ReadOptions, onDone?: () => void) =>
    correction.mutate(options, {
      onSuccess: (dataset) => {
        onDone?.();
        if (dataset.id !== id) void navigate(`/data/${dataset.id}`);
      },
    });
  return { ...correction, correct };
}
