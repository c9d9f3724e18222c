import { expect, test } from "vitest";
import { findVerb } from "../../../src/core/commands/grammar.ts";
import { catalog } from "../../debate/table.ts";
import { uploadOf } from "../../features/focus/customers.ts";
import { verbs } from "./verbs.ts";

const verbIn = (text: string, file?: string) =>
  findVerb(text, verbs, {
    catalog,
    uploads: file ? [uploadOf(file, "")] : [],
    bare: false,
  })?.verb.names[0];

test.each([
  ["create"],
  ["create three dead philosophers"],
  ["create a CFO who is always tired"],
  ["create a panel that asks: is it legal?"],
  ["edit The Team: add a lawyer"],
  ["edit code-review-crew make Vex kinder"],
  ["import just for me", "crew.toml"],
  ["import crew.toml", "crew.toml"],
  ["import memory for the team"],
  ["export Code Review Crew"],
  ["export this channel's memory"],
  ["delete anti-consensus-club"],
  ["focus on onboarding", "customers.xlsx"],
  ["focus would you pay for SSO?"],
  ["focus should we raise prices?"],
  ["focus sollen wir die Preise erhöhen"],
  ["focus pricing", "customers.json"],
])("%s is a command", (text, file?: string) => expect(verbIn(text, file)).toBe(text.split(" ")[0]));

test.each([
  ["edit the team page"],
  ["import is slow for big files", "log.txt"],
  ["export is broken"],
  ["export memory usage is too high"],
  ["delete the old database?"],
  ["delete Code Review Crew?"],
  ["keep the monolith"],
  ["save"],
])("%s is a topic", (text, file?: string) => expect(verbIn(text, file)).toBeUndefined());
