import { channelPath } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { StoredKind } from "../../core/erasure/stored-kind.ts";
import type { UploadOrigin } from "../../core/format/format.ts";
import type { Store } from "../../store/store.ts";
import { t } from "./lines.ts";

// A later room in the thread finds a message's files in its history, whole. This mark keeps it from reading them.

export const WITHHELD: StoredKind = { name: "withheld" };

const keyOf = ({ place, messageId }: UploadOrigin): string =>
  `${WITHHELD.name}:${channelPath(place)}/${messageId}`;

export async function withhold({ values }: Store, origin: UploadOrigin): Promise<void> {
  if (origin.messageId) await values.set(keyOf(origin), true);
}

export async function refuseIfWithheld({ values }: Store, origin: UploadOrigin): Promise<void> {
  if (origin.messageId && (await values.get(keyOf(origin)))) throw new Problem(t("withheld"));
}
