import type { Scene } from "../scene.ts";

export const thermostat: Scene = {
  opens:
    "We make a $120 smart thermostat. A firmware update would cut heating bills by about 6%, but in a beta of 900 homes it left 3 devices needing a manual reset. We have 85,000 installed and it's January. Push it to everyone now or wait for spring?",
  moves: [],
  staysOpen: true,
};
