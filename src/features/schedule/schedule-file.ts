import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { parse, TomlError } from "smol-toml";
import { z } from "zod";
import { decode } from "../../base/decode.ts";
import type { Environment } from "../../base/environment.ts";
import { messageOf, Problem } from "../../base/problem.ts";
import type { Catalog } from "../../cast/cast.ts";
import { unknownParty } from "../../core/commands/names.ts";
import type { OfferedParty } from "../../core/commands/verb.ts";
import { readRecurrence } from "./recurrence.ts";
import { type NewSchedule, scheduledParty } from "./schedules.ts";

const id = z.string("must be an id in quotes").regex(/^[\w.-]+$/, "must be an id, not a name or a link");

const Declared = z.strictObject({
  platform: z.enum(["slack", "discord", "web"]),
  workspace: id,
  channel: id,
  party: z.string(),
  when: z.string(),
  topic: z.string().trim().default(""),
});

const File = z.strictObject({ schedules: z.array(z.unknown()).default([]) });

/** The schedules in the file that PARTY_SCHEDULES names. One that cannot be read stops the start. */
export async function declaredSchedules(
  environment: Environment,
  catalog: Catalog,
  offeredParty: OfferedParty,
): Promise<NewSchedule[]> {
  const name = environment.text("PARTY_SCHEDULES");
  if (!name) return [];
  const path = resolve(environment.folder, name);
  const { data } = File.safeParse(await readToml(path));
  if (!data) throw new Problem(`${path}: put each schedule under a [[schedules]] heading.`);

  const schedules: NewSchedule[] = [];
  for (const [index, entry] of data.schedules.entries()) {
    try {
      schedules.push(await scheduleOf(entry, catalog, offeredParty));
    } catch (error) {
      throw new Problem(`${path}, schedule ${index + 1}: ${messageOf(error)}`);
    }
  }
  return schedules;
}

async function readToml(path: string): Promise<unknown> {
  try {
    return parse(decode(await readFile(path)));
  } catch (error) {
    if (error instanceof TomlError)
      throw new Problem(`${path}:${error.line}: not valid TOML. Check the quotes and brackets there.`);
    throw new Problem(`PARTY_SCHEDULES: ${path} cannot be read. Check the path, and save the file as UTF-8.`);
  }
}

async function scheduleOf(
  entry: unknown,
  catalog: Catalog,
  offeredParty: OfferedParty,
): Promise<NewSchedule> {
  const { data, error } = Declared.safeParse(entry);
  if (error)
    throw new Problem(error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; "));
  const { platform, workspace, channel, topic } = data;
  const party = scheduledParty({ offeredParty }, catalog, data.party);
  if (!party) throw unknownParty(catalog, data.party);
  const when = await readRecurrence(data.when, () =>
    Promise.reject(new Problem(`End "when" with a time zone, as in "${data.when} Europe/Berlin".`)),
  );
  return { place: { platform, workspace, channel }, party: party.id, topic, when };
}
