import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { t } from "../../../src/core/commands/lines.ts";
import { scenario, type World } from "../../scenarios/world.ts";

/** One party for each format, with the id `FORMAT-crew`. */
async function withParties({ folder, restart }: World, formats: string[]) {
  const file = join(folder, "parties.toml");
  const party = (format: string) =>
    `[[party_groups]]\nid = "${format}-crew"\nmembers = ["Winston", "John"]\nformat = "${format}"\n`;
  writeFileSync(file, formats.map(party).join(""));
  await restart({ PARTY_PATH: file });
}

scenario(
  "flags are checked by the format of the party that they come with",
  async (world) => {
    await withParties(world, ["meeting", "retro", "chat"]);
    const answerTo = async (text: string, channel?: string) =>
      (await world.answer({ channel: channel ?? (await world.chat.channel()) }, text)).text;
    const tooMany = t("flag.range", { name: "rounds", from: 1, to: 10 });

    expect(await answerTo("meeting-crew --rounds 500 what to charge?")).toBe(tooMany);
    expect(await answerTo("--rounds 500 --party meeting-crew what to charge?")).toBe(tooMany);
    expect(await answerTo("meeting-crew --template incident what to charge?")).toContain("pricing");
    expect(await answerTo("retro-crew --template pricing")).toContain("incident");
    expect(await answerTo("chat-crew --rounds 500 what to charge?")).toBe(
      t("flag.foreign", { name: "rounds", format: "chat" }),
    );
    const channel = await world.chat.channel();
    await world.answer({ channel }, "settings party meeting-crew", "Morgan");
    expect(await answerTo("--rounds 500 what to charge?", channel)).toBe(tooMany);
    expect(world.model.requests).toEqual([]);

    const room = await world.open("meeting-crew --template pricing --rounds 2 what to charge?");
    expect((await world.roomAt(room))?.setup.options).toMatchObject({ template: "pricing", rounds: "2" });
    expect(world.model.requests[0]?.task).toContain('"Pricing"');
  },
  { on: ["web"] },
);

scenario(
  "a party whose format is gone is refused, and its open room carries on as a chat",
  async (world) => {
    await withParties(world, ["retro"]);
    const room = await world.open("retro-crew");
    delete world.services().formats.retro;

    const refusal = await world.answer({ channel: await world.chat.channel() }, "retro-crew");
    const formats = ["chat", "review", "meeting"];
    expect(refusal.text).toBe(t("open.unknownFormat", { party: "retro-crew", format: "retro", formats }));

    await world.say(room, "Sam", "@Winston what now?");
    const turns = world.turnsIn(room).length;
    expect(world.turnsIn(room).at(-1)?.speaker).toContain("Winston");
    await world.say(room, "Sam", "@Party next");
    expect(world.turnsIn(room).length).toBeGreaterThan(turns);
  },
  { on: ["web"] },
);
