import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("log", {
  "files.setAside": "Its files were set aside with the room.",
  "files.tooMany": "Its files are left out, since the thread has too many. Send again those that matter.",
});
