import { readdirSync, readFileSync } from "node:fs";

/** The licences of the packages whose code or data is in the bundle. */
export function thirdPartyLicences(inputs: string[], dataFrom: string[]): string {
  const bundled = inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const sections = [...new Set([...bundled, ...dataFrom.map((name) => `node_modules/${name}`)])]
    .sort()
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
      const file = readdirSync(folder).find((each) => /^licen[sc]e/i.test(each));
      return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8").trim() : ""}\n`;
    });
  return sections.join(`\n${"-".repeat(80)}\n\n`);
}
