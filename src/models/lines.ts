import { catalogue } from "../base/catalogue.ts";

export const t = catalogue("models", {
  "answer.neverCame": "{{model}} kept looking things up and never answered: ask something narrower.",
  "answer.declined": "{{model}} declined to answer: put it another way, or use another model.",
  "answer.cutOff": "The answer from {{model}} was cut off at its length limit: ask for less at a time.",
  "answer.malformed": "{{model}} twice answered in the wrong form: try again, or use a stronger model.",
  "file.unreadable": "{{model}} could not read the file: save it anew, or paste its text.",
  "file.noPdfs": "{{model}} is not sent PDFs: paste the text.",
  "file.uncounted":
    "The server for {{model}} cannot count a PDF's tokens, so its cost is unknown: paste the text.",
  "server.noCredit": "The account behind {{setting}} is out of credit: top it up or raise its spend limit.",
  "server.badKey": "The server for {{model}} turned down the key: check {{setting}}.",
  "server.unknownModel":
    "The server knows no model {{model}}: check its name (PARTY_MODEL or the party file) and {{setting}}.",
  "prompt.tooLong":
    "The prompt is too long for {{model}}: open a new room with less material, or give the model a larger context.",
  "server.rateLimit": "{{model}} is over its rate limit: try again in a minute, or lower PARTY_MAX_CALLS.",
  "server.waiting":
    "{{model}} is over its rate limit, so I am waiting {{seconds}} seconds, and longer if it asks again. The talk then goes on by itself.",
  "server.noAnswer": "No whole answer came from {{model}}: check the network, the server and {{setting}}.",
  "server.silent":
    "{{model}} said nothing for {{seconds}} seconds: check its server, or if it is only slow, raise {{setting}}.",
  "server.failed": 'The server for {{model}} failed ("{{said}}"): look in its log.',
  "prompt.smallContext":
    "This does not fit in the context of {{model}}, which holds {{tokens, number}} tokens: give it a larger one (OLLAMA_CONTEXT_LENGTH in Ollama, --ctx-size in llama.cpp), or bring less material.",
  "server.down": "{{model}} is overloaded or down: try again in a minute.",
  "server.refused": 'The server for {{model}} refused the request ("{{said}}"): run partyline doctor.',
  "server.none":
    "No server is set for the model {{model}}: set ANTHROPIC_API_KEY or ANTHROPIC_BASE_URL, or write the model as provider/model and set PARTY_PROVIDER_<NAME>_URL.",
  needsModel: "That needs a model: run `partyline setup` to connect one.",
  sources: "Sources",
  "prompt.overLimit": "The prompt is over the limit of {{limit}}: open a new room with less material.",
  tokens_one: "{{count, number}} token",
  tokens_other: "{{count, number}} tokens",
  "cap.room": "The next model call would not fit under this room's cap of {{cap}} ({{used}} used)",
  "cap.roomWithRecord":
    "The next model call would not fit under this room's cap of {{cap}} ({{used}} used, {{kept}} kept for the record)",
  "cap.personDay":
    "The next model call would not fit under one person's cap of {{cap}} a day ({{used}} used)",
  "cap.named": "The next model call would not fit under {{person}}'s cap of {{cap}} a day ({{used}} used)",
  "cap.channelDay":
    "The next model call would not fit under this channel's cap of {{cap}} a day ({{used}} used)",
  "cap.month": "The next model call would not fit under Partyline's cap of {{cap}} a month ({{used}} used)",
  "capped.raise": "{{cause}}: raise {{setting}}.",
  "capped.newRoom": "{{cause}}: open a new room, or raise {{setting}}.",
  "capped.nextDay": "{{cause}}: wait until midnight UTC, or raise {{setting}}.",
  "capped.nextMonth": "{{cause}}: wait until the 1st (UTC), or raise {{setting}}.",
});
