import { runCrowd } from "../harness/crowd.ts";
import { median, range } from "../harness/measuring.ts";
import { options } from "../harness/options.ts";
import { figure, show, type Table } from "../report/table.ts";
import { crowdTables } from "./load.ts";

const SPANS = 6;
const SECONDS = 1800;

export async function measure(): Promise<Table[]> {
  const length = Math.floor((options.seconds ?? SECONDS) / SPANS);
  const minute = (spans: number): string => String(Number(((spans * length) / 60).toFixed(1)));
  const run = await runCrowd(SPANS * length);
  const spans = range(SPANS).map((at) => median(run.memoryMb.slice(at * length, (at + 1) * length)));
  // In the first span the heap is still finding its size.
  const growth = spans[SPANS - 1] / spans[1];
  const name = `Memory in minutes ${minute(SPANS - 1)} to ${minute(SPANS)} against ${minute(1)} to ${minute(2)}`;
  return [
    ...crowdTables(run, figure(name, growth, "x", { atMost: 1.1 })),
    [
      ["Up to minute", ...spans.map((_, at) => minute(at + 1))],
      ["Median memory", ...spans.map((megabytes) => show(megabytes, "MB"))],
    ],
  ];
}
