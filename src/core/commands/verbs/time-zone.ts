import { t } from "../../../dates/lines.ts";
import { findZone, unknownZone } from "../../../dates/zones.ts";
import { knownZone } from "../../room/known-zone.ts";
import { argumentOf } from "../grammar.ts";
import { learnZone } from "../time-zone.ts";
import { type AnyVerb, reply } from "../verb.ts";

// It is given every service, because it carries on with the command that was waiting for the zone.
const timezone: AnyVerb = {
  names: ["timezone", "time zone"],
  whenRead: "shows",
  takes: () => t("zone.takes"),
  about: () => t("zone.about"),
  // A mistyped zone is asked about, but "time zone handling?" is a topic.
  fits: (rest) =>
    rest.split(" ").length <= 2 && (!/[?？]$/.test(rest) || findZone(argumentOf(rest)) !== undefined),
  async run(rest, request, services) {
    const typed = argumentOf(rest);
    const zone = typed ? findZone(typed) : await knownZone(services, request.place, request.author);
    if (!typed) return reply(zone ? t("zone.is", { zone }) : t("zone.notKnown"));
    if (!zone) throw unknownZone(typed);
    return learnZone(zone, request, services);
  },
};

/** For the form, whose text must not be taken for a topic, whatever it is. */
const timezoneForm: AnyVerb = { ...timezone, names: ["set timezone"], about: undefined, fits: () => true };

export const timeZoneVerbs: AnyVerb[] = [timezone, timezoneForm];
