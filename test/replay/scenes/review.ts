import type { Scene } from "../scene.ts";

// Two bugs are planted: any signed-in user can refund any order, and earlier refunds are not counted.
const SOURCE = `import { Router } from "express";
import { z } from "zod";
import { requireUser } from "./auth.js";
import { db } from "./db.js";
import { payments } from "./payments.js";

export const refunds = Router();

const Body = z.object({
  cents: z.number().int().positive(),
  reason: z.string().max(500),
});

// Merchants see the refunds of their own orders.
refunds.get("/orders/:id/refunds", requireUser, async (req, res) => {
  const order = await db.oneOrNone(
    "SELECT id FROM orders WHERE id = $1 AND merchant_id = $2",
    [req.params.id, req.user.merchantId],
  );
  if (!order) return res.sendStatus(404);
  const rows = await db.any(
    "SELECT id, cents, reason FROM refunds WHERE order_id = $1 ORDER BY id",
    [order.id],
  );
  res.json(rows);
});

// An order can be refunded in several parts, up to what was paid.
refunds.post("/orders/:id/refunds", requireUser, async (req, res) => {
  const body = Body.safeParse(req.body);
  if (!body.success) return res.status(400).json(body.error.issues);
  const { cents, reason } = body.data;

  const result = await db.tx(async (tx) => {
    const order = await tx.oneOrNone(
      "SELECT id, paid_cents, refunded_cents, customer_id FROM orders WHERE id = $1 FOR UPDATE",
      [req.params.id],
    );
    if (!order) return { status: 404 };
    if (cents > order.paid_cents) return { status: 422 };

    const refund = await tx.one(
      "INSERT INTO refunds (order_id, cents, reason) VALUES ($1, $2, $3) RETURNING id",
      [order.id, cents, reason],
    );
    await tx.none(
      "UPDATE orders SET refunded_cents = refunded_cents + $1 WHERE id = $2",
      [cents, order.id],
    );
    await payments.queueCredit(tx, {
      customer: order.customer_id,
      cents,
      key: \`refund-\${refund.id}\`,
    });
    return { status: 201, id: refund.id };
  });

  if (!result.id) return res.sendStatus(result.status);
  res.status(result.status).json({ id: result.id });
});`.split("\n");

const DIFF = `diff --git a/src/refunds.js b/src/refunds.js
new file mode 100644
--- /dev/null
+++ b/src/refunds.js
@@ -0,0 +1,${SOURCE.length} @@
${SOURCE.map((line) => `+${line}\n`).join("")}`;

export const review: Scene = {
  opens: "code-review-crew Partial refunds for merchants, on Express 5. I'd like to merge today.",
  files: [{ name: "refunds.patch", bytes: DIFF }],
  moves: [
    { who: "Lee", says: "@Dana what is the least we must change to ship this today?" },
    { who: "Sam", says: "Right, not merging as it is. I'll fix the blockers and add tests by tomorrow." },
  ],
};
