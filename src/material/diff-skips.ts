import type { CodeFile } from "./diff.ts";
import { t } from "./lines.ts";

const LOCK_FILE =
  /\.(lock|lockb|lockfile)$|(^|\/)((package-lock|npm-shrinkwrap|packages\.lock)\.json|pnpm-lock\.yaml|conda-lock\.yml|\.terraform\.lock\.hcl|go(\.work)?\.sum|Package\.resolved)$/;

const BINARY_FORMATS = new Set(
  `png apng jpg jpeg gif webp avif heic bmp tif tiff ico icns psd ai sketch
  mp3 mp4 m4a m4v aac flac ogg opus wav avi mkv mov webm woff woff2 ttf ttc otf eot
  pdf doc docx xls xlsx ppt pptx odt ods odp epub zip gz tgz bz2 xz zst 7z rar tar
  jar war aar apk ipa whl egg nupkg gem deb rpm dmg iso msi exe dll so dylib a o lib class pyc wasm
  bin db sqlite sqlite3 parquet npy npz onnx mo glb p12 pfx jks keystore der ds_store`.split(/\s+/),
);

export const isBinaryFormat = (path: string): boolean =>
  BINARY_FORMATS.has(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "");

/**
 * For a file whose lines a diff does not give. One zero byte makes source "binary", and it still runs,
 * so the name must agree.
 */
export const skipIfBinary = (file: CodeFile, otherwise: string): CodeFile =>
  isBinaryFormat(file.path) ? { ...file, skipped: t("skipped.binary") } : { ...file, unread: otherwise };

const CHANGES = [
  "new file",
  "deleted",
  "renamed from",
  "copied from",
  "mode now",
  "symbolic link",
  "changed",
] as const;

/** A file's `change` is written for the prompt. */
const shownChange = (change: string): string =>
  change
    .split(", ")
    .map((part) => {
      const known = CHANGES.find((each) => part.startsWith(each));
      return known ? t(`change.${known}`) + part.slice(known.length) : part;
    })
    .join(", ");

/** For a file that is empty, or of which only the name or the mode changed. */
export const unchanged = (file: CodeFile): CodeFile => ({
  ...file,
  skipped: t("skipped.sameLines", { change: shownChange(file.change) }),
  sameLines: true,
});

/** Git's ids for a file with nothing in it, in SHA-1 and SHA-256. */
const EMPTY_BLOBS = [
  "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
  "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
];

export const isEmptyBlob = (id: string): boolean => EMPTY_BLOBS.some((empty) => empty.startsWith(id));

/** Marks lock files and the paths that are `generated`, and drops their lines. */
export function skipByName(file: CodeFile, generated: ReadonlySet<string>): CodeFile {
  const reasonFor = (path: string): string | undefined =>
    LOCK_FILE.test(path) ? t("skipped.lockFile") : generated.has(path) ? t("skipped.generated") : undefined;
  const { path, change, from = path } = file;
  const [now, before] = [reasonFor(path), reasonFor(from)];
  if (now && before) return { path, change, lines: [], skipped: now };
  // A diff shows only what changed in a renamed file, and no review has seen the rest of this one.
  if (!now && (before ?? isBinaryFormat(from)) && !isBinaryFormat(path) && from !== path) {
    const unread = t("unread.renamedFromSkipped", { from });
    return { ...file, skipped: undefined, sameLines: undefined, unread };
  }
  return file;
}
