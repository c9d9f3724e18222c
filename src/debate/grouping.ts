import { z } from "zod";
import { promptFile } from "../base/prompt-file.ts";
import { oneLine } from "../base/wording.ts";
import { material } from "../core/steps/material.ts";
import type { StepContext } from "../core/steps/step.ts";
import { ModelError } from "../models/call.ts";

// A model says which claims mean the same. Code applies that, so a wrong or missing answer loses none of them.

const prompt = promptFile(new URL("prompts.md", import.meta.url));

/** Each group names claims by their places in a list, from 1. */
export const Groups = z.array(z.object({ ids: z.array(z.number()) }));
export type Groups = z.infer<typeof Groups>;

const answerSchema = z.object({ groups: Groups });

export const numberedClaims = (texts: string[]): string =>
  texts.map((text, index) => material("claim", text, { id: index + 1 })).join("\n");

/** For a call that asks for groups beside other things. */
export const groupingRule = (): string => prompt("same");

/** One call that holds nothing but the claims. If it fails, there are no groups. */
export async function askForGroups(context: StepContext, texts: string[]): Promise<Groups> {
  const task = prompt("group", { claims: numberedClaims(texts), same: groupingRule() });
  try {
    return (await context.answer(answerSchema, { task, role: "record", upTo: 0, withoutBriefing: true }))
      .groups;
  } catch (error) {
    if (error instanceof ModelError) return [];
    throw error;
  }
}

export const sameWords = (a: string, b: string): boolean =>
  a === b || oneLine(a).toLowerCase() === oneLine(b).toLowerCase();

interface Matching<T> {
  /** Code can tell that these are one, with no model. */
  identical: (a: T, b: T) => boolean;
  /** These cannot be one, whatever the model says. */
  apart?: (a: T, b: T) => boolean;
}

/** Every item in exactly one group, in their order. An item that the model named twice stays in the first group. */
export function applyGroups<T>(items: T[], groups: Groups, { identical, apart }: Matching<T>): [T, ...T[]][] {
  const named = new Map<number, number>();
  for (const [group, { ids }] of groups.entries())
    for (const id of ids) if (!named.has(id)) named.set(id, group);
  const made: { members: [T, ...T[]]; names: Set<number | undefined> }[] = [];
  for (const [index, item] of items.entries()) {
    const name = named.get(index + 1);
    const mayJoin = ({ members }: (typeof made)[number]): boolean =>
      !members.some((member) => apart?.(member, item));
    const group =
      made.find((each) => each.members.some((member) => identical(member, item)) && mayJoin(each)) ??
      made.find((each) => name !== undefined && each.names.has(name) && mayJoin(each));
    if (!group) made.push({ members: [item], names: new Set([name]) });
    group?.members.push(item);
    group?.names.add(name);
  }
  return made.map(({ members }) => members);
}
