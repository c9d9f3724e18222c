import type { Button } from "../log/entry.ts";
import { t } from "./lines.ts";

export const whileOpen = (button: Button): Button => ({ ...button, whileOpen: true });

export const endButton = (): Button => whileOpen({ label: t("button.end"), command: "end" });

export const REOPEN = "reopen-room";

export const reopenButton = (): Button => ({ label: t("button.reopen"), command: REOPEN });

/** Those of an open room. Stop comes and goes, so it is last: a late press must not land on End. */
export const roomButtons = ({
  isConversation = true,
  hasTalk = true,
  halted = false,
  isAtWork = true,
} = {}): Button[] => [
  ...((isConversation && hasTalk) || halted ? [{ label: t("button.more"), command: "more" }] : []),
  endButton(),
  ...(isAtWork && !halted ? [{ label: t("button.stop"), command: "stop" }] : []),
];

export const isRoomButton = ({ command }: Button): boolean =>
  ["more", "stop", "end", REOPEN].includes(command);
