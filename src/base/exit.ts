export const EXIT = { done: 0, failed: 1, wrongUse: 2, finding: 3, waiting: 4 } as const;
