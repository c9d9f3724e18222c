import { z } from "zod";
import { MODES } from "./cast.ts";
import { asGreeting, asLabel, LONGEST } from "./label.ts";
import { t } from "./lines.ts";

export const MAX_MEMBERS = 50;

/** Words a fault when it is found, given the name of the key that has it. */
const fault = (line: (key: string) => string): { error: z.core.$ZodErrorMap } => ({
  error: ({ path = [] }) => line(path.filter((part) => typeof part === "string").join(".") || t("fault.it")),
});

const NOT_TEXT = fault((key) => t("fault.text", { key }));
const NOT_A_FLAG = fault((key) => t("fault.flag", { key }));

const text = (description: string, tidy = (written: string) => written): z.ZodOptional<z.ZodString> =>
  z.string(NOT_TEXT).overwrite(tidy).optional().describe(description);
const flag = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean(NOT_A_FLAG).optional().describe(description);

const NOT_A_LIST = fault((key) => t("fault.list", { key }));
const lines = z.array(z.string(NOT_A_LIST), NOT_A_LIST);
const NO_KEY = fault((key) => t("fault.name", { key }));
const key = z.string(NO_KEY).overwrite(asLabel).min(1, NO_KEY);
const NOT_A_MODE = fault((key) => t("fault.choice", { key, choices: MODES.join(", ") }));
const mode = z.enum(MODES, NOT_A_MODE).optional();
const table = fault((key) => t("fault.table", { key }));

const card = {
  name: text("Shown on every post. Defaults to the code.", asLabel),
  icon: text("Usually one emoji.", (icon) => asLabel(icon, LONGEST.icon)),
  title: text("A job or role.", (title) => asLabel(title, LONGEST.title)),
  persona: text("What they always ask, what they refuse, how they talk, their blind spot."),
  capabilities: text("What they are good at, in prose. Grants nothing."),
  model: text("A model for this persona alone."),
  greeting: text("Said when the persona is addressed alone.", asGreeting),
  probes: lines.optional().describe("The questions that they ask when no model is connected."),
  avatar: z
    .url({ protocol: /^https$/, ...fault((key) => t("fault.address", { key })) })
    .optional()
    .describe("The https address of a picture."),
};

const steps = {
  persistent_facts: lines.optional().describe("Prose, or file:PATH with a path or glob inside the project."),
  activation_steps_prepend: lines.optional().describe("Instructions in prose, followed first."),
  activation_steps_append: lines.optional().describe("Instructions in prose, followed after the greeting."),
};

export const memberSchema = z.object(
  { code: key.describe("What groups call this persona."), ...card },
  table,
);
export const rosterMemberSchema = memberSchema.extend({ skill: text("The folder of an installed agent.") });

export const groupSchema = z.object(
  {
    id: key.describe("What people type to open this party."),
    name: text("Defaults to the id.", asLabel),
    scene: text("Where they are and how they treat each other."),
    members: z
      .array(z.unknown().meta({ type: "string" }), NOT_A_LIST)
      .max(
        MAX_MEMBERS,
        fault((key) => t("fault.members", { key, most: MAX_MEMBERS })),
      )
      .optional()
      .describe("Codes, short forms or names. Leave out for an open cast."),
    memory: flag("Whether the party remembers each channel. Off by default."),
    mode: mode.describe("Who does the thinking. Defaults to party_mode."),
    format: text("How the room proceeds, such as chat or review.", asLabel),
    aliases: lines.optional().describe("Other names that open this party."),
    contrarian: flag("Never votes or declares consensus."),
    open_cast: flag("Figures may walk on; the members are anchors."),
  },
  table,
);

export const settingsSchema = z.object(
  {
    default_party: text("The id of the party that answers when none is named."),
    party_mode: mode.describe("The mode of a party that states none."),
    party_memory: flag("Whether the party `installed` remembers."),
    memory_dir: text("Where a BMAD project keeps its memlogs."),
    on_complete: z
      .union(
        [z.string(), lines],
        fault((key) => t("fault.textOrList", { key })),
      )
      .optional()
      .describe("Instructions in prose for the end of a room."),
    ...steps,
  },
  table,
);

const menuItem = z.object(
  {
    code: key,
    description: text("What the button says."),
    skill: text("The name of a SKILL.md folder."),
    prompt: text("What to do, in prose."),
  },
  table,
);

export const agentSchema = z.object(
  {
    ...card,
    role: text("What the agent is for."),
    identity: text("Who the agent is."),
    communication_style: text("How the agent talks."),
    principles: lines.optional(),
    ...steps,
    menu: z
      .array(
        menuItem,
        fault((key) => t("fault.menu", { key })),
      )
      .optional(),
  },
  table,
);

export const centralAgentSchema = z.object({ ...card, description: text("The persona.") }, table);

export const coreSchema = z.object(
  {
    output_folder: text("Where BMAD writes."),
    user_name: text("What to call the user."),
    communication_language: text("The language of the chat."),
    document_output_language: text("The language of documents."),
  },
  table,
);

export type MemberEntry = z.infer<typeof memberSchema>;
export type RosterEntry = z.infer<typeof rosterMemberSchema>;
export type GroupEntry = z.infer<typeof groupSchema>;
export type Settings = z.infer<typeof settingsSchema>;
export type AgentEntry = z.infer<typeof agentSchema>;
export type CentralAgent = z.infer<typeof centralAgentSchema>;
export type Core = z.infer<typeof coreSchema>;
