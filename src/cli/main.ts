import { createRequire } from "node:module";
import { Command, CommanderError, Option } from "commander";
import type { Use } from "../app/env-approval.ts";
import type { Environment } from "../base/environment.ts";
import { EXIT } from "../base/exit.ts";
import { printable } from "../base/invisible.ts";
import { Problem } from "../base/problem.ts";
import type { AskOptions } from "./ask.ts";
import type { DataOptions } from "./data.ts";
import type { SetupOptions } from "./setup.ts";

// Each command's code is imported when it runs, so that `--help` is instant.

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

const program = new Command("partyline")
  .description("A cast of AI personas who disagree usefully, in Slack, Discord, a local web room or here.")
  .version(version)
  .exitOverride();

let status: number = EXIT.done;
let showedAskHelp = false;

async function run(command: (environment: Environment) => Promise<number>, use?: Use): Promise<void> {
  const { openEnvironment } = await import("../app/env-approval.ts");
  const environment = await openEnvironment(process.env, process.cwd(), use);
  (await import("../app/settings.ts")).checkNames(environment, console.error);
  status = await command(environment);
}

program
  .command("start")
  .description("run the bot; with no chat tokens, serve the web room")
  .action(async () => {
    (await import("./small-heap.ts")).keepHeapSmall();
    await run(async (environment) => (await import("./start.ts")).start(environment), {
      asService: !process.stdin.isTTY && !process.stderr.isTTY,
    });
  });

program
  .command("ask")
  .description("run one room to its end in the terminal")
  .argument("[words...]", "what you would type after /party, flags such as --mode included")
  .option("--file <path>", "attach a file; piped input is attached too", (path, paths?: string[]) => [
    ...(paths ?? []),
    path,
  ])
  .option("--out <folder>", "write the record and the keepsake there")
  .option("--json", "print the turns, the record and the usage as JSON")
  .option("--show-prompts", "print each model request on standard error, one JSON line each")
  .allowUnknownOption()
  .addHelpText("after", () => {
    showedAskHelp = true;
    return "\nExit status: 0 done, 1 failed, 2 wrong use, 3 a --fail-on finding stands, 4 waiting for a moderator.";
  })
  .action((words: string[], options: AskOptions) =>
    run(async (environment) => (await import("./ask.ts")).ask(environment, words, options), {
      inCheckout: true,
    }),
  );

program
  .command("mcp")
  .description("serve the parties to a coding agent, over MCP on standard input and output")
  .argument("[folder]", "the project, if the agent does not start this command in it")
  .option("--wait <seconds>", "the longest that a call waits before it returns what there is", "45")
  .action(async (folder: string | undefined, { wait }: { wait: string }) => {
    status = await (await import("./mcp.ts")).mcp({ folder, wait, version });
  });

program
  .command("parties")
  .description("list the parties and personas")
  .argument("[paths...]", "party files, folders or BMAD projects to layer on top")
  .option("--json", "print them as JSON")
  .option("--check", "exit 1 if a file has a problem")
  .action((paths: string[], options: { json?: boolean; check?: boolean }) =>
    run(async (environment) => {
      const { partyPaths } = await import("../app/settings.ts");
      return (await import("./parties.ts")).listParties([...partyPaths(environment), ...paths], options);
    }),
  );

program
  .command("setup")
  .description("connect Slack, Discord and a model, and save the tokens in .env")
  .addOption(new Option("--platform <name>", "do not ask which").choices(["slack", "discord", "web"]))
  .option("--from-env", "for scripts: ask nothing, and check and save what the environment holds")
  .action((options: SetupOptions) =>
    run(async (environment) => (await import("./setup.ts")).setup(environment, options)),
  );

program
  .command("allow")
  .description("approve this folder's .env, until it changes")
  .action(async () => {
    status = (await import("../app/env-approval.ts")).allow(process.env, process.cwd());
  });

program
  .command("doctor")
  .description("check the settings, store, party files, model, tokens and agents")
  .option(
    "--live <channel>",
    "instead, post in this Slack or Discord channel (its link or id), call the model, and print a report to share",
  )
  .action(async ({ live }: { live?: string }) => {
    if (live !== undefined)
      return run(async (environment) => (await import("./doctor-live.ts")).doctorLive(environment, live));
    // Not through `run`, which stops at the first bad setting.
    status = await (await import("./doctor.ts")).doctor(process.env, process.cwd());
  });

const data = program.command("data").description("export, import or erase what is stored");

const dataCommand = (usage: string, description: string): Command =>
  data
    .command(usage)
    .description(description)
    .option("--channel <id>", "one channel, by its id or as platform/workspace/channel")
    .addOption(new Option("--person <id>", "one person, by the platform's user id").conflicts("channel"));

dataCommand("export", "print everything, a channel or a person as JSON lines")
  .option("--out <file>", "write a new file that only you can read")
  .action((options: DataOptions) =>
    run(async (environment) => (await import("./data.ts")).exportData(environment, options)),
  );

dataCommand(
  "import <file>",
  "add an export, or one channel or person from it; - reads standard input",
).action((file: string, options: DataOptions) =>
  run(async (environment) => (await import("./data.ts")).importData(environment, file, options)),
);

dataCommand("erase", "erase everything, a channel or a person, from the disk too")
  .option("--yes", "do not ask first")
  .action((options: DataOptions) =>
    run(async (environment) => (await import("./data.ts")).eraseData(environment, options)),
  );

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit(EXIT.failed));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) status = error.exitCode === 0 ? EXIT.done : EXIT.wrongUse;
  else {
    console.error(error instanceof Problem ? printable(error.message) : error);
    status = EXIT.failed;
  }
}
// Commander's help cannot wait for the features to load, so their lines follow it.
if (showedAskHelp) for (const { help } of (await import("../app/run-room.ts")).SHELL_HOOKS) console.log(help);
// Libraries keep sockets and timers of their own, so we leave once all that we wrote is out.
process.stdout.write("", () => process.stderr.write("", () => process.exit(status)));
