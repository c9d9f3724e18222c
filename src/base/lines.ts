import { catalogue } from "./catalogue.ts";

export const t = catalogue("base", {
  notUtf8: "The file is not UTF-8 text: save it as UTF-8.",
  unforeseen: "Something went wrong on our side; the operator's log has the details.",
});
