import { BookOpen, FlaskConical, History, Table2, Waypoints } from "lucide-react";

/** A tab leads to its first path, and is current under any of them. */
export const navigation = [
  { label: "Data Analysis", icon: Table2, paths: ["/data", "/audits"] },
  {
    label: "Experiment Modelling",
    icon: FlaskConical,
    paths: ["/modelling", "/experiments", "/runs", "/studies", "/searches"],
  },
  { label: "History", icon: History, paths: ["/history"] },
  { label: "Knowledge", icon: Waypoints, paths: ["/knowledge"] },
  { label: "Glossary", icon: BookOpen, paths: ["/glossary"] },
] as const;
