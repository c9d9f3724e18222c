import { oneLine, shorten } from "../../base/wording.ts";
import { defaultParty } from "../../core/commands/room-setup.ts";
import type { Services } from "../../core/commands/verb.ts";
import { channelSettings } from "../../core/room/channel-settings.ts";
import { AgentRooms } from "./agent-rooms.ts";
import { changedFiles, namedFiles, type Project } from "./files.ts";
import type { AgentPlatform } from "./platform.ts";
import { CALLER, followingUp, formatFor, opening, reviewing } from "./questions.ts";
import type { Result, Tools } from "./server.ts";

const ABOUT_LENGTH = 200;

/** What each tool does. */
export async function openTools(
  services: Services,
  platform: AgentPlatform,
  project: Project,
): Promise<Tools> {
  const rooms = await AgentRooms.open(services, platform);
  return {
    ask: async ({ topic, party, files }, waiting) =>
      rooms.ask(
        undefined,
        { text: topic, run: opening(party), ...(await namedFiles(project, files)) },
        waiting,
      ),
    review: async ({ focus = "", base, party, room }, waiting) =>
      rooms.ask(
        room || undefined,
        { text: focus, run: reviewing(party), ...(await changedFiles(project, base || undefined)) },
        waiting,
      ),
    followUp: async ({ room, message, to, files }, waiting) =>
      rooms.ask(
        room,
        { text: message, run: followingUp(to), ...(await namedFiles(project, files)) },
        waiting,
      ),
    wait: ({ room }, waiting) => rooms.wait(room, waiting),
    list: () => listParties(services, platform),
    close: () => rooms.close(),
  };
}

async function listParties(services: Services, { channel: place }: AgentPlatform): Promise<Result> {
  const [catalog, channel] = await Promise.all([
    services.library.catalog(services.viewOf(place, CALLER)),
    channelSettings(services.store, place),
  ]);
  const usual = defaultParty({ catalog, channel }).id;
  const parties = catalog.parties.map((party) => ({
    id: party.id,
    name: party.name,
    format: formatFor(party, services),
    about: shorten(oneLine(party.scene), ABOUT_LENGTH),
    members: party.members.map(({ name, title }) => (title ? `${name} (${title})` : name)),
  }));
  const lines = parties.map(
    ({ id, format, about, members }) =>
      `- ${id} (${format}${id === usual ? ", the default" : ""}): ${members.join(", ")}. ${about}`,
  );
  return { text: lines.join("\n"), data: { default: usual, parties } };
}
