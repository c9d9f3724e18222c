import Papa from "papaparse";
import type { Upload } from "../../../src/material/upload.ts";
import type { Cell } from "./workbook.ts";

const FIRST = ["Priyanka", "Tobiasz", "Arden", "Ngozi", "Hyunwoo", "Ximena", "Bartholomew"];
const LAST = ["Okonkwo", "Lindqvist", "Castellanos", "Featherstone", "Yamamoto"];
const PAINS = ["setup is slow", "pricing feels steep", "reports are confusing"];

/** Half are on the free plan, and of the rest every third is an enterprise. Nobody in it is real. */
export function customers(count: number): Cell[][] {
  const rows = Array.from({ length: count }, (_, row) => {
    const [first, last] = [FIRST[row % FIRST.length], LAST[row % LAST.length]];
    const plan = row % 2 === 0 ? "Free" : row % 6 === 1 ? "Enterprise" : "Team";
    return [
      `${first} ${last}`,
      `${first}.${last}${row}@example.com`.toLowerCase(),
      `+44 7700 9${String(row).padStart(5, "0")}`,
      plan,
      plan === "Free" ? 0 : (plan === "Team" ? 40.5 : 1200.25) + ((row * 37) % 101),
      `20${21 + (row % 4)}-0${1 + (row % 9)}-1${row % 10}`,
      `${PAINS[row % 3]}, said ${first} in ticket ${row}`,
    ];
  });
  return [["Name", "Email", "Phone", "Plan", "Budget", "Joined", "Pain"], ...rows];
}

/** Parts of the names and contact details above. */
export const PERSONAL = new RegExp(
  [...FIRST.filter((name) => name !== "Arden"), ...LAST, "example\\.com", "7700 9"].join("|"),
  "i",
);

export const csvOf = (rows: Cell[][], delimiter = ",") => Papa.unparse(rows, { delimiter, newline: "\n" });

export function uploadOf(name: string, content: string | Uint8Array): Upload {
  const bytes = Buffer.from(content);
  return { name, size: bytes.length, read: async () => bytes };
}
