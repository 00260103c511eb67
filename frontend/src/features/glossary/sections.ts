import type { Term } from "@/api/glossary";
import { searched } from "@/lib/search";

interface GlossarySection {
  id: string;
  title: string;
  description: string;
  holds: (term: Term) => boolean;
}

const metricsOf = (paradigm: Term["paradigm"]) => (term: Term) =>
  term.kind === "metric" && term.paradigm === paradigm;

export const SECTIONS: GlossarySection[] = [
  {
    id: "goals",
    title: "Goals",
    description: "The different things that fairness can mean. They cannot all be met at once.",
    holds: (term) => term.kind === "goal",
  },
  {
    id: "notions",
    title: "Notions",
    description:
      "Each notion gets a verdict. Disparity: the gap is more than chance explains, and outside a tolerance. Within tolerance: its whole 95% interval is inside both tolerances. Inconclusive: the rows cannot settle it.",
    holds: (term) => term.kind === "notion",
  },
  {
    id: "group",
    title: "Group metrics",
    description: "One number for a comparison of groups.",
    holds: metricsOf("group"),
  },
  {
    id: "individual",
    title: "Individual metrics",
    description: "Whether similar people get similar results.",
    holds: metricsOf("individual"),
  },
  {
    id: "causal",
    title: "Causal metrics",
    description: "Whether, and by which paths, the group causes the result.",
    holds: metricsOf("causal"),
  },
  {
    id: "rates",
    title: "Rates",
    description: "Measured in each group on its own.",
    holds: (term) => term.kind === "rate",
  },
  {
    id: "utility",
    title: "Utility",
    description: "How good the decisions are.",
    holds: (term) => term.kind === "utility",
  },
];

export const searchTerms = (terms: Term[], query: string) =>
  searched(
    terms,
    query,
    ({ id, title }) => [id, title],
    (t) => [t.goal, t.formula, t.meaning, t.misleads, t.related, t.peers],
  );
