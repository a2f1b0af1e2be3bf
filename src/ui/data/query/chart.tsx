import type { ReactNode } from "react";
import type { Tone } from "../../components";
import { computeTicks, type Plot } from "./series";

const SERIES_TONES: readonly Tone[] = ["accent", "success", "warning", "call"];
const TICK_FORMAT = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
});
const VALUE_FORMAT = new Intl.NumberFormat("en", { maximumFractionDigits: 4 });
const MAX_AXIS_LABELS = 6;

export function Chart({ plot, chartType }: { plot: Plot; chartType: "Bar" | "Line" }): ReactNode {
  const ticks = computeTicks(plot);
  const [axisMin = 0, axisMax = 1] = [ticks[0], ticks.at(-1)];
  const toPercent = (value: number): number => (100 * (value - axisMin)) / (axisMax - axisMin);
  const ChartBody = chartType === "Bar" ? BarChart : LineChart;
  return (
    <figure className="chart scroll padded stack" aria-label={`${chartType} chart`} tabIndex={0}>
      <figcaption className="row wrap small">
        {plot.series.map(({ name }, index) => (
          <span key={name} className="chart-key" data-tone={SERIES_TONES[index]}>
            {name}
          </span>
        ))}
      </figcaption>
      <ChartBody {...plot} ticks={ticks} toPercent={toPercent} />
    </figure>
  );
}

interface ChartBodyProps extends Plot {
  readonly ticks: readonly number[];
  /** Converts `value` to a percentage of the axis length. */
  readonly toPercent: (value: number) => number;
}

function BarChart({ labels, series, toPercent }: ChartBodyProps): ReactNode {
  return (
    <ul className="chart-bars">
      {labels.map((label, index) => (
        <li key={index}>
          <span className="truncate" title={label}>
            {label}
          </span>
          {series.map(({ name, values }, seriesIndex) => {
            const value = values[index] ?? null;
            const [startPercent, endPercent] = [
              toPercent(Math.min(0, value ?? 0)),
              toPercent(Math.max(0, value ?? 0)),
            ];
            return (
              <div key={name} data-tone={SERIES_TONES[seriesIndex]}>
                <div>
                  <div
                    className="chart-bar"
                    style={{
                      marginLeft: `${startPercent}%`,
                      width: `${endPercent - startPercent}%`,
                    }}
                  />
                </div>
                <span className="numeric muted">
                  {value === null ? "null" : VALUE_FORMAT.format(value)}
                </span>
              </div>
            );
          })}
        </li>
      ))}
    </ul>
  );
}

function LineChart({ labels, series, ticks, toPercent }: ChartBodyProps): ReactNode {
  const getX = (index: number): string => `${(100 * index) / (labels.length - 1)}%`;
  const getY = (value: number): string => `${100 - toPercent(value)}%`;
  const labelInterval = Math.ceil(labels.length / MAX_AXIS_LABELS);
  return (
    <div className="chart-lines">
      <svg
        role="img"
        aria-label={`${series.map(({ name }) => name).join(", ")}, from ${labels[0]} to ${labels.at(-1)}`}
      >
        {ticks.map((tick) => (
          <g key={tick}>
            <line className="chart-gridline" x2="100%" y1={getY(tick)} y2={getY(tick)} />
            <text x={-10} y={getY(tick)} dy={4} textAnchor="end">
              {TICK_FORMAT.format(tick)}
            </text>
          </g>
        ))}
        {labels.map((label, index) =>
          index % labelInterval > 0 ? null : (
            <text key={index} x={getX(index)} y="100%" dy={20} textAnchor="middle">
              {label.length > 12 ? `${label.slice(0, 11)}…` : label}
            </text>
          ),
        )}
        {series.map(({ name, values }, seriesIndex) => (
          <g key={name} className="chart-line" data-tone={SERIES_TONES[seriesIndex]}>
            {values.map((value, index) => {
              const nextValue = values[index + 1] ?? null;
              return value === null ? null : (
                <g key={index}>
                  {nextValue !== null && (
                    <line
                      x1={getX(index)}
                      y1={getY(value)}
                      x2={getX(index + 1)}
                      y2={getY(nextValue)}
                    />
                  )}
                  <circle cx={getX(index)} cy={getY(value)} r={labels.length > 60 ? 1.5 : 3}>
                    <title>{`${labels[index]}: ${VALUE_FORMAT.format(value)}`}</title>
                  </circle>
                </g>
              );
            })}
          </g>
        ))}
      </svg>
    </div>
  );
}
