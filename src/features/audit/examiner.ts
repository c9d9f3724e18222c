import { Problem } from "../../base/problem.ts";
import { notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { speakAs } from "../../core/steps/speak.ts";
import type { StepContext, Request } from "../../core/steps/step.ts";
import { laterMessages } from "../../debate/blind.ts";
import { repositoryTools } from "../../material/repository-tools.ts";
import { ModelError } from "../../models/call.ts";
import type { Agent } from "./agents/registry.ts";
import { AgentFailure, type Transport } from "./agents/session.ts";
import { type Charter, isGuarded, mayDirect } from "./brief.ts";
import { type Incident, incidentEntry, incidentsIn, isFatal } from "./incidents.ts";
import { askOutside, historyOf, type Question } from "./outside.ts";
import { materialBlocks, type Paper, papersOf, type TextBlock } from "./papers.ts";
import {
  agentsFor,
  type AuditSettings,
  isTerminal,
  repositoryFor,
  requireAgentUser,
  transportsFor,
} from "./permits.ts";
import { prompt } from "./prompts.ts";
import type { Auditor } from "./rules.ts";
import type { Site, Sites, Sources } from "./site.ts";

const OUT_OF_TIME = "The time budget ran out during the turn.";

/** Puts questions to an audit's seats, whatever stands behind them, and deals with those that fail. */
export class Examiner {
  readonly #room: Room;
  readonly #charter: Charter;
  readonly #frozenAt: number;
  readonly #settings: AuditSettings;
  readonly #sites: Sites;

  constructor(
    room: Room,
    charter: Charter,
    frozenAt: number,
    parts: { settings: AuditSettings; sites: Sites },
  ) {
    this.#room = room;
    this.#charter = charter;
    this.#frozenAt = frozenAt;
    this.#settings = parts.settings;
    this.#sites = parts.sites;
  }

  get papers(): Paper[] {
    return papersOf(this.#room, this.#charter);
  }

  /** What people have said since the start, for the end of a prompt. */
  get later(): string {
    const room = this.#room;
    const talk = room.talk.filter(
      (line) =>
        line.type !== "heard" ||
        (line.to !== "person" && mayDirect(room, line, { settings: this.#settings })),
    );
    return laterMessages({ ...room, talk }, this.#frozenAt);
  }

  atSite<T>(context: StepContext, work: (site: Site) => Promise<T>): Promise<T> {
    const { place, setup } = this.#room;
    const sources = (): Sources => ({
      repository: this.#charter.repository && repositoryFor(this.#settings, place, setup.options)?.path,
      except: [this.#settings.dataDir],
      papers: this.papers,
    });
    return this.#sites.use(this.#key, sources, context.signal, work);
  }

  /** Ends the agents and removes the copies. */
  leave(): Promise<void> {
    return this.#sites.close(this.#key);
  }

  /** The part of a request that lets a persona or the host read the target. */
  reading(site: Site): Pick<Request, "upTo" | "withoutAttachments" | "material" | "tools" | "maxTokens"> {
    const media = this.#room.talk.flatMap((line) =>
      line.type === "heard" && this.#charter.request.includes(line.seq)
        ? (line.attachments ?? []).filter(
            (file) => file.kind !== "text" && !this.#room.leftOut.has(`${line.seq}/${file.name}`),
          )
        : [],
    );
    const blocks = [...media, ...this.#materials()];
    return {
      upTo: isGuarded(this.#room) ? 0 : this.#frozenAt,
      withoutAttachments: true,
      material: blocks,
      tools: repositoryTools(site.folder),
      maxTokens: 12_000,
    };
  }

  /**
   * Throws if the seat is absent from this turn. Over the whole audit a seat that fails is restarted
   * once, then switched to headless if it can be, and then dropped.
   */
  async ask<T>(
    seat: Auditor,
    question: Question<T>,
    site: Site,
    context: StepContext,
  ): Promise<{ answer: T; via: string }> {
    const history = incidentsIn(this.#room).filter((incident) => incident.seat === seat.code);
    const had = new Set(history.map(({ kind }) => kind));
    const told = new Set(history.map(({ text }) => text));
    async function tell(kind: Incident["kind"], text: string): Promise<void> {
      had.add(kind);
      if (told.has(text)) return;
      told.add(text);
      await context.append(
        incidentEntry({ seat: seat.code, kind, text }),
        ...(kind === "dropped" ? [] : [notice(`⚠️ ${text}`)]),
      );
    }
    if (had.has("dropped")) throw new Problem("It was dropped from the audit.");
    const outside = seat.agent === undefined ? undefined : await this.#admit(seat.agent);

    for (;;) {
      const transport = had.has("switched") ? "headless" : outside?.transports[0];
      const ms = Math.min(this.#charter.rules.turnMs, question.deadline - Date.now());
      if (ms <= 0) throw new Problem(OUT_OF_TIME);
      const timeUp = AbortSignal.timeout(ms);
      try {
        if (!outside || !transport) return await this.#askPersona(seat, question, site, context, timeUp);
        const background = [
          prompt("outside", { name: seat.name }),
          ...this.#materials().map(({ text }) => text),
        ];
        const how = {
          ...outside,
          transport,
          site,
          timeUp,
          stopped: context.signal,
          context: background,
          warn: (text: string) => tell("warning", text),
        };
        return {
          answer: await askOutside(question, how, this.#charter.rules, this.#settings),
          via: transport,
        };
      } catch (error) {
        if (isMalformed(error) || (timeUp.aborted ? context.signal.aborted : isFatal(error, context.signal)))
          throw error;
        if (timeUp.aborted && ms < this.#charter.rules.turnMs) throw new Problem(OUT_OF_TIME);
        const what = timeUp.aborted ? `gave no answer within ${ms / 1_000} s` : this.#describe(error);
        if (!had.has("restarted")) await tell("restarted", `${seat.name} ${what}, and is restarted.`);
        else if (
          transport === "acp" &&
          outside?.transports.includes("headless") &&
          outside.agent.headless?.resume
        )
          await tell("switched", `${seat.name} ${what}, and is switched to headless.`);
        else {
          await tell("dropped", `${seat.name} ${what}, and is dropped. Its votes are cleared.`);
          throw new Problem(`It ${what} after a restart, so it is dropped and its votes are cleared.`);
        }
      }
    }
  }

  get #key(): string {
    return `${this.#room.key}/${this.#room.opened.at}/${this.#frozenAt}`;
  }

  #materials(): TextBlock[] {
    return [
      ...materialBlocks(this.papers),
      { kind: "text", text: material("brief", this.#charter.brief.join("\n")) },
    ];
  }

  async #admit(id: string): Promise<{ agent: Agent; transports: Transport[] }> {
    const { place, setup } = this.#room;
    requireAgentUser(this.#settings, place, setup.options.outside && setup.options.by);
    const agent = (await agentsFor(this.#settings, place, setup.options)).find((known) => known.id === id);
    if (!agent) throw new Problem(`${id} is no longer in the agent registry.`);
    return { agent, transports: transportsFor(agent, this.#settings, this.#charter.rules) };
  }

  async #askPersona<T>(
    seat: Auditor,
    question: Question<T>,
    site: Site,
    context: StepContext,
    signal: AbortSignal,
  ): Promise<{ answer: T; via: string }> {
    const task = `${historyOf(question)}\n${question.task}`.trim();
    const request = { ...speakAs(this.#room, seat.persona, task), ...this.reading(site), signal };
    return { answer: await context.answer(question.schema, request), via: context.modelFor(request) };
  }

  /** What an agent printed may hold paths and keys, so only the operator's own terminal shows it. */
  #describe(error: unknown): string {
    if (!(error instanceof AgentFailure)) return `failed (${(error as Error).message.replace(/\.$/, "")})`;
    return error.detail && isTerminal(this.#room.place)
      ? `${error.message} saying "${error.detail}"`
      : error.message;
  }
}

const isMalformed = (error: unknown): boolean => error instanceof ModelError && error.kind === "malformed";
