import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { Library } from "../../src/cast/library.ts";
import { PNG } from "../material/samples.ts";
import { catalogAt, catalogOf, folderOf, group, member, namesIn, table } from "./files.ts";

const load = (...parts: string[]) => catalogOf({ "party.toml": parts.join("\n") });

describe("who sits where", () => {
  test("codes, short forms and names match in any case, each persona once, and the rest is reported", async () => {
    const members = [
      "ÉLODIE",
      "bmad-agent-dev",
      "Architect",
      "cellist",
      "Elodie",
      7,
      "constructor",
      { a: 1 },
    ];
    const catalog = await load(
      group({ id: "四重奏", members }).replace('{"a":1}', "{a=1}"),
      member({ code: "cellist", name: "Élodie", icon: "👩🏿‍🎤" }),
    );
    const party = catalog.findParty("四重奏");
    expect(namesIn(party)).toEqual(["Élodie", "Amelia", "Winston"]);
    expect(party).toMatchObject({
      name: "四重奏",
      memory: false,
      unresolved: ["Elodie", "7", "constructor", '{"a":1}'],
    });
    expect(catalog.findPersona("elodie")?.icon).toBe("👩🏿‍🎤");
    expect(catalog.problems).toMatchObject([
      { severity: "warning", message: expect.stringContaining("Elodie") },
    ]);
  });

  test("a short form that two codes share finds no one", async () => {
    const catalog = await load(
      ...["band-agent-drums", "band-agent-lead", "choir-agent-lead"].map((code) => member({ code })),
      group({ id: "gig", members: ["drums", "lead"] }),
    );
    expect(catalog.findParty("gig")).toMatchObject({
      members: [{ name: "band-agent-drums" }],
      unresolved: ["lead"],
    });
  });

  test("a new code with a taken name is a second persona, which the name finds", async () => {
    const catalog = await load(
      member({ code: "tenor", name: "John" }),
      group({ id: "duo", members: ["pm", "john"] }),
    );
    expect(catalog.findParty("duo")?.members.map(({ code }) => code)).toEqual(["bmad-agent-pm", "tenor"]);
  });

  test("a code that already finds someone changes them, and their old name still works", async () => {
    const catalog = await load(
      member({ code: "sally", name: "Sal" }),
      member({ code: "dev", persona: "Hums." }),
    );
    expect(namesIn(catalog.defaultParty)).toEqual(["Mary", "John", "Sal", "Winston", "Amelia"]);
    expect(catalog.findPersona("Sally")).toMatchObject({ code: "bmad-agent-ux-designer", icon: "🎨" });
    expect(catalog.findPersona("Amelia")).toMatchObject({ persona: "Hums.", title: "Developer" });
  });

  test("a repeated code or id replaces the entry whole, but a built-in group keeps its format and mode", async () => {
    const catalog = await load(
      member({ code: "shipper", persona: "Late." }),
      member({ code: "sec-hawk", name: "Vex", persona: "Restated." }),
      group({ id: "code-review-crew", members: ["shipper", "Dana"] }),
      group({ id: "anti-consensus-club", name: "First", memory: true }),
      group({ id: "anti-consensus-club", mode: "auto" }),
    );
    expect(catalog.findParty("code-review-crew")).toMatchObject({
      name: "code-review-crew",
      scene: "",
      members: [{ name: "shipper", icon: "" }],
      unresolved: ["Dana"],
      format: "review",
      mode: "subagent",
    });
    expect(catalog.findParty("anti-consensus-club")).toMatchObject({
      memory: false,
      mode: "auto",
      contrarian: true,
    });
    expect(catalog.findPersona("Vex")?.probes).not.toHaveLength(0);
  });

  test("a specialist gives way to a team's own persona", async () => {
    const catalog = await load(member({ code: "lab-agent-qa", name: "Ola" }), member({ code: "fern" }));
    expect(catalog.findPersona("qa")?.name).toBe("Ola");
    expect(catalog.findPersona("Fern")?.code).toBe("fern");
    expect(catalog.findPersona("facilitator")?.name).toBe("Fern");
  });

  test("no members is an open cast; none found is just empty", async () => {
    const catalog = await load(
      group({ id: "a" }),
      group({ id: "b", members: [] }),
      group({ id: "c", members: ["Vex"], open_cast: true }),
      group({ id: "d", members: ["stranger"] }),
    );
    expect(["a", "b", "c", "d"].map((id) => catalog.findParty(id)?.openCast)).toEqual([
      true,
      true,
      true,
      false,
    ]);
  });

  test.each([
    ["code-review-crew", "code-review-crew"],
    ["Code Review Crew", "installed"],
  ])("default_party %s gives %s", async (default_party, id) => {
    expect((await load(table("workflow", { default_party }))).defaultParty.id).toBe(id);
  });
});

test.each([
  [
    "a byte-order mark and CRLF",
    '\ufeff[[workflow.party_members]]\r\ncode = "a"\r\npersona = """\r\nx\r\ny"""\r\n',
  ],
  ["dotted keys and inline tables", 'workflow.party_members = [{ code = "a", persona = "x\\ny" },]'],
  ["no workflow prefix", "[[party_members]]\ncode = 'a'\npersona = '''x\ny'''"],
  [
    "unknown keys",
    `${member({ code: "a", persona: "x\ny", age: 3 })}[workflow.party_members.pet]\nname = "Rex"`,
  ],
])("a file with %s reads like a clean one", async (_, text) => {
  const catalog = await load(text);
  expect(catalog.findPersona("a")).toEqual({ code: "a", name: "a", icon: "", title: "", persona: "x\ny" });
  expect(catalog.problems).toEqual([]);
});

test.each([
  ["bad TOML", '# one\n[workflow]\nparty_mode = "auto\n', 3, /quotes/],
  ["a code fence", "```toml\n[workflow]\n```", 1, /Remove the ```/],
  ["a no-break space", '[workflow]\nparty_mode =\u00a0"auto"', 2, /no-break/],
  ["curly quotes", "[workflow]\nparty_mode = “auto”", 2, /curly/],
  ["a member with no code", member({ code: "a" }) + member({ name: "B" }), 3, /code is missing/],
  [
    "a flag in quotes",
    group({ id: "a" }) + group({ id: "b", memory: "yes" }),
    5,
    /memory must be true or false/,
  ],
  ["an unknown mode", table("workflow", { party_memory: true, party_mode: "loud" }), 3, /one of session/],
  ["single brackets", '\n[workflow.party_groups]\nid = "a"', 2, /double brackets/],
  ["an avatar over http", member({ code: "a", avatar: "http://example.com/a.png" }), 3, /https/],
  ["51 members", group({ id: "a", members: Array(51).fill("Vex") }), 3, /more than 50/],
  ["over 1 MB", `#${"x".repeat(2 ** 20)}`, undefined, /over 1 MB/],
  ["a picture", PNG, undefined, /save it as UTF-8/],
])("%s is reported, and other files load", async (_, text, line, message) => {
  const catalog = await catalogOf({ "bad.toml": text, "good.toml": group({ id: "good", members: ["Yui"] }) });
  expect(catalog.problems).toEqual([
    {
      file: expect.stringMatching(/bad\.toml$/),
      line,
      message: expect.stringMatching(message),
      severity: "error",
    },
  ]);
  expect(namesIn(catalog.findParty("good"))).toEqual(["Yui"]);
});

describe("facts from files", () => {
  const facts = (...persistent_facts: string[]) => table("workflow", { persistent_facts });

  test("paths and globs are read, and what is missing is noted", async () => {
    const catalog = await catalogOf({
      "party.toml": facts(
        "Prose.",
        "file:{project-root}/notes/*.md",
        "file:a (1).txt",
        "file:gone.md",
        "skill:x",
      ),
      "notes/b.md": "Two",
      "notes/a.md": "\ufeffOne\r\n",
      "a (1).txt": "Three",
    });
    expect(catalog.facts).toEqual([
      "Prose.",
      "From notes/a.md:\nOne",
      "From notes/b.md:\nTwo",
      "From a (1).txt:\nThree",
    ]);
    expect(catalog.problems.map(({ severity }) => severity)).toEqual(["warning", "warning"]);
  });

  test("nothing outside the folder, secret or oversized is read", async () => {
    const root = folderOf({ "outside.md": "no", "in/.env": "no", "in/big.md": "x".repeat(100_001) });
    symlinkSync(join(root, "outside.md"), join(root, "in/link.md"));
    symlinkSync(root, join(root, "in/up"));
    const paths = [
      "../outside.md",
      join(root, "outside.md"),
      "link.md",
      "up/*.md",
      "../*.md",
      "{..,x}/*.md",
      ".env",
      "big.md",
    ];
    writeFileSync(join(root, "in/party.toml"), facts(...paths.map((path) => `file:${path}`)));
    const catalog = await catalogAt(join(root, "in/party.toml"));
    expect(catalog.facts).toEqual([]);
    expect(catalog.problems).toHaveLength(paths.length);
  });
});

test("a folder that links to itself is read once, and a missing path is reported", async () => {
  const root = folderOf({ "a.toml": table("workflow", { persistent_facts: ["Once."] }) });
  symlinkSync(root, join(root, "again"));
  const catalog = await (await Library.open({ paths: [root, join(root, "gone")] })).catalog();
  expect(catalog.facts).toEqual(["Once."]);
  expect(catalog.problems).toMatchObject([{ file: join(root, "gone"), severity: "error" }]);
});

test("edits apply without a restart, and a broken one keeps the last good version", async ({
  onTestFinished,
}) => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const root = folderOf({ "a.toml": group({ id: "a", members: ["Vex"] }) });
  const onReload = vi.fn();
  const library = await Library.open({ paths: [root], watch: true, onReload });
  const after = (change: () => void) => {
    change();
    vi.advanceTimersByTime(1000);
    return library.catalog();
  };
  const write = (name: string, text: string) => after(() => writeFileSync(join(root, name), text));

  expect(await after(() => {})).toBe(await after(() => {}));
  expect(namesIn((await write("a.toml", group({ id: "a", members: ["Dana"] }))).findParty("a"))).toEqual([
    "Dana",
  ]);
  for (const broken of ["[[", group({ id: "a", members: "Yui" })]) {
    expect(namesIn((await write("a.toml", broken)).findParty("a"))).toEqual(["Dana"]);
    expect(onReload.mock.lastCall?.[0][0].message).toMatch(/last good version/);
  }
  expect((await write("b.toml", group({ id: "b" }))).findParty("b")).toBeDefined();
  const last = await after(() => rmSync(join(root, "a.toml")));
  expect([last.findParty("a"), last.problems]).toEqual([undefined, []]);
});
