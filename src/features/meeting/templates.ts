import { z } from "zod";
import { Named, templatesIn } from "../../core/format/templates.ts";

const Template = Named.extend({
  experts: z.array(z.string()),
  pin_down: z.array(z.string()),
  cover: z.array(z.string()),
});

export const { all: meetingTemplates, called: findTemplate } = templatesIn("meetings", Template);
