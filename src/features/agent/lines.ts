import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("agent", {
  helpTitle: "Skills",
  aboutSkills: "the guided conversations that end in a document",
  aboutSkill: "run a skill",
  takesSkill: "NAME [topic]",
  aboutFinish: "in a skill, write the document now",
  finishButton: "Write it up",
  menuButton: "Menu",

  skillList: "Run one with `skill NAME [topic]`:",
  moreSkills: "…and {{count}} more.",
  skillNote: "Skill: `{{name}}`.",
  unknownSkill: "No skill is called {{typed}}. `skills` lists them.",
  unknownSkillNear: "No skill is called {{typed}}. Did you mean `{{near}}`?",
  notInstalled: "The skill `{{name}}` is not installed. The operator can add its folder to PARTY_PATH.",
  noShell:
    "This skill asks for commands such as `{{command}}`. Nothing is run and no file is opened here, so {{name}} does the talking and writing, and says what is left for you.",

  hello: "Hello. I am {{name}}.",
  leads:
    "{{name}} leads this thread now, and the others answer when you name them. Once the document is written, `@Party switch` with a party's name hands it back.",
  nothingToAdd: "{{name}} has nothing to add to that.",
  paused: "This is not written up yet. To carry on at any time, start your message with `@{{name}}`.",
  unwritten: "The document is not written. `@Party finish` in this thread still writes it.",
  emptyDocument: "The document came back empty: try again.",
  alreadyWritten: "The document is already written. Say what to change in it, or `@Party end` to wrap up.",
  noSkillUnderWay: "No skill is under way here. `skills` lists them, and `end` wraps up a room.",
  uncheckedNoCitation:
    "No search result is cited, so nothing in this document was checked beyond the thread. Verify its facts and figures before you rely on them.",
  uncheckedNoSearch:
    "Web search is off (PARTY_WEB_SEARCH), so nothing in this document was checked beyond the thread. Verify its facts and figures before you rely on them.",
});
