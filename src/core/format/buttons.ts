import type { Button } from "../log/entry.ts";
import { t } from "./lines.ts";

export const endButton = (): Button => ({ label: t("button.end"), command: "end" });

export const roomButtons = (): Button[] => [
  { label: t("button.more"), command: "more" },
  { label: t("button.stop"), command: "stop" },
  endButton(),
];
