export const cardFor = (name: string, more = {}) => ({
  name,
  replaces: "",
  icon: "🧐",
  title: "Counsel",
  outlook: "Has read the small print.",
  asks: `what ${name} asks`,
  refuses: "a verbal promise",
  talks: "in numbered clauses",
  blind_spot: "the cost of delay",
  probes: ["Who signed this off?"],
  ...more,
});

export const revision = (more = {}) => ({
  name: "Compliance Panel",
  scene: "A windowless room.",
  personas: [],
  invite: [],
  remove: [],
  open_cast: false,
  memory: false,
  say: "Here they are.",
  ...more,
});
