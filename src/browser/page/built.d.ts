// What scripts/package-web puts at the top of offline.js. Each large file is under the name that the page asks for.
declare const BUILD: { version: string; small: string[]; large: Record<string, string> };
