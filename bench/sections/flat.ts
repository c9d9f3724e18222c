import { runCrowd } from "../harness/crowd.ts";
import { median, range } from "../harness/measuring.ts";
import { figure, show, type Table } from "../report/table.ts";
import { crowdTables } from "./load.ts";

const SPANS = 6;
const SPAN_MINUTES = 5;

export async function measure(): Promise<Table[]> {
  const length = SPAN_MINUTES * 60;
  const run = await runCrowd(SPANS * length);
  const spans = range(SPANS).map((at) => median(run.memoryMb.slice(at * length, (at + 1) * length)));
  // In the first five minutes the heap is still finding its size.
  const growth = spans[SPANS - 1] / spans[1];
  return [
    ...crowdTables(run, figure("Memory in minutes 25 to 30 against 5 to 10", growth, "x", { atMost: 1.1 })),
    [
      ["Up to minute", ...spans.map((_, at) => show((at + 1) * SPAN_MINUTES))],
      ["Median memory", ...spans.map((megabytes) => show(megabytes, "MB"))],
    ],
  ];
}
