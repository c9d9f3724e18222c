import type { VNode } from "preact";
import type { PastRecord } from "../../wire.ts";
import { hrefOf } from "../data/route.ts";
import { aboutPath } from "../data/server.ts";
import { useLoaded } from "../data/use-loaded.ts";
import { t } from "../lines.ts";
import { FileCard } from "../messages/files.tsx";
import { closeDialog } from "../parts/dialog.tsx";
import { Time } from "../parts/time.tsx";

export function RecordsPanel({ channel }: { channel: string }): VNode {
  const { value: records, problem } = useLoaded<PastRecord[]>(aboutPath({ channel }, "records"), {
    reloadOn: ({ type }) => type === "posted",
  });
  return (
    <div class="dialog-body" tabIndex={0}>
      <p class="quiet">{problem ?? t("recordsAbout")}</p>
      {records?.length === 0 && <p class="blank">{t("noRecords")}</p>}
      <ul class="cards">
        {records?.map(({ thread, title, party, at, files }) => (
          <li class="card">
            <div>
              <a href={hrefOf({ channel, thread })} dir="auto" onClick={closeDialog}>
                {title}
              </a>
              <div class="byline">
                <bdi>{party}</bdi>
                <Time at={at} />
              </div>
              {files.map((file) => (
                <FileCard {...file} />
              ))}
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}
