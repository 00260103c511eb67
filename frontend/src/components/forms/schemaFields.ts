import { formatShort, humanize } from "@/lib/format";

/** The part of JSON Schema that pydantic writes for a flat model. */
interface Property {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: (string | number)[];
  const?: string | number;
  anyOf?: Property[];
  items?: Property;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
}

export interface SchemaField {
  name: string;
  label: string;
  help: string;
  type: string;
  /** Whether a percentage makes sense for it. */
  share: boolean;
  itemType?: string;
  choices?: (string | number)[];
  /** Null where the server chooses. */
  fallback: unknown;
}

export type JsonSchema = Record<string, unknown>;

export function schemaFields(schema: JsonSchema): SchemaField[] {
  const properties = (schema.properties ?? {}) as Record<string, Property>;
  return Object.entries(properties).map(([name, outer]) => {
    const property = { ...outer.anyOf?.find(({ type }) => type !== "null"), ...outer };
    return {
      name,
      label: property.title ?? humanize(name),
      help: [property.description, rangeText(property)].filter(Boolean).join(" "),
      type: property.type ?? "string",
      share: (property.maximum ?? property.exclusiveMaximum ?? 2) <= 1 || name.endsWith("gap"),
      itemType: property.items?.type,
      choices: property.const === undefined ? property.enum : [property.const],
      fallback: property.default ?? null,
    };
  });
}

function rangeText({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Property): string {
  if (minimum !== undefined && maximum !== undefined) {
    return `From ${formatShort(minimum)} to ${formatShort(maximum)}.`;
  }
  const bounds = [
    ["at least", minimum],
    ["over", exclusiveMinimum],
    ["at most", maximum],
    ["under", exclusiveMaximum],
  ] as const;
  const parts = bounds.flatMap(([words, bound]) =>
    bound === undefined ? [] : `${words} ${formatShort(bound)}`,
  );
  return parts.length ? `${humanize(parts.join(", "))}.` : "";
}

/** A parameter's value as people read it. */
export function settingText(value: unknown): string {
  if (value == null) return "Automatic";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return formatShort(value);
  // Lists hold column names, which stay as the file spells them.
  if (Array.isArray(value)) return value.join(", ") || "None";
  return humanize(String(value));
}
