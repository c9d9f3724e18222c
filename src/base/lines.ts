import { catalogue } from "./catalogue.ts";

export const t = catalogue("base", {
  notText: "The file is not text that can be read: save it as UTF-8.",
  unforeseen: "Something went wrong on our side; the operator's log has the details.",
});
