// Loaded into a real process, to stand for a fault that nobody has found yet: a prompt or a file's address that
// names a way to die brings that death about.
const DEATHS = {
  "poison-heap"() {
    for (const hoard = []; ;) hoard.push(Array.from({ length: 100_000 }, () => ({})));
  },
  "poison-throw"() {
    process.nextTick(() => {
      throw new Error("poisoned");
    });
    return new Promise(() => {});
  },
};

const plainFetch = globalThis.fetch;
globalThis.fetch = async (address, options) => {
  const body = typeof options?.body === "string" && options.body.includes("Speak as") ? options.body : "";
  for (const [name, die] of Object.entries(DEATHS))
    if (JSON.stringify([address, body]).includes(name)) await die();
  return plainFetch(address, options);
};
