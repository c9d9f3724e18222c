import { type CrowdRun, runCrowd } from "../harness/crowd.ts";
import { median } from "../harness/measuring.ts";
import { options } from "../harness/options.ts";
import { delayFigures } from "../harness/own-delay.ts";
import { figure, show, type Table, targets } from "../report/table.ts";

const SECONDS = 20;

export const measure = async (): Promise<Table[]> => crowdTables(await runCrowd(options.seconds ?? SECONDS));

export const crowdTables = (
  { delays, memoryMb, peakMemoryMb, cpuShare }: CrowdRun,
  ...more: string[][]
): Table[] => [
  targets([
    ...delayFigures("1,000 open, 100 talking", delays, 100),
    figure("1,000 open, 100 talking: peak memory", peakMemoryMb, "MB", { atMost: 250 }),
    ...more,
  ]),
  [
    ["Turns", "Share of one core", "Median memory"],
    [show(delays.length), `${show(cpuShare * 100)}%`, show(median(memoryMb), "MB")],
  ],
];
