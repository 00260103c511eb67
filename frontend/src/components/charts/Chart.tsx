import type { ECElementEvent } from "echarts/core";
import {
  type ReactNode,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";

import { toggled } from "@/lib/toggled";
import { createChart, type Instance } from "./engine";
import { Figure } from "./Figure";
import { fitChart, type Size } from "./fit";
import { Legend } from "./Legend";
import { legendOf } from "./marks";
import type { ChartOption } from "./options";
import { usePalette } from "./palette";
import { IMAGE_SCALE, type Picture, saveImage } from "./saveImage";
import { type ChartTable, ValuesTable } from "./ValuesTable";

interface Props extends Size {
  /** Also the accessible name, and the heading of the saved image. */
  title: string;
  description?: ReactNode;
  /** A tooltip formatter returns plain lines of text; the first is its heading. */
  option: ChartOption;
  /** The same values, for the table view. */
  table: ChartTable;
  /** Whether to list the series by name. */
  legend?: boolean;
  controls?: ReactNode;
  onClick?: (event: ECElementEvent) => void;
}

export function Chart({ title, description, option, table, controls, onClick, ...rest }: Props) {
  const palette = usePalette();
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<Instance>(null);
  const [width, setWidth] = useState(0);
  const [hidden, setHidden] = useState<string[]>([]);
  const clicked = useEffectEvent((event: ECElementEvent) => onClick?.(event));
  const entries = rest.legend ? legendOf(option) : [];
  const { height, option: fitted } = fitChart(option, width, rest);

  useLayoutEffect(() => {
    const box = element.current as HTMLDivElement;
    // Behind the table view it has no width, but must keep its size for saving.
    const measure = () => box.clientWidth && setWidth(box.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(box);
    measure();
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (!width) return;
    const instance = createChart(element.current as HTMLDivElement, palette, { width, height });
    chart.current = instance;
    instance.on("click", (event) => clicked(event));
    return () => {
      chart.current = null;
      instance.dispose();
    };
  }, [palette, width, height]);

  useEffect(() => {
    const selected = Object.fromEntries(hidden.map((name) => [name, false]));
    chart.current?.setOption({ ...fitted, legend: { show: false, selected } }, { notMerge: true });
  }, [fitted, hidden]);

  const save = () => {
    const plot = chart.current?.renderToCanvas({ pixelRatio: IMAGE_SCALE });
    const picture: Picture = {
      title,
      legend: entries.filter(({ name }) => !hidden.includes(name)),
      width,
      height,
      paint: (pen) => plot && pen.drawImage(plot, 0, 0, width, height),
    };
    saveImage(picture, palette);
  };

  return (
    <Figure
      title={title}
      description={description}
      controls={controls}
      table={<ValuesTable title={title} table={table} />}
      onSave={save}
    >
      {rest.legend && (
        <Legend
          entries={entries}
          hidden={hidden}
          onToggle={(name) => setHidden(toggled(hidden, name))}
        />
      )}
      <div ref={element} role="img" aria-label={title} style={{ height, overflow: "hidden" }} />
    </Figure>
  );
}
