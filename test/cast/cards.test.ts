import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { importFile } from "../../src/cast/import.ts";
import { catalogOf } from "./files.ts";

const data = {
  name: "Capitán Ruiz",
  description:
    "{{Char}} ferries {{user}} across.{{// HIDDEN}}{{comment: HIDDEN {{user}}}}{{hidden_key:HIDDEN}}",
  personality: null,
  scenario: "<BOT> is late.",
  first_mes: "Aboard, <USER>.",
  mes_example: "<START>\r\n<char>: Sit.",
  system_prompt: "{{original}} Be brief.",
  creator_notes: "HIDDEN",
  tags: ["HIDDEN"],
};
const v2 = { name: "Outer", spec: "chara_card_v2", data };
const v3 = { spec: "chara_card_v3", spec_version: "9.0", data: { ...data, nickname: "Cap" } };

function chunk(type: string, text: string) {
  const body = Buffer.from(type + text, "latin1");
  const bytes = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  bytes.writeUInt32BE(text.length);
  bytes.writeUInt32BE(crc32(body), bytes.length - 4);
  return bytes;
}
const cardChunk = (keyword: string, card: object) =>
  chunk("tEXt", `${keyword}\0${Buffer.from(JSON.stringify(card)).toString("base64")}`);
const png = (...chunks: Buffer[]) =>
  Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IDAT", "pixels"),
    ...chunks,
    chunk("IEND", ""),
  ]);

test.each([
  ["v1.json", JSON.stringify(data), "Capitán Ruiz"],
  ["v2.json", `\ufeff${JSON.stringify(v2)}`, "Capitán Ruiz"],
  ["v3.JSON", JSON.stringify(v3), "Cap"],
  ["v1.png", png(chunk("tEXt", "character\0other"), cardChunk("Chara", data)), "Capitán Ruiz"],
  ["both.png", png(cardChunk("chara", v2), cardChunk("ccv3", v3)), "Cap"],
])("%s becomes a persona that knows who is asking", async (file, content, called) => {
  const catalog = await catalogOf({ [file]: content }, { person: { id: "U", name: "Kit" } });
  expect(catalog.findPersona("capitan ruiz")).toEqual({
    code: "capitán-ruiz",
    name: "Capitán Ruiz",
    icon: "",
    title: "",
    persona: `${called} ferries Kit across.\n\nBackground: ${called} is late.\n\nBe brief.\n\nExamples of the voice:\n${called}: Sit.`,
    agent: { prepend: [], append: [], menu: [], greeting: "Aboard, Kit." },
  });
});

test("other JSON and pictures in a folder are passed over", async () => {
  const catalog = await catalogOf({ "package.json": '{"name":"app","description":"x"}', "logo.png": png() });
  expect([catalog.findPersona("app"), catalog.problems]).toEqual([undefined, []]);
});

test.each([
  ["a.json", '{\n"name": "A"\n"x": 1}', /Not valid JSON/],
  ["a.json", "[]", /Not a Character Card/],
  ["a.json", '{"spec":"chara_card_v2","data":{}}', /no name/],
  ["a.png", png(), /holds no Character Card/],
  ["a.png", png(cardChunk("chara", v2)).subarray(0, 90), /Not valid JSON/],
  ["a.png", "GIF89a", /not a PNG/],
  ["a.charx", "PK", /attach a .toml/],
])("a bad %s is refused with the reason (%#)", (name, content, message) => {
  expect(importFile(Buffer.from(content), name)).toMatchObject({
    personas: [],
    problems: [{ file: name, severity: "error", message: expect.stringMatching(message) }],
  });
});

test("a PNG card is read up to 7.5 MB", async () => {
  const bare = png(chunk("IDAT", ""), cardChunk("chara", v2)).length;
  const cardOf = (size: number) => png(chunk("IDAT", "a".repeat(size - bare)), cardChunk("chara", v2));
  expect((await catalogOf({ "a.png": cardOf(7.5 * 2 ** 20) })).problems).toEqual([]);
  expect((await catalogOf({ "a.png": cardOf(7.5 * 2 ** 20 + 1) })).problems).toMatchObject([
    { message: expect.stringContaining("7.5 MB") },
  ]);
});
