interface Analysis {
  kind: string;
  id: string;
  dataset_id: string;
}

/** The page of each kind of stored analysis, one line each. */
const PAGES: Record<string, (analysis: Analysis) => string> = {
  experiment: ({ id }) => `/experiments/${id}`,
  audit: ({ id }) => `/audits/${id}`,
};

export function analysisPath(analysis: Analysis): string {
  return PAGES[analysis.kind]?.(analysis) ?? `/data/${analysis.dataset_id}`;
}
