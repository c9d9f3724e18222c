import { messageOf, Problem } from "../../base/problem.ts";
import { notice } from "../../core/log/entry.ts";
import { filesIn, isHeard, type Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { speakAs } from "../../core/steps/speak.ts";
import type { StepContext, Request } from "../../core/steps/step.ts";
import { laterMessages } from "../../debate/blind.ts";
import { repositoryTools } from "../../material/repository-tools.ts";
import { folderTree } from "../../material/tree.ts";
import { ModelError } from "../../models/call.ts";
import {
  agentsFor,
  isRestricted,
  mayDirect,
  repositoryFor,
  requireAgentUser,
  transportsFor,
} from "./access.ts";
import type { Agent } from "./agents/registry.ts";
import { AgentFailure, type Transport } from "./agents/session.ts";
import { askOutside, historyOf, type Question } from "./ask-outside.ts";
import type { Copies, CopiesPool, CopySources } from "./copies.ts";
import { type Incident, incidentEntry, incidentsIn, isFatal } from "./incidents.ts";
import { t } from "./lines.ts";
import { prompt } from "./prompts.ts";
import { materialBlocks, type RequestFile, requestFilesOf, type TextBlock } from "./request-files.ts";
import type { Auditor } from "./rules.ts";
import type { AuditSettings } from "./settings.ts";
import { type AuditPlan, hasOutsideAgents, requesterOf } from "./stored.ts";

/** Puts questions to an audit's seats, whatever stands behind them, and deals with those that fail. */
export class SeatCaller {
  readonly room: Room;
  readonly #plan: AuditPlan;
  readonly #frozenAt: number;
  readonly #settings: AuditSettings;
  readonly #pool: CopiesPool;

  constructor(room: Room, plan: AuditPlan, frozenAt: number, settings: AuditSettings, pool: CopiesPool) {
    this.room = room;
    this.#plan = plan;
    this.#frozenAt = frozenAt;
    this.#settings = settings;
    this.#pool = pool;
  }

  get inShell(): boolean {
    return this.#settings.inShell(this.room.place);
  }

  get requestFiles(): RequestFile[] {
    return requestFilesOf(this.room, this.#plan);
  }

  /** What people have said since the start, for the end of a prompt. */
  get laterMessages(): string {
    const room = this.room;
    const talk = room.talk.filter(
      (line) => line.type !== "heard" || (line.to !== "person" && mayDirect(this.#settings, room, line)),
    );
    return laterMessages({ ...room, talk }, this.#frozenAt);
  }

  withCopies<T>(context: StepContext, work: (copies: Copies) => Promise<T>): Promise<T> {
    const { place, setup } = this.room;
    const sources = (): CopySources => ({
      repository: this.#plan.repository && repositoryFor(this.#settings, place, setup.options)?.path,
      except: [this.#settings.dataDir],
      requestFiles: this.requestFiles,
    });
    return this.#pool.use(this.#key, sources, context.signal, work);
  }

  /** Ends the agents and removes the copies. */
  release(): Promise<void> {
    return this.#pool.close(this.#key);
  }

  /** The part of a request that lets a persona or the host read the target. */
  readAccess(
    copies: Copies,
  ): Pick<Request, "upTo" | "withoutAttachments" | "material" | "tools" | "maxTokens"> {
    const media = this.room.talk
      .filter(isHeard)
      .filter(({ seq }) => this.#plan.request.includes(seq))
      .flatMap((line) => filesIn(this.room, line))
      .filter((file) => file.kind !== "text");
    const blocks = [...media, ...this.#materials()];
    return {
      upTo: isRestricted(this.#settings, this.room) ? 0 : this.#frozenAt,
      withoutAttachments: true,
      material: blocks,
      tools: repositoryTools(folderTree(copies.folder)),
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
    copies: Copies,
    context: StepContext,
  ): Promise<{ answer: T; via: string }> {
    const history = incidentsIn(this.room).filter((incident) => incident.seat === seat.code);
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
    if (had.has("dropped")) throw new Problem(t("absent.dropped"));
    const outside = seat.agent === undefined ? undefined : await this.#allowedAgent(seat.agent);

    for (;;) {
      const transport = had.has("switched") ? "headless" : outside?.transports[0];
      const ms = Math.min(this.#plan.rules.turnMs, question.deadline - Date.now());
      if (ms <= 0) throw new Problem(t("absent.outOfTime"));
      const timeUp = AbortSignal.timeout(ms);
      try {
        if (!outside || !transport) return await this.#askPersona(seat, question, copies, context, timeUp);
        const background = [
          prompt("outside", { name: seat.name }),
          ...this.#materials().map(({ text }) => text),
        ];
        const how = {
          ...outside,
          transport,
          copies,
          timeUp,
          stopped: context.signal,
          context: background,
          warn: (text: string) => tell("warning", text),
        };
        return {
          answer: await askOutside(question, how, this.#plan.rules, this.#settings),
          via: transport,
        };
      } catch (error) {
        if (isMalformed(error) || (timeUp.aborted ? context.signal.aborted : isFatal(error, context.signal)))
          throw error;
        if (timeUp.aborted && ms < this.#plan.rules.turnMs) throw new Problem(t("absent.outOfTime"));
        const failure = timeUp.aborted ? t("failure.timeUp", { seconds: ms / 1_000 }) : this.#describe(error);
        const values = { name: seat.name, failure };
        if (!had.has("restarted")) await tell("restarted", t("incident.restarted", values));
        else if (
          transport === "acp" &&
          outside?.transports.includes("headless") &&
          outside.agent.headless?.resume
        )
          await tell("switched", t("incident.switched", values));
        else {
          await tell("dropped", t("incident.dropped", values));
          throw new Problem(t("absent.droppedNow", { failure }));
        }
      }
    }
  }

  get #key(): string {
    return `${this.room.key}/${this.room.opened.at}/${this.#frozenAt}`;
  }

  #materials(): TextBlock[] {
    return [
      ...materialBlocks(this.requestFiles),
      { kind: "text", text: material("brief", this.#plan.brief.join("\n")) },
    ];
  }

  async #allowedAgent(id: string): Promise<{ agent: Agent; transports: Transport[] }> {
    const { place, setup } = this.room;
    requireAgentUser(this.#settings, place, hasOutsideAgents(this.room) ? requesterOf(this.room) : undefined);
    const agent = (await agentsFor(this.#settings, place, setup.options)).find((known) => known.id === id);
    if (!agent) throw new Problem(t("registry.lacks", { id }));
    return { agent, transports: transportsFor(agent, this.#settings, this.#plan.rules) };
  }

  async #askPersona<T>(
    seat: Auditor,
    question: Question<T>,
    copies: Copies,
    context: StepContext,
    signal: AbortSignal,
  ): Promise<{ answer: T; via: string }> {
    const task = `${historyOf(question)}\n${question.task}`.trim();
    const request = { ...speakAs(this.room, seat.persona, task), ...this.readAccess(copies), signal };
    return { answer: await context.answer(question.schema, request), via: context.modelFor(request) };
  }

  /** What an agent printed may hold paths and keys, so only the operator's own terminal shows it. */
  #describe(error: unknown): string {
    if (!(error instanceof AgentFailure))
      return t("failure.other", { reason: messageOf(error).replace(/\.$/, "") });
    return error.detail && this.inShell
      ? t("failure.saying", { failure: error.message, detail: error.detail })
      : error.message;
  }
}

const isMalformed = (error: unknown): boolean => error instanceof ModelError && error.kind === "malformed";
