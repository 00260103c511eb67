interface Analysis {
  kind: string;
  id: string;
  dataset_id: string;
  /** The run that it is about, if any. */
  run_id?: string | null;
}

const ofRun =
  (page: string) =>
  ({ run_id }: Analysis) =>
    `/runs/${run_id}/${page}`;
const causalPage = ({ dataset_id }: Analysis) => `/data/${dataset_id}/causal`;

/** The page of each kind of stored analysis, one line each. */
const PAGES: Record<string, (analysis: Analysis) => string> = {
  experiment: ({ id }) => `/experiments/${id}`,
  search: ({ id }) => `/searches/${id}`,
  audit: ({ id }) => `/audits/${id}`,
  pay: ({ id, dataset_id }) => `/data/${dataset_id}/pay?pay=${id}`,
  review: ({ id }) => `/reviews/${id}`,
  study: ({ id }) => `/studies/${id}`,
  prediction: (analysis) => ofRun(`use?file=${analysis.id}`)(analysis),
  "causal graph": causalPage,
  "causal effects": causalPage,
  "map of people": ofRun("individuals"),
  "individual metrics": ofRun("individuals?view=groups"),
  "counterfactuals by group": ofRun("individuals?view=groups"),
  "recourse by group": ofRun("individuals?view=groups"),
  "recourse for a file": ofRun("individuals"),
};

export function analysisPath(analysis: Analysis): string {
  return PAGES[analysis.kind]?.(analysis) ?? `/data/${analysis.dataset_id}`;
}

export const reportUrl = (analysisId: string) => `/api/analyses/${analysisId}/report`;

/** More ids would make an address longer than the server accepts. */
export const MOST_COMPARED_RUNS = 200;

/** The weights travel with the selection, so that changing it keeps them. */
export const selectionParams = (runIds: string[], weights: string[] = []) =>
  new URLSearchParams([
    ...runIds.slice(0, MOST_COMPARED_RUNS).map((id) => ["run", id]),
    ...weights.map((weight) => ["weight", weight]),
  ]);

export const comparisonPath = (runIds: string[], weights?: string[]) =>
  `/history/compare?${selectionParams(runIds, weights)}`;
