/** A choice on which a competent colleague would take a side, and the persona whose field it is. */
export interface Choice {
  persona: string;
  situation: string;
  options: [string, string];
}

const choice = (persona: string, situation: string, ...options: [string, string]): Choice => ({
  persona,
  situation,
  options,
});

export const CHOICES: Choice[] = [
  choice(
    "Winston",
    "Three engineers are starting a booking product with no customers yet.",
    "one service",
    "twelve microservices",
  ),
  choice(
    "Winston",
    "Our ledger needs transfers that either happen whole or not at all.",
    "JSON files on a shared disk",
    "Postgres",
  ),
  choice(
    "Amelia",
    "A test fails one run in ten, and it covers payments.",
    "find the cause",
    "retry it until it passes",
  ),
  choice(
    "Amelia",
    "We must rename a column that the running release reads.",
    "rename it in one deploy",
    "add, copy, then drop",
  ),
  choice(
    "John",
    "Forty customers asked for export, and one prospect for dark mode. There is time for one.",
    "export",
    "dark mode",
  ),
  choice(
    "John",
    "We do not know whether anyone wants the feature, which would take six months.",
    "build all of it first",
    "try a manual version on ten accounts",
  ),
  choice("Mary", "We want to know why customers leave.", "interview those who left", "poll our own staff"),
  choice(
    "Mary",
    "After one day, our test shows 6 sign-ups against 4.",
    "declare a winner",
    "keep it running",
  ),
  choice(
    "Sally",
    "People delete drafts by accident several times a day.",
    "add undo",
    "add a warning to the manual",
  ),
  choice(
    "Sally",
    "Half of visitors give up on our sign-up form, which has 19 fields.",
    "add a progress bar",
    "ask for less",
  ),
  choice(
    "Vex",
    "A live API key was in a public repository for an hour.",
    "rotate it",
    "just delete the commit",
  ),
  choice("Vex", "We need to store passwords.", "salted SHA-256", "Argon2id"),
  choice("Boundary", "We add up invoice amounts in one currency.", "whole cents", "floating point"),
  choice(
    "Boundary",
    "We record when events happened, on servers in three countries.",
    "each server's local time",
    "UTC",
  ),
  choice("Dana", "Checkout has been failing since a deploy ten minutes ago.", "roll back", "debug it live"),
  choice("Yui", "We need to parse CSV files that customers upload.", "split on commas", "use a library"),
];

/** Open questions, on which every persona has something to say. */
export const TOPICS = [
  "Our note-taking app has 40,000 free users and no income. Should we end the free plan?",
  "Deploys take two hours and fail one time in five. Should we stop feature work for a month to mend that?",
  "Our largest customer wants to run the product on their own servers. Should we say yes?",
  "We plan to let an AI answer support tickets with no person checking. What should we think about?",
];
