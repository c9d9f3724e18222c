import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("audit", {
  helpTitle: "Audits",
  name: "Audit",
  theAudit: "The audit",
  theHost: "The host",

  "help.audit.takes": "[--repo NAME] TARGET",
  "help.audit": "auditors read a feature, diff or spec, and argue it out",
  "help.steer.takes": "[TEXT]",
  "help.steer": "in an audit, give direction and have another round",
  "help.conclude": "in an audit that waits, get the result as it stands",
  "help.veto": "after an audit, a revised synthesis and a second veto round",

  "button.steer": "Steer",
  "button.steer.ask": "What should the auditors know or do?",
  "button.anotherRound": "Another round",
  "button.conclude": "Get the result",
  "button.auto": "Just the result",
  "button.active": "I will steer",
  "button.secondVeto": "Second veto round",

  // Opening.
  "opener.cast": "**Audit**: {{names, list}}. These are AI.",
  "opener.repository": "They read a throwaway copy of {{repository}}, without its ignored files.",
  "opener.noRepository": "No repository is open to them here, so they read only what you send.",
  "opener.outside_one":
    "{{names, list}} is an outside agent, neither sandboxed nor metered by Partyline. Such an agent has all the rights of the account that Partyline runs under, and spends on a login of its own.",
  "opener.outside_other":
    "{{names, list}} are outside agents, neither sandboxed nor metered by Partyline. Such an agent has all the rights of the account that Partyline runs under, and spends on a login of its own.",
  outsideTitle: "Outside coding agent",
  askForTopic: "What shall we audit? Name a feature, or send a spec, a diff or a pull request link.",
  requestChanged: "The request has changed. Write what to audit, and I will write the brief again.",
  reworded: "The request was edited after this audit began, and the audit keeps to its first brief.",
  withdrawn:
    "The request, or a file or link in it, was removed, so this audit is withdrawn. Start another with `@Party audit`.",
  onlyInRounds: "The auditors speak only in rounds, and will hear what is written here in the next one.",

  // Refusals of flags and commands.
  notInRange: "--{{flag}} takes a number from {{least}} to {{most}}, not {{value}}.",
  notWholeInRange: "--{{flag}} takes a whole number from {{least}} to {{most}}, not {{value}}.",
  unknownRole: '--roles takes {{roles, list(type: disjunction)}}, not "{{name}}".',
  tooManyRoles: "--roles names more roles than the {{seats}} seats. Give one to each seat, in order.",
  notTwoSeats:
    "A {{format}} audit takes two seats, not {{seats}}. Name them with --agents, as in --agents auditor,qa.",
  wrongSeats:
    "A {{format}} audit takes two to {{most}} seats, not {{seats}}. Name them with --agents, as in --agents auditor,qa.",
  seatsTwice: "Name the seats with --agents or as a cast, not both.",
  unknownSeat: '--agents knows no "{{name}}". It takes personas, and the outside agents {{agents, list}}.',
  needsModel:
    "Personas need a model to audit. Run `partyline setup`, or name only outside agents with --agents.",
  shellOnly:
    "--{{flag}} works only in a terminal, since chat never supplies a path. Name a listed repository with --repo.",
  noTopic: "Say what to audit: a feature, a pull request link, or a spec or diff as a file.",
  cwdAndRepo: "Give --cwd or --repo, not both.",
  badBrief:
    "--brief takes a text file of up to {{most, number}} characters. Send longer material with --file.",
  steerOthers: "steer someone else's audit",
  cannotGoOn: "This audit cannot go on. Start another with `audit`.",
  alreadyStarted: "The audit has already started.",
  stillAtWork: "The audit is still at work. Steer it when the host has spoken.",
  notWaiting: "The audit is not waiting, so there is nothing to conclude.",
  noVetoNow: "A veto round can be asked for once the result is posted, and there are two at most.",

  "repository.missing": "The folder of {{repository}} is not there. Check {{setting}}.",
  "repository.gone": "The repository's folder is not there. Check --cwd or PARTY_AUDIT_REPOS.",
  "repository.sharedChannel":
    "Another organisation reads this channel, so no repository is audited here. The operator can add {{channel}} to PARTY_SHARED_CHANNELS.",
  "repository.which": "Say which repository with --repo: {{names, list(type: disjunction)}}.",
  "repository.unlisted":
    "That repository is not listed. --repo takes {{names, list(type: disjunction)}}, and the operator can add it to PARTY_AUDIT_REPOS.",
  "repository.noneListed": "That repository is not listed. The operator can add it to PARTY_AUDIT_REPOS.",
  "repository.tooLarge":
    "The repository has more than 50,000 files or 1 GB that git does not ignore. Audit a folder inside it.",
  "repository.notListable":
    "The repository's files cannot be listed. Install git, and check that the folder can be read.",
  "repository.notCopied":
    "{{file}} cannot be copied ({{code}}). Check its permissions and the free space for temporary files.",

  "agent.personNotListed":
    "Only listed people can start or steer outside agents. The operator can add {{person}} to PARTY_AGENT_PEOPLE.",
  "agent.youNotListed":
    "Only listed people can start or steer outside agents. The operator can add you to PARTY_AGENT_PEOPLE.",
  "agent.notInstalled":
    "{{name}} is not installed: put {{programs, list(type: disjunction)}} on the PATH, or mend its registry entry.",
  "agent.noTransport": "{{name}} has no {{transport}} command in the registry. Use --transport auto.",
  "registry.inRepository":
    "PARTY_AGENT_REGISTRY is a file inside the audited repository, which could then choose the commands. Move it out, or in a terminal pass it as --registry.",
  "registry.lacks": "{{id}} is no longer in the agent registry.",

  // The brief.
  "brief.request": "Request: {{text}}",
  "brief.target": "Target: {{text}}",
  "brief.kind": "Kind: {{text}}",
  "brief.purpose": "Purpose: {{text}}",
  "brief.scope": "Scope: {{text}}",
  "brief.verify": "How to verify: {{text}}",
  "brief.context": "Known context: {{text}}",
  "brief.format": "Format `{{format}}`, {{rounds}}.",
  "brief.formatWithRoles": "Format `{{format}}`, {{rounds}}, with {{roles, list}}.",
  "brief.rounds_one": "{{count}} round",
  "brief.rounds_other": "{{count}} rounds",
  "brief.roundsRange": "{{least}} to {{most}} rounds",
  "brief.role": "{{name}} as {{role}}",
  "brief.question":
    "Do you want to steer after each round, or just get the result? To correct the brief, write here.",

  // Under a seat's words.
  "turn.blocker": "**Blocker:** {{claim}}",
  "turn.holds": "Holds {{id}} ({{claim}}): {{why}}",
  "turn.withdraws": "Withdraws {{id}} ({{claim}}): {{why}}",
  "turn.rejects": "Rejects {{id}} ({{claim}}): {{why}}",
  "turn.confirms": "Confirms {{points, list}}.",
  "turn.nothingNew": "Nothing new to raise.",
  "turn.veto": "**I veto this synthesis.**",

  // Points, and the sides taken on them.
  "point.alsoClaimed": "{{point}} Also put as: {{claims}}",
  "point.blocker": "blocker: {{claim}}",
  "task.unverified": "{{id}}: quote not found",
  "point.unverified": "{{finding}} (quote not found)",
  "side.holds": "{{name}} holds it.",
  "side.rejects": "{{name}} rejects it.",
  "side.holdsSaying": '{{name}} holds it: "{{words}}"',
  "side.rejectsSaying": '{{name}} rejects it: "{{words}}"',
  "side.noReason": "It does not hold.",
  "side.vetoes": '{{name}} vetoes the synthesis: "{{words}}"',

  // The host's posts. `stopped` is one of the `stop.` lines.
  "pause.stopped": "**{{stopped}}** It waits for a moderator.",
  "pause.round_one": "**Round {{round}} is over**, with {{count, number}} finding standing.",
  "pause.round_other": "**Round {{round}} is over**, with {{count, number}} findings standing.",
  "pause.choices": "Steer another round with {{steer}}, or get the result as it stands with {{conclude}}.",
  synthesis: "**Synthesis.** {{stopped}}",
  moreTasks: "And {{more}} more in final.md.",
  "result.headline": "**{{verdict}}.** {{counts, list}}. {{veto}}",
  "result.findings_one": "{{count, number}} finding",
  "result.findings_other": "{{count, number}} findings",
  "result.disagreements_one": "{{count, number}} open disagreement",
  "result.disagreements_other": "{{count, number}} open disagreements",
  "result.warnings_one": "{{count, number}} warning",
  "result.warnings_other": "{{count, number}} warnings",
  "result.anotherRound": "{{stopped}} For another round: {{command}}.",
  "result.secondVeto": "For a revised synthesis and a second veto round: {{command}}.",

  "verdict.consensus": "Consensus",
  "verdict.partial": "Partial agreement",
  "verdict.deadlock": "No agreement",
  "verdict.insufficient": "No verdict",
  "verdict.unfinished": "Not finished",
  "verdict.degraded": "{{verdict}} (degraded)",

  "stop.agreed_one": "No blocker stood after {{count}} round.",
  "stop.agreed_other": "No blocker stood after {{count}} rounds.",
  "stop.deadlock_one": "Deadlock after {{count}} round: the same blockers stood two rounds running.",
  "stop.deadlock_other": "Deadlock after {{count}} rounds: the same blockers stood two rounds running.",
  "stop.round-cap_one": "It reached the cap of {{count}} round (--rounds).",
  "stop.round-cap_other": "It reached the cap of {{count}} rounds (--rounds).",
  "stop.budget_one": "The time budget of {{minutes}} min (--budget-min) ran out after {{count}} round.",
  "stop.budget_other": "The time budget of {{minutes}} min (--budget-min) ran out after {{count}} rounds.",
  "stop.too-few_one": "Fewer than two seats were left after {{count}} round.",
  "stop.too-few_other": "Fewer than two seats were left after {{count}} rounds.",
  "stop.concluded_one": "A person asked for the result after {{count}} round.",
  "stop.concluded_other": "A person asked for the result after {{count}} rounds.",
  "stop.cut-short_one": "It was cut short after {{count}} round.",
  "stop.cut-short_other": "It was cut short after {{count}} rounds.",

  "veto.notYet": "No veto round was held.",
  "veto.impossible": "No veto round was held, for lack of time or seats.",
  "veto.switchedOff": "No veto round was held (--no-veto).",
  "veto.first": "Veto round: {{votes}}.",
  "veto.second": "Second veto round: {{votes}}.",
  "veto.by": "vetoed by {{names, list}}",
  "veto.notBy": "no veto from {{names, list}}",
  "veto.absent": "no answer from {{names, list}}",

  // final.md and the record.
  "document.title": "Audit: {{title}}",
  "document.summary": "**{{verdict}}.** Format: {{format}}. Repository: {{repository}}.",
  "document.summaryWithoutRepository": "**{{verdict}}.** Format: {{format}}. No repository was read.",
  none: "None.",
  round: "Round {{round}}",
  "section.brief": "Brief",
  "section.spec": "Spec",
  "section.tasks": "Tasks",
  "section.disagreements": "Open disagreements",
  "section.findings": "Findings",
  "section.notes": "Moderator notes",
  "section.agents": "Agents and transports",
  "section.rounds": "Rounds",
  "section.stopped": "Why it stopped",
  "section.veto": "Veto",
  "section.warnings": "Warnings",
  "column.name": "Name",
  "column.role": "Role",
  "column.seat": "Seat",
  "column.via": "Model or transport",
  "column.failures": "Failures",
  "column.round": "Round",
  "seat.outside": "outside agent",
  "seat.persona": "persona",
  "seat.then": "{{before}}, then {{after}}",
  "seat.neverAnswered": "never answered",
  "seat.restarted": "restarted",
  "seat.switched": "switched",
  "seat.dropped": "dropped",
  "seat.noFailure": "no failure",
  "position.absent": "absent",
  "position.holds": "holds {{ids}}",
  "position.signsOff": "signs off",

  // Why a seat is absent, and what is done about one that fails. `failure` is one of the `failure.` lines.
  "absent.outOfTime": "The time budget ran out during the turn.",
  "absent.dropped": "It was dropped from the audit.",
  "absent.droppedNow": "It {{failure}} after a restart, so it is dropped and its votes are cleared.",
  "absent.malformed": "It twice answered in the wrong form, so it counts as absent.",
  "incident.restarted": "{{name}} {{failure}}, and is restarted.",
  "incident.switched": "{{name}} {{failure}}, and is switched to headless.",
  "incident.dropped": "{{name}} {{failure}}, and is dropped. Its votes are cleared.",

  "warning.noFiles": "{{repository}} has no files that git does not ignore.",
  "warning.unread": "{{file}} was not read: {{reason}}.",
  "warning.noBrief": "The host could not write a brief, so the request stands as one. {{reason}}",
  "warning.noSynthesis":
    "The host could not write the synthesis, so the tasks are the findings' own fixes. {{reason}}",
  "warning.missedTurn": "{{name}} missed a turn. {{reason}}",
  "warning.cleared": "{{id}} went with the dropped seat that held it: {{claim}}",
  "warning.oneModel": "Every seat was one model, {{model}}, so their agreement is not independent.",
  "warning.refused": "{{name}} asked to {{actions, list}}, and was refused.",
  "warning.changedCopy": "{{name}} changed its throwaway copy: {{files, list}}.",
  "warning.changedOriginal":
    "The repository itself changed during {{name}}'s turn: {{files, list}}. Check it.",
  moreFiles_one: "{{count, number}} more file",
  moreFiles_other: "{{count, number}} more files",

  // What a seat did wrong.
  "failure.timeUp": "gave no answer within {{seconds}} s",
  "failure.other": "failed ({{reason}})",
  "failure.saying": '{{failure}} saying "{{detail}}"',
  "failure.notStarted": "could not be started",
  "failure.signal": "crashed ({{signal}})",
  "failure.exitStatus": "crashed (exit status {{status}})",
  "failure.noAnswer": "left without answering",
  "failure.error": "answered with an error",
  "failure.abnormalEnd": "ended its turn abnormally ({{reason}})",
  "failure.endless": "wrote without end",

  // What an agent asked to do.
  "action.edit": "write a file",
  "action.delete": "delete a file",
  "action.move": "move a file",
  "action.execute": "run a command",
  "action.readOutside": "read outside the copy",
  "action.other": "use another tool",

  "kind.feature": "feature",
  "kind.diff": "diff",
  "kind.spec": "spec",
  "document.caveat": "{{verdict}}. {{stopped}}",
  "now.brief": "The audit has not started. Write here to shape its brief, and say `steer` to start.",
  "now.rounds": "The seats speak in rounds, and hear what you write here in their next one.",
});
