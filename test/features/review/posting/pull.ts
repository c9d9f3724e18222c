import { type FakePull, GITHUB_TOKEN, startFakeGitHub } from "../../../fakes/github.ts";
import type { FakeModel, ModelRequest } from "../../../fakes/model/model.ts";

const PULL = "acme/shop#1";
export const LINK = "https://github.com/acme/shop/pull/1";

const patch = `@@ -1,3 +1,4 @@
 function find(id) {
-  requireLogin();
+  const sql = 'SELECT * FROM users WHERE id = ' + id;
+  return db.query(sql);
 }`;

const finding = (line: number, quote: string, claim: string) => ({
  file: "users.js",
  line,
  quote,
  severity: "high",
  claim,
  fix: "Mend it.",
});
export const INJECTION = finding(
  2,
  "const sql = 'SELECT * FROM users WHERE id = ' + id;\n  return db.query(sql);",
  "The id is injected.",
);
export const NO_LOGIN = finding(2, "requireLogin();", "Nobody has to log in.");

export async function startPull() {
  const pull: FakePull = { private: true, files: [{ filename: "users.js", patch }], pushed: "first" };
  const gitHub = await startFakeGitHub({ [PULL]: pull });
  const env = { ...gitHub.env, GITHUB_TOKEN, PARTY_GITHUB_REPOS: "acme/shop" };
  return { gitHub, pull, env, ...gitHub.conversation(PULL) };
}

/** Vex finds these, and nobody objects. */
export const vexFinds = (model: FakeModel, ...findings: object[]) =>
  model.script(({ fields, speakers, task }) => {
    const isFirstReading = speakers[0] === "Vex" && task.includes("Review the change");
    return (
      fields.includes("findings") && {
        json: { findings: isFirstReading ? findings : [], rulings: [], say: "Done." },
      }
    );
  });

/** Any request whose answer can reach the pull request. */
export const isOfReview = ({ fields }: ModelRequest) =>
  ["findings", "groups", "checks", "repeats"].some((field) => fields.includes(field));
