import { afterAll, expect, test } from "vitest";
import { Library } from "../../src/cast/library.ts";
import { temporaryStore } from "../fakes/store.ts";
import { folderOf, member, namesIn } from "./files.ts";

const store = await temporaryStore();
afterAll(() => store.close());
const library = await Library.open({ paths: [], store });
const builtIn = await library.catalog();

const [kit, lee] = [
  { id: "U1", name: "Kit" },
  { id: "U2", name: "Lee" },
];
const placeIn = (workspace: string) => ({ platform: "slack", workspace, channel: "C1" });
const persona = (code: string, name: string) => ({
  code,
  name,
  icon: "",
  title: "",
  persona: "Made in chat.",
});
const party = (id: string, members = [persona("cook", "Remy")]) => ({
  ...builtIn.defaultParty,
  id,
  name: id,
  aliases: [],
  members,
});

test("each scope is seen by its own audience, at once, from another library on the store", async () => {
  const place = placeIn("scopes");
  const hidden = { ...place, thread: "1", privacy: "private-thread" as const };
  const other = await Library.open({ paths: [], store });
  const seen = async (view) =>
    (await other.catalog(view)).parties.slice(builtIn.parties.length).map(({ id }) => id);
  expect(await seen({ place, person: kit })).toEqual([]);
  for (const scope of ["workspace", "channel", "me"] as const)
    await library.save({ party: party(scope), scope, place, by: kit });
  await library.save({ party: party("hidden"), scope: "channel", place: hidden, by: kit });

  expect(await seen({ place, person: kit })).toEqual(["workspace", "channel", "me"]);
  expect(await seen({ place: { ...place, thread: "2" }, person: lee })).toEqual(["workspace", "channel"]);
  expect(await seen({ place: hidden })).toEqual(["workspace", "channel", "hidden"]);
  expect(await seen({ place: { ...place, channel: "C2" }, person: kit })).toEqual(["workspace", "me"]);
  expect(await seen({ place: placeIn("elsewhere"), person: kit })).toEqual([]);
  const shared = { ...place, shared: true };
  expect(await seen({ place: shared })).toEqual(["channel"]);
  await expect(
    library.save({ party: party("x"), scope: "workspace", place: shared, by: kit }),
  ).rejects.toThrow(/shared/);
});

test("saving changes no other party's members", async () => {
  const change = { scope: "channel" as const, place: placeIn("apart"), by: kit };
  await library.save({ ...change, party: party("a", [persona("sec-hawk", "Vex"), persona("cook", "Remy")]) });
  await library.save({
    ...change,
    party: party("b", [persona("cook", "Gus")]),
    personas: [persona("shipper", "Dana")],
  });
  const catalog = await library.catalog(change);
  expect(catalog.findParty("code-review-crew")).toEqual(builtIn.findParty("code-review-crew"));
  expect(namesIn(catalog.findParty("a"))).toEqual(["Vex", "Remy"]);
  expect(catalog.findPersona("Vex")).toEqual(builtIn.findPersona("Vex"));
  for (const name of ["remy", "Gus", "Dana"])
    expect(catalog.findPersona(name)?.persona).toBe("Made in chat.");
});

test("a member taken from the files follows them", async () => {
  const place = placeIn("follows");
  await library.save({ party: party("a", builtIn.defaultParty.members), scope: "channel", place, by: kit });
  const edited = await Library.open({
    paths: [folderOf({ "a.toml": member({ code: "pm", name: "Jack" }) })],
    store,
  });
  expect(namesIn((await edited.catalog({ place })).findParty("a"))).toContain("Jack");
});

test("only its maker or a moderator changes a party, and removing it uncovers the one below", async () => {
  const where = { scope: "channel" as const, place: placeIn("makers") };
  const crew = party("code-review-crew");
  const current = async () => (await library.catalog(where)).findParty(crew.id);
  await library.save({ ...where, party: crew, by: kit });
  expect(await current()).toMatchObject({ members: [{ name: "Remy" }], format: "review" });
  await expect(library.save({ ...where, party: crew, by: lee })).rejects.toThrow(/Kit made/);
  await expect(library.remove({ ...where, id: crew.id, by: lee })).rejects.toThrow(/Kit made/);
  await library.save({ ...where, party: { ...crew, name: "Renamed" }, by: lee, moderator: true });
  expect(await library.saved(where)).toMatchObject([{ name: "Renamed", maker: kit, scope: "channel" }]);
  expect(await library.remove({ ...where, id: crew.id, by: kit })).toBe(true);
  expect(await library.remove({ ...where, id: crew.id, by: kit })).toBe(false);
  expect(await current()).toEqual(builtIn.findParty(crew.id));
});

test("saves made at the same time are all kept, and oversized ones refused", async () => {
  const change = { scope: "workspace" as const, place: placeIn("together"), by: kit };
  await Promise.all(["a", "b", "c"].map((id) => library.save({ ...change, party: party(id) })));
  const crowd = Array.from({ length: 51 }, (_, index) => persona(`p${index}`, "P"));
  await expect(library.save({ ...change, party: party("d", crowd) })).rejects.toThrow(/more than 50/);
  await expect(library.save({ ...change, personas: [persona("e", "e".repeat(2 ** 21))] })).rejects.toThrow(
    /2 MB/,
  );
  expect(await library.saved(change)).toHaveLength(3);
});
