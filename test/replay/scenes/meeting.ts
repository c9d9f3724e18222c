import type { Scene } from "../scene.ts";

export const meeting: Scene = {
  opens:
    "meeting Two things to settle for our helpdesk product. First, ticket search: stay on Postgres full-text search or move to a hosted search service? Second, do we give the better search to every plan, or only to Pro? We have 9 million tickets, p95 search takes 2.4 s, four engineers and nobody on operations. The hosted quote is $1,900 a month, against $62,000 of monthly revenue.",
  moves: [
    {
      who: "Lee",
      says: "Also: search came up in 7 of our last 30 cancellations, five of them on Basic. A third of customers are in the EU, with contracts that keep their data there. Keep it to those two items.",
    },
    { who: "Sam", says: "@Party next" },
    { who: "Sam", says: "@Party accept 1 A" },
    { who: "Lee", says: "@Party accept 2 A" },
  ],
};
