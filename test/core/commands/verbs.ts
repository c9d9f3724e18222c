import { createWorld } from "../../scenarios/world.ts";

const world = await createWorld(["web"]);

/** Every verb, in the order in which the running bot has them. */
export const { verbs } = world.services();

await world.close();
