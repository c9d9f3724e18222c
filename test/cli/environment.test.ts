import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { readEnvFile, writeEnvFile } from "../../src/app/env-file.ts";
import { MODEL_SETTINGS } from "../../src/app/model-settings.ts";
import { PARTY_SETTINGS } from "../../src/app/settings.ts";
import { Environment } from "../../src/base/environment.ts";
import { folderFor, ROOT } from "./command.ts";

const CLEAN = "# Caps\nPARTY_CAP_ROOM=5\nPARTY_ADMINS=U1,U2\n";

describe("reading .env", () => {
  test.for(
    Object.entries({
      "a byte-order mark and CRLF": `\ufeff${CLEAN.slice(7).replaceAll("\n", "\r\n")}`,
      "lines of spaces and indented comments":
        "  # PARTY_MODEL=x\n \nPARTY_CAP_ROOM=5\n\t\n  PARTY_ADMINS=U1,U2",
      "export, quotes and comments": `export PARTY_CAP_ROOM = "5" # dollars\nPARTY_ADMINS='U1,U2'\n`,
      "a stray line": `Our settings\n${CLEAN.slice(7)}`,
    }),
  )("%s change nothing", ([, text], context) => {
    expect(readEnvFile(folderFor(context, { ".env": text })).variables).toEqual({
      PARTY_CAP_ROOM: "5",
      PARTY_ADMINS: "U1,U2",
    });
  });

  test.for([`\ufeff${CLEAN}`, CLEAN])("UTF-16 is refused with the fix (%#)", (text, context) => {
    const folder = folderFor(context, { ".env": Buffer.from(text, "utf16le") });
    expect(() => readEnvFile(folder)).toThrow(/\.env .*save it as UTF-8/);
  });

  test.for(["set PARTY_CAP_ROOM=5", "$env:PARTY_CAP_ROOM='5'", "PARTY_CAP_ROOM 5"])(
    "%s is not skipped",
    (line, context) => {
      const folder = folderFor(context, { ".env": `PARTY_CAP_ROOM_TOKENS=9\n${line}` });
      expect(() => readEnvFile(folder)).toThrow("write that line as PARTY_CAP_ROOM=value");
    },
  );

  test("a folder called .env is left alone", (context) => {
    const folder = folderFor(context);
    mkdirSync(join(folder, ".env"));
    expect(readEnvFile(folder).variables).toEqual({});
    expect(() => writeEnvFile(readEnvFile(folder), { A: "1" })).toThrow("cannot be written");
    expect(readdirSync(folder)).toEqual([".env"]);
  });

  test("the process wins unless its value is empty, and its secrets never go to the file's address", (context) => {
    const folder = folderFor(context, { ".env": "A=file\nB=file\nURL=http://127.0.0.1:9\nOURS=x" });
    const environment = new Environment(
      { A: "shell", B: "", KEY: "secret" },
      folder,
      readEnvFile(folder).variables,
    );
    expect([environment.text("A"), environment.text("B")]).toEqual(["shell", "file"]);
    expect(environment.url("URL", "OURS")).toBe("http://127.0.0.1:9");
    expect(() => environment.url("URL", "OURS", "KEY")).toThrow("KEY is from the environment");
  });
});

describe("writing .env", () => {
  test("keeps comments, CRLF, other settings and a link, and only its owner can read it", (context) => {
    const before = '# Mine\r\nexport TOKEN=old # from IT\r\n# KEY=example\r\nPEM="a\r\nKEY=b"\r\nLAST=1';
    const folder = folderFor(context, { real: before });
    symlinkSync("real", join(folder, ".env"));
    writeEnvFile(readEnvFile(folder), { TOKEN: "new$1", KEY: "k" });
    expect(readFileSync(join(folder, "real"), "utf8")).toBe(
      `${before.replace("old", () => "'new$1'")}\r\nKEY=k\r\n`,
    );
    expect(statSync(join(folder, ".env")).mode & 0o777).toBe(0o600);
    expect(readdirSync(folder)).toEqual([".env", "real"]);
  });

  test("changes the one setting and no other, or nothing", (context) => {
    const folder = folderFor(context);
    const pieces = fc.constantFrom("A=", "B=", "\n", "\r\n", '"', "'", "#", " ", "x", "export ", "$&");
    const text = fc.string({ unit: pieces, maxLength: 14 });
    let written = 0;
    fc.assert(
      fc.property(text, fc.oneof(text, fc.constant("xoxb-1")), (file, value) => {
        writeFileSync(join(folder, ".env"), file);
        let wanted = readEnvFile(folder).variables;
        try {
          writeEnvFile(readEnvFile(folder), { A: value });
          wanted = { ...wanted, A: value };
          written++;
        } catch (error) {
          expect(String(error)).toContain("put it in .env by hand");
        }
        expect(readEnvFile(folder).variables).toEqual(wanted);
      }),
      { numRuns: 60 },
    );
    expect(written).toBeGreaterThan(30);
  });
});

describe("what ships", () => {
  const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
  const namesIn = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, name]) => name);
  const sorted = (names: string[]) => [...new Set(names.filter((name) => !name.includes("PROVIDER")))].sort();

  test("docs/settings.md and .env.example list the settings that the code reads", () => {
    const code = globSync("src/**/*.ts", { cwd: ROOT }).map(read).join("");
    const known = [...PARTY_SETTINGS, ...MODEL_SETTINGS];
    expect(known).toEqual(expect.arrayContaining(sorted(namesIn(code, /"(PARTY_\w+)"/g))));
    const wiring = globSync(["src/app/*.ts", "src/**/*-settings.ts"], { cwd: ROOT }).map(read).join("");
    const all = sorted([...known, ...namesIn(wiring, /"((?:SLACK|DISCORD|ANTHROPIC|GITHUB)_\w+)"/g)]);
    expect(sorted(namesIn(read("docs/settings.md"), /^\| `([A-Z_]+)`/gm))).toEqual(all);
    expect(sorted(namesIn(read(".env.example"), /^(?:# )?([A-Z_]+)=/gm))).toEqual(all);
  });

  test("a copy of .env.example sets nothing", (context) => {
    const folder = folderFor(context, { ".env": read(".env.example") });
    expect(new Environment({}, folder, readEnvFile(folder).variables).names()).toEqual([]);
  });

  test("package.json has nothing that makes npm prepare a git clone, which breaks a global install", () => {
    const { scripts, workspaces } = JSON.parse(read("package.json"));
    expect(
      Object.keys(scripts).filter((name) => /^(build|prepare|prepack|(pre|post)?install)$/.test(name)),
    ).toEqual([]);
    expect(workspaces).toBeUndefined();
  });
});
