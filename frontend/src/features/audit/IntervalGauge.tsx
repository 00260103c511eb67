import { seriesColor, usePalette } from "@/components/charts/palette";
import { type Estimate, estimateText } from "@/lib/estimate";
import { formatNumber, formatShort } from "@/lib/format";

export interface Scale {
  /** The value at which there is no difference. */
  ideal: number;
  /** Values that the axis reaches whatever the estimate is. */
  spans: number[];
  tolerated?: [number, number];
}

/** An estimate and its interval on one axis, against the ideal and the tolerance around it. */
export function IntervalGauge({ estimate, scale }: { estimate: Estimate; scale: Scale }) {
  const palette = usePalette();
  const { ideal, spans, tolerated } = scale;
  const value = estimate.value ?? ideal;
  const [low, high] = [estimate.low ?? value, estimate.high ?? value];
  const reached = [low, high, ideal, ...spans, ...(tolerated ?? [])];
  const size = Math.max(...reached) - Math.min(...reached) || 1;
  const step = 10 ** Math.floor(Math.log10(size / 2));
  const start = Math.floor(Math.min(...reached) / step + 1e-9) * step;
  const end = Math.max(Math.ceil(Math.max(...reached) / step - 1e-9) * step, start + step);
  const place = (at: number) => (at - start) / (end - start);
  const x = (at: number) => `${2 + 96 * place(at)}%`;
  const anchor = (at: number) => (place(at) < 0.1 ? "start" : place(at) > 0.9 ? "end" : "middle");
  const color = seriesColor(palette, 0);
  const ends = [start, end].filter((at) => Math.abs(place(at) - place(ideal)) > 0.15);
  return (
    <svg
      width="100%"
      height={50}
      fontSize={11}
      fill={palette.muted}
      role="img"
      aria-label={`${estimateText(estimate, formatNumber)}; the ideal is ${ideal}`}
    >
      {tolerated && (
        <rect
          x={x(tolerated[0])}
          width={`${96 * (place(tolerated[1]) - place(tolerated[0]))}%`}
          y={16}
          height={16}
          fill={palette.grid}
        />
      )}
      <line x1="2%" x2="98%" y1={24} y2={24} stroke={palette.axis} />
      <line x1={x(ideal)} x2={x(ideal)} y1={14} y2={34} stroke={palette.muted} />
      <text x={x(ideal)} y={10} textAnchor={anchor(ideal)}>
        {tolerated ? "tolerated" : "ideal"}
      </text>
      {[ideal, ...ends].map((at) => (
        <text key={at} x={x(at)} y={47} textAnchor={anchor(at)}>
          {formatShort(at)}
        </text>
      ))}
      <line
        x1={x(low)}
        x2={x(estimate.high == null ? end : high)}
        y1={24}
        y2={24}
        stroke={color}
        strokeWidth={5}
        strokeLinecap="round"
        opacity={0.5}
      />
      <circle cx={x(value)} cy={24} r={4.5} fill={color} />
    </svg>
  );
}
