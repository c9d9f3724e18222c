import { expect, test, vi } from "vitest";
import { listParties } from "../../src/cli/parties.ts";
import { folderOf, group, member, table } from "./files.ts";

async function run(text: string, options = {}) {
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  try {
    const status = await listParties([folderOf({ "party.toml": text })], options);
    return { status, output: write.mock.calls.map(([chunk]) => chunk).join("") };
  } finally {
    write.mockRestore();
  }
}

test("--json gives parties, personas and problems", async () => {
  const { status, output } = await run(group({ id: "a", members: ["Mary", "x"] }), { json: true });
  const { parties, personas, problems } = JSON.parse(output);
  expect(status).toBe(0);
  expect(parties.at(-1)).toEqual({
    id: "a",
    name: "a",
    members: [{ code: "bmad-agent-analyst", name: "Mary", icon: "📊" }],
    unresolved: ["x"],
    memory: false,
  });
  expect(personas).toContainEqual(expect.objectContaining({ code: "facilitator", name: "Fern" }));
  expect(problems).toHaveLength(1);
});

test.each([
  [table("workflow", { persistent_facts: ["file:gone.md"] }), 0, /party\.toml: warning: .*\nCheck passed/],
  [group({ id: "a", members: ["x"] }), 1, /runs without "x"/],
  ["\n= 1", 1, /party\.toml:2: error: /],
])("--check (%#)", async (text, status, output) => {
  expect(await run(text, { check: true })).toEqual({ status, output: expect.stringMatching(output) });
});

test("no control character from a file reaches the terminal", async () => {
  const name = "A\x1b[2J\x9b\r\u202eB";
  const [plain, json] = [
    await run(member({ code: "a", name })),
    await run(member({ code: "a", name }), { json: true }),
  ];
  expect(plain.output).toContain("installed: The Team (default, session, memory on)\n  📊 Mary");
  expect((plain.output + json.output).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(JSON.parse(json.output).personas).toContainEqual(expect.objectContaining({ name: "A[2J B" }));
});
