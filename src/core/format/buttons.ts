import type { Button } from "../log/entry.ts";
import { t } from "./lines.ts";

export const endButton = (): Button => ({ label: t("button.end"), command: "end" });

export const REOPEN = "reopen-room";

export const reopenButton = (): Button => ({ label: t("button.reopen"), command: REOPEN });

/** Those of an open room. By default it is a conversation that is under way. */
export const roomButtons = ({ isConversation = true, hasTalk = true, halted = false } = {}): Button[] => [
  ...((isConversation && hasTalk) || halted ? [{ label: t("button.more"), command: "more" }] : []),
  ...((hasTalk || !isConversation) && !halted ? [{ label: t("button.stop"), command: "stop" }] : []),
  endButton(),
];

export const isRoomButton = ({ command }: Button): boolean =>
  ["more", "stop", "end", REOPEN].includes(command);
